-- Small games with questions: some that have known values, and random ones.
local Skills = require "talus.rules.skills"
local talus = require "talus"

local d6 = talus.dice "d6"

local choices = {}

--- Its slice `s` runs `rule(set, s, dispatch, action)` for the action `choices.GO`.
function choices.store(initial, rule, options)
  options = options or {}
  options.slices = options.slices or {}
  table.insert(options.slices, {
    name = "s",
    initial = initial,
    on = { set = function(s, action) s[action.key] = action.value end },
    thunks = {
      go = function(dispatch, getState, action)
        local function set(key, value) dispatch { type = "set", key = key, value = value } end
        return rule(set, getState().s, dispatch, action)
      end,
    },
  })
  return talus.createStore(options)
end

choices.GO = { type = "go" }

local function result(_, value) return value end

--- Each of these returns a store and a goal.
function choices.rerolls(options)
  return choices.store({}, function()
    local face = d6()
    for _ = 1, 2 do
      if talus.choose("ada", { "keep", "again" }, { name = "reroll", data = face }) == "keep" then break end
      face = d6()
    end
    return face
  end, options),
    { action = choices.GO, score = result, maximise = "ada" }
end

function choices.nameAFace(options)
  return choices.store({}, function() return talus.choose("ada", { 1, 2, 3, 4, 5, 6 }) == d6() end, options),
    { action = choices.GO, score = result, maximise = "ada" }
end

local LINES = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }

function choices.ticTacToe(options)
  local function move(set, s)
    local free = {}
    for cell = 1, 9 do
      if not s[cell] then free[#free + 1] = cell end
    end
    local who = #free % 2 == 1 and "x" or "o"
    set(talus.choose(who, free, { name = "cell" }), who)
    for _, line in ipairs(LINES) do
      if s[line[1]] == who and s[line[2]] == who and s[line[3]] == who then return who == "x" and 1 or -1 end
    end
    return #free == 1 and 0 or nil
  end
  return choices.store({}, move, options),
    { action = choices.GO, repeatUntil = result, score = result, maximise = "x", minimise = "o" }
end

function choices.pig(target, options)
  local function roll(set, s)
    local who, other = s.who, s.who == "a" and "b" or "a"
    if s.pot > 0 and talus.choose(who, { "roll", "hold" }) == "hold" then
      set(who, s[who] + s.pot)
    else
      local face = d6()
      if face > 1 and s[who] + s.pot + face >= target then return who end
      if face > 1 then return set("pot", s.pot + face) end
    end
    set("pot", 0)
    set("who", other)
  end
  return choices.store({ a = 0, b = 0, pot = 0, who = "a" }, roll, options),
    {
      action = choices.GO,
      repeatUntil = result,
      score = function(_, winner) return winner == "a" end,
      maximise = "a",
      minimise = "b",
    }
end

function choices.potions(options)
  local function round(set, s, dispatch)
    local function hurt(who)
      return function() set(who, math.max(0, s[who] - d6())) end
    end
    if talus.choose("hero", s.potions > 0 and { "strike", "drink" } or { "strike" }, { name = "act" }) == "drink" then
      set("potions", s.potions - 1)
      set("hero", math.min(12, s.hero + 6))
    else
      dispatch(Skills.actions.taskCheck({ 1 }, hurt "foe"))
    end
    if s.foe > 0 then dispatch(Skills.actions.taskCheck({ 0 }, hurt "hero")) end
  end
  return choices.store({ hero = 12, foe = 20, potions = 2 }, round, options),
    {
      action = choices.GO,
      repeatUntil = function(state) return state.s.hero == 0 or state.s.foe == 0 end,
      score = function(state) return state.s.foe == 0 end,
      maximise = "hero",
    }
end

--- Plays for real, by the store's policies, and returns the score.
function choices.play(store, goal)
  local last
  repeat
    last = store:dispatch(goal.action)
  until not goal.repeatUntil or goal.repeatUntil(store:getState(), last)
  local score = goal.score(store:getState(), last)
  return score == true and 1 or score or 0
end

--- A list of trees, one for each cell. A tree's forks are rolls and questions to `max`, `min` and
--- `other`; its leaves have a score, or the cell that the next round starts in. Also returns the
--- questions of the first two.
function choices.randomGame(random, cells, depth, hasCycles)
  local game, questions = {}, {}
  local function tree(cell, left)
    if left == 0 or random.chance(0.2) then
      local first = hasCycles and 1 or cell + 1
      if first > cells or random.chance(0.3) then return { score = random.int(-3, 3) } end
      return { cell = random.int(first, cells) }
    end
    local fork = { who = random.pick { false, "max", "max", "min", "min", "other" }, writes = random.chance(0.5) }
    if fork.who == "max" or fork.who == "min" then questions[#questions + 1] = fork end
    for i = 1, random.int(2, 3) do
      fork[i] = tree(cell, left - 1)
    end
    return fork
  end
  for cell = 1, cells do
    game[cell] = tree(cell, depth)
  end
  return game, questions
end

--- The questions of one tree can't be told apart by what they say, and often not by the state.
function choices.storeOf(game, options)
  local function round(set, s)
    local at = game[s.cell]
    while at[1] do
      if at.writes then set("scratch", #at) end
      at = at[at.who and talus.choose(at.who, { 1, 2, at[3] and 3 }) or talus.random.int(1, #at)]
    end
    set("scratch", nil)
    set("cell", at.cell or s.cell)
    return at.score
  end
  local store = choices.store({ cell = 1 }, round, options)
  store:setPolicy("other", function(question, _, random) return random.pick(question.options) end)
  return store, { action = choices.GO, repeatUntil = result, score = result, maximise = "max", minimise = "min" }
end

return choices

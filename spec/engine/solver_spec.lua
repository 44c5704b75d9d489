local choices = require "spec.support.choices"
local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"

local GO, answer, policies, d6 = choices.GO, talus.actions.answer, talus.policies, talus.dice "d6"

local function result(_, value) return value end

local function valueOf(store, goal) return store:solve(goal).value end

--- The mean score of a game, by `store:odds`. A play that never ends adds nothing.
local function meanUnder(store, goal, given)
  local odds = store:odds(goal.action, goal.score, { repeatUntil = goal.repeatUntil, policies = given })
  return odds.mean or odds.p[true] or 0
end

--- Of a random game whose questions each have a `pick`. Each squaring doubles the count of rounds.
local function valueOfPicks(game)
  local scores, moves = {}, {}
  local function add(cell, at, p)
    if at.pick then return add(cell, at[at.pick], p) end
    for _, branch in ipairs(at) do
      add(cell, branch, p / #at)
    end
    if at.score then scores[cell] = scores[cell] + p * at.score end
    if at.cell then moves[cell][at.cell] = moves[cell][at.cell] + p end
  end
  for cell, tree in ipairs(game) do
    scores[cell], moves[cell] = 0, { 0, 0, 0, 0, 0, 0 }
    add(cell, tree, 1)
  end
  for _ = 1, 16 do
    local nextScores, nextMoves = {}, {}
    for from = 1, #game do
      nextScores[from], nextMoves[from] = scores[from], { 0, 0, 0, 0, 0, 0 }
      for via = 1, #game do
        nextScores[from] = nextScores[from] + moves[from][via] * scores[via]
        for to = 1, #game do
          nextMoves[from][to] = nextMoves[from][to] + moves[from][via] * moves[via][to]
        end
      end
    end
    scores, moves = nextScores, nextMoves
  end
  return scores[1]
end

--- The best of all the maximiser's strategies, each against the minimiser's best reply to it.
local function bruteForce(game, questions, number)
  local question = questions[number]
  if not question then return valueOfPicks(game) end
  local best
  for pick = 1, #question do
    question.pick = pick
    local value = bruteForce(game, questions, number + 1)
    best = (question.who == "max" and math.max or math.min)(best or value, value)
  end
  question.pick = nil
  return best
end

local function eachRandomGame(seed, count, test)
  local chooser = talus.generator(seed)
  while count > 0 do
    local game, questions = choices.randomGame(chooser, chooser.int(1, 5), chooser.int(1, 2), chooser.chance(0.8))
    if #questions <= 6 then
      talus.sort(questions, function(a, b) return a.who < b.who end)
      test(game, questions, chooser)
      count = count - 1
    end
  end
end

--- A walk in a cube, which is lost at the floor and won at the roof. The other walls turn it back.
local function cube(size, dimensions)
  local initial = { math.floor(size / 2) }
  for axis = 2, dimensions do
    initial[axis] = 1
  end
  return choices.store(initial, function(set, s)
    local axis = talus.random.int(1, dimensions)
    local to = s[axis] + (talus.random.chance(0.5) and 1 or -1)
    if axis == 1 and to % size == 0 then return to / size end
    set(axis, math.max(1, math.min(size - 1, to)))
  end),
    { action = GO, repeatUntil = result }
end

return {
  ["games with known values have them"] = function()
    lu.assertAlmostEquals(valueOf(choices.rerolls()), 14 / 3, 1e-12)
    lu.assertAlmostEquals(valueOf(choices.nameAFace()), 1 / 6, 1e-12)
    lu.assertAlmostEquals(valueOf(choices.pig(10)), 0.709424323, 1e-9)
    local store, goal = choices.ticTacToe { policies = { o = policies.random } }
    lu.assertEquals(valueOf(store, goal), 0)
    goal.minimise = nil
    lu.assertAlmostEquals(valueOf(store, goal), 191 / 192, 1e-12)
  end,

  ["the potion game is won more often by best play than by never drinking"] = function()
    local store, goal = choices.potions()
    lu.assertAlmostEquals(valueOf(store, goal), 0.792359935, 1e-9)
    lu.assertAlmostEquals(meanUnder(store, goal, { hero = policies.first }), 0.423678434, 1e-9)
  end,

  ["random games have the value that brute force gives, and the policy achieves it"] = function()
    eachRandomGame("solve", 400, function(game, questions)
      local store, goal = choices.storeOf(game)
      local hash, solution = store:hash(), store:solve(goal)
      lu.assertAlmostEquals(solution.value, bruteForce(game, questions, 1), 1e-9)
      lu.assertAlmostEquals(
        meanUnder(store, goal, { max = solution.policy, min = solution.policy }),
        solution.value,
        1e-8
      )
      lu.assertEquals(store:hash(), hash)
    end)
  end,

  ["no reply does better against the policy than the value says"] = function()
    eachRandomGame("replies", 300, function(game)
      local store, goal = choices.storeOf(game)
      local solution = store:solve(goal)
      for side, who in pairs { maximise = "max", minimise = "min" } do
        local reply = talus.toTable(goal)
        reply[side], reply.policies = nil, { [who] = solution.policy }
        lu.assertAlmostEquals(valueOf(store, reply), solution.value, 1e-9)
      end
    end)
  end,

  ["a position has the same values and choice wherever the game was first entered"] = function()
    eachRandomGame("entries", 150, function(game, _, chooser)
      local store, goal = choices.storeOf(game, { seed = chooser.int(1, 1000) })
      local early = store:solve(goal)
      store:dispatch { type = "set", key = "cell", value = chooser.int(1, #game) }
      local late = store:solve(goal)
      store:dispatch(GO)
      while store:pending() do
        local question = store:pending()
        lu.assertEquals(early:values(store), late:values(store))
        lu.assertEquals(early.policy(question, store:getState()), late.policy(question, store:getState()))
        store:dispatch(answer(chooser.pick(question.options)))
      end
    end)
  end,

  ["values gives each option of a paused store, and solve goes on from its question"] = function()
    local store, goal = choices.rerolls { seed = 5 }
    local solution = store:solve(goal)
    support.raises("not_allowed", "no question", solution.values, solution, store)
    store:dispatch(GO)
    lu.assertEquals(solution:values(store), { { option = "keep", value = 6 }, { option = "again", value = 4.25 } })
    store:dispatch(answer "again")
    lu.assertEquals(store:pending().data, 1)
    lu.assertEquals(solution:values(store), { { option = "keep", value = 1 }, { option = "again", value = 3.5 } })
    lu.assertEquals({ valueOf(store, goal), store:solve(goal).states, store:pending().data }, { 3.5, 1, 1 })
  end,

  ["among equal options the policy ends the game, and a side that is behind does not"] = function()
    local function waiting(score)
      local store = choices.store({ at = 0 }, function(set, s)
        if talus.choose("ada", { "wait", "walk", s.at == 2 and "end" or "wait" }) == "end" then return score end
        set("at", (s.at + 1) % 3)
      end)
      local goal = { action = GO, repeatUntil = result, maximise = "ada" }
      local solution = store:solve(goal)
      return {
        solution.value,
        store:odds(GO, nil, { repeatUntil = result, policies = { ada = solution.policy } }).residual,
      }
    end
    lu.assertEquals({ waiting(1), waiting(0), waiting(-1) }, { { 1, 0 }, { 0, 0 }, { 0, 1 } })
  end,

  ["long and tangled cycles are solved to the last digits"] = function()
    lu.assertAlmostEquals(valueOf(cube(3001, 1)), 1500 / 3001, 1e-12)
    lu.assertAlmostEquals(valueOf(cube(7, 4)), 3 / 7, 1e-12)
    local store = choices.store({ at = 0 }, function(set, s)
      if talus.random.chance(1e-10) then return s.at end
      set("at", 1 - s.at)
    end)
    lu.assertAlmostEquals(valueOf(store, { action = GO, repeatUntil = result }), 0.5, 1e-10)
  end,

  ["endless dice are followed until the rest can't matter"] = function()
    local exploding = talus.dice "d6!"
    for _, roll in ipairs { exploding, function() return exploding:roll().total end } do
      local store = choices.store({}, function()
        local first = roll()
        return talus.choose("ada", { "keep", "swap" }) == "keep" and first or 4
      end)
      local goal = { action = GO, maximise = "ada" }
      local solution = store:solve(goal)
      lu.assertAlmostEquals(solution.value, 5.2, 1e-9)
      lu.assertAlmostEquals(meanUnder(store, goal, { ada = solution.policy }), 5.2, 1e-7)
    end
  end,

  ["the turn tells states apart only if something looks at it"] = function()
    local store = choices.store({}, function(_, _, dispatch)
      dispatch(talus.actions.tick())
      return talus.choose("ada", { 2, 3 }) > d6() or nil
    end)
    local goal = { action = GO, repeatUntil = result, maximise = "ada" }
    lu.assertEquals({ valueOf(store, goal), store:solve(goal).states }, { 1, 1 })
    goal.repeatUntil = function(state, won) return won or state.clock.turn == 3 end
    goal.score = function(_, won) return won == true end
    lu.assertAlmostEquals(valueOf(store, goal), 1 - (2 / 3) ^ 3, 1e-12)
  end,

  ["the policy answers in a game that is played within one thunk, or from a state that was not solved"] = function()
    local store, goal = choices.pig(10)
    local solution = store:solve(goal)
    local function whole(dispatch)
      for _ = 1, 4 do
        local winner = dispatch(GO)
        if winner then return winner end
      end
      return "nobody"
    end
    local given = { ["*"] = solution.policy }
    local rounds = store:odds(GO, function(_, winner) return winner end, { repeatUntil = result, policies = given })
    lu.assertTrue(store:odds(whole, nil, { policies = given }).p.a < rounds.p.a)
    store:dispatch { type = "set", key = "b", value = -5 }
    lu.assertAlmostEquals(meanUnder(store, goal, given), valueOf(store, goal), 1e-9)
    lu.assertAlmostEquals(meanUnder(store, goal, { ["*"] = policies.best(goal) }), valueOf(store, goal), 1e-9)
  end,

  ["the same question is answered for the action that asks it"] = function()
    local store = choices.store({}, function(_, _, _, action) return talus.choose("ada", { 1, 2 }) * action.sign end)
    store:setPolicy("ada", store:solve({ action = { type = "go", sign = 1 }, maximise = "ada" }).policy)
    lu.assertEquals({ store:dispatch { type = "go", sign = 1 }, store:dispatch { type = "go", sign = -1 } }, { 2, -1 })
  end,

  ["best solves again under another pack, or against another policy"] = function()
    local function pack(worth)
      return talus.content.parse { p = ('{"content": {"items": [{"id": "gem", "extra": {"worth": %d}}]}}'):format(worth) }
    end
    local store
    store = choices.store({}, function()
      if talus.choose("ada", { "gem", "gold" }) == "gold" then return talus.choose("bo", { 5, 0 }) end
      return talus.content.get(store:getState(), "items", "gem").extra.worth
    end, { content = pack(9), policies = { bo = policies.first } })
    store:setPolicy("ada", policies.best { action = GO, maximise = "ada" })
    lu.assertEquals(store:dispatch(GO), 9)
    store:setContent(pack(1))
    lu.assertEquals(store:dispatch(GO), 5)
    store:setPolicy("bo", function() return 0 end)
    lu.assertEquals(store:dispatch(GO), 1)
  end,

  ["a game that is too large is refused, and nothing is lost"] = function()
    local store, goal = choices.pig(100)
    local hash = store:hash()
    support.collect()
    local bytes = native.heapBytes()
    support.raises("limit_exceeded", "more states than maxStates (500)", store.solve, store, goal, { maxStates = 500 })
    goal.maxStates = 600
    support.raises("limit_exceeded", "talus.policies.search", store.solve, store, goal)
    lu.assertEquals(store:hash(), hash)
    lu.assertTrue(native.heapBytes() < bytes + 20000)

    store, goal = choices.pig(100, { limits = { memory = 200000 } })
    support.raises("limit_exceeded", "limits.memory", store.solve, store, goal)
    store = choices.store({}, function()
      while d6() ~= 6 do
      end
      return 1
    end, { limits = { memory = 200000 } })
    support.raises("limit_exceeded", "a round of its own", store.solve, store, { action = GO })
  end,

  ["a bad goal is refused, and so is a question that it does not cover"] = function()
    local store, goal = choices.ticTacToe()
    local function refused(code, text, changes)
      local changed = talus.toTable(goal)
      for name, value in pairs(changes) do
        changed[name] = value or nil
      end
      support.raises(code, text, store.solve, store, changed)
    end
    refused("invalid_argument", '"maximise"', { maximize = "x" })
    refused("invalid_argument", "a goal's action", { action = false })
    refused("invalid_argument", "can't both", { minimise = { "o", "x" } })
    refused("invalid_argument", "each name in maximise", { maximise = { 1 } })
    refused("invalid_argument", "tolerance", { tolerance = 0 })
    refused("invalid_value", 'must be a number or a boolean, not "x"', { score = function() return "x" end })
    refused("invalid_value", "must be a number", { score = function() return 0 / 0 end })
    refused("unanswered", 'name "o" as `maximise` or `minimise`', { minimise = false })
    refused("not_allowed", "can't dispatch", { score = function() store:dispatch(GO) end })
    store:setPolicy("ada", policies.best(goal))
    support.refuses(store, function() talus.choose("ada", { 1, 2 }) end, "invalid_argument", "can't decide")
    support.refuses(store, function() store:solve(goal) end, "not_allowed", "during a dispatch")
  end,

  ["a rule that strays, or would see its dice again, is refused"] = function()
    local calls = 0
    local store = choices.store({}, function()
      calls = calls + 1
      return talus.choose("ada", { 0, calls })
    end)
    support.raises("unrepeatable_rule", "different path", store.solve, store, { action = GO, maximise = "ada" })
    store = choices.store({}, function(_, _, dispatch)
      dispatch(talus.actions.reseed(1))
      return d6() == 6 or nil
    end)
    support.raises("not_allowed", "reseed", store.solve, store, { action = GO, repeatUntil = result })
  end,
}

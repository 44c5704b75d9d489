local Skills = require "talus.rules.skills"
local game = require "spec.support.game"
local lu = require "luaunit"
local native = require "talus.native"
local support = require "spec.support"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, random = talus.dsl.build, talus.random
local d4, d6 = talus.dice "d4", talus.dice "d6"

local function odds(rule, options) return talus.createStore():odds(rule, nil, options) end

local function hurt(who, cup)
  return function(dispatch)
    local amount = cup()
    dispatch(support.edit(function(s) s[who] = math.max(0, s[who] - amount) end))
  end
end

local function round(dispatch, getState)
  dispatch(Skills.actions.taskCheck({ 1 }, hurt("crab", d6)))
  if getState().s.crab > 0 then dispatch(Skills.actions.taskCheck({ 0 }, hurt("hero", d4))) end
end

local function heroStands(state) return state.s.hero > 0 end
local function oneFalls(state) return state.s.hero == 0 or state.s.crab == 0 end

--- Each draw, with the odds of its results by arithmetic.
local DRAWS = {
  { function() return random.int(2, 3) end, { [2] = 1 / 2, [3] = 1 / 2 } },
  { function() return random.stream("s").chance(0.3) and 1 or 0 end, { [0] = 0.7, [1] = 0.3 } },
  { function() return random.pick { 5, 5, 1 } end, { [1] = 1 / 3, [5] = 2 / 3 } },
  { function() return random.shuffle({ 1, 2, 3 })[2] end, { 1 / 3, 1 / 3, 1 / 3 } },
  {
    function() return random.weighted({ { weight = 3 }, { weight = 0 }, { weight = 1 } }).weight end,
    { [1] = 1 / 4, [3] = 3 / 4 },
  },
  { function() return talus.dice "2d2"() end, { [2] = 1 / 4, [3] = 1 / 2, [4] = 1 / 4 } },
  { function() return talus.dice("2d2kh"):roll().total end, { 1 / 4, 3 / 4 } },
  {
    function() return talus.dsl.expression(B.cond(B.chance(0.25), B.roll "d2", 0)):evaluate() end,
    { [0] = 3 / 4, 1 / 8, 1 / 8 },
  },
}

--- A tree: a draw, and for each of its results what comes next, if anything.
local function randomRule(chooser, depth)
  local rule = { draw = chooser.pick(DRAWS), after = {} }
  for result in talus.pairs(depth > 0 and rule.draw[2] or {}) do
    rule.after[result] = chooser.chance(0.7) and randomRule(chooser, depth - 1) or nil
  end
  return rule
end

local function bruteForce(rule, sum, p, found)
  for result, share in pairs(rule.draw[2]) do
    if rule.after[result] then
      bruteForce(rule.after[result], sum + result, p * share, found)
    else
      found[sum + result] = (found[sum + result] or 0) + p * share
    end
  end
  return found
end

return {
  ["those of random small rules agree with brute force"] = function()
    local chooser = talus.generator "rules"
    for _ = 1, 60 do
      local first = randomRule(chooser, 3)
      local function play(dispatch)
        local rule = first
        while rule do
          local result = rule.draw[1]()
          dispatch(support.edit(function(s) s.sum = s.sum + result end))
          rule = rule.after[result]
        end
      end
      local function sum(state) return state.s.sum end
      local found =
        testing.assertOdds(support.store { sum = 0 }, play, sum, bruteForce(first, 0, 1, {}), { within = 1e-14 })
      lu.assertEquals(found.residual, 0)
    end
  end,

  ["a cup branches for each total, and its roll for each face"] = function()
    local cup = talus.dice "8d6"
    local found = odds(function() return cup() end)
    lu.assertEquals(
      { found.runs, found.values[1], found.values[41], odds(function() return talus.dice("2d6"):roll().total end).runs },
      { 41, 8, 48, 36 }
    )
    lu.assertAlmostEquals(found.mean, 28, 1e-12)
    lu.assertEquals(
      odds(function() return "sure" end),
      { p = { sure = 1 }, values = { "sure" }, residual = 0, runs = 1, isComplete = true }
    )
  end,

  ["a pack's rules are measured as they play, triggers and all"] = function()
    local Abilities = require "talus.rules.abilities"
    local store = world.new(nil, { slices = { Abilities.slice } })
    store:dispatch(world.apply { op = "grantItem", target = "ada", item = "rake" })
    store:dispatch(talus.world.actions.equip("ada", "rake"))
    -- 2d6 + 2 reaches 10 in 15 of 36.
    testing.assertOdds(
      store,
      Abilities.actions.use("ada", "scald", "crab"),
      function(state) return state.world.purse end,
      { [0] = 21 / 36, [5] = 15 / 36 }
    )
  end,

  ["the store is untouched, nobody hears, and the real dice don't matter"] = function()
    local store = game.play(game.new { history = 9 }, talus.generator(2), 12)
    testing.forceDice(store, { 3 })
    local before, steps, stop = game.look(store), store:history(), store:subscribe(error)
    local function turns(state) return state.clock.turn end
    local function later(state) return state.clock.turn > before[2] end
    store:odds({ type = "turn", stream = 7 }, turns, { maxRuns = 300, repeatUntil = later })
    lu.assertEquals(store:odds(function() return d6() end), odds(function() return d6() end))
    stop()
    lu.assertEquals(
      { game.look(store), store:history(), store:dispatch(function() return d6() end) },
      { before, steps, 3 }
    )
  end,

  ["the likeliest goes first, and the residual is all that is left"] = function()
    local function lopsided() return random.chance(0.9) and d4() or -d4() end
    local found = odds(lopsided, { maxRuns = 4 })
    lu.assertEquals(found.values, { 1, 2, 3, 4 })
    lu.assertAlmostEquals(found.residual, 0.1, 1e-15)
    lu.assertAlmostEquals(found.p[1], 0.225, 1e-15)
    lu.assertAlmostEquals(
      odds(function() return random.int(1, 2 ^ 40) end, { maxRuns = 2 }).residual,
      1 - 2 ^ -39,
      1e-15
    )
  end,

  ["a rule with no end is followed to the tolerance"] = function()
    local function streak()
      local count = 0
      while random.chance(0.9) do
        count = count + 1
      end
      return count
    end
    local function recur(dispatch) return random.chance(0.52) and dispatch(recur) or 0 end
    local found = odds(streak)
    lu.assertTrue(found.residual > 0 and found.residual < 1e-9)
    lu.assertAlmostEquals(found.mean, 9, 1e-6)
    lu.assertAlmostEquals(odds(recur).p[0], 1, 1e-8)
  end,

  ["the duel has its known answer"] = function()
    local found = support.store({ hero = 12, crab = 10 }):odds(round, heroStands, { repeatUntil = oneFalls })
    lu.assertAlmostEquals(found.p[true], 0.92879742, 1e-8)
    lu.assertAlmostEquals(found.p[true] + found.p[false] + found.residual, 1, 1e-12)
    lu.assertTrue(found.residual < 1e-9)
  end,

  ["ticking costs no more runs, unless something looks at the turn"] = function()
    local turnOf = talus.createSelector(function(state) return state.clock.turn end)
    local function tosses(isLate, before)
      local store = talus.createStore {
        slices = { { name = "s", initial = { late = false }, on = { late = function(s) s.late = true end } } },
      }
      local function toss(dispatch, getState)
        local late = isLate and isLate(getState())
        dispatch(talus.actions.tick())
        if late then dispatch { type = "late" } end
        return random.chance(0.5)
      end
      store:dispatch(before)
      turnOf(store:getState())
      return store:odds(
        toss,
        function(state) return state.s.late end,
        { repeatUntil = function(_, isHeads) return isHeads end }
      )
    end
    local plain = tosses()
    lu.assertEquals({ plain.p, plain.residual, plain.runs, plain.rounds.mean }, { { [false] = 1 }, 0, 2, 2 })
    -- The third round is played one time in four.
    for _, isLate in ipairs {
      function(state) return state.clock.turn == 2 end,
      function(state) return turnOf(state) == 2 end,
      function(state) return talus.toTable(state).clock.turn == 2 end,
      function(state) return talus.json.decode(talus.json.encode(state.clock)).turn == 2 end,
      function() return talus.dsl.expression(B.ref "world.turn"):evaluate() == 2 end,
    } do
      lu.assertAlmostEquals(tosses(isLate).p[true], 0.25, 1e-8)
    end
    lu.assertAlmostEquals(tosses(nil, talus.actions.after(3, { type = "late" })).p[true], 0.25, 1e-8)
  end,

  ["a walk that comes back is solved, however its state is written"] = function()
    local writers = {
      function(s, at) s.spot.at = at end,
      function(s, at) s.spot = { at = at } end,
      function(s, at)
        s.spot, s.spare = s.spare, s.spot
        s.spot.at, s.spare.at = at, 0
        s.map:set(1, 1, at)
      end,
    }
    for _, write in ipairs(writers) do
      local store, s = support.store { spot = { at = 3 }, spare = { at = 0 }, map = talus.grid(1, 1, 3) }
      local function step(dispatch)
        local at = s.spot.at + random.pick { -1, 1 }
        dispatch(support.edit(function() write(s, at) end))
      end
      local hash, options = store:hash(), { repeatUntil = function() return s.spot.at % 10 == 0 end }
      local found = testing.assertOdds(store, step, function() return s.spot.at end, { [0] = 0.7, [10] = 0.3 }, options)
      lu.assertEquals({ found.runs, store:hash() }, { 18, hash })
    end
  end,

  ["a fight that can't end is all residual"] = function()
    local function never() return false end
    local flip = support.edit(function(s) s.on = not s.on end)
    for _, action in ipairs { {}, flip, support.edit(function(s) s.n = s.n + 1 end) } do
      local found = support.store({ n = 0, on = false }):odds(action, never, { repeatUntil = never, maxRuns = 500 })
      lu.assertEquals({ found.values, found.residual }, { {}, 1 })
    end
  end,

  ["a rule that takes another path on the same dice is an error, even if it is caught"] = function()
    local calls = 0
    local function fickle()
      calls = calls + 1
      return (pcall(calls == 1 and d6 or d4))
    end
    support.raises("unrepeatable_rule", "math.random", odds, fickle)
    support.raises("unrepeatable_rule", "math.random", odds, function()
      calls = calls + 1
      return calls % 2 == 0 or d6()
    end)
  end,

  ["an error in any branch or measure is raised, and all is put back"] = function()
    local store = support.store { hero = 3, crab = 3 }
    local function attempt(code, text, ...)
      local hash = store:hash()
      support.raises(code, text, store.odds, store, ...)
      lu.assertEquals(store:hash(), hash)
      support.collect()
      return native.heapBytes()
    end
    local function late(state) return assert(state.s.hero > 1, "too late") and false end
    lu.assertEquals(
      attempt("rule_error", "too late", round, heroStands, { repeatUntil = late }),
      attempt("rule_error", "too late", round, heroStands, { repeatUntil = late })
    )
    attempt("invalid_value", "not nil", round)
    attempt("invalid_value", "with no measure", round)
    attempt("not_allowed", "can't roll", round, function() return d6() end)
    attempt("invalid_argument", 'did you mean "maxRuns"?', round, heroStands, { maxruns = 1 })
  end,

  ["a thunk can ask, and be measured asking"] = function()
    local function wise()
      local bar = d4()
      return talus.odds(function() return d6() > bar end).p[true] > 0.6
    end
    testing.assertOdds(talus.createStore(), wise, nil, 0.5)
    local store = talus.createStore()
    store:dispatch(wise)
    lu.assertEquals(store:draws(), 1)

    support.raises("not_allowed", "only in a thunk", talus.odds, wise)
  end,

  ["a fight that goes back and forth for very long is solved all the same"] = function()
    local function walk(start, goal, up, stop)
      local function step(dispatch, getState)
        if stop and random.chance(stop) then return true end
        local at = getState().s.at
        dispatch(support.set("at", goal and at + (random.chance(up) and 1 or -1) or -at))
      end
      local function isOver(state, hasStopped) return hasStopped or state.s.at == 0 or state.s.at == goal end
      return support
        .store({ at = start })
        :odds(step, function(state) return state.s.at ~= 0 end, { repeatUntil = isOver })
    end
    lu.assertAlmostEquals(walk(300, 1000, 0.5).p[true], 0.3, 1e-9)
    local against = 0.499 / 0.501
    lu.assertAlmostEquals(walk(200, 600, 0.501).p[true], (1 - against ^ 200) / (1 - against ^ 600), 1e-9)
    lu.assertAlmostEquals(walk(1, nil, nil, 1e-8).p[true], 1, 1e-9)
    lu.assertEquals(walk(1).residual, 1)
  end,

  ["a roll that was rolled back falls the same way again, as in play"] = function()
    local other = talus.dice("d4", { stream = "other" })
    local function miss() assert(d6() >= 4) end
    local function thrice(dispatch)
      local hits = pcall(dispatch, miss)
      local aside = other()
      return (hits or pcall(dispatch, miss) or pcall(dispatch, miss)) and aside > 2
    end
    testing.assertOdds(talus.createStore(), thrice, nil, 0.25)
    local function foresee()
      return talus.preview(function() return d6() + other() end) == other() + d6()
    end
    testing.assertOdds(talus.createStore(), foresee, nil, 1)
  end,

  ["another roll after a rolled-back one has no odds, even if the error is caught"] = function()
    local function peek()
      return talus.preview(function() return d6() end)
    end
    support.raises("not_allowed", "sees the dice", odds, function() return peek() + d4() end)
    support.raises("not_allowed", "sees the dice", odds, function() return peek() > 3 and pcall(d4) end)
    support.raises("not_allowed", "sees the dice", odds, peek, { repeatUntil = function(_, face) return face > 3 end })
  end,

  ["a rule that runs away raises, though each of its paths is unlikely"] = function()
    local store = talus.createStore { limits = { steps = 1000 } }
    local function recurse(dispatch) return d6() and dispatch(recurse) end
    local function spin()
      repeat
      until d6() == 7
    end
    support.raises("limit_exceeded", "steps", store.odds, store, spin)
    support.raises("limit_exceeded", "32", store.odds, store, recurse)
  end,

  ["assertOdds fails on what was not explored, and refuses what is no probability"] = function()
    local store, roll = talus.createStore(), function() return d4() end
    local ok, message = pcall(testing.assertOdds, store, roll, nil, { 0.25 }, { maxRuns = 1 })
    lu.assertFalse(ok)
    support.contains(message, "0.75 was left unexplored")
    support.raises("invalid_argument", "probability of 1", testing.assertOdds, store, roll, nil, { 0 / 0 })
    support.raises("invalid_argument", "options", testing.assertOdds, store, roll, nil, {}, 0.01)
    support.raises("invalid_argument", "within", testing.assertOdds, store, roll, nil, {}, { within = "a" })
  end,

  ["assertOdds says which values are off"] = function()
    local ok, message = pcall(testing.assertOdds, talus.createStore(), function() return d4() > 1 end, nil, 0.5)
    lu.assertFalse(ok)
    support.contains(message, "false has 0.25, not 0.5\n  true has 0.75, not 0.5")
  end,

  ["a previewed draw is the next one only if play would make it so"] = function()
    local halves = { { weight = 0.5 }, { weight = 0.5, isSecond = true } }
    support.raises("not_allowed", "sees the dice to come", odds, function()
      local seen = talus.preview(function() return random.chance(0.5) end)
      return seen == (random.weighted(halves).isSecond == true)
    end)
    local function afterReseed(previewed, seed)
      return odds(function(dispatch)
        local seen = talus.preview(function()
          dispatch(previewed and talus.actions.reseed(previewed))
          return d6()
        end)
        dispatch(talus.actions.reseed(seed))
        return seen == d6()
      end).p[true]
    end
    lu.assertAlmostEquals(afterReseed(nil, 7), 1 / 6, 1e-12)
    lu.assertAlmostEquals(afterReseed(8, 7), 1 / 6, 1e-12)
    lu.assertEquals(afterReseed(7, 7), 1)
  end,

  ["a reseed that would repeat rolls has no odds"] = function()
    local function rollAfresh(dispatch)
      dispatch(talus.actions.reseed(7))
      return d6()
    end
    local function twice(dispatch) return rollAfresh(dispatch) == select(2, pcall(rollAfresh, dispatch)) end
    support.raises("not_allowed", "rolls would repeat", odds, twice)
    support.raises("not_allowed", "rolls would repeat", odds, rollAfresh, {
      repeatUntil = function(_, face) return face == 6 end,
    })
  end,
}

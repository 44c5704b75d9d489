-- What makes odds finish: `define`, hands and piles; and what they say when they don't.
local classics = require "spec.support.classics"
local lu = require "luaunit"
local shell = require "spec.support.shell"
local support = require "spec.support"
local talus = require "talus"

local random, define = talus.random, talus.random.define

local function odds(action, options) return talus.createStore():odds(action, nil, options) end
local function oddsOf(store, ...) return store:odds(...) end
local function plainly(fn) return fn end

local function assertSame(found, expected, within)
  lu.assertTrue(found.isComplete)
  lu.assertEquals(found.values, expected.values)
  for value, p in pairs(expected.p) do
    lu.assertAlmostEquals(found.p[value], p, within or 1e-12)
  end
end

local function runScript(source, command)
  local path = shell.tmpname()
  local file = assert(io.open(path .. ".lua", "w"))
  file:write('local talus = require "talus"\n', source)
  file:close()
  local result = shell.runTalus((command or "run %s"):format(path .. ".lua"))
  os.remove(path)
  os.remove(path .. ".lua")
  return result
end

--- A rule of a few functions, each of which may call the later ones, or itself with a smaller argument.
local function randomRule(seed, wrap)
  local choose, functions = talus.generator(seed), {}
  for i = 3, 1, -1 do
    local cup, callee, sign = talus.dice(choose.pick { "d2", "2d2kh", "d{0,0,1}" }), choose.int(i, 3), choose.int(-1, 1)
    local stream = choose.pick { random, random.stream "other" }
    functions[i] = wrap(function(depth, extra)
      local value = cup() + (extra and extra.bonus or 0)
      if depth == 0 or stream.chance(0.25) then return value, nil, { value } end
      local first, _, list = functions[callee](depth - 1, value == 1 and { bonus = 1 } or nil)
      return (value + sign * first) % 4, nil, { value > 1 and list[1] or functions[3](0) }
    end)
  end
  return function()
    local first, _, list = functions[1](3)
    return 10 * first + list[1]
  end
end

return {
  ["classic games have their known odds"] = function()
    for _, case in ipairs {
      { oddsOf(classics.risk(10)), 0.567592872 },
      { oddsOf(classics.risk(20)), 0.633432242 },
      { odds(classics.fiveOfAKind), 0.046028643 },
      { odds(classics.craps), 244 / 495 },
    } do
      lu.assertTrue(case[1].isComplete and case[1].runs < 1300)
      lu.assertAlmostEquals(case[1].p[true], case[2], 1e-9)
    end
  end,

  ["a rule has the same odds with and without define, and plays to the same hash"] = function()
    for seed = 1, 25 do
      assertSame(odds(randomRule(seed, define), { tolerance = 0 }), odds(randomRule(seed, plainly), { tolerance = 0 }))
      local plain, merged = talus.createStore { seed = seed }, talus.createStore { seed = seed }
      lu.assertEquals(merged:dispatch(randomRule(seed, define)), plain:dispatch(randomRule(seed, plainly)))
      lu.assertEquals(merged:hash(), plain:hash())
    end
  end,

  ["a function may call itself in any way"] = function()
    local tries, climb, ruin, brood
    tries = define(function() return random.int(1, 5) == 1 and 1 or 1 + tries() end)
    climb = define(function(n) return random.chance(0.5) and n or climb(n + 1) end)
    ruin = define(function(n) return n == 12 or n > 0 and ruin(n + random.pick { -1, 1 }) end)
    brood = define(function() return random.chance(0.25) or brood() and brood() end)
    lu.assertAlmostEquals(odds(function() return tries() end, { tolerance = 1e-12 }).mean, 5, 1e-9)
    lu.assertAlmostEquals(odds(function() return climb(1) end).p[3], 1 / 8, 1e-15)
    lu.assertAlmostEquals(odds(function() return ruin(3) end).p[true], 1 / 4, 1e-12)
    local diesOut = odds(function() return brood() end, { maxRuns = 10 })
    lu.assertAlmostEquals(diesOut.p[true], 1 / 3, 1e-12)
    lu.assertFalse(diesOut.isComplete)

    local countDown
    countDown = define(function(n)
      if n == 0 then return "done" end
      return countDown(n - 1)
    end)
    lu.assertEquals(talus.createStore():dispatch(function() return countDown(30000) end), "done")
    lu.assertEquals(odds(function() return countDown(2000) end).p, { done = 1 })
  end,

  ["a defined function may not see or change the store, and takes and gives only what is storable"] = function()
    local store = talus.createStore()
    local state, day = store:getState(), talus.createSelector(function(s) return s.world.day end)
    local ever
    ever = define(function() return ever() end)
    for _, case in ipairs {
      { "not_allowed", "can't read the store", function() return state.world.day end },
      { "not_allowed", "can't read the store", function() return day(state) end },
      { "not_allowed", "can't dispatch", function() store:dispatch { type = "x" } end },
      { "not_allowed", "random.define can't ask", function() return talus.choose("ada", { 1, 2 }) end },
      { "invalid_value", "results[1]", function() return print end },
      { "invalid_value", "arguments[1]", function() return define(plainly)(print) end },
      { "limit_exceeded", "", ever },
    } do
      local function rule() return define(case[3])() end
      support.raises(case[1], case[2], store.odds, store, rule)
      support.refuses(talus.createStore { limits = { steps = 1e4 } }, rule, case[1], case[2])
    end
    lu.assertEquals(
      store:odds(function()
        return define(function(world) return world.day end)(state.world)
      end).p,
      { 1 }
    )
  end,

  ["what a call is given, and what it gives, are its own"] = function()
    local grow = define(function(list)
      list[#list + 1] = random.int(1, 2)
      return list
    end)
    local function rule()
      local empty = {}
      table.insert(grow(empty), 9)
      return #empty + #grow(empty)
    end
    local shared, cup = {}, talus.dice "(@a.n)d1+d1"
    local share = define(function() return shared end)
    local outer = define(function()
      table.insert(share(), 9)
      return #share() + 1
    end)
    local function sorted() return #cup:sorted { a = { n = 0 }, other = print } end
    for _, each in ipairs { rule, function() return outer() end, sorted } do
      lu.assertEquals({ odds(each).p, talus.createStore():dispatch(each) }, { { 1 }, 1 })
    end
  end,

  ["a call that is rolled back falls the same again, and nothing else may follow it"] = function()
    local loot = define(function() return random.stream("loot").int(1, 3) end)
    local function look()
      return talus.preview(function() return loot() end)
    end
    lu.assertEquals(odds(function() return look() == loot() end).p, { [true] = 1 })
    support.raises("not_allowed", "dice to come", odds, function() return look() + random.stream("loot").int(1, 3) end)
  end,

  ["a shuffle that is rolled back falls on the same dice as the next, of any list"] = function()
    local function shuffled(...) return table.concat(random.shuffle { ... }) end
    local function rule()
      return talus.preview(function() return shuffled("a", "a", "b") end) .. shuffled("a", "b", "a")
    end
    local found = odds(rule)
    lu.assertEquals(#found.values, 6)
    for seed = 1, 20 do
      lu.assertAlmostEquals(found.p[talus.createStore({ seed = seed }):dispatch(rule)], 1 / 6, 1e-12)
    end
  end,

  ["calls on different streams are not taken for the same"] = function()
    local function drawing(name)
      return define(function() return random.stream(name).int(1, 2) end)
    end
    local function sorting(name)
      local cup = talus.dice("2d2+d2", { stream = name })
      return function() return cup:sorted()[1] end
    end
    for _, make in ipairs { drawing, sorting } do
      local a, b = make "a", make "b"
      support.raises("not_allowed", "dice to come", odds, function()
        return talus.preview(function() return a() end) == b()
      end)
    end
  end,

  ["an error is an outcome that the caller may catch"] = function()
    local risky = define(function() return random.int(1, 4) > 1 or error "no luck" end)
    local careful = define(function() return (pcall(risky)) end)
    lu.assertEquals(odds(function() return (pcall(risky)) end).p, { [true] = 0.75, [false] = 0.25 })
    lu.assertEquals(odds(function() return careful() end).p, { [true] = 0.75, [false] = 0.25 })
    lu.assertErrorMsgContains("no luck", odds, function() return risky() end)
  end,

  ["a sorted cup branches once for each hand, and draws as its roll does"] = function()
    for notation, hands in pairs {
      ["3d4"] = 20,
      ["3d{1,1,2}"] = 4,
      ["3d3kh2+d2"] = 9,
      ["0d6"] = 1,
      ["5d3kh4dh1"] = 10,
      ["1100d1"] = 1,
      ["2dF"] = 6,
    } do
      local cup = talus.dice(notation)
      local function sorted() return table.concat(cup:sorted(), " ") end
      local function byHand()
        local faces = {}
        for _, die in ipairs(cup:roll().dice) do
          faces[#faces + 1] = not die.dropped and die.value or nil
        end
        table.sort(faces, function(a, b) return a > b end)
        return table.concat(faces, " ")
      end
      local found, first, second = odds(sorted), talus.createStore(), talus.createStore()
      assertSame(found, odds(byHand))
      lu.assertEquals(found.runs, hands)
      lu.assertEquals({ first:dispatch(sorted), first:hash() }, { second:dispatch(byHand), second:hash() })
    end
  end,

  ["a shuffle does not tell equal items apart"] = function()
    local function topFive()
      return table.concat(random.shuffle { "x", "a", "a", "a", "a", "b", "b", "b", "b", "b" }, "", 1, 5):find "x" ~= nil
    end
    local found = odds(topFive)
    lu.assertEquals({ found.p[true], found.runs, found.isComplete }, { 0.5, 1260, true })
    local letters = { "a", "b", "a", "c" }
    local function byPosition()
      local order = random.shuffle { 1, 2, 3, 4 }
      return letters[order[1]] .. letters[order[2]] .. letters[order[3]] .. letters[order[4]]
    end
    local function byLetter() return table.concat(random.shuffle(letters)) end
    assertSame(odds(byLetter), odds(byPosition))
    lu.assertEquals(talus.createStore():dispatch(byLetter), talus.createStore():dispatch(byPosition))
  end,

  ["a draw has the odds of the top of a shuffle, in play too"] = function()
    local pile = { "b", "a", "b", "c", "a", "b" }
    local function top()
      local order = random.shuffle(pile)
      local hand = { order[1], order[2], order[3] }
      table.sort(hand)
      return table.concat(hand)
    end
    local function draw(from)
      local hand, rest = (from or random).draw({ a = 2, b = 3, c = 1, d = 0 }, 3)
      lu.assertEquals((rest.a or 0) + (rest.b or 0) + (rest.c or 0), 3)
      return table.concat(hand)
    end
    local found, generator, counts = odds(function() return draw() end), talus.generator(1), {}
    assertSame(found, odds(top))
    lu.assertEquals(found.runs, #found.values)
    for _ = 1, 4000 do
      local hand = draw(generator)
      counts[hand] = (counts[hand] or 0) + 1
    end
    for hand, p in pairs(found.p) do
      lu.assertAlmostEquals(counts[hand] / 4000, p, 0.025)
    end
    local ofList = odds(function()
      local hand, rest = random.draw(pile, 2)
      return table.concat(hand) .. " " .. table.concat(rest)
    end)
    lu.assertEquals(ofList.values, { "aa bbcb", "ac bbab", "ba bcab", "bb acab", "bc abab" })
    lu.assertEquals({ generator.draw({ counts = { 0, 3 } }, 2) }, { { 2, 2 }, { counts = { [2] = 1 } } })
    support.raises("invalid_argument", "how many are drawn", generator.draw, pile, 7)
    support.raises("invalid_argument", 'the count of "a"', generator.draw, { a = -1 }, 0)
  end,

  ["the solver merges them too, and its policy knows its positions in play"] = function()
    local sum = define(function() return random.int(1, 3) + random.int(1, 3) end)
    local cup = talus.dice "2d2"
    local function game()
      local seen = sum() + cup:sorted()[2] + random.draw({ 0, 0, 1 }, 2)[2] + random.shuffle({ 0, 0, 1 })[1]
      return talus.choose("hero", { "low", "high" }) == (seen > 6 and "high" or "low") and 1 or 0
    end
    local solution = talus.createStore():solve { action = game, maximise = "hero" }
    lu.assertEquals(solution.value, 1)
    for seed = 1, 30 do
      lu.assertEquals(talus.createStore({ seed = seed, policies = { hero = solution.policy } }):dispatch(game), 1)
    end
  end,

  ["so does an exact simulation"] = function()
    local source = [[return { setup = function() return talus.createStore() end,
      trial = function(store) return { wins = store:dispatch(require("spec.support.classics").craps) } end }]]
    local result = runScript('package.path = "./?.lua;" .. package.path\n' .. source, "sim %s --exact --format json")
    lu.assertAlmostEquals(talus.json.decode(result.out).points[1].metrics.wins.mean, 244 / 495, 1e-12)
  end,

  ["a repeated action has the odds of its number of rounds"] = function()
    local rounds = oddsOf(classics.walk(3)).rounds
    lu.assertEquals(
      rounds,
      { p = { [2] = 0.75, [3] = 0.25 }, values = { 2, 3 }, mean = 2.25, residual = 0, isComplete = true }
    )
    local long = oddsOf(classics.walk(3000))
    lu.assertAlmostEquals(long.p[0], 2 / 3, 1e-12)
    lu.assertAlmostEquals(long.rounds.mean, (3000 + 1 / 3) / 1.5, 1e-6)
    lu.assertTrue(long.rounds.isComplete)

    local store, _, measure = classics.walk(60)
    store:dispatch { type = "step", by = 20 }
    local function stagger(dispatch) dispatch { type = "step", by = random.pick { -1, 1 } } end
    local ruin = store:odds(stagger, measure, { repeatUntil = function(state) return state.walk.at % 60 == 0 end })
    lu.assertAlmostEquals(ruin.rounds.mean, 20 * 40, 1e-4)
    lu.assertAlmostEquals(ruin.rounds.p[20], 2 ^ -20, 1e-15)
  end,

  ["odds that stop at a cap say so, and warn unless the caller has set it"] = function()
    local source = [[local store = talus.createStore { limits = { memory = 200000 } }
      local function rule() return talus.random.int(1, 100) * talus.random.int(1, 100) * talus.random.int(1, 100) > 9 end
      print(store:odds(rule, nil, %s).isComplete)]]
    local capped, own = runScript(source:format "{}"), runScript(source:format "{ maxRuns = 10 }")
    lu.assertEquals({ capped.out, own.out, own.err }, { "false\n", "false\n", "" })
    lu.assertStrMatches(capped.err, "talus: these odds are not complete: [%d.]+%% of [^\n]*limits.memory[^\n]*\n")
  end,
}

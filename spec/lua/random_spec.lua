local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local random = talus.random

local function inStore(seed, body) return talus.createStore({ seed = seed }):dispatch(body) end

local function big() return random.int(1, 2 ^ 53) end

--- Each outcome comes up its share of the time, within four standard deviations.
local function assertShares(draw, shares)
  local counts, trials = {}, 24000
  for _ = 1, trials do
    local outcome = draw()
    lu.assertNotNil(shares[outcome], tostring(outcome))
    counts[outcome] = (counts[outcome] or 0) + 1
  end
  for outcome, share in pairs(shares) do
    lu.assertAlmostEquals(counts[outcome] / trials, share, 4 * math.sqrt(share * (1 - share) / trials))
  end
end

return {
  ["each kind of draw is fair"] = function()
    inStore(1, function()
      assertShares(function() return random.int(-1, 1) end, { [-1] = 1 / 3, [0] = 1 / 3, [1] = 1 / 3 })
      assertShares(function() return random.chance(0.2) end, { [true] = 0.2, [false] = 0.8 })
      assertShares(function() return random.pick { "a", "b" } end, { a = 0.5, b = 0.5 })
      local entries =
        { { 0, weight = 0 }, { 1, weight = 0.5 }, { 2, weight = 0 }, { 3, weight = 1.5 }, { 4, weight = 0 } }
      assertShares(function() return random.weighted(entries)[1] end, { [1] = 0.25, [3] = 0.75 })
      local sixth = 1 / 6
      local orders = { abc = sixth, acb = sixth, bac = sixth, bca = sixth, cab = sixth, cba = sixth }
      assertShares(function() return table.concat(random.shuffle { "a", "b", "c" }) end, orders)
    end)
  end,

  ["neighbouring seeds are unrelated"] = function()
    local seed = 0
    assertShares(function()
      seed = seed + 2
      return talus.generator(seed).int(1, 2) == talus.generator(seed + 1).int(1, 2)
    end, { [true] = 0.5, [false] = 0.5 })
  end,

  ["a seed fixes the rolls, and a string is not its number"] = function()
    lu.assertEquals(inStore("7", big), inStore("7", big))
    lu.assertNotEquals(inStore("7", big), inStore(7, big))
    for _, seed in ipairs { -1, 1.5, 2 ^ 53 + 2, true } do
      support.raises("invalid_argument", "a seed must be", inStore, seed, big)
    end
  end,

  ["a certain chance draws nothing"] = function()
    local store = talus.createStore()
    local results =
      { store:dispatch(function() return random.chance(0), random.chance(-1), random.chance(1), random.chance(2) end) }
    lu.assertEquals({ results, store:draws() }, { { false, false, true, true }, 0 })
  end,

  ["lists may be views, and shuffle leaves its list alone"] = function()
    local store, s = support.store { { weight = 1 } }
    store:dispatch(function()
      lu.assertTrue(random.pick(s) == s[1] and random.weighted(s) == s[1] and random.shuffle(s)[1] == s[1])
      local list = { 1, 2, 3, 4, 5, 6, 7, 8 }
      lu.assertItemsEquals(random:shuffle(list), list)
      lu.assertEquals(list, { 1, 2, 3, 4, 5, 6, 7, 8 })
    end)
  end,

  ["one more roll on a stream changes no other"] = function()
    local function play(lootRolls)
      return inStore(5, function()
        for _ = 1, lootRolls do
          talus.dice("d6", { stream = "loot" })()
        end
        return { big(), random.stream("map").int(1, 2 ^ 53), random:stream("other"):int(1, 2 ^ 53) }
      end)
    end
    local rolls = play(0)
    lu.assertEquals(play(3), rolls)
    lu.assertTrue(rolls[1] ~= rolls[2] and rolls[2] ~= rolls[3])
  end,

  ["reseeding restarts every stream and the count, and rolls back"] = function()
    local function both() return { big(), random.stream("map").int(1, 2 ^ 53) } end
    local store = talus.createStore { seed = 1 }
    store:dispatch(both)
    support.refuses(store, function(dispatch)
      dispatch(talus.actions.reseed(3))
      error "no"
    end, "rule_error", "no")
    lu.assertEquals(store:draws(), 2)
    store:dispatch(talus.actions.reseed "nine")
    lu.assertEquals({ store:draws(), store:hash() }, { 0, talus.createStore({ seed = "nine" }):hash() })
    lu.assertEquals(store:dispatch(both), inStore("nine", both))
  end,

  ["a generator works anywhere, and touches no store"] = function()
    local store, sparks = support.store {}, talus.generator(1)
    local hash = store:hash()
    store:dispatch(support.edit(function() sparks.int(1, 100) end))
    lu.assertEquals({ sparks:int(1, 100), store:hash() }, { 23, hash })
  end,

  ["bad arguments, and draws outside a thunk, are refused"] = function()
    inStore(1, function()
      support.raises("invalid_argument", "not 1.5", random.int, 1.5, 2)
      support.raises("invalid_argument", "high must be a whole number from 3", random.int, 3, 2)
      support.raises("invalid_argument", "not nil", random.int, 6)
      support.raises("invalid_argument", "a chance", random.chance, 0 / 0)
      support.raises("invalid_argument", "empty", random.pick, {})
      for _, draw in ipairs { random.pick, random.shuffle, random.weighted } do
        support.raises("invalid_argument", "no gaps", draw, { "a", nil, "c" })
        support.raises("invalid_argument", "no gaps", draw, { a = 1 })
      end
      support.raises("invalid_argument", "every weight is 0", random.weighted, { { weight = 0 } })
      support.raises("invalid_argument", "list[2].weight", random.weighted, { { weight = 1 }, { weight = -1 } })
      support.raises("invalid_argument", "list[1].weight", random.weighted, { "rope" })
      support.raises("invalid_argument", 'did you mean "stream"?', talus.dice, "d6", { steam = "x" })
    end)
    support.raises("not_allowed", "in a thunk", random.chance, 1)
    support.raises("not_allowed", "in a thunk", random.shuffle, {})
  end,

  ["a pick draws alike from a list or a view of any length, and may give false"] = function()
    local picks, twin = talus.generator "any", talus.generator "any"
    for length = 1, 40 do
      local list = support.list(length, function(i) return i % 2 == 0 and i end)
      for _, from in ipairs { list, select(2, support.store(list)) } do
        lu.assertIs(picks.pick(from), list[twin.int(1, length)])
      end
      list[length + 2] = 0
      support.raises("invalid_argument", "no gaps", picks.pick, talus.toTable(list))
    end
  end,

  ["a pick follows a long list that changes, and refuses a gap that it meets"] = function()
    local list, picks, twin = {}, talus.generator "long", talus.generator "long"
    for i = 1, 400 do
      list[#list + 1] = i
      if i % 3 == 0 then list[#list] = nil end
      lu.assertEquals(picks.pick(list), list[twin.int(1, #list)])
    end
    for i = 2, #list - 1 do
      list[i] = nil
    end
    support.raises("invalid_argument", "no gaps", picks.pick, list)
  end,
}

local Loot = require "talus.rules.loot"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"
local world = require "spec.support.world"

local B, roll = talus.dsl.build, Loot.actions.roll

local function new(lootTable, seed)
  return world.new({ content = { lootTables = { lootTable } } }, { seed = seed, slices = { Loot.slice } })
end

return {
  ["entries drop as often as their weights say"] = function()
    local store, state = new()
    for _ = 1, 2000 do
      store:dispatch(roll(Loot.selectors.tableOf(state, "crab"), "ada"))
    end
    -- Four standard deviations: 3/4 of the rolls give 1.5 salt, and 1/4 a rake.
    lu.assertAlmostEquals(state.world.inventory.ada.rake, 500, 78)
    lu.assertAlmostEquals(state.world.inventory.ada.salt, 2250, 140)
    world.denied(store, roll("shallows", "nobody"), "absent")
  end,

  ["a gate sees what has dropped, and a table may have nothing to give"] = function()
    local entries = { { item = "rake", when = B.not_(B.exists "actor.inventory.rake") }, { item = "salt", weight = 0 } }
    local store = new { id = "t", rolls = B.add(2, 3), entries = entries }
    lu.assertEquals({ store:dispatch(roll("t", "ada")) }, { true, { { item = "rake", quantity = 1 } } })
    lu.assertEquals({ store:dispatch(roll("t", "ada")) }, { true, {} })
  end,

  ["it draws what talus.random.weighted would from the entries that may drop"] = function()
    for seed = 1, 30 do
      local random, entries = talus.generator(seed), {}
      for i = 1, random.int(0, 8) do
        local weight, chance = random.pick { 0, 0.5, 1, 7 }, random.pick { 0, 0.5, 1 }
        entries[i] = { weight = weight, chance = chance, item = "salt", quantity = i }
      end
      local written = support.list(#entries, function(i)
        local entry = entries[i]
        local weight = i % 2 == 0 and B.mul(entry.weight, B.ref "target.level") or entry.weight
        return { weight = weight, when = B.chance(entry.chance), item = "salt", quantity = i }
      end)
      local function model()
        local drops = {}
        for _ = 1, 5 do
          local choices = {}
          for _, entry in ipairs(entries) do
            if talus.random.chance(entry.chance) and entry.weight > 0 then choices[#choices + 1] = entry end
          end
          drops[#drops + 1] = choices[1] and { item = "salt", quantity = talus.random.weighted(choices).quantity }
        end
        return true, drops
      end
      local lootTable = { id = "t", rolls = 5, entries = written }
      lu.assertEquals(
        { new(lootTable, seed):dispatch(roll("t", "ada")) },
        { new(lootTable, seed):dispatch(model) },
        seed
      )
    end
  end,

  ["it is rolled at most 10,000 times"] = function()
    local store, state = new { id = "t", rolls = 10001, entries = { { item = "salt" } } }
    store:dispatch(roll("t", "ada"))
    lu.assertEquals(state.world.inventory.ada.salt, 10000)
  end,
}

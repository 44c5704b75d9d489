local Loot = require "talus.rules.loot"
local lu = require "luaunit"
local talus = require "talus"
local world = require "spec.support.world"

local B, roll = talus.dsl.build, Loot.actions.roll

local function new(lootTable)
  return world.new({ content = { lootTables = { lootTable } } }, { slices = { Loot.slice } })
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

  ["it is rolled at most 10,000 times"] = function()
    local store, state = new { id = "t", rolls = 10001, entries = { { item = "salt" } } }
    store:dispatch(roll("t", "ada"))
    lu.assertEquals(state.world.inventory.ada.salt, 10000)
  end,
}

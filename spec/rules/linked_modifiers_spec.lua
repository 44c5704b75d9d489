local Checks = require "talus.rules.checks"
local lu = require "luaunit"
local talus = require "talus"

local World = talus.world.actions

--- What Ada adds to a check, in a pack that has so many other conditions with that modifier.
local function modifiersAmong(count, modifier)
  local conditions = { { id = "keen", checkModifiers = { { amount = { ref = "magnitude" } }, { amount = 0.1 } } } }
  for i = 1, count do
    conditions[i + 1] = { id = "c" .. i, checkModifiers = { modifier } }
  end
  local content = {
    ancestries = {
      { id = "elf", checkModifiers = { { amount = 0.2, tags = { "aim" } }, { amount = 50, tags = { "other" } } } },
    },
    items = { { id = "lens", slot = "eye", checkModifiers = { { amount = { ref = "actor.level" } } } } },
  }
  local rules = { conditions = conditions, checks = { { id = "shoot", tags = { "aim" } } } }
  local store = talus.createStore { content = talus.content.parse { p = { rules = rules, content = content } } }
  store:dispatch(World.spawn { id = "ada", ancestry = "elf", level = 4, inventory = { lens = 1 } })
  store:dispatch(World.equip("ada", "lens"))
  store:dispatch(
    talus.dsl.actions.apply { { op = "applyCondition", target = "ada", condition = "keen", magnitude = 3 } }
  )
  return store:dispatch(Checks.actions.check { check = "shoot", actor = "ada" }).modifiers
end

return {
  ["a check adds the same, however many modifiers the pack has"] = function()
    local usual = modifiersAmong(0)
    lu.assertAlmostEquals(usual, 7.3, 1e-9)
    lu.assertEquals(modifiersAmong(200, { amount = 1 }), usual)
    lu.assertEquals(modifiersAmong(1100, { amount = 1, tags = { "other" } }), usual)
  end,
}

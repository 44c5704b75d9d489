local Abilities = require "talus.rules.abilities"
local Fight = require "rules.fight"
local lu = require "luaunit"
local testing = require "talus.testing"

TestFight = {}

-- The picker has 1 from slings and 1 from grace, and a wasp's evasion takes 1 away. So a 7 reaches 8.
function TestFight.testASevenLandsAWindfall()
  local store = Fight.new()
  local picker, wasp = Fight.find(store, "picker"), Fight.find(store, "frost_wasp")
  testing.forceDice(store, { 3, 4, 1, 2 }) -- The check, and then each apple.
  store:dispatch(Abilities.actions.use(picker, "windfall", wasp))
  lu.assertEquals(store:getState().world.entities[wasp].res.health, 6 - 1 - 2)
end

function TestFight.testAWindfallLands21TimesIn36()
  local store = Fight.new()
  local picker, wasp = Fight.find(store, "picker"), Fight.find(store, "frost_wasp")
  local function isHurt(state) return state.world.entities[wasp].res.health < 6 end
  testing.assertOdds(store, Abilities.actions.use(picker, "windfall", wasp), isHurt, 21 / 36)
end

os.exit(lu.LuaUnit.run())

local Fight = require "rules.fight"
local lu = require "luaunit"
local testing = require "talus.testing"

TestFight = {}

function TestFight.testASevenLandsASlash()
  local store = Fight.new()
  testing.forceDice(store, { 3, 4, 2 }) -- The check, and then the damage.
  store:dispatch(Fight.attack("hero", "slash", "imp"))
  lu.assertEquals(store:getState().world.entities.imp.res.health, 12 - 2)
end

function TestFight.testASlashLands21TimesIn36()
  local function isHurt(state) return state.world.entities.imp.res.health < 12 end
  testing.assertOdds(Fight.new(), Fight.attack("hero", "slash", "imp"), isHurt, 21 / 36)
end

os.exit(lu.LuaUnit.run())

local Traps = require "talus.rules.traps"
local lu = require "luaunit"
local talus = require "talus"
local testing = require "talus.testing"
local world = require "spec.support.world"

local B, trigger = talus.dsl.build, Traps.actions.trigger

local function new(traps) return world.new({ content = { traps = traps } }, { slices = { Traps.slice } }) end

return {
  ["one that fires once does so for each key, with nobody as the source"] = function()
    local store, state = new {}
    lu.assertEquals(
      world.events(store, trigger("steam_vent", "ada"))[2],
      { "damaged", { target = "ada", amount = 2, damageType = "fire", cause = "steam_vent" } }
    )
    world.denied(store, trigger("steam_vent", "crab"), "spent")
    lu.assertTrue(store:dispatch(trigger("steam_vent", "ada", "3,4")))
    store:dispatch(Traps.actions.rearm "steam_vent")
    lu.assertEquals(
      { Traps.selectors.isSpent(state, "3,4"), Traps.selectors.canTrigger(state, "steam_vent", "ada") },
      { true, true }
    )
    lu.assertEquals(state.world.entities.ada.res.hp, 8)
  end,

  ["one whose when fails stays armed"] = function()
    local store, state = new {
      { id = "plate", once = true, when = B.gt(B.ref "target.attr.might", 10) },
      { id = "wire", once = true, when = B.eq(B.roll "d2", 1) },
    }
    world.denied(store, trigger("plate", "crab"), "gate")
    testing.forceDice(store, { 2, 1 })
    lu.assertEquals(
      { Traps.selectors.canTrigger(state, "wire", "ada"), (select(2, store:dispatch(trigger("wire", "ada")))) },
      { true, "chance" }
    )
    lu.assertTrue(store:dispatch(trigger("plate", "ada")) and store:dispatch(trigger("wire", "ada")))
  end,
}

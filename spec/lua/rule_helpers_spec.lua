-- The public functions that rule systems are written with.
local Modifiers = require "talus.rules.modifiers"
local lu = require "luaunit"
local support = require "spec.support"
local talus = require "talus"

local World = talus.world.actions

local function newStore(slices)
  local store = talus.createStore { content = talus.content.load "content/starter", slices = slices }
  store:dispatch(World.spawn { id = "ada", name = "Ada", level = 3 })
  return store, store:getState()
end

return {
  ["sliceOf gives a slice's state, and names the slice that a store lacks"] = function()
    local _, state = newStore { talus.slice { name = "hunger", initial = { ada = 2 } } }
    lu.assertEquals(talus.sliceOf(state, "hunger").ada, 2)
    local err = support.raises("missing_slice", 'no slice "thirst"', talus.sliceOf, state, "thirst")
    lu.assertEquals(err.path, "state.thirst")
  end,

  ["sliceOf refuses what is not a store's whole state"] = function()
    local _, state = newStore()
    support.raises("invalid_argument", "the state first", talus.sliceOf, "ada", "world")
    support.raises("invalid_argument", "whole state", talus.sliceOf, state.world.entities, "world")
    support.raises("invalid_argument", "a slice's name", talus.sliceOf, state, 7)
  end,

  ["content.get gives the shared entry, and raises for an unknown id"] = function()
    local _, state = newStore()
    lu.assertIs(talus.content.get(state, "abilities", "poultice"), talus.content.entry(state, "abilities", "poultice"))
    lu.assertErrorMsgContains('did you mean "poultice"?', talus.content.get, state, "abilities", "poultise")
  end,

  ["living gives an entity that is alive, and otherwise a reason"] = function()
    local store, state = newStore()
    local living = talus.world.selectors.living
    lu.assertEquals(living(state, "ada").name, "Ada")
    lu.assertEquals({ living(state, "bo") }, { false, "absent", "there is no such entity" })
    lu.assertEquals({ living(state, nil) }, { false, "absent", "there is no such entity" })
    store:dispatch(talus.dsl.actions.apply { { op = "damage", target = "ada", amount = 1000 } })
    lu.assertEquals({ living(state, "ada") }, { false, "dead", "Ada is dead" })
  end,

  ["amount takes a number or an expression"] = function()
    local _, state = newStore()
    local twiceLevel = talus.dsl.expression { mul = { 2, { ref = "actor.level" } } }
    lu.assertEquals({ talus.dsl.amount(4, {}), talus.dsl.amount(twiceLevel, { actor = "ada" }, state) }, { 4, 6 })
    support.raises("invalid_argument", "a number or an expression", talus.dsl.amount, "4", {})
    support.raises("invalid_argument", "must be a number", talus.dsl.amount, talus.dsl.expression "4", {})
  end,

  ["passes holds with no gate, and fails where the gate reads someone who is not bound"] = function()
    local _, state = newStore()
    local isVeteran = talus.dsl.predicate { gte = { { ref = "target.level" }, 3 } }
    local isNovice = talus.dsl.predicate { lt = { { ref = "target.level" }, 3 } }
    lu.assertTrue(talus.dsl.passes(nil, {}, state))
    lu.assertTrue(talus.dsl.passes(isVeteran, { target = "ada" }, state))
    lu.assertFalse(talus.dsl.passes(isNovice, { target = "ada" }, state))
    lu.assertFalse(talus.dsl.passes(isVeteran, { actor = "ada" }, state))
    support.raises("invalid_argument", "a predicate or nil", talus.dsl.passes, true, {}, state)
    support.raises("invalid_argument", "true or false", talus.dsl.passes, talus.dsl.expression(0), {}, state)
    support.raises("invalid_argument", "true or false", talus.dsl.passes, talus.dsl.effects {}, {}, state)
    support.raises("invalid_argument", "the bindings", talus.dsl.passes, isVeteran, "ada", state)
  end,

  ["Modifiers.gather spends nothing until its action is dispatched"] = function()
    local store, state = newStore { Modifiers.slice }
    store:dispatch(Modifiers.actions.add("ada", { id = "luck", amount = 2, uses = 1 }))
    local list, spend = Modifiers.gather(state, { actor = "ada" })
    lu.assertEquals({ Modifiers.total(list), state.modifiers.ada.luck.uses }, { 2, 1 })
    store:dispatch(spend)
    lu.assertEquals({ Modifiers.gather(state, { actor = "ada" }) }, { {} })
  end,

  ["Modifiers.gather has one limit on steps for all of a pack's formulas"] = function()
    local sum, modifiers = { add = {} }, {}
    for i = 1, 100 do
      sum.add[i] = 1
      modifiers[i] = { amount = sum }
    end
    local pack = talus.content.parse {
      ["pack.json"] = { content = { ancestries = { { id = "elf", checkModifiers = modifiers } } } },
    }
    local store = talus.createStore { content = pack, limits = { steps = 5000 } }
    store:dispatch(World.spawn { id = "ada", ancestry = "elf" })
    support.raises("limit_exceeded", "steps", Modifiers.gather, store:getState(), { actor = "ada" })
  end,
}

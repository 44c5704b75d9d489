local Dialogue = require "talus.rules.dialogue"
local lu = require "luaunit"
local talus = require "talus"
local world = require "spec.support.world"

local B, actions, selectors = talus.dsl.build, Dialogue.actions, Dialogue.selectors

local TALK = {
  id = "talk",
  start = "hail",
  nodes = {
    {
      id = "hail",
      text = "Well?",
      options = {
        {
          id = "bribe",
          text = "Here.",
          when = B.gte(B.ref "purse", 5),
          ["goto"] = "thanks",
          effects = { world.mark(world.ACTOR, world.TARGET) },
        },
        { id = "leave", text = "Nothing." },
      },
    },
    { id = "thanks", text = "Pass." },
  },
}

local function new()
  local store, state = world.new({ narrative = { dialogues = { TALK } } }, { slices = { Dialogue.slice } })
  store:dispatch(actions.begin("talk", "ada", "crab"))
  return store, state
end

return {
  ["an option shows, and can be chosen, only while its gate holds"] = function()
    local store, state = new()
    lu.assertEquals(selectors.options(state), { { id = "leave", text = "Nothing." } })
    world.denied(store, actions.choose "bribe", "gate")
    world.denied(store, actions.choose "sing", "no_option")
    store:dispatch(world.apply { op = "adjustCurrency", amount = 5 })
    lu.assertEquals(#selectors.options(state), 2)
    lu.assertTrue(store:dispatch(actions.choose "bribe"))
    lu.assertEquals(
      { selectors.current(state), state.world.flags.trail },
      { { id = "thanks", text = "Pass." }, "adacrab" }
    )
  end,

  ["it ends with an option that goes nowhere, by leaving, or with its speaker"] = function()
    for _, action in ipairs { actions.choose "leave", actions.leave(), talus.world.actions.despawn "crab" } do
      local store, state = new()
      store:dispatch(action)
      lu.assertEquals({ selectors.options(state), selectors.current(state) }, { {} })
      world.denied(store, actions.choose "leave", "no_dialogue")
      world.denied(store, actions.begin("talk", "nobody"), "absent")
    end
  end,
}

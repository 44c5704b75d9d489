-- What turns add to a pack.
local types = require "talus.rules.turns.types"

local ACTOR = { "actor" }

---@param name string
---@return talus.FieldDeclaration
local function party(name) return { name = name, type = "entity", required = true, fixed = true } end

---@type talus.Extension
return {
  sections = {
    {
      name = "rules.turnOrders",
      noun = "turn order",
      actor = "the creature",
      yields = true,
      fields = {
        { name = "initiative", type = "expression", of = "number", literal = true, rolls = true, binds = ACTOR },
        { name = "speed", type = "expression", of = "number", literal = true, binds = ACTOR },
      },
    },
  },
  intents = {
    { name = "turn", sentence = "a turn is taken[ by {{target}}]", fields = { party "source", party "target" } },
  },
  events = { types.TURN_STARTED, types.TURN_ENDED },
  globalEvents = { types.ROUND_STARTED, types.ROUND_ENDED },
}

-- What turns add to a pack.
local ACTOR = { "actor" }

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
}

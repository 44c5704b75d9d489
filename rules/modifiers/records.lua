-- Declares and checks what a game hands to this system.
local talus = require "talus"

local ACTOR = { type = "union", types = { "text", "whole" } }
local FILTER = {
  type = "list",
  of = "text",
  nonEmpty = true,
  hint = "list the names that it applies to, or leave it out for a modifier that applies to every check",
}

local TEMPORARY = {
  type = "record",
  fields = {
    { name = "id", type = "text", required = true },
    { name = "amount", type = "number", required = true },
    { name = "label", type = "text" },
    { name = "skills", type = FILTER },
    { name = "attributes", type = FILTER },
    { name = "tags", type = FILTER },
    { name = "turns", type = "whole", min = 1 },
    { name = "uses", type = "whole", min = 1 },
    { name = "group", type = "text" },
  },
}

local SKILL, ATTRIBUTE = { name = "skill", type = "text" }, { name = "attribute", type = "text" }
local TAGS = { name = "tags", type = "list", of = "text" }

---The fields of a Modifiers.Side, and then those that are given.
---@param ... talus.FieldDeclaration
---@return talus.FieldDeclaration
local function side(...)
  return {
    type = "record",
    fields = {
      { name = "actor", type = ACTOR, required = true },
      SKILL,
      ATTRIBUTE,
      TAGS,
      ...,
    },
  }
end

local QUERY = side(
  { name = "against", type = side() },
  -- `talus.sum` decides what a list of modifiers is, and raises its own error.
  { name = "modifiers", type = "any", check = function(list) talus.sum(list, "amount", "query.modifiers") end }
)

return {
  validateActor = talus.validator(ACTOR, "invalid_modifier"),
  validateId = talus.validator("text", "invalid_modifier"),
  validateModifier = talus.validator(TEMPORARY, "invalid_modifier"),
  validateSubject = talus.validator({ type = "record", fields = { SKILL, ATTRIBUTE, TAGS } }, "invalid_query"),
  validateQuery = talus.validator(QUERY, "invalid_query"),
}

-- What dialogue adds to a pack.
local types = require "talus.rules.dialogue.types"

local OPTION = {
  type = "record",
  noun = "dialogue option",
  entry = true,
  fields = {
    { name = "text", type = "string" },
    { name = "when", type = "predicate", label = "only when" },
    { name = "effects", type = "effects" },
    { name = "goto", type = "id", label = "leads to", within = "nodes" },
  },
}
local NODE = {
  type = "record",
  noun = "dialogue node",
  entry = true,
  fields = { { name = "text", type = "string" }, { name = "options", type = "list", of = OPTION, default = {} } },
}

---@type talus.Extension
return {
  sections = {
    {
      name = "narrative.dialogues",
      noun = "dialogue",
      fields = {
        { name = "start", type = "id", within = "nodes", required = true },
        { name = "nodes", type = "list", of = NODE, default = {} },
      },
    },
  },
  events = { types.CHOSEN },
}

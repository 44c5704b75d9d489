-- What quests add to a pack and to programs.
local types = require "talus.rules.quests.types"

local ACTOR = { "actor" }
local OBJECTIVE = {
  type = "record",
  noun = "objective",
  entry = true,
  fields = { { name = "when", type = "predicate", binds = ACTOR, required = true } },
}

---@type talus.Extension
return {
  sections = {
    {
      name = "narrative.quests",
      noun = "quest",
      actor = "the first party member",
      fields = {
        { name = "objectives", type = "list", of = OBJECTIVE, default = {} },
        { name = "onComplete", type = "effects", binds = ACTOR },
        { name = "failWhen", type = "predicate", label = "fails when", binds = ACTOR },
      },
    },
  },
  paths = {
    root = {
      {
        name = "quests",
        open = true,
        section = "quests",
        fields = { "status", "objectives" },
        sentence = "the quest {{what}}",
      },
    },
  },
  events = { types.STARTED, types.COMPLETED, types.FAILED },
}

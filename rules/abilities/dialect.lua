-- What abilities add to a pack and to a spawn.
local types = require "talus.rules.abilities.types"

local ABILITY = { type = "id", section = "abilities" }
local COST = { type = "expression", of = { type = "number", min = 0 }, literal = true, binds = { "actor" } }
local BEHAVIOUR = {
  type = "record",
  noun = "behaviour",
  sentence = "use {{use}}[ if {{when}}][, at a priority of {{priority}}]",
  fields = {
    { name = "priority", type = "number", default = 0 },
    { name = "when", type = "predicate", rolls = true },
    { name = "use", type = "id", section = "abilities", required = true },
  },
}

---@type talus.Extension
return {
  sections = {
    {
      name = "content.abilities",
      noun = "ability",
      fields = {
        {
          name = "targeting",
          type = "enum",
          values = { "self", "single", "allEnemies", "allAllies", "all", "none" },
          default = "single",
        },
        { name = "when", type = "predicate", label = "only when" },
        { name = "costs", type = "map", keys = { type = "id", section = "resources" }, of = COST },
        {
          name = "cooldown",
          type = "expression",
          of = { type = "whole", min = 0 },
          literal = true,
          binds = { "actor" },
          default = 0,
        },
        { name = "onUse", type = "effects" },
      },
    },
    {
      name = "content.monsters",
      fields = {
        { name = "abilities", after = "ancestry", type = "list", of = ABILITY },
        { name = "behaviour", after = "abilities", type = "list", of = BEHAVIOUR, default = {} },
      },
    },
  },
  actions = { ["world/spawn"] = { fields = { { name = "abilities", type = "list", of = ABILITY } } } },
  events = { types.USED, types.ITEM_USED },
}

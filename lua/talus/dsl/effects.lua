-- The built-in effects. The core knows them, and their fields, by their order: the control forms in
-- engine/dsl/form.h, and the rest in engine/world/intents.c.

local TARGET = { name = "target", type = "entity", required = true }
local AMOUNT = { name = "amount", type = "number", required = true }
local CONDITION = { name = "condition", type = "id", section = "conditions", required = true }
local ITEM = { name = "item", type = "id", section = "items", required = true }
local QUANTITY = { name = "quantity", type = "number", default = 1 }
local BODY = { name = "do", type = "effects", required = true }

---@type talus.EffectDeclaration[]
return {
  {
    name = "if",
    sentence = "if {{when}}, {{then}}[, and otherwise {{else}}]",
    fields = {
      { name = "when", type = "predicate", required = true },
      { name = "then", type = "effects", required = true },
      { name = "else", type = "effects" },
    },
  },
  {
    name = "repeat",
    sentence = "{{times}} times, {{do}}",
    fields = { { name = "times", type = "whole", min = 0, required = true }, BODY },
  },
  {
    name = "forEach",
    sentence = "for each {{as}} in {{in}}, {{do}}",
    fields = {
      { name = "in", type = "list", of = "any", required = true },
      { name = "as", type = "string", literal = true, required = true },
      BODY,
    },
  },
  {
    name = "let",
    sentence = "with {{name}} as {{value}}, {{in}}",
    fields = {
      { name = "name", type = "string", literal = true, required = true },
      { name = "value", type = "any", required = true },
      { name = "in", type = "effects", required = true },
    },
  },

  {
    name = "damage",
    sentence = "deal {{amount}}[ {{damageType}}] damage to {{target}}[, tagged {{tags}}]",
    fields = {
      TARGET,
      AMOUNT,
      { name = "damageType", type = "id", section = "damageTypes" },
      { name = "tags", type = "list", of = "string", literal = true },
    },
  },
  { name = "heal", sentence = "heal {{target}} by {{amount}}", fields = { TARGET, AMOUNT } },
  {
    name = "adjustResource",
    sentence = "change {{target}}'s {{resource}} by {{amount}}",
    fields = { TARGET, { name = "resource", type = "id", section = "resources", required = true }, AMOUNT },
  },
  {
    name = "applyCondition",
    sentence = "make {{target}} {{condition}}[, for a duration of {{duration}}][, with a magnitude of {{magnitude}}]",
    fields = { TARGET, CONDITION, { name = "duration", type = "number" }, { name = "magnitude", type = "number" } },
  },
  { name = "removeCondition", sentence = "end {{condition}} on {{target}}", fields = { TARGET, CONDITION } },
  {
    name = "setFlag",
    sentence = "set the flag {{flag}} to {{value}}",
    fields = { { name = "flag", type = "string", required = true }, { name = "value", type = "any", default = true } },
  },
  {
    name = "learnLore",
    sentence = "reveal {{entry}}",
    fields = { { name = "entry", type = "id", section = "lore", required = true } },
  },
  { name = "grantItem", sentence = "give {{quantity}} {{item}} to {{target}}", fields = { TARGET, ITEM, QUANTITY } },
  { name = "removeItem", sentence = "take {{quantity}} {{item}} from {{target}}", fields = { TARGET, ITEM, QUANTITY } },
  {
    name = "adjustReputation",
    sentence = "change the standing with {{faction}} by {{amount}}",
    fields = { { name = "faction", type = "id", section = "factions", required = true }, AMOUNT },
  },
  {
    name = "setDisposition",
    sentence = "make {{target}} {{to}}",
    fields = { TARGET, { name = "to", type = "enum", values = { "ally", "neutral", "hostile" }, required = true } },
  },
  { name = "adjustCurrency", sentence = "change the purse by {{amount}}", fields = { AMOUNT } },
  {
    name = "move",
    sentence = "move {{target}} to {{to}}",
    fields = { TARGET, { name = "to", type = "place", required = true } },
  },
  {
    name = "emit",
    sentence = "announce {{event}}[, with {{data}}]",
    fields = {
      { name = "event", type = "event", required = true },
      { name = "data", type = "map", of = "any", default = {} },
    },
  },
  {
    name = "noise",
    sentence = "alert {{sense}} with a loudness of {{loudness}}[, from {{source}}]",
    fields = {
      { name = "sense", type = "id", section = "senses", required = true },
      { name = "loudness", type = "number", default = 1 },
      { name = "source", type = "entity" },
    },
  },
}

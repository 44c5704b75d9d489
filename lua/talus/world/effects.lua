-- The built-in effects, with what each reports. Each has an applier in engine/world/ of the same name,
-- fields and reports.

local TARGET = { name = "target", type = "entity", required = true }
local AMOUNT = { name = "amount", type = "number", required = true }
local CONDITION = { name = "condition", type = "id", section = "conditions", required = true }
local ITEM = { name = "item", type = "id", section = "items", required = true }
local QUANTITY = { name = "quantity", type = "number", default = 1 }

---@type talus.EffectDeclaration[]
return {
  {
    name = "damage",
    sentence = "deal {{amount}}[ {{damageType}}] damage to {{target}}[, tagged {{tags}}]",
    fields = {
      TARGET,
      AMOUNT,
      { name = "damageType", type = "id", section = "damageTypes" },
      { name = "tags", type = "list", of = "string", literal = true },
    },
    reports = {
      damaged = { event = "world/damaged", template = "{{who}} takes {{amount}} damage" },
      damagedByType = { event = "world/damaged", template = "{{who}} takes {{amount}} {{what}} damage" },
      died = { event = "world/died", template = "{{who}} dies", runsOut = true },
    },
  },
  {
    name = "heal",
    sentence = "heal {{target}} by {{amount}}",
    fields = { TARGET, AMOUNT },
    reports = { healed = { event = "world/healed", template = "{{who}} recovers {{amount}} {{what}}" } },
  },
  {
    name = "adjustResource",
    sentence = "change {{target}}'s {{resource}} by {{amount}}",
    fields = { TARGET, { name = "resource", type = "id", section = "resources", required = true }, AMOUNT },
    reports = {
      resourceGained = { event = "world/resourceChanged", template = "{{who}} gains {{amount}} {{what}}" },
      resourceLost = { event = "world/resourceChanged", template = "{{who}} loses {{amount}} {{what}}" },
    },
  },
  {
    name = "applyCondition",
    sentence = "make {{target}} {{condition}}[, for a duration of {{duration}}][, with a magnitude of {{magnitude}}]",
    fields = { TARGET, CONDITION, { name = "duration", type = "number" }, { name = "magnitude", type = "number" } },
    reports = {
      conditionApplied = { event = "world/conditionApplied", template = "{{who}} is {{what}}" },
      conditionResisted = { event = "world/conditionResisted", template = "{{who}} can't be {{what}}", runsOut = true },
    },
  },
  {
    name = "removeCondition",
    sentence = "end {{condition}} on {{target}}",
    fields = { TARGET, CONDITION },
    reports = {
      conditionRemoved = {
        event = "world/conditionRemoved",
        template = "{{who}} is no longer {{what}}",
        runsOut = true,
      },
    },
  },
  {
    name = "setFlag",
    sentence = "set the flag {{flag}} to {{value}}",
    fields = { { name = "flag", type = "string", required = true }, { name = "value", type = "any", default = true } },
    reports = { flagSet = { event = "world/flagSet", template = "{{flag}} is now {{value}}" } },
  },
  {
    name = "learnLore",
    sentence = "reveal {{entry}}",
    fields = { { name = "entry", type = "id", section = "lore", required = true } },
    reports = {
      loreLearned = { event = "world/loreLearned", template = "The party learns of {{what}}", runsOut = true },
    },
  },
  {
    name = "grantItem",
    sentence = "give {{quantity}} {{item}} to {{target}}",
    fields = { TARGET, ITEM, QUANTITY },
    reports = { itemGained = { event = "world/itemGained", template = "{{who}} gets {{quantity}} {{what}}" } },
  },
  {
    name = "removeItem",
    sentence = "take {{quantity}} {{item}} from {{target}}",
    fields = { TARGET, ITEM, QUANTITY },
    reports = {
      itemLost = { event = "world/itemLost", template = "{{who}} parts with {{quantity}} {{what}}", runsOut = true },
    },
  },
  {
    name = "adjustReputation",
    sentence = "change the standing with {{faction}} by {{amount}}",
    fields = { { name = "faction", type = "id", section = "factions", required = true }, AMOUNT },
    reports = {
      reputationGained = { event = "world/reputationChanged", template = "Standing with {{what}} rises by {{amount}}" },
      reputationLost = { event = "world/reputationChanged", template = "Standing with {{what}} falls by {{amount}}" },
    },
  },
  {
    name = "setDisposition",
    sentence = "make {{target}} {{to}}",
    fields = { TARGET, { name = "to", type = "enum", values = { "ally", "neutral", "hostile" }, required = true } },
    reports = { dispositionChanged = { event = "world/dispositionChanged", template = "{{who}} turns {{to}}" } },
  },
  {
    name = "adjustCurrency",
    sentence = "change the purse by {{amount}}",
    fields = { AMOUNT },
    reports = {
      currencyGained = { event = "world/currencyChanged", template = "The purse gains {{amount}}" },
      currencyLost = { event = "world/currencyChanged", template = "The purse loses {{amount}}" },
    },
  },
  {
    name = "move",
    sentence = "move {{target}} to {{to}}",
    fields = { TARGET, { name = "to", type = "place", required = true } },
    reports = {
      moved = { event = "world/moved", template = "{{who}} moves to {{to}}" },
      blocked = { event = "world/blocked" },
    },
  },
  {
    name = "setTerrain",
    yields = true,
    sentence = "make the terrain at {{at}} {{terrain}}",
    fields = {
      { name = "at", type = "place", required = true },
      { name = "terrain", type = "id", section = "talus:terrains", required = true },
    },
    reports = { terrainSet = { event = "world/terrainSet", runsOut = true } },
  },
  {
    name = "setComponent",
    yields = true,
    sentence = "set {{target}}'s {{component}} to {{value}}",
    fields = {
      TARGET,
      { name = "component", type = "string", required = true },
      { name = "value", type = "any", default = true },
    },
    reports = { componentSet = { event = "world/componentSet" } },
  },
  {
    name = "emit",
    sentence = "announce {{event}}[, with {{data}}]",
    fields = {
      { name = "event", type = "event", required = true },
      { name = "data", type = "map", of = "any", default = {} },
    },
    reports = { emitted = { template = "Something happens: {{event}}" } },
  },
  {
    name = "noise",
    sentence = "alert {{sense}} with a loudness of {{loudness}}[, from {{source}}]",
    fields = {
      { name = "sense", type = "id", section = "senses", required = true },
      { name = "loudness", type = "number", default = 1 },
      { name = "source", type = "entity" },
    },
    reports = { noise = { event = "world/noise", template = "Something stirs ({{what}} {{loudness}})" } },
  },
}

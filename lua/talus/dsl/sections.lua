-- The built-in sections of a pack. The core knows the first twelve by their order: see
-- engine/world/rulebook.h.

local ACTOR, BEARER = { "actor" }, { "actor", "magnitude" }

---@param name? string
---@param section string
---@return talus.FieldDeclaration
local function id(name, section) return { name = name, type = "id", section = section } end

---@param name string
---@param section string
---@return talus.FieldDeclaration
local function ids(name, section) return { name = name, type = "list", of = id(nil, section) } end

---@param name string
---@param section string
---@param of talus.FieldDeclaration|string
---@return talus.FieldDeclaration
local function byId(name, section, of) return { name = name, type = "map", keys = id(nil, section), of = of } end

---A number, or an expression that gives one.
---@param name? string
---@param binds string[]
---@param more? table
---@return talus.FieldDeclaration
local function amount(name, binds, more)
  local field = more or {}
  field.name, field.type, field.of, field.binds, field.literal = name, "expression", field.of or "number", binds, true
  return field
end

---@param name string
---@param noun string
---@param fields talus.FieldDeclaration[]
---@param sentence? string
---@return talus.FieldDeclaration
local function records(name, noun, fields, sentence)
  return {
    name = name,
    type = "list",
    of = { type = "record", noun = noun, fields = fields, sentence = sentence },
    default = {},
  }
end

---@param name string
---@param noun string
---@param fields talus.FieldDeclaration[]
---@return talus.FieldDeclaration
local function entries(name, noun, fields)
  local list = records(name, noun, fields)
  list.of.entry = true
  return list
end

---@param binds string[]
---@return talus.FieldDeclaration
local function checkModifiers(binds)
  return records("checkModifiers", "check modifier", {
    amount("amount", binds, { required = true }),
    ids("skills", "skills"),
    ids("attributes", "attributes"),
    { name = "tags", type = "list", of = "string" },
  }, "add {{amount}} to checks[ of {{skills|or}}][ or by {{attributes|or}}][ or tagged {{tags|or}}]")
end

local NOT_NEGATIVE = { type = "number", min = 0 }
local COUNT = { type = "whole", min = 0 }
local IMMUNITIES = ids("conditionImmunities", "conditions")
local INTERACTIONS = records("damageInteractions", "damage interaction", {
  id("damageType", "damageTypes"),
  { name = "multiplier", type = "number", min = 0, required = true },
  { name = "unless", type = "list", of = "string" },
}, "takes {{multiplier}} times the[ {{damageType}}] damage[, unless it is tagged {{unless|or}}]")

---@type talus.SectionDeclaration[]
return {
  { name = "rules.vitalResource", setting = id(nil, "resources") },
  {
    name = "rules.attributes",
    noun = "attribute",
    fields = {
      { name = "default", type = "number", default = 0 },
      { name = "min", type = "number" },
      { name = "max", type = "number" },
      { name = "modifier", type = "expression", of = "number", binds = { "value" } },
    },
  },
  {
    name = "rules.resources",
    noun = "resource",
    fields = {
      { name = "max", type = "expression", of = "number", binds = ACTOR, required = true },
      { name = "min", type = "expression", of = "number", binds = ACTOR },
      { name = "onDepleted", type = "effects", binds = ACTOR },
    },
  },
  {
    name = "rules.derivedStats",
    noun = "derived stat",
    fields = { { name = "formula", type = "expression", of = "number", binds = ACTOR, required = true } },
  },
  { name = "rules.damageTypes", noun = "damage type" },
  { name = "rules.senses", noun = "sense" },
  {
    name = "rules.conditions",
    noun = "condition",
    actor = "the bearer",
    fields = {
      { name = "stacking", type = "enum", values = { "refresh", "extend", "stack", "ignore" }, default = "refresh" },
      amount("defaultDuration", BEARER, { of = NOT_NEGATIVE }),
      byId("modifiers", "derivedStats", amount(nil, BEARER)),
      checkModifiers(BEARER),
      { name = "onApply", type = "effects", binds = BEARER },
      { name = "onTick", type = "effects", label = "each turn", binds = BEARER },
      { name = "onExpire", type = "effects", binds = BEARER },
    },
  },
  {
    name = "content.ancestries",
    noun = "ancestry",
    actor = "the creature",
    fields = {
      byId("attributeBonuses", "attributes", "number"),
      { name = "traits", type = "list", of = { type = "rule", binds = ACTOR } },
      checkModifiers(ACTOR),
      INTERACTIONS,
      IMMUNITIES,
    },
  },
  {
    name = "content.items",
    noun = "item",
    fields = {
      { name = "slot", type = "string" },
      byId("modifiers", "derivedStats", amount(nil, ACTOR)),
      checkModifiers(ACTOR),
      { name = "procs", type = "list", of = { type = "rule", binds = ACTOR } },
      { name = "onUse", type = "effects" },
      { name = "consumable", type = "boolean", default = false },
    },
  },
  {
    name = "content.monsters",
    noun = "monster",
    actor = "the monster",
    fields = {
      { name = "level", type = "number", default = 1 },
      byId("attributes", "attributes", "number"),
      byId("skills", "skills", "whole"),
      id("ancestry", "ancestries"),
      ids("abilities", "abilities"),
      records("behaviour", "behaviour", {
        { name = "priority", type = "number", default = 0 },
        { name = "when", type = "predicate", rolls = true },
        { name = "use", type = "id", section = "abilities", required = true },
      }, "use {{use}}[ if {{when}}][, at a priority of {{priority}}]"),
      id("loot", "lootTables"),
      INTERACTIONS,
      IMMUNITIES,
    },
  },
  { name = "content.factions", noun = "faction" },
  { name = "narrative.lore", noun = "lore entry" },

  {
    name = "content.skills",
    noun = "skill",
    fields = { id("attribute", "attributes"), { name = "tags", type = "list", of = "string" } },
  },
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
      byId("costs", "resources", amount(nil, ACTOR, { of = NOT_NEGATIVE })),
      amount("cooldown", ACTOR, { of = COUNT, default = 0 }),
      { name = "onUse", type = "effects" },
    },
  },
  {
    name = "content.traps",
    noun = "trap",
    fields = {
      { name = "when", type = "predicate", rolls = true },
      { name = "onTrigger", type = "effects" },
      { name = "once", type = "boolean", default = false },
    },
  },
  {
    name = "content.lootTables",
    noun = "loot table",
    fields = {
      amount("rolls", { "actor", "target" }, { of = COUNT, default = 1, rolls = true }),
      records("entries", "loot entry", {
        amount("weight", { "actor", "target" }, { of = NOT_NEGATIVE, default = 1 }),
        { name = "when", type = "predicate", rolls = true },
        id("item", "items"),
        amount("quantity", { "actor", "target" }, { default = 1, rolls = true }),
      }, "{{item}}[ ({{quantity}} of them)], at a weight of {{weight}}[, if {{when}}]"),
    },
  },
  {
    name = "narrative.quests",
    noun = "quest",
    actor = "the first party member",
    fields = {
      entries("objectives", "objective", { { name = "when", type = "predicate", binds = ACTOR, required = true } }),
      { name = "onComplete", type = "effects", binds = ACTOR },
      { name = "failWhen", type = "predicate", label = "fails when", binds = ACTOR },
    },
  },
  {
    name = "narrative.dialogues",
    noun = "dialogue",
    fields = {
      { name = "start", type = "id", within = "nodes", required = true },
      entries("nodes", "dialogue node", {
        { name = "text", type = "string" },
        entries("options", "dialogue option", {
          { name = "text", type = "string" },
          { name = "when", type = "predicate", label = "only when" },
          { name = "effects", type = "effects" },
          { name = "goto", type = "id", label = "leads to", within = "nodes" },
        }),
      }),
    },
  },
}

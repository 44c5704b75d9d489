-- The sections of a pack that the world reads. Rule systems add their own, and fields to these.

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

local NOT_NEGATIVE = { type = "number", min = 0 }
local IMMUNITIES = ids("conditionImmunities", "conditions")
local INTERACTIONS = {
  name = "damageInteractions",
  type = "list",
  default = {},
  of = {
    type = "record",
    noun = "damage interaction",
    sentence = "takes {{multiplier}} times the[ {{damageType}}] damage[, unless it is tagged {{unless|or}}]",
    fields = {
      id("damageType", "damageTypes"),
      { name = "multiplier", type = "number", min = 0, required = true },
      { name = "unless", type = "list", of = "string" },
    },
  },
}

local LATER_INTERACTIONS = { name = "damageInteractions", type = "list", of = INTERACTIONS.of, yields = true }
local MOST_PARAMETERS = 16

---@param pack talus.Pack
---@param report talus.ReportFault
local function checkFormulas(pack, report)
  for _, name in ipairs(pack:ids "talus:formulas") do
    local formula, path = pack:get("talus:formulas", name), "talus:formulas." .. name
    if (formula.value and 1 or 0) + (formula.holds and 1 or 0) + (formula.effects and 1 or 0) ~= 1 then
      report(path, 'a formula needs "value", an expression; or else "holds", a predicate; or else "effects"')
    end
    for i, parameter in ipairs(formula.params or {}) do
      if i > MOST_PARAMETERS or not parameter:find "^[^.[]+$" then
        report(
          ("%s.params[%d]"):format(path, i),
          ("a formula has up to %d params, each one word with no dot"):format(MOST_PARAMETERS)
        )
        break
      end
    end
  end
end

---@param glyph string
---@param report talus.ReportFault
local function checkGlyph(glyph, report)
  if not glyph:find "^[^\128-\191][\128-\191]*$" then report("", "must be one character") end
end

---@type talus.SectionDeclaration[]
return {
  { name = "rules.vitalResource", setting = id(nil, "resources") },
  {
    name = "rules.rounding",
    yields = true,
    setting = {
      type = "expression",
      of = { type = "number", hint = 'write a formula, such as { "ceil": { "ref": "value" } }' },
      binds = { "value" },
      label = "rounding of damage",
    },
  },
  {
    name = "rules.formulas",
    noun = "formula",
    yields = true,
    fields = {
      { name = "params", type = "list", of = "string", label = "given" },
      { name = "value", type = "expression", label = "gives", binds = {}, bindsFrom = "params", rolls = true },
      { name = "holds", type = "predicate", label = "holds if", binds = {}, bindsFrom = "params", rolls = true },
      { name = "effects", type = "effects", label = "does", binds = {}, bindsFrom = "params" },
    },
    check = checkFormulas,
  },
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
      { name = "initial", type = "expression", label = "starts at", of = "number", binds = ACTOR, yields = true },
      { name = "onDepleted", type = "effects", binds = ACTOR },
    },
  },
  {
    name = "rules.derivedStats",
    noun = "derived stat",
    fields = { { name = "formula", type = "expression", of = "number", binds = ACTOR, required = true } },
  },
  {
    name = "rules.terrains",
    noun = "terrain",
    yields = true,
    fields = {
      { name = "glyph", type = "string", check = checkGlyph },
      { name = "cost", type = "whole", label = "costs to enter", min = 1, max = 1000000, default = 1 },
      { name = "blocksMovement", type = "boolean", default = false },
      { name = "blocksSight", type = "boolean", default = false },
    },
  },
  { name = "rules.directions", yields = true, setting = { type = "enum", values = { 4, 8 } } },
  { name = "rules.cutCorners", yields = true, setting = { type = "boolean" } },
  { name = "rules.damageTypes", noun = "damage type" },
  { name = "rules.senses", noun = "sense" },
  {
    name = "rules.conditions",
    noun = "condition",
    actor = "the bearer",
    fields = {
      {
        name = "stacking",
        type = "enum",
        values = { "refresh", "extend", "stack", "ignore", "longest", "separate" },
        default = "refresh",
      },
      {
        name = "ticks",
        type = "enum",
        values = { "clock", "turnStart", "turnEnd", "sourceTurnStart", "sourceTurnEnd" },
        yields = true,
      },
      amount("defaultDuration", BEARER, { of = NOT_NEGATIVE }),
      byId("modifiers", "derivedStats", amount(nil, BEARER)),
      { name = "onApply", type = "effects", binds = BEARER },
      { name = "onTick", type = "effects", label = "each turn", binds = BEARER },
      { name = "onExpire", type = "effects", binds = BEARER },
      { name = "traits", type = "list", of = { type = "rule", binds = BEARER }, yields = true },
      LATER_INTERACTIONS,
    },
  },
  {
    name = "content.ancestries",
    noun = "ancestry",
    actor = "the creature",
    fields = {
      byId("attributeBonuses", "attributes", "number"),
      { name = "traits", type = "list", of = { type = "rule", binds = ACTOR } },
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
      { name = "procs", type = "list", of = { type = "rule", binds = ACTOR } },
      { name = "onUse", type = "effects" },
      { name = "consumable", type = "boolean", default = false },
      LATER_INTERACTIONS,
    },
  },
  {
    name = "content.monsters",
    noun = "monster",
    actor = "the monster",
    fields = {
      { name = "level", type = "number", default = 1 },
      byId("attributes", "attributes", "number"),
      id("ancestry", "ancestries"),
      { name = "traits", type = "list", of = { type = "rule", binds = ACTOR }, yields = true },
      INTERACTIONS,
      IMMUNITIES,
      { name = "components", type = "map", of = "any", yields = true },
      { name = "alive", type = "boolean", yields = true },
    },
  },
  { name = "content.factions", noun = "faction" },
  { name = "narrative.lore", noun = "lore entry" },
}

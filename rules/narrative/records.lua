-- Declares the records of a story, and the arguments of its actions. Packs (dialect.lua) and records that are written in
-- Lua (definitions.lua) are checked by these same declarations.
local constants = require "talus.rules.narrative.constants"
local talus = require "talus"

local WARGAME = "wargame statistics have no place in a story-first system; say in words what it does"
local HIT_POINTS = "that is hit points in disguise; list the setbacks that it can suffer in narrativeEndurance"
local FORMULA = "a damage formula is refused: " .. WARGAME .. ', with one word for its severity, or "None"'
local NOTHING_CHANGES = "no roll may leave things as they were"

-- Fields that people are known to try, and why they are refused.
local REFUSED =
  { hp = HIT_POINTS, hitPoints = HIT_POINTS, turnOrder = "there is no turn order; a scene has intentions" }
for name in
  ("initiative attack attackRoll attackBonus toHit ac armourClass armorClass save saves savingThrow savingThrows actionPoints ap damage damageDice damageFormula"):gmatch "%S+"
do
  REFUSED[name] = WARGAME
end

local ABILITY = { type = "enum", values = constants.ABILITIES }
local SCORE = { type = "whole", min = 1, max = 30 }
local DC = { type = "enum", values = constants.DCS }
local REASON = { type = "enum", values = constants.REASONS }
local VICTORY = { type = "enum", values = constants.VICTORIES }
local COST_MARGIN = { type = "whole", min = 0 }
local PROSE = {
  type = "union",
  types = { "text", { type = "list", of = "text", nonEmpty = true }, { type = "map", of = "text", nonEmpty = true } },
}

---@param kind string
---@return talus.FieldDeclaration
local function idIn(kind) return { type = "id", section = "story." .. kind, noun = constants.NOUNS[kind] } end

---@param ... talus.FieldDeclaration[]
---@return talus.FieldDeclaration[]
local function join(...)
  local all = {}
  for _, fields in ipairs { ... } do
    for _, field in ipairs(fields) do
      all[#all + 1] = field
    end
  end
  return all
end

---@param declared talus.FieldDeclaration|string
---@param names string[]
---@return talus.FieldDeclaration[]
local function allRequired(declared, names)
  local fields = {}
  for i, name in ipairs(names) do
    fields[i] = { name = name, type = declared, required = true }
  end
  return fields
end

---@type fun(ids: string[], report: talus.ReportFault)
local function checkDistinct(ids, report)
  local isSeen = {}
  for i, id in talus.ipairs(ids) do
    if isSeen[id] then report(("[%d]"):format(i), "is repeated") end
    isSeen[id] = true
  end
end

---@type fun(severity: string, report: talus.ReportFault)
local function checkSeverity(severity, report)
  if severity:find "[0-9+*]" then report("", "must be a word; " .. FORMULA) end
end

-- By kind, the field that a price needs. A counter needs none, and may have an `amount`.
---@type table<string, string|false>
local PRICE_NEEDS =
  { hp = "amount", mana = "amount", condition = "condition", position = "position", threat = "threat" }
for _, counter in ipairs(constants.COUNTERS) do
  PRICE_NEEDS[counter] = false
end

---@type fun(price: table, report: talus.ReportFault)
local function checkPrice(price, report)
  local needed = PRICE_NEEDS[price.kind]
  for _, name in ipairs { "amount", "condition", "position", "threat" } do
    if price[name] and name ~= (needed or "amount") then
      report(name, "is refused: it is not for the kind " .. price.kind)
    end
  end
  if needed and not price[needed] then report(needed, "is missing") end
end

---@type fun(success: table, report: talus.ReportFault)
local function checkSuccess(success, report)
  if #talus.keys(success) == 0 then report("", "can't be empty; " .. NOTHING_CHANGES) end
  if success.victory and not success.finish then report("victory", "needs a `finish` beside it") end
end

local PRICES = {
  type = "list",
  nonEmpty = true,
  hint = "list at least one price, since " .. NOTHING_CHANGES,
  of = {
    type = "record",
    noun = "price",
    sentence = "[{{amount}} ]{{kind}}[ {{condition}}][ {{position}}][ {{threat}}][ ({{text}})]",
    check = checkPrice,
    fields = {
      { name = "kind", type = "enum", values = talus.keys(PRICE_NEEDS), required = true },
      { name = "amount", type = "whole", min = 1 },
      { name = "condition", type = "text" },
      { name = "position", type = "text" },
      { name = "threat", type = idIn "threats" },
      { name = "text", type = "text" },
    },
  },
}

local SUCCESS = {
  type = "record",
  noun = "success",
  sentence = "it works[ ({{text}})][, with the setback {{setback}}][, and the scene ends by {{finish}}][ in {{victory}}]",
  check = checkSuccess,
  fields = {
    { name = "text", type = "text" },
    { name = "setback", type = "text" },
    { name = "finish", type = REASON },
    { name = "victory", type = VICTORY },
  },
}

-- A pack's sections have these already. The id is optional because a table of records by id gives it as the key.
local ENTRY_FIELDS = {
  { name = "id", type = "text" },
  { name = "name", type = "text" },
  { name = "description", type = "text" },
  { name = "extra", type = "any" },
}

local INTENTION = {
  type = "record",
  noun = "intention",
  sentence = "[{{id}}: ]{{ability}} against {{dc}}; on a success, {{success}}; the cost is {{cost}}; the complication is {{complication}}",
  refused = REFUSED,
  fields = join(ENTRY_FIELDS, {
    { name = "ability", type = ABILITY, required = true },
    { name = "dc", type = DC, required = true },
    { name = "success", type = "union", types = { "text", SUCCESS }, required = true },
    { name = "cost", type = PRICES, required = true },
    { name = "complication", type = PRICES, required = true },
    { name = "visible", type = "boolean" },
    { name = "nonviolent", type = "boolean" },
  }),
}

local EFFECTS = {
  type = "record",
  noun = "set of effects",
  sentence = "on {{target}}",
  refused = REFUSED,
  fields = allRequired(PROSE, { "target", "scope", "duration", "limitations", "cost", "consequences" }),
}

local STAKES = {
  type = "record",
  noun = "pair of stakes",
  sentence = "{{player}} Or else: {{enemy}}",
  fields = allRequired("text", { "player", "enemy" }),
}

---@param kind "skills"|"spells"
---@return talus.FieldDeclaration[]
local function abilityFields(kind)
  return {
    { name = "mechanic", type = PROSE, required = true },
    { name = "range", type = "text", hint = "give its reach in words", required = true },
    { name = "mpCost", type = "whole", min = 0, required = true },
    { name = "damage", type = "text", hint = FORMULA, check = checkSeverity, required = true },
    { name = "effects", type = EFFECTS, required = true },
    { name = "evolvesTo", type = "text" }, -- It is no id, since the next form may be written later.
    { name = "evolvesFrom", type = idIn(kind) },
  }
end

---@param intentions talus.FieldDeclaration|string
---@return talus.FieldDeclaration[]
local function sceneFields(intentions)
  return join(
    { { name = "objective", type = "text", required = true } },
    allRequired(PROSE, { "playerWants", "enemyWants", "positions", "tells" }),
    {
      { name = "stakes", type = STAKES, required = true },
      { name = "intentions", type = intentions, required = true },
      { name = "enemy", type = idIn "enemies" },
      { name = "costMargin", type = COST_MARGIN },
    }
  )
end

local records = { COST_MARGIN = COST_MARGIN, REFUSED = REFUSED }

---By kind, the fields of a record besides those that every entry has.
---@type table<string, talus.FieldDeclaration[]>
records.FIELDS = {
  characters = join(allRequired(SCORE, constants.ABILITIES), {
    { name = "hp", type = "whole", min = 1, required = true },
    { name = "mana", type = "whole", min = 0, required = true },
    { name = "skills", type = "list", of = idIn "skills", check = checkDistinct, required = true },
    { name = "spells", type = "list", of = idIn "spells", check = checkDistinct, required = true },
  }),
  skills = abilityFields "skills",
  spells = abilityFields "spells",
  enemies = join(
    allRequired(PROSE, { "goal", "instinct", "presence", "tells", "limits", "vulnerability", "aftermath" }),
    {
      {
        name = "narrativeEndurance",
        type = "list",
        of = "text",
        nonEmpty = true,
        hint = "list the setbacks that it can suffer, since a number would be hit points in disguise",
      },
    }
  ),
  threats = join(allRequired(PROSE, { "problem", "resolution" }), {
    { name = "enemy", type = idIn "enemies" },
    { name = "open", type = "boolean" },
  }),
  scenes = sceneFields {
    type = "union",
    types = { { type = "list", of = INTENTION }, { type = "map", of = INTENTION } },
  },
}

---By kind, the validator of one record.
---@type table<string, talus.Validator>
records.validators = { intentions = talus.validator(INTENTION) }
local storyFields = { { name = "costMargin", type = COST_MARGIN } }
for _, kind in ipairs(constants.KINDS) do
  -- definitions.lua goes through lists of records itself, so that a fault's path has an id and not a position.
  local fields = kind == "scenes" and sceneFields "any" or records.FIELDS[kind]
  records.validators[kind] = talus.validator { type = "record", fields = join(ENTRY_FIELDS, fields), refused = REFUSED }
  storyFields[#storyFields + 1] = { name = kind, type = "any" }
end
records.validators.story = talus.validator { type = "record", fields = storyFields }

---What an attempt may add to its intention's check.
---@param path string
---@return talus.FieldDeclaration[]
local function circumstanceFields(path)
  local sources = {
    type = "union",
    types = { "boolean", { type = "whole", min = 0 } },
    hint = "say whether there is any, or give a count of sources",
  }
  return {
    -- `talus.sum` decides what a list of modifiers is, and raises its own error.
    { name = "modifiers", type = "any", check = function(list) talus.sum(list, "amount", path .. ".modifiers") end },
    { name = "advantage", type = sources },
    { name = "disadvantage", type = sources },
  }
end

local RESULT_FIELDS = {}
for _, name in ipairs { "natural", "roll", "dice", "total", "result", "success" } do
  RESULT_FIELDS[name] = "the store rolls every check; if the fiction settles it, use `obvious`"
end

records.validateCheck = talus.validator({
  type = "record",
  refused = RESULT_FIELDS,
  fields = join({
    { name = "ability", type = ABILITY, required = true },
    { name = "dc", type = DC },
    { name = "score", type = SCORE },
    { name = "obvious", type = "enum", values = { "success", "failure" } },
    { name = "background", type = "boolean" },
  }, circumstanceFields "check"),
  check = function(fields, report)
    if fields.obvious then return end
    if not fields.score then report("score", "is missing") end
    if not fields.dc then report("dc", "is missing") end
  end,
}, "invalid_check")
records.validateCircumstances =
  talus.validator({ type = "record", fields = circumstanceFields "circumstances" }, "invalid_check")
records.validateAbility = talus.validator(ABILITY, "invalid_check")
records.validateReason = talus.validator(REASON)
records.validateVictory = talus.validator(VICTORY)
records.validateRecovery = talus.validator {
  type = "record",
  fields = {
    { name = "hp", type = "whole", min = 0 },
    { name = "mana", type = "whole", min = 0 },
    { name = "conditions", type = "list", of = "text" },
  },
}

return records

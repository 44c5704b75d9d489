-- Declares what a game hands to this system: its definitions, the arguments of its actions, and its hooks' answers.
local talus = require "talus"

local ERROR = "RpgError"
local ATTRIBUTES = { "st", "dx", "iq", "ht", "will", "perception" }
local DISCLOSURES = { "ability", "calculation", "chance", "costs", "availability", "outcome", "dice", "opposition" }
local LARGEST_COUNT = 2147483647

---@param min integer
---@param max integer
---@return talus.FieldDeclaration
local function whole(min, max) return { type = "whole", min = min, max = max } end

---@param noun string
---@return talus.FieldDeclaration
local function idOf(noun) return { type = "id", section = noun .. "s", noun = noun } end

---A list of records that each have an `id`, and may have a `name`, a `description` and `extra`.
---@param fields talus.FieldDeclaration[]
---@return talus.FieldDeclaration
local function entries(fields)
  local all = {
    { name = "id", type = "text", required = true },
    { name = "name", type = "text" },
    { name = "description", type = "text" },
    { name = "extra", type = "any" },
  }
  for _, field in ipairs(fields) do
    all[#all + 1] = field
  end
  return { type = "list", of = { type = "record", fields = all } }
end

---@param declared talus.FieldDeclaration|string
---@return talus.Validator
local function validator(declared) return talus.validator(declared, ERROR) end

local ATTRIBUTE = { type = "enum", values = ATTRIBUTES }
local ATTRIBUTE_SCORE = whole(1, 100)
local POINTS = whole(0, 10000)
local TIME = whole(0, 86400)
local ENERGY = whole(0, 1000)
local MODIFIER = whole(-500, 500)
local COUNT = whole(0, LARGEST_COUNT)

-- An author may also disclose ids, which a player can't hide.
local AUTHORS_DISCLOSURES = { "ids" }
for i, name in ipairs(DISCLOSURES) do
  AUTHORS_DISCLOSURES[i + 1] = name
end
local DISCLOSE = { type = "list", of = { type = "enum", values = AUTHORS_DISCLOSURES } }

local SKILLS = entries {
  { name = "attribute", type = ATTRIBUTE, required = true },
  { name = "difficulty", type = "enum", values = { 0, 1, 2 }, required = true },
  { name = "defaultPenalty", type = whole(-500, 0) },
}

local TRAINING = {
  type = "record",
  fields = {
    { name = "skill", type = idOf "skill", required = true },
    { name = "points", type = POINTS, required = true },
  },
}

local PROFILE_FIELDS = {
  { name = "actor", type = "text" },
  { name = "maxHP", type = whole(1, 1000) },
  { name = "maxEnergy", type = ENERGY },
  { name = "energy", type = ENERGY },
  { name = "skills", type = "list", of = TRAINING },
  { name = "traits", type = "list", of = idOf "trait" },
  { name = "blockedReason", type = "function" },
  { name = "modifiersFor", type = "function" },
  { name = "afterAttempt", type = "function" },
}
for _, attribute in ipairs(ATTRIBUTES) do
  PROFILE_FIELDS[#PROFILE_FIELDS + 1] = { name = attribute, type = ATTRIBUTE_SCORE }
end

local APPROACHES = entries {
  { name = "skill", type = idOf "skill" },
  { name = "attribute", type = ATTRIBUTE },
  { name = "modifier", type = MODIFIER },
  { name = "modifierFor", type = "function" },
  { name = "automatic", type = "boolean" },
  { name = "timeCost", type = TIME },
  { name = "energyCost", type = ENERGY },
  { name = "costlyMargin", type = whole(0, 500) },
  { name = "completesChallenge", type = "boolean" },
  { name = "blockedReason", type = "function" },
  { name = "opponent", type = idOf "profile" },
  { name = "oppositionSkill", type = idOf "skill" },
  { name = "oppositionAttribute", type = ATTRIBUTE },
  { name = "oppositionModifier", type = MODIFIER },
  { name = "oppositionModifierFor", type = "function" },
  { name = "apply", type = "function" },
  { name = "exertion", type = "boolean" },
  { name = "disclose", type = DISCLOSE },
}

local CHALLENGES = entries {
  { name = "approaches", type = APPROACHES, required = true },
  { name = "completed", type = "boolean" },
  { name = "revision", type = COUNT },
}

local ATTEMPT = {
  type = "record",
  fields = {
    { name = "profile", type = idOf "profile", required = true },
    { name = "challenge", type = idOf "challenge", required = true },
    -- Which ids will do depends on the challenge, so definitions.lua checks this one.
    { name = "approach", type = "any", required = true },
  },
}

local records = {
  ERROR = ERROR,
  ATTRIBUTES = ATTRIBUTES,
  DISCLOSURES = DISCLOSURES,

  -- The extensions declare their options with these.
  ATTRIBUTE = ATTRIBUTE,
  ATTRIBUTE_SCORE = ATTRIBUTE_SCORE,
  DISCLOSE = DISCLOSE,
  POINTS = POINTS,
  entries = entries,
  idOf = idOf,
  validator = validator,

  validateAttribute = validator(ATTRIBUTE),
  validateAttributeScore = validator(ATTRIBUTE_SCORE),
  validateCount = validator(COUNT),
  validateModifier = validator(MODIFIER),
  validateRoll = validator(whole(3, 18)),
  validateScore = validator(whole(-1000, 1000)),
  validateSeed = validator(whole(1, LARGEST_COUNT - 1)),
  validateText = validator "text",
  validateTime = validator(TIME),
  validatePublicResult = validator {
    type = "record",
    fields = {
      { name = "status", type = "enum", values = { "resolved", "reused", "blocked", "complete" }, required = true },
      { name = "timeSpent", type = TIME, required = true },
      { name = "energySpent", type = ENERGY, required = true },
      { name = "actor", type = "text" },
      { name = "outcome", type = "enum", values = { "success", "costly-success", "setback", "complication", "tie" } },
      { name = "reason", type = "text" },
      { name = "achieved", type = "boolean" },
    },
  },
}

---The validator of all that `define` is given.
---@param extensions table<string, Challenge.Extension>
---@return talus.Validator
function records.definitionsValidator(extensions)
  local fields = {
    { name = "skills", type = SKILLS },
    { name = "traits", type = entries { { name = "modifierFor", type = "function" } } },
    { name = "profiles", type = entries(PROFILE_FIELDS) },
    { name = "challenges", type = CHALLENGES },
    { name = "attempts", type = "list", of = ATTEMPT },
  }
  for name, extension in talus.pairs(extensions) do
    fields[#fields + 1] = { name = name, type = extension.options }
  end
  return validator { type = "record", fields = fields }
end

---@param value any
---@return boolean
function records.isTable(value) return type(value) == "table" or talus.isView(value) end

---@param value any
---@return boolean
function records.isList(value) return records.isTable(value) and #talus.keys(value) == #value end

---@param value any
---@param path string
---@param wanted string As "a table".
function records.refuse(value, path, wanted)
  talus.raise(ERROR, ("%s must be %s, not %s"):format(path, wanted, talus.describe(value)), path)
end

---The message, to follow a path, for an id that is not among those known.
---@param known table<string, any>
---@param noun string
---@param id any
---@return string
function records.unknownId(known, noun, id)
  return ("names no %s: %s; %s"):format(noun, talus.describe(id), talus.suggest(id, talus.keys(known)))
end

---@generic V
---@param known table<string, V>
---@param noun string
---@param id any
---@return V
function records.find(known, noun, id)
  return known[id] or talus.raise(ERROR, noun .. " " .. records.unknownId(known, noun, id), noun)
end

return records

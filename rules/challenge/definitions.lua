-- Checking what `define` is given, and indexing it by id.
local form = require "talus.rules.form"
local ranges = require "talus.rules.challenge.ranges"
local talus = require "talus"

---@class Challenge.Definitions
---@field skills table<string, table>
---@field traits table<string, table>
---@field profiles table<string, table> Each has its `points` by skill.
---@field challenges table<string, table> Each has its `approaches` by id, and those their `slots` by profile.
---@field profileOf table<string, string> By entity.

local HOOK = form.is("a function", function(value) return type(value) == "function" end)

local definitions = { HOOK = HOOK }

---Lists of ids are copied, and 12.0 is 12, as it would be in the state.
---@param name any
---@param value any
---@return any
local function kept(name, value)
  if name == "disclose" or name == "reopens" then return talus.toTable(value) end
  return type(value) == "number" and value % 1 == 0 and math.floor(value) or value
end

---What are not yet known to be records are passed over, and reported later.
---@param list any
---@return table<string, table> copies
function definitions.byId(list)
  local byId = {}
  for _, record in talus.ipairs(form.isList(list) and list or {}) do
    if form.isTable(record) and form.isText(record.id) and not byId[record.id] then
      byId[record.id] = {}
      for name, value in talus.pairs(record) do
        byId[record.id][name] = kept(name, value)
      end
    end
  end
  return byId
end

---A list in which no two agree in all of those fields; or with none, are equal.
---@param item Form
---@param ... string
---@return Form
function definitions.distinct(item, ...)
  local fields, list = { ... }, form.list(item)
  return function(value, path, fault)
    list(value, path, fault)
    local seen = {}
    for i, each in talus.ipairs(form.isList(value) and value or {}) do
      local parts = { not fields[1] and each or nil }
      for n, field in ipairs(form.isTable(each) and fields or {}) do
        parts[n] = each[field] or false
      end
      local key = parts[1] and ""
      for _, part in ipairs(parts) do
        key = key and type(part) == "string" and ("%s%d:%s"):format(key, #part, part)
      end
      if seen[key] then fault(("%s[%d]"):format(path, i), ("repeats %s[%d]"):format(path, seen[key])) end
      if key then seen[key] = seen[key] or i end
    end
  end
end

---A list of records with ids.
---@param required table<string, Form>
---@param optional table<string, Form>
---@param together? Form For what concerns several fields of one.
---@return Form
function definitions.records(required, optional, together)
  required.id, optional.name, optional.description, optional.extra = form.text, form.text, form.text, form.any
  local record = form.record(required, optional)
  return definitions.distinct(function(value, path, fault)
    record(value, path, fault)
    if together and form.isTable(value) then together(value, path, fault) end
  end, "id")
end

local records, distinct = definitions.records, definitions.distinct

local DISCLOSURES = { "ids" }
for i, name in ipairs(ranges.DISCLOSURES) do
  DISCLOSURES[i + 1] = name
end
definitions.DISCLOSE = form.list(form.oneOf(DISCLOSURES))

local SKILLS = records(
  { attribute = ranges.ATTRIBUTE_NAME, difficulty = form.oneOf { 0, 1, 2 } },
  { defaultPenalty = form.whole(-500, 0) }
)

---@param d Challenge.Definitions
---@return Form
local function profilesForm(d)
  local optional = {
    actor = form.text,
    maxHP = form.whole(1, 1000),
    maxEnergy = ranges.ENERGY,
    energy = ranges.ENERGY,
    skills = distinct(form.record { skill = form.among(d.skills, "skill"), points = ranges.POINTS }, "skill"),
    traits = distinct(form.among(d.traits, "trait")),
    blockedReason = HOOK,
    modifiersFor = HOOK,
    afterAttempt = HOOK,
  }
  for _, attribute in ipairs(ranges.ATTRIBUTES) do
    optional[attribute] = ranges.ATTRIBUTE
  end
  return records({}, optional, function(profile, path, fault)
    local most = profile.maxEnergy or profile.ht or 10
    if type(profile.energy) == "number" and type(most) == "number" and profile.energy > most then
      fault(path .. ".energy", "is more than its maxEnergy")
    end
    if not form.isText(profile.actor) then return end
    if d.profileOf[profile.actor] then fault(path .. ".actor", "has another profile already") end
    d.profileOf[profile.actor] = profile.id
  end)
end

---@type Form
local function hasItsSides(approach, path, fault)
  if not (approach.automatic or approach.skill or approach.attribute) then
    fault(path, "needs a skill or an attribute, unless it is automatic")
  end
  if approach.opponent and approach.automatic then fault(path .. ".opponent", "can't oppose what is automatic") end
  if approach.opponent and not (approach.oppositionSkill or approach.oppositionAttribute) then
    fault(path .. ".opponent", "needs an oppositionSkill or an oppositionAttribute")
  end
  for _, field in ipairs { "oppositionSkill", "oppositionAttribute", "oppositionModifier", "oppositionModifierFor" } do
    if approach[field] and not approach.opponent then fault(path .. "." .. field, "needs an opponent") end
  end
end

---@param d Challenge.Definitions
---@return Form
local function challengesForm(d)
  local approaches = records({}, {
    skill = form.among(d.skills, "skill"),
    attribute = ranges.ATTRIBUTE_NAME,
    modifier = ranges.MODIFIER,
    modifierFor = HOOK,
    automatic = form.boolean,
    timeCost = ranges.TIME,
    energyCost = ranges.ENERGY,
    costlyMargin = form.whole(0, 500),
    completesChallenge = form.boolean,
    blockedReason = HOOK,
    opponent = form.among(d.profiles, "profile"),
    oppositionSkill = form.among(d.skills, "skill"),
    oppositionAttribute = ranges.ATTRIBUTE_NAME,
    oppositionModifier = ranges.MODIFIER,
    oppositionModifierFor = HOOK,
    apply = HOOK,
    exertion = form.boolean,
    disclose = definitions.DISCLOSE,
  }, hasItsSides)
  return records({ approaches = approaches }, { completed = form.boolean, revision = ranges.COUNT })
end

---@param d Challenge.Definitions
---@return Form
local function attemptsForm(d)
  local slot = form.record {
    profile = form.among(d.profiles, "profile"),
    challenge = form.among(d.challenges, "challenge"),
    approach = form.any,
  }
  return distinct(function(value, path, fault)
    slot(value, path, fault)
    local goal = form.isTable(value) and value.approach ~= nil and d.challenges[value.challenge]
    if not goal then return end
    form.among(goal.approaches, "approach")(value.approach, path .. ".approach", fault)
    local approach = goal.approaches[value.approach]
    if not approach or not d.profiles[value.profile] then return end
    if approach.opponent == value.profile then fault(path .. ".profile", "is the approach's own opponent") end
    approach.slots[value.profile] = true
  end, "profile", "challenge", "approach")
end

---@param given table
---@param extensions table<string, Challenge.Extension>
---@return Challenge.Definitions
function definitions.read(given, extensions)
  ranges.checked(form.table, given, "definitions")
  local d, parts = { profileOf = {} }, {}
  for _, kind in ipairs { "skills", "traits", "profiles", "challenges" } do
    d[kind] = definitions.byId(given[kind])
  end
  for _, goal in pairs(d.challenges) do
    goal.approaches = definitions.byId(goal.approaches)
    for _, approach in pairs(goal.approaches) do
      approach.slots = {}
    end
  end
  for name, extension in pairs(extensions) do
    parts[name] = function(options, ...) return options == false or extension.form(d, options)(options, ...) end
  end
  parts.skills, parts.traits = SKILLS, records({}, { modifierFor = HOOK })
  parts.profiles, parts.challenges, parts.attempts = profilesForm(d), challengesForm(d), attemptsForm(d)
  form.raiseAll(ranges.ERROR, function(fault)
    form.record({}, parts)(
      given,
      "",
      function(path, message) fault(path:sub(2), (message:gsub("repeats %.", "repeats "))) end
    )
  end)
  for _, profile in pairs(d.profiles) do
    profile.points, profile.traits = {}, talus.toTable(profile.traits or {})
    for _, training in talus.ipairs(profile.skills or {}) do
      profile.points[training.skill] = math.floor(training.points)
    end
  end
  return d
end

return definitions

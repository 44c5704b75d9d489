-- Reads what `define` is given: it indexes the records by id, and checks how they fit together.
--
-- records.lua declares each field's type. The checks here run even where a type is wrong, so that one error lists
-- every fault. They therefore skip whatever is not a list or a record.
local records = require "talus.rules.challenge.records"
local talus = require "talus"

---@class Challenge.Definitions
---@field skills table<string, table>
---@field traits table<string, table>
---@field profiles table<string, table> Each has its `points` by skill.
---@field challenges table<string, table> Each has its `approaches` by id, and those their `slots` by profile.
---@field profileOf table<string, string> By entity.

local KINDS = { "skills", "traits", "profiles", "challenges" }

local isTable, isList = records.isTable, records.isList

local definitions = {}

---@param value any
---@return boolean
local function isText(value) return type(value) == "string" and value:find "[^ \t\r\n]" ~= nil end

---Lists of ids are copied, and 12.0 becomes 12, as it would in the state.
---@param name any
---@param value any
---@return any
local function copyField(name, value)
  if name == "disclose" or name == "reopens" then return talus.toTable(value) end
  return type(value) == "number" and value % 1 == 0 and math.floor(value) or value
end

---Calls `visit` with each item of the list that is a table, and with that item's path.
---@param list any
---@param path string
---@param visit fun(record: table, path: string)
function definitions.each(list, path, visit)
  for i, record in talus.ipairs(isList(list) and list or {}) do
    if isTable(record) then visit(record, ("%s[%d]"):format(path, i)) end
  end
end

---@param list any
---@return table<string, table> copies Of the first record with each id.
function definitions.byId(list)
  local byId = {}
  definitions.each(list, "", function(record)
    if not isText(record.id) or byId[record.id] then return end
    byId[record.id] = {}
    for name, value in talus.pairs(record) do
      byId[record.id][name] = copyField(name, value)
    end
  end)
  return byId
end

---A string that is the same for two items just when they agree in those fields; or, with no fields, are equal.
---@param item any
---@param fields string[]
---@return string? key Nil unless all that is compared is a string.
local function keyOf(item, fields)
  if not fields[1] then return type(item) == "string" and item or nil end
  local key = ""
  for _, field in ipairs(fields) do
    local part = isTable(item) and item[field]
    if type(part) ~= "string" then return nil end
    key = key .. #part .. ":" .. part
  end
  return key
end

---Reports each item that agrees with an earlier one in those fields; or, with no fields, is equal to it.
---@param list any
---@param fields string[]
---@param path string
---@param report talus.ReportFault
function definitions.checkDistinct(list, fields, path, report)
  local positions = {}
  for i, item in talus.ipairs(isList(list) and list or {}) do
    local key = keyOf(item, fields)
    if positions[key] then
      report(("%s[%d]"):format(path, i), ("repeats %s[%d]"):format(path, positions[key]))
    elseif key then
      positions[key] = i
    end
  end
end

---Checks a profile, and notes which entity it belongs to.
---@param defined Challenge.Definitions
---@param profile table
---@param path string
---@param report talus.ReportFault
local function readProfile(defined, profile, path, report)
  definitions.checkDistinct(profile.skills, { "skill" }, path .. ".skills", report)
  definitions.checkDistinct(profile.traits, {}, path .. ".traits", report)
  local most = profile.maxEnergy or profile.ht or 10
  if type(profile.energy) == "number" and type(most) == "number" and profile.energy > most then
    report(path .. ".energy", "is more than its maxEnergy")
  end
  if not isText(profile.actor) then return end
  if defined.profileOf[profile.actor] then report(path .. ".actor", "has another profile already") end
  defined.profileOf[profile.actor] = profile.id
end

---@param approach table
---@param path string
---@param report talus.ReportFault
local function checkSides(approach, path, report)
  if not (approach.automatic or approach.skill or approach.attribute) then
    report(path, "needs a skill or an attribute, unless it is automatic")
  end
  if approach.opponent and approach.automatic then report(path .. ".opponent", "can't oppose what is automatic") end
  if approach.opponent and not (approach.oppositionSkill or approach.oppositionAttribute) then
    report(path .. ".opponent", "needs an oppositionSkill or an oppositionAttribute")
  end
  for _, field in ipairs { "oppositionSkill", "oppositionAttribute", "oppositionModifier", "oppositionModifierFor" } do
    if approach[field] and not approach.opponent then report(path .. "." .. field, "needs an opponent") end
  end
end

---Checks an attempt, and gives its profile a slot in its approach.
---@param defined Challenge.Definitions
---@param attempt table
---@param path string
---@param report talus.ReportFault
local function readAttempt(defined, attempt, path, report)
  local goal = attempt.approach ~= nil and defined.challenges[attempt.challenge]
  if not goal then return end
  local approach = goal.approaches[attempt.approach]
  if not approach then
    report(path .. ".approach", records.unknownId(goal.approaches, "approach", attempt.approach))
  elseif defined.profiles[attempt.profile] then
    if approach.opponent == attempt.profile then report(path .. ".profile", "is the approach's own opponent") end
    approach.slots[attempt.profile] = true
  end
end

---@param given table
---@return Challenge.Definitions
local function index(given)
  local defined = { profileOf = {} }
  for _, kind in ipairs(KINDS) do
    defined[kind] = definitions.byId(given[kind])
  end
  for _, goal in pairs(defined.challenges) do
    goal.approaches = definitions.byId(goal.approaches)
    for _, approach in pairs(goal.approaches) do
      approach.slots = {}
    end
  end
  return defined
end

---@param defined Challenge.Definitions
---@param given table
---@param report talus.ReportFault
local function readRelations(defined, given, report)
  definitions.each(given.attempts, "attempts", function(attempt, path) readAttempt(defined, attempt, path, report) end)
  definitions.checkDistinct(given.attempts, { "profile", "challenge", "approach" }, "attempts", report)
  definitions.each(given.challenges, "challenges", function(goal, goalPath)
    definitions.each(
      goal.approaches,
      goalPath .. ".approaches",
      function(approach, path) checkSides(approach, path, report) end
    )
  end)
  definitions.each(given.profiles, "profiles", function(profile, path) readProfile(defined, profile, path, report) end)
end

---The ids that records may refer to, whether or not the records that have them are sound.
---@param defined Challenge.Definitions
---@param given table
---@param extensions table<string, Challenge.Extension>
---@return talus.Sections
local function gatherIds(defined, given, extensions)
  local sections = {}
  for _, kind in ipairs(KINDS) do
    sections[kind] = defined[kind]
  end
  for name, extension in pairs(extensions) do
    for _, kind in ipairs(isTable(given[name]) and extension.kinds or {}) do
      sections[kind] = definitions.byId(given[name][kind])
    end
  end
  return sections
end

---Returns the function that reads what `define` is given. That raises one error with every fault.
---@param extensions table<string, Challenge.Extension>
---@return fun(given: any): Challenge.Definitions
function definitions.reader(extensions)
  local validate = records.definitionsValidator(extensions)
  return function(given)
    if not isTable(given) then records.refuse(given, "definitions", "a table") end
    local defined, lines, firstPath = index(given), {}, nil
    local function report(path, message)
      lines[#lines + 1], firstPath = path .. " " .. message, firstPath or path
    end
    local isSound, err = pcall(validate, given, "", gatherIds(defined, given, extensions))
    for _, fault in ipairs(isSound and {} or err.faults or error(err, 0)) do
      report(fault.path, fault.message)
    end
    readRelations(defined, given, report)
    for name, extension in talus.pairs(extensions) do
      if extension.check and isTable(given[name]) then extension.check(given[name], name, report) end
    end
    if firstPath then talus.raise(records.ERROR, table.concat(lines, "\n"), firstPath) end

    for _, profile in pairs(defined.profiles) do
      profile.points, profile.traits = {}, talus.toTable(profile.traits or {})
      for _, training in talus.ipairs(profile.skills or {}) do
        profile.points[training.skill] = math.floor(training.points)
      end
    end
    return defined
  end
end

return definitions

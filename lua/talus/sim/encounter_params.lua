-- An encounter's numbers as a scenario's parameters. They are changed as a mod would change them: by laying another
-- copy of its entry over the pack.
local native = require "talus.native"
local talus = require "talus"

local SECTION = "talus:encounters"

---A number in an encounter's entry.
---@class talus.EncounterNumber
---@field name string Of its parameter.
---@field holder table The entry, or one of its members.
---@field key string
---@field value number As the pack has it.

local encounterParams = {}

---A member goes by its monster's id. If that is not enough, its side goes before, and then its number after.
---@param entry table
---@return { name: string, member: table }[]
local function namedMembers(entry)
  local totals, seen, named = {}, {}, {}
  for _, side in ipairs(entry.sides) do
    for _, member in ipairs(side.members) do
      local full = side.id .. "." .. member.monster
      totals[member.monster], totals[full] = (totals[member.monster] or 0) + 1, (totals[full] or 0) + 1
    end
  end
  for _, side in ipairs(entry.sides) do
    for _, member in ipairs(side.members) do
      local name = totals[member.monster] == 1 and member.monster or side.id .. "." .. member.monster
      seen[name] = (seen[name] or 0) + 1
      named[#named + 1] = { name = totals[name] == 1 and name or name .. "." .. seen[name], member = member }
    end
  end
  return named
end

---@param pack talus.Pack
---@param entry table
---@return talus.EncounterNumber[]
local function numbersOf(pack, entry)
  local numbers = { { name = "maxRounds", holder = entry, key = "maxRounds", value = entry.maxRounds } }
  for _, named in ipairs(namedMembers(entry)) do
    local member = named.member
    local level = member.level or pack:get("monsters", member.monster).level
    numbers[#numbers + 1] = { name = named.name .. ".count", holder = member, key = "count", value = member.count }
    numbers[#numbers + 1] = { name = named.name .. ".level", holder = member, key = "level", value = level }
  end
  return numbers
end

---@param pack talus.Pack
---@param id string
---@return table<string, number>
function encounterParams.defaults(pack, id)
  local params = {}
  for _, number in ipairs(numbersOf(pack, pack:get(SECTION, id))) do
    params[number.name] = number.value
  end
  return params
end

---An entry has its programs compiled, and a pack's file must have them as they were written.
---@param value any
---@return any
local function asWritten(value)
  if native.isProgram(value) then return native.sourceOf(value) end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = asWritten(item)
  end
  return copy
end

---A game with `encounters` of its own has Talus's under another key.
---@param pack talus.Pack
---@return string
local function sectionKey(pack)
  for _, section in ipairs(native.declarationOf(pack).sections) do
    if section.key == SECTION then return SECTION end
  end
  return "encounters"
end

---The mod that gives the encounter those numbers.
---@param pack talus.Pack
---@param id string
---@param params table
---@return table? files For `content.parse`; nil if the pack has those numbers already.
---@return string changes Those that differ, as `name=value`.
function encounterParams.mod(pack, id, params)
  local entry, changes = pack:get(SECTION, id), {}
  for _, number in ipairs(numbersOf(pack, entry)) do
    if params[number.name] ~= number.value then
      number.holder[number.key] = params[number.name]
      changes[#changes + 1] = number.name .. "=" .. talus.formatNumber(params[number.name])
    end
  end
  local files = changes[1] and { parameters = { content = { [sectionKey(pack)] = { asWritten(entry) } } } }
  return files, table.concat(changes, " ")
end

return encounterParams

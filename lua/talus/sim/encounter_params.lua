-- An encounter's numbers as a scenario's parameters: short names for some of the pack's values.
local native = require "talus.native"
local packValues = require "talus.sim.pack_values"

local SECTION = "talus:encounters"

---A number in an encounter's entry.
---@class talus.EncounterNumber
---@field name string Of its parameter.
---@field keys any[] The way to it from the entry.
---@field value number As the pack has it.

local encounterParams = {}

---A member goes by its monster's id. If that is not enough, its side goes before, and then its number after.
---@param pack talus.Pack
---@param id string
---@return talus.EncounterNumber[]
local function numbersOf(pack, id)
  local entry, totals, seen = pack:get(SECTION, id), {}, {}
  for _, side in ipairs(entry.sides) do
    for _, member in ipairs(side.members) do
      local full = side.id .. "." .. member.monster
      totals[member.monster], totals[full] = (totals[member.monster] or 0) + 1, (totals[full] or 0) + 1
    end
  end
  local numbers = { { name = "maxRounds", keys = { "maxRounds" }, value = entry.maxRounds } }
  for i, side in ipairs(entry.sides) do
    for j, member in ipairs(side.members) do
      local name = totals[member.monster] == 1 and member.monster or side.id .. "." .. member.monster
      seen[name] = (seen[name] or 0) + 1
      name = totals[name] == 1 and name or name .. "." .. seen[name]
      for _, key in ipairs { "count", "level" } do
        local value = member[key] or pack:get("monsters", member.monster)[key]
        numbers[#numbers + 1] = { name = name .. "." .. key, keys = { "sides", i, "members", j, key }, value = value }
      end
    end
  end
  return numbers
end

---@param pack talus.Pack
---@param id string
---@return table<string, number>
function encounterParams.defaults(pack, id)
  local params = {}
  for _, number in ipairs(numbersOf(pack, id)) do
    params[number.name] = number.value
  end
  return params
end

---The pack in which the encounter has those numbers.
---@param withMod fun(patches: table): talus.Pack
---@param pack talus.Pack As it is written.
---@param id string
---@param params table
---@return talus.Pack
function encounterParams.packAt(withMod, pack, id, params)
  local section, changes = nil, {}
  for _, declared in ipairs(native.declarationOf(pack).sections) do
    if declared.alias == SECTION then section = declared end
  end
  for _, number in ipairs(numbersOf(pack, id)) do
    local place = { section = section, id = id, keys = number.keys }
    if params[number.name] ~= number.value then
      changes[#changes + 1] = { name = number.name, place = place, value = params[number.name] }
    end
  end
  return packValues.change(withMod, pack, changes, "the encounter")
end

return encounterParams

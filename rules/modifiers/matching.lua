-- Which modifiers count for a check.
local talus = require "talus"

---@alias Modifiers.Match table<"skills"|"attributes"|"tags", table<string, true>> What a check is of.

local FILTERS = { "skills", "attributes", "tags" }
-- A pack decides how many modifiers and filters there are, so each costs steps. Otherwise a pack could hang the game.
local STEPS_PER_ITEM = 16

local matching = {}

---@param side { skill: string?, attribute: string?, tags: string[]? }
---@param skill table The entry of its skill, or an empty table.
---@return Modifiers.Match match
---@return string? attribute
function matching.of(side, skill)
  local match, attribute = { skills = {}, attributes = {}, tags = {} }, side.attribute or skill.attribute
  for filter, lists in pairs {
    skills = { { side.skill } },
    attributes = { { attribute } },
    tags = { side.tags or {}, skill.tags },
  } do
    for _, list in ipairs(lists) do
      for _, name in talus.ipairs(list) do
        match[filter][name] = true
      end
    end
  end
  return match, attribute
end

---@param match Modifiers.Match
---@param modifier Modifiers.Filters
---@return boolean
local function applies(match, modifier)
  local isFiltered = false
  for _, filter in ipairs(FILTERS) do
    for _, name in talus.ipairs(modifier[filter] or {}) do
      talus.spend(STEPS_PER_ITEM)
      if match[filter][name] then return true end
      isFiltered = true
    end
  end
  return not isFiltered
end

---@param match Modifiers.Match
---@param entry table An ancestry, an item or a condition.
---@return (number|talus.Program)[] amounts Of its `checkModifiers` that count.
function matching.inEntry(match, entry)
  local amounts = {}
  talus.spend(#entry.checkModifiers * STEPS_PER_ITEM)
  for _, modifier in ipairs(entry.checkModifiers) do
    if applies(match, modifier) then amounts[#amounts + 1] = modifier.amount end
  end
  return amounts
end

---@param match Modifiers.Match
---@param own table<string, Modifiers.Temporary>
---@return Modifiers.Temporary[] counted In id order.
function matching.temporary(match, own)
  local all, counted, strongest = {}, {}, { [true] = {}, [false] = {} }
  for _, modifier in talus.pairs(own) do
    if applies(match, modifier) then
      all[#all + 1] = modifier
      local rivals, group = strongest[modifier.amount > 0], modifier.group
      if group and (not rivals[group] or math.abs(modifier.amount) > math.abs(rivals[group].amount)) then
        rivals[group] = modifier
      end
    end
  end
  for _, modifier in ipairs(all) do
    if not modifier.group or strongest[modifier.amount > 0][modifier.group] == modifier then
      counted[#counted + 1] = modifier
    end
  end
  return counted
end

return matching

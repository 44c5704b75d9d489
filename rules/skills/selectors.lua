local constants = require "talus.rules.skills.constants"
local talus = require "talus"

local TARGET = constants.TARGET

local selectors = {}

---The exact probability that a task check succeeds.
---@param modifiers? Skills.Modifier[]
---@return number
function selectors.chance(modifiers)
  local sum, ways = modifiers and talus.sum(modifiers, "amount", "modifiers") or 0, 0
  for roll = 2, 12 do
    if roll + sum >= TARGET then ways = ways + 6 - math.abs(roll - 7) end
  end
  return ways / 36
end

---Returns someone's rank in a skill, or nil if they have none.
---@param state table
---@param id string|integer
---@param skill string
---@return integer?
function selectors.rank(state, id, skill)
  local ranks = talus.sliceOf(state, "skills")[id]
  return ranks and ranks[skill]
end

return selectors

local attempt = require "talus.rules.rolemaster.attempt"
local records = require "talus.rules.rolemaster.records"
local retry = require "talus.rules.rolemaster.retry"
local talus = require "talus"

local validateNumber = talus.validator "number"

local selectors = {}

---Returns all the skills.
---@param state table
---@return Rolemaster.Skill[] copies In id order.
function selectors.skills(state)
  local list = {}
  for _, skill in talus.pairs(talus.sliceOf(state, "rolemaster").skills) do
    list[#list + 1] = talus.toTable(skill)
  end
  return list
end

---Returns a line that says how a skill is rolled, such as `Roll: 2d10+4` or
---`Open-ended percentile: d100!+15, fumble <= 5, auto retry`.
---@param state table
---@param id string
---@return string
function selectors.skillLabel(state, id)
  local skill = records.findSkill(talus.sliceOf(state, "rolemaster").skills, id)
  local fumbleRange = attempt.method(skill.expression, skill.fumbleRange).fumbleRange
  if not fumbleRange then return "Roll: " .. skill.expression end
  return ("Open-ended percentile: %s, fumble <= %d%s"):format(
    skill.expression,
    fumbleRange,
    skill.autoRetry and ", auto retry" or ""
  )
end

---The exact probability that a skill's final result is `least` or more, its retry included.
---@param state table
---@param id string
---@param least number
---@return number
function selectors.chance(state, id, least)
  local skill = records.findSkill(talus.sliceOf(state, "rolemaster").skills, id)
  validateNumber(least, "least")
  local odds = attempt.method(skill.expression, skill.fumbleRange).cup:odds()
  local function sum(shareOf)
    local p = 0
    for _, total in ipairs(odds.values) do
      p = p + odds.p[total] * shareOf(total)
    end
    return p
  end
  return sum(function(first)
    local bonus = skill.autoRetry and retry.bonus(first)
    if bonus then
      return sum(function(second) return second + bonus >= least and 1 or 0 end)
    end
    return first >= least and 1 or 0
  end)
end

return selectors

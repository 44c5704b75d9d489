local attempt = require "talus.rules.rolemaster.attempt"
local cards = require "talus.rules.rolemaster.cards"
local records = require "talus.rules.rolemaster.records"
local retry = require "talus.rules.rolemaster.retry"
local talus = require "talus"
local types = require "talus.rules.rolemaster.types"

local TEMPLATE, RETRIED_TEMPLATE = "{{name}}: {{total}}", "{{name}}: {{total}} | retry +{{bonus}}"

---@param listed Rolemaster.Die[]
---@param dice talus.Die[]
---@param number? 1|2
local function listDice(listed, dice, number)
  for sequence, die in ipairs(dice) do
    listed[#listed + 1] = {
      value = die.value,
      sides = die.sides,
      sequence = sequence,
      attempt = number,
      title = number == 2 and "retry attempt" or "attempt 1",
      subtracted = die.subtracted,
      dropped = die.dropped or nil,
    }
  end
end

---@param dispatch talus.Dispatch
---@param name string
---@param method Rolemaster.Method
---@param mayRetry? boolean
---@return Rolemaster.Result
local function roll(dispatch, name, method, mayRetry)
  local total, dice, breakdown = method.roll()
  local bonus = mayRetry and retry.bonus(total) or nil
  local record =
    { name = name, total = total, breakdown = breakdown, dice = {}, fumbleRange = method.fumbleRange, bonus = bonus }
  listDice(record.dice, dice, bonus and 1)
  if bonus then
    local second, secondDice, secondBreakdown = method.roll()
    record.total = second + bonus
    record.breakdown = ("%s; retry(+%d): %s; final=%s"):format(
      breakdown,
      bonus,
      secondBreakdown,
      talus.formatNumber(record.total)
    )
    listDice(record.dice, secondDice, 2)
  end
  local result = cards.detailOf(record)
  dispatch(
    talus.log.actions.add(
      bonus and RETRIED_TEMPLATE or TEMPLATE,
      record,
      result.badges[1] and { badges = result.badges }
    )
  )
  return result
end

-- All the first results that earn the same bonus are one outcome.
local totalOrBonus = talus.random.define(function(expression, fumbleRange, mayRetry)
  local total = attempt.method(expression, fumbleRange).cup()
  local bonus = mayRetry and retry.bonus(total) or nil
  return not bonus and total or nil, bonus
end)

---@type table<string, talus.Reaction>
return {
  [types.ROLL_TOTAL] = function(dispatch, getState, action)
    local skill = records.findSkill(getState().rolemaster.skills, action.id)
    local total, bonus = totalOrBonus(skill.expression, skill.fumbleRange, skill.autoRetry)
    total = total or attempt.method(skill.expression, skill.fumbleRange).cup() + bonus
    local record = { name = skill.name or skill.id, total = total, bonus = bonus }
    dispatch(talus.log.actions.add(bonus and RETRIED_TEMPLATE or TEMPLATE, record))
    return total, bonus
  end,
  [types.ROLL] = function(dispatch, getState, action)
    local skill = records.findSkill(getState().rolemaster.skills, action.id)
    return roll(dispatch, skill.name or skill.id, attempt.method(skill.expression, skill.fumbleRange), skill.autoRetry)
  end,
  [types.CUSTOM_ROLL] = function(dispatch, _, action)
    records.validateRoll({ expression = action.expression, fumbleRange = action.fumbleRange }, "action")
    return roll(dispatch, action.expression, attempt.method(action.expression, action.fumbleRange))
  end,
}

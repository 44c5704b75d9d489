-- Declares and checks what a game hands to this system. Each field of a roll has an error code of its own.
local attempt = require "talus.rules.rolemaster.attempt"
local talus = require "talus"

local validateFields = talus.validator({
  type = "record",
  -- `validateRoll` checks those that are `any`.
  fields = {
    { name = "id", type = "text", required = true },
    { name = "name", type = "text" },
    { name = "expression", type = "any", required = true },
    { name = "fumbleRange", type = "any" },
    { name = "autoRetry", type = "any" },
  },
}, "invalid_skill")
local validateExpression = talus.validator({
  type = "text",
  check = function(expression, report)
    local isNotation, err = pcall(talus.dice, expression)
    if not isNotation then
      report("", "is " .. (err --[[@as talus.Error]]).message)
    end
  end,
}, "invalid_expression")
local validateRetry = talus.validator("boolean", "invalid_rolemaster_retry")
local validateFumbleRange = talus.validator({ type = "whole", min = 0, max = 95 }, "invalid_fumble_range")

local records = {}

---For a skill's fields before they are merged or filled in.
---@param value any
---@param path string
function records.validateTable(value, path)
  if type(value) == "table" or talus.isView(value) then return end
  talus.raise("invalid_skill", ("%s must be a table, not %s"):format(path, talus.describe(value)), path)
end

---@param fields { expression: any, fumbleRange: any, autoRetry: any }
---@param path string
function records.validateRoll(fields, path)
  validateExpression(fields.expression, path .. ".expression")
  local function onlyIfOpenEnded(code, field)
    if attempt.modifierOf(fields.expression) then return end
    local message =
      "%s needs an open-ended percentile expression such as d100!+15, not %s; clear it, or change the expression"
    talus.raise(code, message:format(field, talus.describe(fields.expression)), path .. "." .. field)
  end
  if fields.autoRetry ~= nil then validateRetry(fields.autoRetry, path .. ".autoRetry") end
  if fields.autoRetry then onlyIfOpenEnded("invalid_rolemaster_retry", "autoRetry") end
  if fields.fumbleRange == nil then return end
  onlyIfOpenEnded("invalid_fumble_range", "fumbleRange")
  validateFumbleRange(fields.fumbleRange, path .. ".fumbleRange")
end

---@param skill any
function records.validateSkill(skill)
  validateFields(skill, "skill")
  records.validateRoll(skill, "skill")
end

---@param skills table<string, Rolemaster.Skill>
---@param id any
---@return Rolemaster.Skill
function records.findSkill(skills, id)
  local skill = type(id) == "string" and skills[id]
  if skill then return skill end
  local message = ("there is no skill %s; %s"):format(talus.describe(id), talus.suggest(id, talus.keys(skills)))
  return talus.raise("invalid_skill", message, "id") --[[@as Rolemaster.Skill]]
end

return records

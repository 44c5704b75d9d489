local attempt = require "talus.rules.rolemaster.attempt"
local form = require "talus.rules.form"
local talus = require "talus"

local SKILL = form.record(
  { id = form.text, expression = form.any },
  { name = form.text, fumbleRange = form.any, autoRetry = form.any }
)
local FUMBLE_RANGE = form.whole(0, 95)

local validate = {}

---@type Form
local function notation(expression, path, fault)
  form.text(expression, path, fault)
  local isGood, err = pcall(talus.dice, expression)
  if not isGood and form.isText(expression) then
    fault(path, "is " .. (err --[[@as talus.Error]]).message)
  end
end

---@param fields { expression: any, fumbleRange: any, autoRetry: any }
---@param path string
function validate.roll(fields, path)
  form.check("invalid_expression", notation, fields.expression, path .. ".expression")
  local function onlyIfOpenEnded(code, field)
    if attempt.modifierOf(fields.expression) then return end
    local message =
      "%s needs an open-ended percentile expression such as d100!+15, not %s; clear it, or change the expression"
    talus.raise(code, message:format(field, talus.describe(fields.expression)), path .. "." .. field)
  end
  if fields.autoRetry ~= nil then
    form.check("invalid_rolemaster_retry", form.boolean, fields.autoRetry, path .. ".autoRetry")
  end
  if fields.autoRetry then onlyIfOpenEnded("invalid_rolemaster_retry", "autoRetry") end
  if fields.fumbleRange == nil then return end
  onlyIfOpenEnded("invalid_fumble_range", "fumbleRange")
  form.check("invalid_fumble_range", FUMBLE_RANGE, fields.fumbleRange, path .. ".fumbleRange")
end

---@param skill any
function validate.skill(skill)
  form.check("invalid_skill", SKILL, skill, "skill")
  validate.roll(skill, "skill")
end

---@param skills table<string, Rolemaster.Skill>
---@param id any
---@return Rolemaster.Skill
function validate.known(skills, id)
  local skill = type(id) == "string" and skills[id]
  if skill then return skill end
  local message = ("there is no skill %s; %s"):format(talus.describe(id), talus.suggest(id, talus.keys(skills)))
  return talus.raise("invalid_skill", message, "id") --[[@as Rolemaster.Skill]]
end

return validate

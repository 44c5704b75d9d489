-- The model of a form that creates or edits a skill, for any host to draw.
local attempt = require "talus.rules.rolemaster.attempt"
local records = require "talus.rules.rolemaster.records"
local retry = require "talus.rules.rolemaster.retry"
local talus = require "talus"

---@class Rolemaster.Field
---@field name string Its key in the draft.
---@field label string
---@field kind "text"|"number"|"toggle"
---@field value any
---@field help? string
---@field error? string

---@class Rolemaster.Form
---@field draft table For `createSkill`.
---@field changes table For `updateSkill`: it also clears what the draft lacks.
---@field fields Rolemaster.Field[] Those to offer, in order.
---@field isOpenEnded boolean
---@field isValid boolean

---@param draft table
---@param isOpenEnded boolean
---@return Rolemaster.Field[]
local function fieldsFor(draft, isOpenEnded)
  local fields = {
    { name = "name", label = "Name", kind = "text", value = draft.name },
    {
      name = "expression",
      label = "Roll",
      kind = "text",
      value = draft.expression,
      help = "As d100!+15 for an open-ended roll, or 2d10+4",
    },
  }
  if not isOpenEnded then return fields end
  local help = "A first die of this or less is a fumble, and the next is subtracted. From 0 to 95."
  fields[3] = {
    name = "fumbleRange",
    label = "Fumble range",
    kind = "number",
    value = draft.fumbleRange or attempt.USUAL_FUMBLE_RANGE,
    help = help,
  }
  fields[4] = {
    name = "autoRetry",
    label = "Automatic retry",
    kind = "toggle",
    value = draft.autoRetry or false,
    help = retry.HELP,
  }
  return fields
end

---Returns the fields and errors of a form that creates or edits a skill; call it after each edit. It clears the draft's
---fumble range and retry once the expression is not open-ended. A view, such as a stored skill, is copied first.
---@param draft? table
---@return Rolemaster.Form
return function(draft)
  draft = talus.isView(draft) and talus.toTable(draft) or draft or {}
  records.validateTable(draft, "draft")
  local isOpenEnded = attempt.modifierOf(draft.expression) ~= nil
  if not isOpenEnded then
    draft.fumbleRange, draft.autoRetry = nil, nil
  end
  local skill = {
    id = "draft",
    name = draft.name,
    expression = draft.expression,
    fumbleRange = draft.fumbleRange,
    autoRetry = draft.autoRetry,
  }
  local isValid, err = pcall(records.validateSkill, skill)
  local fields, changes =
    fieldsFor(draft, isOpenEnded), { name = talus.null, fumbleRange = talus.null, autoRetry = false }
  for _, field in ipairs(fields) do
    if
      not isValid and (err --[[@as talus.Error]]).path == "skill." .. field.name
    then
      field.error = (err --[[@as talus.Error]]).message:gsub("^skill%.", "")
    end
    if draft[field.name] ~= nil then changes[field.name] = draft[field.name] end
  end
  return { draft = draft, changes = changes, fields = fields, isOpenEnded = isOpenEnded, isValid = isValid }
end

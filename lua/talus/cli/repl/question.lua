-- The open question in the repl: how it is shown, and which typed lines answer it.
local choices = require "talus.report.choices"
local inspect = require "talus.inspect"
local native = require "talus.native"
local suggest = require "talus.suggest"

local MOST_LISTED = 60

local question = {}

---If any option is a number, then a typed number means that option, and not a place in the list.
---@param asked talus.Question
---@return boolean
local function isNumbered(asked)
  for _, option in ipairs(asked.options) do
    if type(option) == "number" then return false end
  end
  return true
end

---What may be typed for each option.
---@param asked talus.Question
---@return string[]
function question.labels(asked)
  local labels = {}
  for i, option in ipairs(asked.options) do
    labels[i] = native.printable(choices.label(option))
  end
  return labels
end

---@param asked talus.Question
---@return string[]
function question.lines(asked)
  local name = asked.name and (" (%s)"):format(native.printable(asked.name)) or ""
  local data = asked.data ~= nil and " with " .. inspect.line(asked.data) or ""
  local lines, labels = { ("  asks %s%s%s:"):format(native.printable(asked.who), name, data) }, question.labels(asked)
  local shown = math.min(#labels, MOST_LISTED)
  if isNumbered(asked) then
    for i = 1, shown do
      lines[i + 1] = ("    %" .. #tostring(shown) .. "d  %s"):format(i, labels[i])
    end
  else
    lines[2] = "    " .. table.concat(labels, "  ", 1, shown)
  end
  if #labels > shown then
    lines[#lines + 1] = ("    and %d more, in store:pending().options"):format(#labels - shown)
  end
  return lines
end

---@param asked talus.Question
---@param typed string
---@return any option Nil if the line is no answer.
function question.match(asked, typed)
  local place = isNumbered(asked) and tonumber(typed:match "^%d+$" or "")
  if asked.options[place] ~= nil then return asked.options[place] end
  for i, label in ipairs(question.labels(asked)) do
    if typed == label or typed == inspect.line(asked.options[i]) then return asked.options[i] end
  end
end

---@param asked talus.Question
---@param typed string
---@return string
function question.refusal(asked, typed)
  return ("%s is not an option; %s"):format(typed, suggest(typed, question.labels(asked)))
end

return question

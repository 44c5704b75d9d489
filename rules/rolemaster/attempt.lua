-- One attempt at an expression: its total, its dice, and its breakdown.
local talus = require "talus"

local attempt = { USUAL_FUMBLE_RANGE = 5 }

---@alias Rolemaster.Term { sign: integer, count: integer?, amount: integer? } Dice, or else a number.

---@param expression string
---@return string
local function withoutSpaces(expression) return (expression:gsub("[ \t\r\n]", ""):gsub("D", "d")) end

---@param text string With a sign before each term.
---@return Rolemaster.Term[]? terms Nil unless it is only a sum of plain dice and numbers.
local function termsOf(text)
  local terms = {}
  local rest = text:gsub("([-+]+)([^-+]+)", function(signs, body)
    local sign, count = select(2, signs:gsub("-", "")) % 2 == 0 and 1 or -1, body:match "^([0-9]*)d[0-9%%]+$"
    if not count and not body:find "^[0-9]+$" then return body end
    terms[#terms + 1] =
      { sign = sign, count = count and (tonumber(count) or 1), amount = not count and tonumber(body) or nil }
    return ""
  end)
  return rest == "" and terms or nil
end

---What is added to an open-ended percentile roll; nil if the expression is not one.
---@param expression any
---@return integer?
function attempt.modifierOf(expression)
  if type(expression) ~= "string" or not pcall(talus.dice, expression) then return nil end
  local before, after = ("+" .. withoutSpaces(expression):gsub("d%%", "d100")):match "^(.-)%+1?d100!(.*)$"
  local terms, modifier = before and not after:find "^[^-+]" and termsOf(before .. after), 0
  for _, term in ipairs(terms or {}) do
    if not term.amount then return nil end
    modifier = modifier + term.sign * term.amount
  end
  return terms and modifier or nil
end

---@param parts string[]
---@param amount integer
local function addPart(parts, amount)
  parts[#parts + 1] = (amount >= 0 and parts[1] and "+" or "") .. talus.formatNumber(amount)
end

---@param terms Rolemaster.Term[]
---@param roll talus.Roll
---@return string
local function sumOf(terms, roll)
  local parts, drawn = {}, 0
  for _, term in ipairs(terms) do
    if term.amount and term.amount ~= 0 then addPart(parts, term.sign * term.amount) end
    for _ = 1, term.count or 0 do
      drawn = drawn + 1
      addPart(parts, term.sign * roll.dice[drawn].value)
    end
  end
  return parts[1] and table.concat(parts) or "0"
end

---@param modifier integer
---@param roll talus.Roll
---@return string
local function chainOf(modifier, roll)
  local parts = {}
  for _, die in ipairs(roll.dice) do
    addPart(parts, die.subtracted and -die.value or die.value)
  end
  if modifier ~= 0 then addPart(parts, modifier) end
  return table.concat(parts)
end

---@class Rolemaster.Method A parsed expression.
---@field roll fun(): integer, talus.Die[], string Gives the total, the dice and the breakdown.
---@field cup talus.Cup
---@field fumbleRange? integer Only if it is open-ended.

---@param expression string
---@param fumbleRange integer
---@return Rolemaster.Method
local function prepare(expression, fumbleRange)
  local modifier = attempt.modifierOf(expression)
  local cup =
    talus.dice(modifier and ("d100oe<=%d + %s"):format(fumbleRange, talus.formatNumber(modifier)) or expression)
  local terms = not modifier and termsOf("+" .. withoutSpaces(expression))
  local function rollOnce()
    local roll = cup:roll()
    local sum = modifier and chainOf(modifier, roll) or terms and sumOf(terms, roll)
    return roll.total, roll.dice, sum and sum .. "=" .. talus.formatNumber(roll.total) or roll.text
  end
  return { cup = cup, roll = rollOnce, fumbleRange = modifier and fumbleRange }
end

-- Methods are cached, since parsing an expression costs more than rolling it.
local methods = setmetatable({}, { __mode = "v" })

---@param expression string
---@param fumbleRange? integer
---@return Rolemaster.Method
function attempt.method(expression, fumbleRange)
  fumbleRange = fumbleRange or attempt.USUAL_FUMBLE_RANGE
  local key = ("%d %s"):format(fumbleRange, expression)
  local method = methods[key] or prepare(expression, fumbleRange)
  methods[key] = method
  return method
end

return attempt

-- The arithmetic that the check and its odds share.
local talus = require "talus"

local rule = { TARGET = 8 }

---@param modifier any Anything but a usable number.
---@param position integer
---@return number
local function amountOf(modifier, position)
  local amount = (type(modifier) == "table" or talus.isView(modifier)) and modifier.amount
  if type(amount) ~= "number" or amount - amount ~= 0 then
    local message = "a modifier must be a finite number, or a table with a label and an amount"
    talus.raise("invalid_modifier", message, ("modifiers[%d]"):format(position))
  end
  return amount
end

---@param modifiers any It has no first item.
local function checkEmpty(modifiers)
  local isTable = type(modifiers) == "table" or talus.isView(modifiers)
  if modifiers ~= nil and not (isTable and #talus.keys(modifiers) == 0) then
    talus.raise("invalid_modifier", "modifiers must be a list with no gaps, such as { 1, -2 }", "modifiers")
  end
end

---@param modifiers? Skills.Modifier[]
---@return number
function rule.sum(modifiers)
  if not modifiers or not (type(modifiers) == "table" or talus.isView(modifiers)) or modifiers[1] == nil then
    checkEmpty(modifiers)
    return 0
  end
  local sum = 0
  for i = 1, #modifiers do
    local amount = modifiers[i]
    -- Only NaN and the infinities are not zero less themselves.
    if type(amount) ~= "number" or amount - amount ~= 0 then amount = amountOf(amount, i) end
    sum = sum + amount
  end
  return sum
end

return rule

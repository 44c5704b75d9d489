-- LuaJIT can't compile a call into C. So there, the two natives that every check calls have their usual
-- case in Lua, and leave the rest, errors included, to C. On Lua 5.4 C is the faster.
local native = require "talus.native"

local anyThunk, anySum = native.thunk, native.sum
if not rawget(_G, "jit") then return { thunk = anyThunk, sum = anySum } end

-- A longer list costs steps: see talus_lua_spend_on_elements.
local LONGEST_FREE = 64

local THUNK = getmetatable(anyThunk("", print))

---Laid out as in engine/binding/values/thunk.h.
---@param name string
---@param body function
---@param ... any
---@return talus.Thunk
local function thunk(name, body, ...)
  local count, first, second, third = select("#", ...), ...
  if count > 3 or type(name) ~= "string" or type(body) ~= "function" then return anyThunk(name, body, ...) end
  return setmetatable({ name, body, count, first, second, third }, THUNK)
end

---@param list table
---@param field? string
---@param name? string
---@return number
local function sum(list, field, name)
  if type(list) ~= "table" then return anySum(list, field, name) end
  local total, position = 0, 0
  for key, amount in next, list do
    position = position + 1
    if key ~= position or position > LONGEST_FREE or type(amount) ~= "number" then return anySum(list, field, name) end
    total = total + amount
  end
  return total - total == 0 and total or anySum(list, field, name)
end

return { thunk = thunk, sum = sum }

local check = require "talus.check"
local native = require "talus.native"

local Thunk = native.thunkMetatable

---@param thunk talus.Thunk
---@param ... any
---@return any ...
function Thunk.__call(thunk, ...) return thunk.run(...) end

---@param thunk talus.Thunk
---@return string
function Thunk.__tostring(thunk) return "thunk " .. thunk.type end

---A thunk with a type, by which errors, middleware, reactions and specs know it.
---@param actionType string
---@param run talus.ThunkFunction
---@return talus.Thunk
return function(actionType, run)
  -- Rules make one of these for each check, so the usual case calls as little as it can.
  if type(actionType) ~= "string" or type(run) ~= "function" then
    check.type(actionType, "string", "a thunk's type")
    check.type(run, "function", "a thunk's body")
  end
  return setmetatable({ type = actionType, run = run }, Thunk)
end

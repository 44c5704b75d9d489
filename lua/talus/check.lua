-- Assertions about one argument. `what` names it, as in "a slice's name". A table with fields is declared, and
-- checked by dsl/checker.lua.
local native = require "talus.native"
local suggest = require "talus.suggest"

local check = {}

---@param value any
---@param what string
---@param wanted string
---@param path? string
function check.refuse(value, what, wanted, path)
  local message = ("%s must be %s, not %s"):format(what, wanted, native.describe(value))
  native.raise("invalid_argument", message, path)
end

---For an error that needs more fields before it is raised.
---@param code string
---@param message string
---@param path? string
---@return talus.Error
function check.newError(code, message, path)
  return select(2, pcall(native.raise, code, message, path)) --[[@as talus.Error]]
end

---@param value any
---@param kind type
---@param what string
---@param path? string
function check.type(value, kind, what, path)
  if type(value) ~= kind then check.refuse(value, what, "a " .. kind, path) end
end

---@param value any
---@param kind type
---@param what string
---@param path? string
function check.optional(value, kind, what, path)
  if value ~= nil then check.type(value, kind, what, path) end
end

---@param value any
---@param low number
---@param high number
---@param what string
function check.whole(value, low, high, what)
  if type(value) ~= "number" or value % 1 ~= 0 or value < low or value > high then
    local range = high == math.huge and ("of %s or more"):format(native.formatNumber(low))
      or ("from %s to %s"):format(native.formatNumber(low), native.formatNumber(high))
    check.refuse(value, what, "a whole number " .. range)
  end
end

---A plain table or a view.
---@param value any
---@param what string
function check.table(value, what)
  if type(value) ~= "table" and not native.isView(value) then check.refuse(value, what, "a table") end
end

---@param value any
function check.store(value)
  if not native.isStore(value) then
    local message = "expected a store first, not %s; a store's methods are called with a colon"
    native.raise("invalid_argument", message:format(native.describe(value)))
  end
end

---A table that has no fields but the known ones. New code uses `checker.options` instead.
---@param value any
---@param known string[]
---@param what string
function check.fields(value, known, what)
  check.type(value, "table", what)
  for _, key in ipairs(native.keys(value)) do
    local position = 1
    while known[position] ~= nil and known[position] ~= key do
      position = position + 1
    end
    if known[position] == nil then
      local advice = suggest(key, known)
      native.raise("invalid_argument", ("unknown field %s in %s; %s"):format(native.describe(key), what, advice))
    end
  end
end

---A plain table with keys from 1 up and no others.
---@param value any
---@param what string
function check.list(value, what)
  check.type(value, "table", what)
  native.listLength(value, what)
end

return check

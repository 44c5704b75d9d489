-- Checking arguments. `what` names one, as in "a slice's name".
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
    local message = "expected a store, not %s; call its methods with a colon, not a dot"
    native.raise("invalid_argument", message:format(native.describe(value)))
  end
end

---Of the keys that fail, the first in key order, so that an error is the same in every run.
---@param source table
---@param fails fun(key: any, value: any): boolean
---@return any
function check.firstFailing(source, fails)
  local first
  for key, value in pairs(source) do
    if fails(key, value) and (first == nil or native.comesBefore(key, first)) then first = key end
  end
  return first
end

---A table that has no fields but the known ones.
---@param value any
---@param known string[]
---@param what string
---@param path? string
function check.fields(value, known, what, path)
  check.type(value, "table", what, path)
  local unknown = check.firstFailing(value, function(key)
    for i = 1, #known do
      if known[i] == key then return false end
    end
    return true
  end)
  if unknown ~= nil then
    local message = "unknown field %s in %s; %s"
    native.raise("invalid_argument", message:format(native.describe(unknown), what, suggest(unknown, known)), path)
  end
end

---A table with keys from 1 up and no others.
---@param value any
---@param what string
function check.list(value, what)
  check.type(value, "table", what)
  local length = 0
  while value[length + 1] ~= nil do
    length = length + 1
  end
  local stray = check.firstFailing(
    value,
    function(key) return type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > length end
  )
  if stray ~= nil then
    local message = "%s must be a list with no gaps, but has the key %s"
    native.raise("invalid_argument", message:format(what, native.describe(stray)))
  end
end

return check

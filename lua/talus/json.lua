local checker = require "talus.dsl.checker"
local faults = require "talus.faults"
local native = require "talus.native"

-- The core checks the indent.
local checkOptions = checker.options("the options of encode", { { name = "indent", type = "any" } })

local json = {}

---Reads JSON as packs are read, or raises `invalid_json`. Null is `talus.null`, and an empty `{}` remembers that it is
---no list.
---@param text string
---@return any
function json.decode(text)
  local value, found = native.decodeJson(text)
  if found then faults.raise("invalid_json", found) end
  return value
end

---Returns a value as JSON, and raises for what JSON has no form for. Equal values give equal text: keys are in order,
---and numbers in their shortest form.
---@param value any Plain data, or a view.
---@param options? { indent: integer? } With an indent, each item has a line.
---@return string
function json.encode(value, options)
  if options ~= nil then checkOptions(options) end
  return native.encodeJson(value, options and options.indent or 0)
end

return json

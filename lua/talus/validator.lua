-- `talus.validator`: a declaration of fields, as a pack's sections have, for checking Lua values.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local fields = require "talus.dsl.fields"
local tables = require "talus.tables"

local TYPES = fields.typesBut("expression", "predicate", "effects", "rule")
TYPES["function"] = true

---Returns a function of `(value, [path], [sections])`. That returns a sound value or view as it is, and otherwise
---raises an error whose `faults` lists all that is wrong with it.
---@param declared talus.FieldDeclaration|string
---@param code? string The code of that error; `invalid_argument`.
---@return talus.Validator
return function(declared, code)
  check.optional(code, "string", "the code of a validator's errors")
  local field = fields.normalise(tables.toTable(declared), { types = TYPES, depth = 0, checked = {} }, "declaration")
  return checker.validator(field, code or "invalid_argument")
end

-- Checking the declaration of a field, and spelling it out for the core (engine/dsl/type.h) and for checker.lua.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local native = require "talus.native"
local suggest = require "talus.suggest"
local tables = require "talus.tables"

---@class talus.FieldDeclaration
---@field name? string
---@field type string|talus.FieldDeclaration The name of a type, or a declaration whose options this one adds to.
---@field after? string In a section or an action that exists, the field that it follows.
---@field required? boolean
---@field default? any
---@field min? number
---@field max? number
---@field values? (string|number)[] Of an enum.
---@field types? (talus.FieldDeclaration|string)[] Of a union.
---@field nonEmpty? boolean Of a list or a map.
---@field section? string That an id is in.
---@field within? string Or else, the list of the same entry that it is in.
---@field of? talus.FieldDeclaration|string The items or values, or what an expression gives.
---@field keys? talus.FieldDeclaration The ids that a map's keys are.
---@field noun? string What messages call a record; or, in a validator, what an id names.
---@field hint? string Advice that goes with the fault when a value is of the wrong type, or empty.
---@field refused? table<string, string> For fields that a record lacks and people are known to try, the reason.
---@field check? fun(value: any, report: talus.ReportFault) For what types can't say. Its paths start at the value.
---@field label? string What an explanation calls the field; by default its name.
---@field sentence? string How it words a record, as for an effect.
---@field fields? talus.FieldDeclaration[]
---@field entry? boolean The record has an `id`, and may have `name`, `description` and `extra`.
---@field binds? string[] The names that a program may count on; `actor` and `target`.
---@field orNull? boolean An expression may give null too.
---@field bindsFrom? string A list or a map of the same entry, whose items or keys it may count on too.
---@field bindsIf? string A field of the same entry. If that is there, effects may count on its name too.
---@field fixed? boolean In an intent, no `before` rule can set it.
---@field yields? boolean In a section, a later field may take its name.
---@field rolls? boolean Whether a program may; by default, only effects and rules.
---@field literal? boolean In an effect, it is no expression. As an expression, a plain value stays data.

---@class talus.FieldContext
---@field sections? table<string, string> Their full names, by either name. A validator takes any name.
---@field types table<string, boolean> Those that may be used here.
---@field depth integer
---@field usualBindings? string[] For a program with no `binds`.
---@field checked? table[] Gathers the fields that have a `check`. Where it is nil, none may.
---@field isTrusted? boolean All are Talus's own. Checking their options would slow every start.

local MOST_FIELDS, DEEPEST = 64, 16
local HAS_PARTS = { union = true, list = true, map = true, expression = true, record = true }
local USUAL_BINDINGS = { "actor", "target" }

-- The type of each option. Those that are left out are checked as they are spelt out, below.
local OPTION_TYPES = {
  name = "string",
  required = "boolean",
  literal = "boolean",
  min = "number",
  max = "number",
  section = "string",
  within = "string",
  noun = "string",
  label = "string",
  hint = "string",
  sentence = "string",
  entry = "boolean",
  rolls = "boolean",
  bindsFrom = "string",
  yields = "boolean",
  orNull = "boolean",
  fixed = "boolean",
  bindsIf = "string",
  nonEmpty = "boolean",
  check = "function",
}
local COMMON_OPTIONS = { "name", "type", "required", "default", "literal", "label", "hint", "check", "yields", "fixed" }
-- What each type takes besides those.
local OPTIONS = {
  any = {},
  string = {},
  text = {},
  number = { "min", "max" },
  whole = { "min", "max" },
  boolean = {},
  ["function"] = {},
  enum = { "values" },
  id = { "section", "within", "noun" },
  entity = {},
  place = {},
  event = {},
  list = { "of", "nonEmpty" },
  map = { "of", "keys", "nonEmpty" },
  record = { "noun", "fields", "entry", "sentence", "refused" },
  union = { "types" },
  expression = { "of", "orNull", "binds", "bindsFrom", "rolls" },
  predicate = { "binds", "bindsFrom", "rolls" },
  effects = { "binds", "bindsFrom", "bindsIf", "rolls" },
  rule = { "binds", "rolls" },
}
local IS_PROGRAM = { expression = true, predicate = true, effects = true, rule = true }
local LUA_TYPES = {
  string = "string",
  id = "string",
  entity = "string",
  event = "string",
  place = "string",
  boolean = "boolean",
  ["function"] = "function",
  list = "table",
  map = "table",
  record = "table",
}
local ENTRY_FIELDS = {
  { name = "id", type = "string", required = true },
  { name = "name", type = "string" },
  { name = "description", type = "string" },
  { name = "extra", type = "any" },
}

local OPTION_CHECKS = {}
for kind, own in pairs(OPTIONS) do
  local options = {}
  for _, names in ipairs { COMMON_OPTIONS, own } do
    for _, name in ipairs(names) do
      options[#options + 1] = { name = name, type = OPTION_TYPES[name] or "any" }
    end
  end
  OPTION_CHECKS[kind] = checker.options("a field of type " .. kind, options)
end

local fields = {}

---The types that a pack can hold, less those that are named.
---@param ... string
---@return table<string, boolean>
function fields.typesBut(...)
  local types = {}
  for name in pairs(OPTIONS) do
    types[name] = true
  end
  for _, name in ipairs { "function", ... } do
    types[name] = nil
  end
  return types
end

---A context for other types, with the same sections and the same trust.
---@param context talus.FieldContext
---@param types table<string, boolean>
---@return talus.FieldContext
function fields.contextFor(context, types)
  return { sections = context.sections, isTrusted = context.isTrusted, types = types, depth = 0 }
end

local VALUE_TYPES = fields.typesBut("record", "union", "expression", "predicate", "effects", "rule")

---@param message string
---@param path string
function fields.refuse(message, path) native.raise("invalid_declaration", message, path) end

---@param name any
---@return boolean
function fields.isName(name) return type(name) == "string" and name ~= "" and not name:find("\0", 1, true) end

---@param list table[]
---@param what string
---@param path string
function fields.checkCount(list, what, path)
  if #list > MOST_FIELDS then fields.refuse(("there can be only %d %s"):format(MOST_FIELDS, what), path) end
end

---@param noun string
---@return string
local function withArticle(noun) return (noun:find "^[aeiou]" and "an " or "a ") .. noun end

---@param list any
---@param what string
---@param path string
---@return string[]
function fields.words(list, what, path)
  check.type(list, "table", what, path)
  local words = {}
  for i = 1, native.listLength(list, what) do
    check.type(list[i], "string", "each of " .. what, path)
    words[i] = list[i]
  end
  return words
end

---A copy of the declaration, in which `type` is a name.
---@param declared any
---@param path string
---@return table
local function expand(declared, path)
  if type(declared) == "string" then return { type = declared } end
  check.type(declared, "table", "a field", path)
  local field = tables.shallowCopy(declared)
  for _ = 1, DEEPEST do
    local base = field.type
    if type(base) ~= "table" then break end
    field.type = nil
    for option, value in pairs(base) do
      if field[option] == nil then field[option] = value end
    end
  end
  return field
end

---@param declared table
---@param context talus.FieldContext
---@param path string
local function checkOptions(declared, context, path)
  if not context.types[declared.type] then
    local message = "a field here can't have the type %s; %s"
    fields.refuse(
      message:format(native.describe(declared.type), suggest(declared.type, native.keys(context.types))),
      path
    )
  end
  if context.depth > DEEPEST then fields.refuse(("fields can be only %d deep"):format(DEEPEST), path) end
  OPTION_CHECKS[declared.type](declared, path)
  if declared.nonEmpty and not context.types.record then
    fields.refuse("a value that a program works out can't be nonEmpty", path)
  end
  if declared.check and (not context.checked or IS_PROGRAM[declared.type]) then
    fields.refuse("only data in a section or a validator can have a check", path)
  end
end

---@param list any
---@param path string
---@return (string|number)[]
local function enumValues(list, path)
  check.type(list, "table", "an enum's values", path)
  local values = {}
  for i = 1, native.listLength(list, "an enum's values") do
    values[i] = list[i]
    if type(list[i]) ~= "string" and (type(list[i]) ~= "number" or list[i] ~= list[i]) then
      check.refuse(list[i], "each of an enum's values", "a string or a number", path)
    end
  end
  return values
end

---@param refused any
---@param path string
local function checkRefused(refused, path)
  check.type(refused, "table", "refused", path)
  for name, reason in tables.pairs(refused) do
    check.type(name, "string", "the name of a refused field", path)
    check.type(reason, "string", "the reason for a refused field", path)
  end
end

---@param field table
---@param context talus.FieldContext
---@param path string
local function resolveId(field, context, path)
  if field.within and not field.section and context.types.record and context.sections then return end
  if field.within or not field.section then fields.refuse('an id needs the "section" that it is in', path) end
  if not context.sections then return end
  if not context.sections[field.section] then
    local advice = suggest(field.section, native.keys(context.sections))
    fields.refuse(("there is no section %s; %s"):format(native.describe(field.section), advice), path)
  end
  field.section = context.sections[field.section]
end

---A union tells its types apart by the value alone, so none of them can take every value, or be a program.
---@param list any
---@param context talus.FieldContext
---@param path string
---@return table[]
local function normaliseUnion(list, context, path)
  check.type(list, "table", "a union's types", path)
  local types = {}
  for i = 1, native.listLength(list, "a union's types") do
    types[i] = fields.normalise(list[i], context, ("%s.types[%d]"):format(path, i))
    local kind = types[i].type
    if kind == "any" or kind == "union" or IS_PROGRAM[kind] then
      fields.refuse(("a union can't have the type %s"):format(native.describe(kind)), path)
    end
  end
  fields.checkCount(types, "types in a union", path)
  return types
end

---@param field table
---@param context talus.FieldContext
---@param path string
local function normaliseParts(field, context, path)
  local kind = field.type
  if not HAS_PARTS[kind] then return end
  -- What a program works out is a plain value.
  local holdsValues = kind == "expression" or not context.types.record
  local inner = fields.contextFor(context, holdsValues and VALUE_TYPES or context.types)
  inner.depth, inner.checked = context.depth + 1, not holdsValues and context.checked or nil
  if kind == "union" then field.types = normaliseUnion(field.types, inner, path) end
  if kind == "list" or kind == "map" or kind == "expression" and (field.of or field.literal) then
    field.of = fields.normalise(field.of or "any", inner, path .. ".of")
    if kind == "expression" then field.of.name = field.name end
  end
  if field.keys ~= nil then
    inner.types = { id = true }
    field.keys = fields.normalise(field.keys, inner, path .. ".keys")
  end
  if kind == "record" then
    if field.refused ~= nil then checkRefused(field.refused, path) end
    field.noun = withArticle(field.noun or field.name or "record")
    field.fields = fields.normaliseAll(field.fields or {}, inner, path, field.entry and ENTRY_FIELDS)
  end
end

---@param field table
---@param value any
---@param isValue boolean It is an effect's, where a predicate gives true or false.
---@return boolean
local function admits(field, value, isValue)
  local kind = field.type
  if kind == "expression" then return field.literal and admits(field.of, value, true) end
  if kind == "predicate" then return isValue and type(value) == "boolean" end
  if kind == "number" or kind == "whole" then
    local isNumber = type(value) == "number" and (kind == "number" or value % 1 == 0)
    return isNumber and value >= (field.min or value) and value <= (field.max or value)
  end
  if kind == "text" then return type(value) == "string" and value:find "[^ \t\r\n]" ~= nil end
  for _, member in ipairs(field.types or {}) do
    if admits(member, value, isValue) then return true end
  end
  for _, choice in ipairs(field.values or {}) do
    if choice == value then return true end
  end
  return kind == "any" or type(value) == LUA_TYPES[kind] or kind == "place" and type(value) == "table"
end

---@param declared any A declaration, or just the name of a type.
---@param context talus.FieldContext
---@param path string
---@return table
function fields.normalise(declared, context, path)
  local field = expand(declared, path)
  if not context.isTrusted then checkOptions(field, context, path) end
  local kind = field.type
  if field.check then table.insert(context.checked, field) end
  if kind == "id" then resolveId(field, context, path) end
  if kind == "enum" then field.values = enumValues(field.values, path) end
  if IS_PROGRAM[kind] then
    field.binds = fields.words(field.binds or context.usualBindings or USUAL_BINDINGS, "the names in binds", path)
    if field.rolls == nil then field.rolls = kind == "effects" or kind == "rule" end
    if field.literal and kind ~= "expression" then fields.refuse("only data or an expression can be literal", path) end
  end
  normaliseParts(field, context, path)
  local choices = field.values or field.types
  if choices and not choices[1] or (field.min or -math.huge) > (field.max or math.huge) then
    fields.refuse("no value could fit this field", path)
  end
  if field.default ~= nil and not admits(field, field.default, not context.types.record) then
    fields.refuse(
      ("the default, %s, does not fit; a program can have none"):format(native.describe(field.default)),
      path
    )
  end
  return field
end

---@param list any
---@param context talus.FieldContext
---@param path string
---@param first? talus.FieldDeclaration[] Those that go before them.
---@return table[]
function fields.normaliseAll(list, context, path, first)
  check.type(list, "table", "fields", path)
  native.listLength(list, path .. ".fields")
  local all, seen = {}, {}
  for _, part in ipairs { first or {}, list } do
    for i, declared in ipairs(part) do
      local name = type(declared) == "table" and declared.name or ""
      if not fields.isName(name) then
        fields.refuse(
          'a field needs a name, as in { name = "amount", type = "number" }',
          ("%s.fields[%d]"):format(path, i)
        )
      end
      if seen[name] then fields.refuse(("the field %s is repeated"):format(native.describe(name)), path) end
      seen[name] = true
      all[#all + 1] = fields.normalise(declared, context, path .. "." .. name)
    end
  end
  fields.checkCount(all, "fields", path)
  return all
end

return fields

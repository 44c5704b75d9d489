-- Checking the declaration of a field, and spelling it out for the core (engine/dsl/type.h).
local check = require "talus.check"
local native = require "talus.native"
local suggest = require "talus.suggest"
local tables = require "talus.tables"

---@class talus.FieldDeclaration
---@field name? string
---@field type string
---@field after? string In a section or an action that exists, the field that it follows.
---@field required? boolean
---@field default? any
---@field min? number
---@field max? number
---@field values? string[] Of an enum.
---@field section? string That an id is in.
---@field within? string Or else, the list of the same entry that it is in.
---@field of? talus.FieldDeclaration|string The items or values, or what an expression gives.
---@field keys? talus.FieldDeclaration The ids that a map's keys are.
---@field noun? string What messages call a record.
---@field label? string What an explanation calls the field; by default its name.
---@field sentence? string How it words a record, as for an effect.
---@field fields? talus.FieldDeclaration[]
---@field entry? boolean The record has an `id`, and may have `name`, `description` and `extra`.
---@field binds? string[] The names that a program may count on; `actor` and `target`.
---@field rolls? boolean Whether a program may; by default, only effects and rules.
---@field literal? boolean In an effect, it is no expression. As an expression, a plain value stays data.

---@class talus.FieldContext
---@field sections table<string, string> Their full names, by either name.
---@field types table<string, boolean> Those that may be used here.
---@field depth integer

local MOST_FIELDS, DEEPEST = 64, 16
local USUAL_BINDINGS = { "actor", "target" }

-- What each type takes, besides `name`, `type`, `required`, `default`, `literal` and `label`.
local OPTIONS = {
  any = {},
  string = {},
  number = { "min", "max" },
  whole = { "min", "max" },
  boolean = {},
  enum = { "values" },
  id = { "section", "within" },
  entity = {},
  place = {},
  event = {},
  list = { "of" },
  map = { "of", "keys" },
  record = { "noun", "fields", "entry", "sentence" },
  expression = { "of", "binds", "rolls" },
  predicate = { "binds", "rolls" },
  effects = { "binds", "rolls" },
  rule = { "binds", "rolls" },
}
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
  sentence = "string",
  entry = "boolean",
  rolls = "boolean",
}
local LUA_TYPES = {
  string = "string",
  id = "string",
  entity = "string",
  event = "string",
  place = "string",
  boolean = "boolean",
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

local fields = {}

---@param ... string
---@return table<string, boolean>
function fields.typesBut(...)
  local types = {}
  for name in pairs(OPTIONS) do
    types[name] = true
  end
  for _, name in ipairs { ... } do
    types[name] = nil
  end
  return types
end

local VALUE_TYPES = fields.typesBut("record", "expression", "predicate", "effects", "rule")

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

---@param declared any
---@param context talus.FieldContext
---@param path string
local function checkOptions(declared, context, path)
  check.type(declared, "table", "a field", path)
  if not context.types[declared.type] then
    local message = "a field here can't have the type %s; %s"
    fields.refuse(
      message:format(native.describe(declared.type), suggest(declared.type, native.keys(context.types))),
      path
    )
  end
  if context.depth > DEEPEST then fields.refuse(("fields can be only %d deep"):format(DEEPEST), path) end
  local known = { "name", "type", "required", "default", "literal", "label" }
  for _, option in ipairs(OPTIONS[declared.type]) do
    known[#known + 1] = option
  end
  check.fields(declared, known, "a field of type " .. declared.type, path)
  for _, option in ipairs(known) do
    if OPTION_TYPES[option] then check.optional(declared[option], OPTION_TYPES[option], option, path) end
  end
end

---@param field table
---@param context talus.FieldContext
---@param path string
local function resolveId(field, context, path)
  if field.within and not field.section and context.types.record then return end
  if field.within or not field.section then fields.refuse('an id needs the "section" that it is in', path) end
  if not context.sections[field.section] then
    local advice = suggest(field.section, native.keys(context.sections))
    fields.refuse(("there is no section %s; %s"):format(native.describe(field.section), advice), path)
  end
  field.section = context.sections[field.section]
end

---@param field table
---@param context talus.FieldContext
---@param path string
local function normaliseParts(field, context, path)
  local kind = field.type
  -- What a program works out is a plain value.
  local holdsValues = kind == "expression" or not context.types.record
  local inner =
    { sections = context.sections, types = holdsValues and VALUE_TYPES or context.types, depth = context.depth + 1 }
  if kind == "list" or kind == "map" or kind == "expression" and (field.of or field.literal) then
    field.of = fields.normalise(field.of or "any", inner, path .. ".of")
    if kind == "expression" then field.of.name = field.name end
  end
  if field.keys ~= nil then
    inner.types = { id = true }
    field.keys = fields.normalise(field.keys, inner, path .. ".keys")
  end
  if kind == "record" then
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
  if type(declared) == "string" then declared = { type = declared } end
  checkOptions(declared, context, path)
  local field, kind = tables.shallowCopy(declared), declared.type
  if kind == "id" then resolveId(field, context, path) end
  if kind == "enum" then field.values = fields.words(field.values, "an enum's values", path) end
  if not VALUE_TYPES[kind] and kind ~= "record" then
    field.binds = fields.words(field.binds or USUAL_BINDINGS, "the names in binds", path)
    if field.rolls == nil then field.rolls = kind == "effects" or kind == "rule" end
    if field.literal and kind ~= "expression" then fields.refuse("only data or an expression can be literal", path) end
  end
  normaliseParts(field, context, path)
  if kind == "enum" and not field.values[1] or (field.min or -math.huge) > (field.max or math.huge) then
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

-- A JSON Schema (draft 7) of a dialect's packs, from the declarations that the checker reads. It knows their
-- form, but not which ids and paths exist. Data follows engine/dsl/check.c, and programs compile_effects.c.
local native = require "talus.native"
local operators = require "talus.dsl.schema_operators"
local parts = require "talus.dsl.schema_parts"
local ruleSchema = require "talus.dsl.schema_rules"
local sentences = require "talus.explain.text"

local byType, listOf, mapOf, ref = parts.byType, parts.listOf, parts.mapOf, parts.ref

local NEWEST_FORMAT, LARGEST_NUMBER = 1, 2 ^ 53
local PLAIN_TYPES = { string = "string", entity = "string", id = "string", boolean = "boolean" }
local PROGRAM_TYPES = { expression = true, predicate = true, effects = true, rule = true }
-- By effect, the field that names what it binds.
local BOUND_NAMES = { let = "name", forEach = "as" }
-- What lays an entry over another. `sign` holds of a value that does so.
local DIRECTIVES = {
  { name = "extends", type = "string", sign = { type = "string" }, description = "The id of an entry to start from" },
  { name = "patch", type = "boolean", sign = { const = true }, description = "Change only the fields named here" },
}

---@class talus.SchemaBuilder
---@field declaration table
---@field definitions table<string, talus.Schema>
---@field branchNames table<string, string> Definitions' names by the text of the type, so that equal types share one.
local Builder = {}
Builder.__index = Builder

---Refers to a definition, and makes it on first use. It may refer to itself.
---@param name string
---@param make fun(): table
---@return table
function Builder:define(name, make)
  if not self.definitions[name] then
    self.definitions[name] = true
    self.definitions[name] = make()
  end
  return ref(name)
end

---A value as it is written, outside any program.
---@param field table
---@return talus.Schema
function Builder:data(field)
  local kind = field.type
  if PLAIN_TYPES[kind] then return { type = PLAIN_TYPES[kind] } end
  if PROGRAM_TYPES[kind] then return self:program(field, field.rolls) end
  if kind == "any" then return true end
  if kind == "event" then return { type = "string", pattern = "^[^/]+$" } end
  if kind == "text" then return { type = "string", pattern = "[^ \\t\\r\\n]" } end
  if kind == "enum" then return { enum = field.values } end
  if kind == "union" then return self:union(field.types) end
  if kind == "list" and field.nonEmpty then return { type = "array", items = self:data(field.of), minItems = 1 } end
  if kind == "map" and field.nonEmpty then
    return { type = "object", additionalProperties = self:data(field.of), minProperties = 1 }
  end
  if kind == "list" then return listOf(self:data(field.of)) end
  if kind == "map" then return mapOf(self:data(field.of)) end
  if kind == "record" then
    return parts.record(field, function(member) return self:data(member) end)
  end
  if kind == "section" then return ref(field.section) end
  if kind == "place" then
    local number, map = self:data { type = "number" }, byType("string", true, self:data { type = "whole" })
    return byType("array", { items = { number, number, map }, minItems = 2, maxItems = 3 }, { type = "string" })
  end
  return {
    type = kind == "whole" and "integer" or "number",
    minimum = field.min or -LARGEST_NUMBER,
    maximum = field.max or LARGEST_NUMBER,
  }
end

---A value in an entry that patches or extends another. Follows engine/dsl/merge.c, but lets any change to an item pass.
---@param field table
---@return talus.Schema
function Builder:overlay(field)
  local kind = field.type
  if kind == "list" or kind == "effects" then
    local items = byType("null", true, self:data(kind == "list" and { type = kind, of = field.of } or field))
    return parts.operatorOr({ properties = { append = items, prepend = items } }, self:data(field))
  end
  if kind == "map" then return mapOf(byType("null", true, self:overlay(field.of))) end
  if kind == "union" or kind == "place" then return byType("object", true, self:data(field)) end
  if kind ~= "record" then return self:data(field) end
  return parts.record(field, function(member) return self:overlay(member) end, true)
end

---@param record table
---@return table
function Builder:entry(record)
  local schema = self:overlay(record) --[[@as table]]
  local whole = self:data(record) --[[@as table]]
  local signs = {}
  for _, directive in ipairs(DIRECTIVES) do
    for _, name in ipairs { directive.name, "talus:" .. directive.name } do
      if not (schema.properties[name] or (record.refused or {})[name]) then
        local own = { type = { directive.type, "null" }, description = directive.description }
        -- The prefixed name is a pattern and not a property, so that editors don't offer it.
        schema.patternProperties = schema.patternProperties or {}
        schema.properties[name] = name == directive.name and own or nil
        schema.patternProperties["^" .. name .. "$"] = own
        signs[#signs + 1] = { required = { name }, properties = { [name] = directive.sign } }
      end
    end
  end
  whole.additionalProperties = nil
  schema["if"], schema["else"] = { type = "object", anyOf = signs }, whole
  return schema
end

---The first type that a value is of decides, leaving aside what the value holds.
---@param types table[]
---@return talus.Schema
function Builder:union(types)
  local schema = self:data(types[#types])
  for i = #types - 1, 1, -1 do
    local kind, own = types[i].type, self:data(types[i])
    local test = kind == "list" and listOf(true) or (kind == "map" or kind == "record") and mapOf(true) or own
    schema = { ["if"] = test, ["then"] = own, ["else"] = schema }
  end
  return schema
end

---One of the definitions that programs are made of. Each has a twin for the places where nothing may roll or ask.
---@param name string
---@param mayRoll boolean
---@param make fun(self: talus.SchemaBuilder, mayRoll: boolean): table
---@return table
function Builder:defineTwin(name, mayRoll, make)
  return self:define(name .. (mayRoll and "" or "WithoutDice"), function() return make(self, mayRoll) end)
end

---@param name "operator"|"expression"|"listOrExpression"|"numberOperand"|"predicate"
---@param mayRoll boolean
---@return table
function Builder:formula(name, mayRoll) return self:defineTwin(name, mayRoll, operators[name]) end

---The forms besides a pack's effects that have that namespace, such as a game's own operators.
---@param namespace string
---@return table[]
function Builder:forms(namespace)
  local list = {}
  for _, form in ipairs(self.declaration.forms) do
    if form.namespace == namespace then list[#list + 1] = form end
  end
  return list
end

---An operator whose result must be of the field's type. Only branches that are written as scalars can be judged.
---@param field table
---@param mayRoll boolean
---@return table
function Builder:operator(field, mayRoll)
  if field.type == "any" then return self:formula("operator", mayRoll) end
  local scalar = self:data(field.type == "list" and { type = "list", of = { type = "any" } } or field)
  local text = native.encodeJson(scalar, 0)
  local name = self.branchNames[text] or ("%sBranches%d"):format(field.type, #native.keys(self.branchNames) + 1)
  self.branchNames[text] = name
  local branches = self:define(name, function() return parts.branches(name, byType("null", true, scalar)) end)
  return {
    allOf = { self:formula("operator", mayRoll), branches, field.type == "entity" and operators.oneEntity(self) or nil },
  }
end

---A value within a program, which may also be worked out.
---@param field table
---@param mayRoll boolean
---@return talus.Schema
function Builder:value(field, mayRoll)
  local kind = field.type
  local schema
  if kind == "map" then
    schema = mapOf(self:value(field.of, mayRoll))
  elseif kind == "list" then
    schema = parts.operatorOr(self:operator(field, mayRoll), listOf(self:value(field.of, mayRoll)))
  elseif kind == "place" or kind == "any" then
    local written = byType({ "array", "object" }, listOf(self:formula("expression", mayRoll)), self:data(field))
    schema = parts.operatorOr(self:operator(field, mayRoll), written)
  elseif field.literal then
    return self:data(field)
  else
    schema = byType("object", self:operator(field, mayRoll), self:data(field))
  end
  return field.literal and { allOf = { self:data(field), schema } } or schema
end

---A field of an effect, an intent or an operator.
---@param field table
---@param mayRoll boolean
---@return talus.Schema
function Builder:argument(field, mayRoll)
  return PROGRAM_TYPES[field.type] and self:program(field, mayRoll) or self:value(field, mayRoll)
end

---What follows the name of an effect, or of a game's own operator.
---@param declared table
---@param mayRoll boolean
---@return table
function Builder:arguments(declared, mayRoll)
  local schema = declared.bare and listOf(self:program({ type = "effects" }, mayRoll))
    or parts.record(declared, function(field)
      local isName = not declared.custom and field.name == BOUND_NAMES[declared.name]
      return isName and parts.boundName() or self:argument(field, mayRoll)
    end)
  schema.description = sentences.fill(
    declared.sentence or declared.name,
    declared.fields,
    function(field) return "<" .. field.name .. ">" end
  )
  return schema
end

---@param mayRoll boolean
---@return table
function Builder:effects(mayRoll)
  local effect =
    { type = "object", additionalProperties = false, minProperties = 1, maxProperties = 1, properties = {} }
  for _, declared in ipairs(self.declaration.effects) do
    effect.properties[declared.name] = self:arguments(declared, mayRoll)
  end
  if effect.properties.call then return listOf(effect) end
  local either = { ["if"] = { required = { "call" } }, ["then"] = operators.call(self, mayRoll), ["else"] = effect }
  return listOf { type = "object", properties = { call = { description = "Follows a formula" } }, allOf = { either } }
end

---@param field table
---@param mayRoll boolean The outermost program decides this for all that is within it.
---@return talus.Schema
function Builder:program(field, mayRoll)
  local kind = field.type
  if kind == "expression" and field.of then return self:value(field.of, mayRoll) end
  if kind == "expression" or kind == "predicate" then return self:formula(kind, mayRoll) end
  return self:defineTwin(kind, mayRoll, kind == "rule" and ruleSchema or self.effects)
end

---@param declaration table
---@return table
return function(declaration)
  local builder = setmetatable({ declaration = declaration, definitions = {}, branchNames = {} }, Builder)
  local schema = builder:data(declaration.pack) --[[@as table]]
  schema["$schema"], schema.title = "http://json-schema.org/draft-07/schema#", "A Talus pack"
  schema.properties.format.maximum = NEWEST_FORMAT
  for _, section in ipairs(declaration.sections) do
    local own = section.type
    builder.definitions[section.name] = own.type == "record" and listOf(builder:entry(own)) or builder:data(own)
  end
  schema.definitions = builder.definitions
  return schema
end

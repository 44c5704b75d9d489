-- A JSON Schema (draft 7) of a dialect's packs, from the declarations that the checker reads. It knows their
-- form, but not which ids and paths exist. Data follows engine/dsl/check.c, and programs compile_effects.c.
local native = require "talus.native"
local operatorDefinitions = require "talus.dsl.schema_operators"
local parts = require "talus.dsl.schema_parts"
local sentences = require "talus.explain.text"

local byType, listOf, mapOf, ref = parts.byType, parts.listOf, parts.mapOf, parts.ref

local NEWEST_FORMAT, LARGEST_NUMBER = 1, 2 ^ 53
local PLAIN_TYPES = { string = "string", entity = "string", id = "string", boolean = "boolean" }
local PROGRAM_TYPES = { expression = true, predicate = true, effects = true, rule = true }
-- By effect, the field that names what it binds.
local BOUND_NAMES = { let = "name", forEach = "as" }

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

---@param record table
---@param schemaOf fun(field: table): talus.Schema
---@return table
local function objectSchema(record, schemaOf)
  local schema, required = mapOf(false), {}
  schema.properties = native.decodeJson "{}"
  for _, field in ipairs(record.fields) do
    if field.required then required[#required + 1] = field.name end
    -- Null is the same as leaving it out.
    local own = field.required and { allOf = { schemaOf(field) } } or byType("null", true, schemaOf(field))
    own.description = field.section and field.type == "id" and "An id in " .. field.section or field.label
    if type(field.default) ~= "table" then own.default = field.default end
    schema.properties[field.name] = own
  end
  for _, name in ipairs(native.keys(record.refused or {})) do
    -- A pattern and not a property, so that editors don't offer the name.
    schema.patternProperties = schema.patternProperties or native.decodeJson "{}"
    if not schema.properties[name] then
      local pattern = "^" .. name:gsub("[][\\^$.|?*+(){}]", "\\%0") .. "$"
      schema.patternProperties[pattern] = { type = "null", description = record.refused[name] }
    end
  end
  if required[1] then
    schema.type, schema.required = "object", required
  end
  return schema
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
    return objectSchema(field, function(member) return self:data(member) end)
  end
  if kind == "section" then return ref(field.section) end
  if kind == "place" then
    return byType("array", { items = self:data { type = "number" }, minItems = 2, maxItems = 2 }, { type = "string" })
  end
  return {
    type = kind == "whole" and "integer" or "number",
    minimum = field.min or -LARGEST_NUMBER,
    maximum = field.max or LARGEST_NUMBER,
  }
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

---@param name "operator"|"expression"|"predicate"
---@param mayRoll boolean
---@return table
local function formula(name, mayRoll) return mayRoll and ref(name) or { allOf = { ref(name), ref "withoutDice" } } end

---An operator whose result must be of the field's type. Only branches that are written as scalars can be judged.
---@param field table
---@param mayRoll boolean
---@return table
function Builder:operator(field, mayRoll)
  if field.type == "any" then return formula("operator", mayRoll) end
  local scalar = self:data(field.type == "list" and { type = "list", of = { type = "any" } } or field)
  local text = native.encodeJson(scalar, 0)
  local name = self.branchNames[text] or ("%sBranches%d"):format(field.type, #native.keys(self.branchNames) + 1)
  self.branchNames[text] = name
  local branches = self:define(name, function() return parts.branches(name, byType("null", true, scalar)) end)
  return { allOf = { formula("operator", mayRoll), branches } }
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
    local written = byType({ "array", "object" }, listOf(formula("expression", mayRoll)), self:data(field))
    schema = parts.operatorOr(self:operator(field, mayRoll), written)
  elseif field.literal then
    return self:data(field)
  else
    schema = byType("object", self:operator(field, mayRoll), self:data(field))
  end
  return field.literal and { allOf = { self:data(field), schema } } or schema
end

---@param mayRoll boolean
---@return table
function Builder:effects(mayRoll)
  local effect =
    { type = "object", additionalProperties = false, minProperties = 1, maxProperties = 1, properties = {} }
  for _, declared in ipairs(self.declaration.effects) do
    local schema = objectSchema(declared, function(field)
      if field.name == BOUND_NAMES[declared.name] then return { type = "string", pattern = "^[^.]+$" } end
      return PROGRAM_TYPES[field.type] and self:program(field, mayRoll) or self:value(field, mayRoll)
    end)
    schema.description = sentences.fill(
      declared.sentence or declared.name,
      declared.fields,
      function(field) return "<" .. field.name .. ">" end
    )
    effect.properties[declared.name] = schema
  end
  return listOf(effect)
end

---@param mayRoll boolean
---@return table
function Builder:rule(mayRoll)
  return objectSchema(self.declaration.rule, function(field)
    if field.name == "on" then
      local events = native.keys(self.declaration.events)
      return { type = "string", ["if"] = { pattern = "^world/" }, ["then"] = { enum = events } }
    end
    return PROGRAM_TYPES[field.type] and self:program(field, mayRoll) or self:data(field)
  end)
end

---@param field table
---@param mayRoll boolean The outermost program decides this for all that is within it.
---@return talus.Schema
function Builder:program(field, mayRoll)
  local kind = field.type
  if kind == "expression" and field.of then return self:value(field.of, mayRoll) end
  if kind == "expression" or kind == "predicate" then return formula(kind, mayRoll) end
  return self:define(kind .. (mayRoll and "" or "WithoutDice"), function() return self[kind](self, mayRoll) end)
end

---@param declaration table
---@return table
return function(declaration)
  local builder =
    setmetatable({ declaration = declaration, definitions = operatorDefinitions(), branchNames = {} }, Builder)
  local schema = builder:data(declaration.pack) --[[@as table]]
  schema["$schema"], schema.title = "http://json-schema.org/draft-07/schema#", "A Talus pack"
  schema.properties.format.maximum = NEWEST_FORMAT
  for _, section in ipairs(declaration.sections) do
    local own = builder:data(section.type)
    builder.definitions[section.name] = section.type.type == "record" and listOf(own) or own
  end
  schema.definitions = builder.definitions
  return schema
end

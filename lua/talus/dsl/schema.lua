-- A JSON Schema (draft 7) of a dialect's packs, from the declarations that the checker reads. It knows their
-- form, but not which ids and paths exist.
local native = require "talus.native"
local programs = require "talus.explain.programs"

local SIMPLE = {
  string = "string",
  entity = "string",
  event = "string",
  id = "string",
  number = "number",
  whole = "integer",
  boolean = "boolean",
}
local SCALARS = { "number", "string", "boolean", "null" }

---@param name string
---@return table
local function ref(name) return { ["$ref"] = "#/definitions/" .. name } end

-- Lua can't tell an empty list from an empty object, so either serves as both.

---@param items table|true
---@return table
local function listOf(items) return { type = { "array", "object" }, items = items, maxProperties = 0 } end

---@param members table|boolean
---@return table
local function mapOf(members) return { type = { "object", "array" }, additionalProperties = members, maxItems = 0 } end

---A choice by the value's type, which gives better messages than `anyOf`.
---@param jsonType string
---@param schema table|true
---@param otherwise table|true
---@return table
local function byType(jsonType, schema, otherwise)
  return { ["if"] = { type = jsonType }, ["then"] = schema, ["else"] = otherwise }
end

local dataSchema

---@param record table
---@param schemaOf fun(field: table): table|true
---@return table
local function objectSchema(record, schemaOf)
  local schema, required = mapOf(false), {}
  schema.properties = native.decodeJson "{}"
  for _, field in ipairs(record.fields) do
    local own = schemaOf(field)
    if field.required then required[#required + 1] = field.name end
    -- Null is the same as leaving it out.
    own = field.required and { allOf = { own } } or byType("null", true, own)
    own.description = field.section and field.type == "id" and "An id in " .. field.section or field.label
    if type(field.default) ~= "table" then own.default = field.default end
    schema.properties[field.name] = own
  end
  if required[1] then
    schema.type, schema.required = "object", required
  end
  return schema
end

---@param field table
---@return table|true
function dataSchema(field)
  local kind = field.type
  if kind == "any" then return true end
  if kind == "enum" then return { enum = field.values } end
  if kind == "list" then return listOf(dataSchema(field.of)) end
  if kind == "map" then return mapOf(dataSchema(field.of)) end
  if kind == "record" then return objectSchema(field, dataSchema) end
  if kind == "section" then return ref(field.section) end
  if kind == "place" then
    return byType("array", { items = { type = "number" }, minItems = 2, maxItems = 2 }, { type = "string" })
  end
  if kind == "expression" and field.of then return byType("object", ref "operator", dataSchema(field.of)) end
  return SIMPLE[kind] and { type = SIMPLE[kind], minimum = field.min, maximum = field.max } or ref(kind)
end

---In an effect, a value may also be worked out.
---@param field table
---@return table|true
local function argumentSchema(field)
  local kind = field.type
  if field.literal or kind == "predicate" or kind == "effects" then return dataSchema(field) end
  if kind == "map" then return mapOf(argumentSchema(field.of)) end
  local written = kind == "list" and listOf(argumentSchema(field.of))
    or kind == "place" and byType("array", listOf(ref "expression"), { type = "string" })
    or kind == "any" and ref "listOrExpression"
    or dataSchema(field)
  return byType("object", ref "operator", written)
end

---@param operator talus.Operator
---@return table
local function operandSchema(operator)
  local one = operator.takes == "path" and { type = "string" }
    or operator.takes == "predicates" and ref "predicate"
    or operator.name == "length" and ref "listOrExpression"
    or ref "expression"
  if operator.most == 0 then return { allOf = { one }, description = "Takes " .. operator.operands } end
  local items = operator.name == "in" and { one, ref "listOrExpression" } or one
  return {
    type = "array",
    items = items,
    minItems = operator.least,
    maxItems = operator.most,
    description = "Takes " .. operator.operands,
  }
end

---@param arePredicates boolean
---@return table
local function operatorSchema(arePredicates)
  local schema =
    { type = "object", additionalProperties = false, minProperties = 1, maxProperties = 1, properties = {} }
  for _, operator in ipairs(native.operators()) do
    if operator.isPredicate == arePredicates then schema.properties[operator.name] = operandSchema(operator) end
  end
  if arePredicates then return schema end
  schema.properties["then"], schema.properties["else"], schema.maxProperties =
    ref "listOrExpression", ref "listOrExpression", nil
  schema.dependencies = {
    cond = { "then", "else" },
    ["then"] = { "cond" },
    ["else"] = { anyOf = { { required = { "cond" } }, { required = { "ref" } } } },
  }
  schema["if"], schema["then"] =
    { required = { "else" } },
    { ["if"] = { required = { "cond" } }, ["then"] = { maxProperties = 3 }, ["else"] = { maxProperties = 2 } }
  schema["else"] = { maxProperties = 1 }
  return schema
end

---@param declaration table
---@return table
return function(declaration)
  local effect =
    { type = "object", additionalProperties = false, minProperties = 1, maxProperties = 1, properties = {} }
  for _, declared in ipairs(declaration.effects) do
    local schema = objectSchema(declared, argumentSchema)
    schema.description = programs.fill(
      declared.sentence or declared.name,
      declared.fields,
      function(field) return "<" .. field.name .. ">" end
    )
    effect.properties[declared.name] = schema
  end
  local schema = objectSchema(declaration.pack, dataSchema)
  schema["$schema"], schema.title = "http://json-schema.org/draft-07/schema#", "A Talus pack"
  schema.definitions = {
    operator = operatorSchema(false),
    expression = byType("object", ref "operator", { type = SCALARS }),
    listOrExpression = byType("array", listOf(ref "expression"), ref "expression"),
    predicate = byType("boolean", true, operatorSchema(true)),
    effects = listOf(effect),
    rule = objectSchema(declaration.rule, dataSchema),
  }
  for _, section in ipairs(declaration.sections) do
    local own = dataSchema(section.type)
    schema.definitions[section.name] = section.type.type == "record" and listOf(own) or own
  end
  return schema
end

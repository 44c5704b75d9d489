-- Small pieces of JSON Schema, which the schema of packs is built from.
local native = require "talus.native"

local parts = {}

---@alias talus.Schema table|boolean

---@param name string
---@return table
function parts.ref(name) return { ["$ref"] = "#/definitions/" .. name } end

-- Lua can't tell an empty list from an empty object, so either serves as both.

---@param items talus.Schema
---@return table
function parts.listOf(items) return { type = { "array", "object" }, items = items, maxProperties = 0 } end

---@param members talus.Schema
---@return table
function parts.mapOf(members) return { type = { "object", "array" }, additionalProperties = members, maxItems = 0 } end

---A choice by the value's type, which gives better messages than `anyOf`.
---@param jsonType string|string[]
---@param schema talus.Schema
---@param otherwise talus.Schema
---@return table
function parts.byType(jsonType, schema, otherwise)
  return { ["if"] = { type = jsonType }, ["then"] = schema, ["else"] = otherwise }
end

---For a place where a list may stand. An empty object is an empty list there, and any other object is an operator.
---@param operator talus.Schema
---@param otherwise talus.Schema
---@return table
function parts.operatorOr(operator, otherwise)
  return { ["if"] = { type = "object", minProperties = 1 }, ["then"] = operator, ["else"] = otherwise }
end

---A `cond` gives the value of its `then` or `else`, and a `ref` may give its `else`. This holds those that are
---written as scalars, at any depth, to a schema.
---@param name string Of the definition that the result becomes.
---@param scalar talus.Schema
---@return table
function parts.branches(name, scalar)
  local function branch() return parts.byType({ "object", "array" }, parts.ref(name), scalar) end
  return { properties = { ["then"] = branch(), ["else"] = branch() } }
end

---@param record table
---@param schemaOf fun(field: table): talus.Schema
---@param isPartial? boolean If so, no field is required.
---@return table
function parts.record(record, schemaOf, isPartial)
  local schema, required = parts.mapOf(false), {}
  schema.properties = native.decodeJson "{}"
  for _, field in ipairs(record.fields) do
    local isRequired = field.required and not isPartial
    if isRequired then required[#required + 1] = field.name end
    -- Null is the same as leaving it out.
    local own = isRequired and { allOf = { schemaOf(field) } } or parts.byType("null", true, schemaOf(field))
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

---Holds of an object that has that member. Null is the same as leaving it out.
---@param name string
---@return table
function parts.given(name) return { required = { name }, properties = { [name] = { ["not"] = { type = "null" } } } } end

---A name that a program binds.
---@return table
function parts.boundName() return { type = "string", pattern = "^[^.]+$" } end

return parts

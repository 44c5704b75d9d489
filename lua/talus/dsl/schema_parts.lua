-- Small pieces of JSON Schema, which the schema of packs is built from.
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

return parts

-- The schema's definitions of expressions and predicates. They follow engine/dsl/compile.c, compile_query.c,
-- compile_call.c and lint.c.
local DICE = require "talus.dsl.schema_dice"
local native = require "talus.native"
local parts = require "talus.dsl.schema_parts"

local byType, given, listOf = parts.byType, parts.given, parts.listOf

local PATH = "^[^.\\[]+(\\.[^.\\[]+){0,99}$"
local SCALARS = { "number", "string", "boolean", "null" }
local COMPARISONS = { eq = "equality", ne = "equality", gt = "order", gte = "order", lt = "order", lte = "order" }
local DRAWS = { roll = true, chance = true, choose = true }
local GIVES_NUMBER = { roll = true, length = true, distance = true }
local MOST_ARGUMENTS = 16

local operators = {}

---The built-in operators whose names a game's own have not taken, by name.
---@param builder talus.SchemaBuilder
---@return table<string, talus.Operator>
local function builtIn(builder)
  local byName = {}
  for _, operator in ipairs(native.operators()) do
    byName[operator.name] = operator
  end
  for _, own in ipairs(builder:forms "operator") do
    byName[own.name] = nil
  end
  return byName
end

---Refuses a selection that gives a list.
---@param builder talus.SchemaBuilder
---@return talus.Schema
local function notManyEntities(builder)
  if not builtIn(builder).select then return true end
  local isRandom = { required = { "random" }, properties = { random = { const = true } } }
  return { dependencies = { select = { anyOf = { given "least", given "greatest", isRandom } } } }
end

---A number, or an operator that always gives one.
---@param builder talus.SchemaBuilder
---@return table
local function surelyNumber(builder)
  local isNumber = {}
  for name, operator in pairs(builtIn(builder)) do
    isNumber[name] = GIVES_NUMBER[name] or operator.takes == "numbers" and not operator.isPredicate or nil
  end
  for _, own in ipairs(builder:forms "operator") do
    isNumber[own.name] = own.of and (own.of.type == "number" or own.of.type == "whole") or nil
  end
  return { type = { "number", "object" }, minProperties = 1, propertyNames = { enum = native.keys(isNumber) } }
end

---What two operands that are compared can't be.
---@param builder talus.SchemaBuilder
---@param kind "order"|"equality"
---@return table
local function comparable(builder, kind)
  return builder:define(kind, function()
    -- A number in quotes is never equal to a number, so the checker takes it for a slip.
    local text = kind == "order" and { type = "string" }
      or { type = "string", pattern = "[0-9]", ["not"] = { pattern = "[^-+0-9. ]|.[-+]" } }
    return {
      ["not"] = { allOf = { { contains = text }, { contains = surelyNumber(builder) } } },
      items = kind == "order" and { ["not"] = { type = { "boolean", "null" } } } or nil,
    }
  end)
end

---@param builder talus.SchemaBuilder
---@param operator talus.Operator
---@param mayRoll boolean
---@return table
local function oneOperand(builder, operator, mayRoll)
  local function ref(name) return builder:formula(name, mayRoll) end
  if operator.takes == "path" then return { type = "string", pattern = PATH } end
  if operator.takes == "predicates" then return ref "predicate" end
  if operator.takes == "numbers" then return ref "numberOperand" end
  if operator.name == "roll" then return byType("object", ref "operator", { type = "string", pattern = DICE }) end
  if operator.name == "object" then return parts.mapOf(ref "listOrExpression") end
  if operator.name == "choose" then
    local options = { allOf = { ref "operator" }, properties = { list = { minItems = 1, minProperties = 1 } } }
    return parts.operatorOr(options, { type = "array", minItems = 1, items = ref "expression" })
  end
  if operator.takes == "places" then
    return { allOf = { ref "listOrExpression", byType("object", notManyEntities(builder), true) } }
  end
  return ref(operator.name == "length" and "listOrExpression" or "expression")
end

---@param builder talus.SchemaBuilder
---@param operator talus.Operator
---@param mayRoll boolean
---@return table
local function operandSchema(builder, operator, mayRoll)
  local one, description = oneOperand(builder, operator, mayRoll), "Takes " .. operator.operands
  if operator.most == 0 then return { allOf = { one }, description = description } end
  local schema = listOf(operator.name == "in" and { one, builder:formula("listOrExpression", mayRoll) } or one)
  schema.minItems, schema.maxItems, schema.description = operator.least, operator.most, description
  if operator.least > 0 then
    schema.type, schema.maxProperties = "array", nil
  end
  schema.allOf = COMPARISONS[operator.name] and { comparable(builder, COMPARISONS[operator.name]) }
  return schema
end

---The declaration of `select` or `call`.
---@param builder talus.SchemaBuilder
---@param name string
---@return table
local function queryNamed(builder, name)
  for _, form in ipairs(builder.declaration.forms) do
    if form.name == name and not form.namespace then return form end
  end
  error("there is no query " .. name)
end

-- The operators whose other operands stand beside them by name.
local QUERIES = {
  select = function(builder, mayRoll)
    local schema = parts.record(queryNamed(builder, "select"), function(field)
      if field.name == "as" then return parts.boundName() end
      return field.name == "random" and not mayRoll and { const = false } or builder:argument(field, mayRoll)
    end)
    local faces = { required = { "shape" }, properties = { shape = { enum = { "cone", "line" } } } }
    local function needs(test, wanted) return { ["if"] = test, ["then"] = wanted } end
    schema["not"] = { allOf = { given "least", given "greatest" } }
    schema.allOf = {
      needs(given "shape", given "within"),
      needs(given "of", { anyOf = { given "within", given "inSight" } }),
      needs(faces, given "facing"),
      needs(given "facing", faces),
    }
    return schema
  end,
  call = function(builder, mayRoll)
    local with = parts.mapOf(builder:formula("listOrExpression", mayRoll))
    with.maxProperties = MOST_ARGUMENTS
    return parts.record(
      queryNamed(builder, "call"),
      function(field) return field.name == "with" and with or { type = "string" } end
    )
  end,
}

---Adds the members that may stand beside `ref`, `cond` and `choose`.
---@param builder talus.SchemaBuilder
---@param schema table
---@param mayRoll boolean
local function addNeighbours(builder, schema, mayRoll)
  local properties, value = schema.properties, builder:formula("listOrExpression", mayRoll)
  local text = byType({ "object", "array" }, value, { type = "string" })
  properties["then"], properties["else"], properties.name, properties.data = value, value, text, value
  properties.who = { allOf = { text, notManyEntities(builder) } }
  schema.maxProperties = nil
  schema.dependencies = {
    choose = { required = { "who" }, propertyNames = { enum = { "choose", "who", "name", "data" } } },
    who = { "choose" },
    name = { "choose" },
    data = { "choose" },
    cond = { "then", "else" },
    ["then"] = { "cond" },
    ["else"] = { anyOf = { { required = { "cond" } }, { required = { "ref" } } } },
  }
  schema["if"], schema["then"] =
    { required = { "else" } },
    { ["if"] = { required = { "cond" } }, ["then"] = { maxProperties = 3 }, ["else"] = { maxProperties = 2 } }
  schema["else"] = { ["if"] = { required = { "choose" } }, ["else"] = { maxProperties = 1 } }
end

---A call has one form, whether it stands for a value, a test or effects.
---@param builder talus.SchemaBuilder
---@param mayRoll boolean
---@return table
function operators.call(builder, mayRoll) return builder:defineTwin("call", mayRoll, QUERIES.call) end

---@param test table
---@param schema table
---@param otherwise table
---@return table
local function branch(test, schema, otherwise) return { ["if"] = test, ["then"] = schema, ["else"] = otherwise } end

---@param builder talus.SchemaBuilder
---@param arePredicates boolean
---@param mayRoll boolean
---@return table
local function operatorSchema(builder, arePredicates, mayRoll)
  local known, offered = builtIn(builder), native.decodeJson "{}"
  local schema =
    { type = "object", additionalProperties = false, minProperties = 1, maxProperties = 1, properties = {} }
  for _, name in ipairs(native.keys(known)) do
    if known[name].isPredicate == arePredicates and not QUERIES[name] and (mayRoll or not DRAWS[name]) then
      schema.properties[name] = operandSchema(builder, known[name], mayRoll)
    end
  end
  if not arePredicates then addNeighbours(builder, schema, mayRoll) end
  for _, name in ipairs(arePredicates and { "call" } or { "call", "select" }) do
    if known[name] then
      schema = branch({ required = { name } }, builder:defineTwin(name, mayRoll, QUERIES[name]), schema)
      offered[name] = { description = "Takes " .. known[name].operands }
    end
  end
  for _, own in ipairs(builder:forms "operator") do
    if not arePredicates or own.of and own.of.type == "boolean" then
      local arguments = builder:arguments(own, mayRoll)
      schema = branch({ required = { own.name }, maxProperties = 1 }, { additionalProperties = arguments }, schema)
      offered[own.name] = { description = arguments.description }
    end
  end
  -- An editor offers only the names in the branches that apply, and to an empty object these don't.
  return { type = "object", properties = offered, allOf = { schema } }
end

---Refuses a selection that gives a list, in each branch that may be an operator's value.
---@param builder talus.SchemaBuilder
---@return table
function operators.oneEntity(builder)
  return builder:define(
    "oneEntity",
    function() return { allOf = { notManyEntities(builder), parts.branches("oneEntity", true) } } end
  )
end

---@alias talus.FormulaSchema fun(builder: talus.SchemaBuilder, mayRoll: boolean): table

---@type talus.FormulaSchema
function operators.operator(builder, mayRoll) return operatorSchema(builder, false, mayRoll) end

---@type talus.FormulaSchema
function operators.predicate(builder, mayRoll) return byType("boolean", true, operatorSchema(builder, true, mayRoll)) end

---@type talus.FormulaSchema
function operators.expression(builder, mayRoll)
  return byType("object", builder:formula("operator", mayRoll), { type = SCALARS })
end

---@type talus.FormulaSchema
function operators.listOrExpression(builder, mayRoll)
  return parts.operatorOr(builder:formula("operator", mayRoll), { items = builder:formula("expression", mayRoll) })
end

---@type talus.FormulaSchema
function operators.numberOperand(builder, mayRoll)
  local name = "numberOperandBranches"
  local branches = builder:define(name, function() return parts.branches(name, { type = "number" }) end)
  return byType("object", { allOf = { builder:formula("operator", mayRoll), branches } }, { type = "number" })
end

return operators

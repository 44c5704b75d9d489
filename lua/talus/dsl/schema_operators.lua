-- The schema's definitions of expressions and predicates. They follow engine/dsl/compile.c and lint.c.
local DICE = require "talus.dsl.schema_dice"
local native = require "talus.native"
local parts = require "talus.dsl.schema_parts"

local byType, listOf, ref = parts.byType, parts.listOf, parts.ref

local PATH = "^[^.\\[]+(\\.[^.\\[]+){0,99}$"
local SCALARS = { "number", "string", "boolean", "null" }
local COMPARISONS = { eq = "equality", ne = "equality", gt = "order", gte = "order", lt = "order", lte = "order" }

---@param operator talus.Operator
---@return table
local function oneOperand(operator)
  if operator.takes == "path" then return { type = "string", pattern = PATH } end
  if operator.takes == "predicates" then return ref "predicate" end
  if operator.takes == "numbers" then return ref "numberOperand" end
  if operator.name == "roll" then return byType("object", ref "operator", { type = "string", pattern = DICE }) end
  if operator.name == "choose" then
    return parts.operatorOr(ref "operator", { type = "array", minItems = 1, items = ref "expression" })
  end
  return ref(operator.name == "length" and "listOrExpression" or "expression")
end

---@param operator talus.Operator
---@return table
local function operandSchema(operator)
  local one, description = oneOperand(operator), "Takes " .. operator.operands
  if operator.most == 0 then return { allOf = { one }, description = description } end
  local schema = listOf(operator.name == "in" and { one, ref "listOrExpression" } or one)
  schema.minItems, schema.maxItems, schema.description = operator.least, operator.most, description
  if operator.least > 0 then
    schema.type, schema.maxProperties = "array", nil
  end
  schema.allOf = COMPARISONS[operator.name] and { ref(COMPARISONS[operator.name]) }
  return schema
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
  local text = byType({ "object", "array" }, ref "listOrExpression", { type = "string" })
  schema.properties.who, schema.properties.name, schema.properties.data = text, text, ref "listOrExpression"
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
  return schema
end

---A number, or an operator that always gives one.
---@return table
local function surelyNumber()
  local names = { "roll", "length" }
  for _, operator in ipairs(native.operators()) do
    if operator.takes == "numbers" and not operator.isPredicate then names[#names + 1] = operator.name end
  end
  return { type = { "number", "object" }, minProperties = 1, propertyNames = { enum = names } }
end

---Operands of which one is such a text can't have a number as the other.
---@param text table
---@return table
local function notBesideNumber(text)
  return { ["not"] = { allOf = { { contains = text }, { contains = surelyNumber() } } } }
end

---@return table<string, table> definitions
return function()
  local order = notBesideNumber { type = "string" }
  order.items = { ["not"] = { type = { "boolean", "null" } } }
  return {
    operator = operatorSchema(false),
    expression = byType("object", ref "operator", { type = SCALARS }),
    listOrExpression = parts.operatorOr(ref "operator", { items = ref "expression" }),
    predicate = byType("boolean", true, operatorSchema(true)),
    numberOperand = byType("object", { allOf = { ref "operator", ref "numberOperandBranches" } }, { type = "number" }),
    numberOperandBranches = parts.branches("numberOperandBranches", { type = "number" }),
    order = order,
    -- A number in quotes is never equal to a number, so the checker takes it for a slip.
    equality = notBesideNumber { type = "string", pattern = "[0-9]", ["not"] = { pattern = "[^-+0-9. ]|.[-+]" } },
    -- Within an expression or a predicate, every key is an operator's name.
    withoutDice = {
      propertyNames = { ["not"] = { enum = { "roll", "chance", "choose" } } },
      additionalProperties = ref "withoutDice",
      items = ref "withoutDice",
    },
  }
end

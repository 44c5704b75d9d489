-- The schema of a rule. It follows engine/dsl/compile_rule.c.
local native = require "talus.native"
local parts = require "talus.dsl.schema_parts"

local given = parts.given

---@param builder talus.SchemaBuilder
---@return table[] intents All that a rule can come before.
local function intentsOf(builder)
  local intents = builder:forms "intent"
  for _, effect in ipairs(builder.declaration.effects) do
    if effect.isApplied then intents[#intents + 1] = effect end
  end
  return intents
end

---Any field may be left out of a `set`, and null clears one that is optional. A fixed one can't be there.
---@param builder talus.SchemaBuilder
---@param intent table
---@param mayRoll boolean
---@return table
local function settingOf(builder, intent, mayRoll)
  local set = parts.record(intent, function(field) return builder:argument(field, mayRoll) end)
  set.type, set.required = { "object", "array", "null" }, nil
  for _, field in ipairs(intent.fields) do
    if field.fixed then set.properties[field.name] = nil end
  end
  local isBefore = { required = { "before" }, properties = { before = { const = intent.name } } }
  return { ["if"] = isBefore, ["then"] = { properties = { set = set } } }
end

---@param builder talus.SchemaBuilder
---@param mayRoll boolean
---@return table
return function(builder, mayRoll)
  local names = {}
  local together = {
    { anyOf = { given "then", given "set", given "cancel" } },
    { ["if"] = given "as", ["then"] = { anyOf = { given "on", given "before" } } },
    {
      ["if"] = given "before",
      ["then"] = { ["not"] = given "on" },
      ["else"] = { ["not"] = { anyOf = { given "set", given "cancel" } } },
    },
  }
  for i, intent in ipairs(intentsOf(builder)) do
    names[i], together[#together + 1] = intent.name, settingOf(builder, intent, mayRoll)
  end
  local schema = parts.record(builder.declaration.rule, function(field)
    if field.name == "on" then
      local events = native.keys(builder.declaration.events)
      return { type = "string", ["if"] = { pattern = "^world/" }, ["then"] = { enum = events } }
    end
    if field.name == "before" then return { enum = names } end
    return field.binds and builder:program(field, mayRoll) or builder:data(field)
  end)
  schema.type, schema.allOf = "object", together
  return schema
end

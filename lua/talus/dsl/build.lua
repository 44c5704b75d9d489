-- Small functions that make the tables of the effect language, several of whose keys are Lua's
-- keywords. A function whose name is one has an underscore after it. A nil operand is null.
local check = require "talus.check"
local native = require "talus.native"
local tables = require "talus.tables"

local KEYWORDS =
  "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"
local LATER_OPERATORS = "away call choose distance object sees select terrain toward"

---@param value any
---@return any
local function orNull(value)
  if value == nil then return native.null end
  return value
end

---@param effects { name: string, bare: boolean? }[]
---@param forms { name: string, namespace: string? }[]
---@return table<string, function>
return function(effects, forms)
  local build = {}
  for _, effect in ipairs(effects) do
    build[effect.name] = function(fields) return { [effect.name] = fields or {} } end
  end
  -- A released game may have an effect with the name of a later operator, and that must keep its builder.
  local own = {}
  for name in LATER_OPERATORS:gmatch "%S+" do
    own[name] = build[name]
  end
  for _, effect in ipairs(effects) do
    if effect.bare then build[effect.name] = function(...) return { [effect.name] = { ... } } end end
  end
  for _, operator in ipairs(native.operators()) do
    local name = operator.name
    build[name] = function(...)
      if operator.most == 0 then return { [name] = orNull((...)) } end
      local operands = { ... }
      for i = 1, select("#", ...) do
        operands[i] = orNull(operands[i])
      end
      return { [name] = operands }
    end
  end

  function build.ref(path, otherwise) return { ref = orNull(path), ["else"] = otherwise } end
  function build.cond(when, a, b) return { cond = orNull(when), ["then"] = orNull(a), ["else"] = orNull(b) } end
  function build.choose(who, options, details)
    details = details or {}
    check.fields(details, { "name", "data" }, "what follows the options")
    return { choose = orNull(options), who = orNull(who), name = details.name, data = details.data }
  end
  function build.call(formula, arguments) return { call = orNull(formula), with = arguments } end
  function build.select(group, details)
    check.optional(details, "table", "what follows the group")
    local node = tables.shallowCopy(details or {})
    node.select = orNull(group)
    return node
  end
  function build.rule(when, body, on) return { on = on, when = when, ["then"] = body } end
  function build.forEach(list, name, body) return { forEach = { ["in"] = list, as = name, ["do"] = body } } end
  function build.let(name, value, body) return { let = { name = name, value = orNull(value), ["in"] = body } } end
  build["if"] = function(when, body, otherwise)
    return { ["if"] = { when = when, ["then"] = body, ["else"] = otherwise } }
  end
  build["repeat"] = function(times, body) return { ["repeat"] = { times = times, ["do"] = body } } end
  for name, builder in pairs(own) do
    build[name] = builder
  end
  for _, form in ipairs(forms) do
    if form.namespace == "operator" then
      build[form.name] = function(fields) return { [form.name] = fields or {} } end
    end
  end

  for name in KEYWORDS:gmatch "%S+" do
    if build[name] then
      build[name .. "_"], build[name] = build[name], nil
    end
  end
  return build
end

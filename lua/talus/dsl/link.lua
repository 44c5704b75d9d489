-- `talus.dsl.link`: how a rule system joins a pack's programs into one, so that the core runs them all in one dispatch.
local check = require "talus.check"
local faults = require "talus.faults"
local native = require "talus.native"
local partsOf = require "talus.dsl.link_parts"
local tables = require "talus.tables"

---@alias talus.ProgramKind "expression"|"predicate"|"effects"|"rule"

---Gives the node that runs a program. It reads only the bindings in `with`: a name in its list part is passed on as it
---is, and any other member is an expression. What is no program, such as a plain amount, comes back as it is.
---@alias talus.Call fun(program: any, with?: table): any

local IS_KIND = { expression = true, predicate = true, effects = true, rule = true }

---@param with? table
---@return table
local function argumentsOf(with)
  check.optional(with, "table", "the bindings of a call")
  local arguments = {}
  for key, value in tables.pairs(with or {}) do
    if type(key) == "string" then
      arguments[key] = value
    else
      check.type(value, "string", "the name of a binding")
      arguments[value] = { ref = value, ["else"] = native.null }
    end
  end
  return arguments
end

---@param dialect userdata
---@param kind talus.ProgramKind
---@param build fun(call: talus.Call): any
---@return talus.Program
return function(dialect, kind, build)
  if not IS_KIND[kind] then check.refuse(kind, "the kind", '"expression", "predicate", "effects" or "rule"') end
  check.type(build, "function", "what builds the program")
  local parts = {}
  local node = build(function(part, with)
    if not native.isProgram(part) then return part end
    parts[#parts + 1] = part
    return { call = #parts, with = argumentsOf(with) }
  end)
  local program, found = native.compile(dialect, kind, node, parts)
  if not program then return faults.raise("invalid_content", found) end
  partsOf[program] = parts
  return program
end

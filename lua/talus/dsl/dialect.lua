-- A dialect: the compilers and loaders for one set of effects and sections.
local check = require "talus.check"
local declare = require "talus.dsl.declare"
local faults = require "talus.faults"
local link = require "talus.dsl.link"
local makeBuild = require "talus.dsl.build"
local makeContent = require "talus.content"
local native = require "talus.native"
local tables = require "talus.tables"

---@class talus.Dialect
---Compiles an expression into a program that gives a value. A fault raises `invalid_content`.
---@field expression fun(node: any): talus.Program
---Compiles a predicate into a program that gives true or false. A fault raises `invalid_content`.
---@field predicate fun(node: any): talus.Program
---Compiles a list of effects into a program. A fault raises `invalid_content`.
---@field effects fun(node: table[]): talus.Program
---Compiles a rule, with its `when` and `then`, into a program. A fault raises `invalid_content`.
---@field rule fun(node: table): talus.Program
---Compiles what `build(call)` returns into a program that can call other programs. A fault raises `invalid_content`.
---@field link fun(kind: talus.ProgramKind, build: fun(call: talus.Call): any): talus.Program
---Returns a number as it is, or the value of an expression. It raises if that value is not a number.
---@field amount fun(amount: number|talus.Program, bindings: table, state?: table): number
---Returns whether a predicate holds: true for nil, and false if it needs an `actor` or a `target` that is not bound.
---@field passes fun(gate: talus.Program?, bindings: table, state?: table): boolean
---@field build talus.Builders Makes the tables of programs, without Lua's keywords in the way.
---@field content talus.Content
---Returns a new dialect: this one, with a game's own additions.
---@field extend fun(extension: talus.Extension): talus.Dialect
---Returns a JSON Schema of this dialect's packs, as a table.
---@field schema fun(): table
---@field actions talus.DslActions

---@class talus.DslActions
local actions = {}

---Evaluates effects or a rule, then applies the intents. Returns whether the rule's `when` held, and then any `result`.
---@param program talus.Program
---@param bindings? table
---@param source? string|false Who is the cause: by default the `actor`, and with false nobody.
---@return talus.Action
function actions.run(program, bindings, source)
  return { type = "talus/run", program = program, bindings = bindings, source = source }
end

---Applies intents, such as `{ op = "heal", target = "ada", amount = 3 }`, in order.
---@param intents table[]
---@param source? string Who is the cause.
---@return talus.Action
function actions.apply(intents, source) return { type = "talus/apply", intents = intents, source = source } end

---@param value number|talus.Program
---@param bindings table
---@param state? table
---@return number
local function amount(value, bindings, state)
  if type(value) == "number" then return value end
  if not native.isProgram(value) then check.refuse(value, "an amount", "a number or an expression") end
  if type(bindings) == "string" then check.table(bindings, "the bindings") end
  local number = value:evaluate(bindings, state)
  if type(number) ~= "number" then check.refuse(number, "the value of an amount", "a number") end
  return number
end

---A gate that reads an `actor` or a `target` who is not bound does not hold: the target may be gone, or the party empty.
---@param gate? talus.Program
---@param bindings table
---@param state? table
---@return boolean
local function passes(gate, bindings, state)
  if gate == nil then return true end
  if not native.isProgram(gate) then check.refuse(gate, "a gate", "a predicate or nil") end
  if type(bindings) ~= "table" then check.table(bindings, "the bindings") end
  if not bindings.actor and gate.needsActor or not bindings.target and gate.needsTarget then return false end
  local holds = gate:evaluate(bindings, state)
  if type(holds) ~= "boolean" then check.refuse(holds, "the value of a gate", "true or false") end
  return holds
end

---@param extensions talus.Extension[]
---@param isTrusted? boolean
---@return talus.Dialect
local function new(extensions, isTrusted)
  local declaration, functions, checks = declare(extensions, isTrusted)
  local handle = native.newDialect(declaration, functions)
  local function compiler(kind)
    return function(node)
      local program, found = native.compile(handle, kind, node)
      return program or faults.raise("invalid_content", found)
    end
  end
  return {
    expression = compiler "expression",
    predicate = compiler "predicate",
    effects = compiler "effects",
    rule = compiler "rule",
    link = function(kind, build) return link(handle, kind, build) end,
    amount = amount,
    passes = passes,
    build = makeBuild(declaration.effects, declaration.forms),
    content = makeContent(handle, checks),
    actions = actions,
    schema = function() return require "talus.dsl.schema"(declaration) end,
    extend = function(extension)
      local all = tables.shallowCopy(extensions)
      all[#all + 1] = tables.toTable(extension or false)
      return new(all)
    end,
  }
end

local dialect = { standard = new(require "talus.dsl.standard", true) }

local empty

---For a store with no content.
---@return talus.Pack
function dialect.emptyPack()
  empty = empty or dialect.standard.content.parse {}
  return empty
end

return dialect

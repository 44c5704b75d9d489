-- Loading a scenario, the same way in the program's own Lua state and in each worker's.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local installGuard = require "talus.sim.guard"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local script = require "talus.sim.script"
local talus = require "talus"

---@class talus.Scenario
---@field params? table<string, boolean|number|string> Defaults, which `--set` can change.
---@field setup fun(params: table): talus.Store Runs once for each worker, at each point of a sweep.
---@field trial fun(store: talus.Store, params: table): table<string, boolean|number|string>

local checkScenario = checker.options("a scenario", {
  { name = "params", type = "any" },
  { name = "setup", type = "function", required = true },
  { name = "trial", type = "function", required = true },
})

local scenario = {}

---Takes away what would make a run differ from the next, or spoil its output.
local function confine()
  local function refuse(message)
    return function() talus.raise("not_allowed", message) end
  end
  rawset(math, "random", refuse "math.random does not follow the seed; use talus.random or talus.dice in a thunk")
  rawset(math, "randomseed", function() end) -- Some libraries call it as they load.
  rawset(os, "exit", refuse "a scenario can't end the program; raise an error to stop the run")
  rawset(os, "setlocale", refuse "a scenario can't set the locale, which all its threads share")
  installGuard()
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    local words = { ... }
    for i = 1, select("#", ...) do
      words[i] = tostring(words[i])
    end
    io.stderr:write(table.concat(words, "\t") .. "\n")
  end)
end

---Runs the file's code, and checks what it returns.
---@param path string
---@param source string
---@return talus.Scenario
function scenario.load(path, source)
  confine()
  local loaded = script.compile(path, source)()
  if type(loaded) ~= "table" then
    check.refuse(loaded, "what a scenario returns", "a table with setup and trial", path)
  end
  checkScenario(loaded, path)
  check.optional(loaded.params, "table", "a scenario's params", path)
  for name in talus.pairs(loaded.params or {}) do
    check.type(name, "string", "a parameter's name", path)
  end
  -- They are printed with the results, so they must be data.
  talus.createStore { slices = { { name = "params", initial = loaded.params } } }
  return loaded
end

---@param loaded talus.Scenario
---@param params table
---@return talus.Store
local function setUp(loaded, params)
  local store = loaded.setup(params)
  if not native.isStore(store) then check.refuse(store, "what setup returns", "a store from talus.createStore") end
  return store
end

---How a trial ended, for `--verify` to compare.
---@param store talus.Store
---@param metrics table
---@return string
local function sample(store, metrics)
  return ("%s, with the store's hash %s"):format(native.encodeTagged(metrics, "metrics"), store:hash())
end

---All that a worker does before its first trial.
---@param path string
---@param source string
---@param ... string Settings, already known to be good.
---@return talus.Store, function, table, function
function scenario.prepare(path, source, ...)
  local loaded = scenario.load(path, source)
  local params = assert(parameters.of(loaded, { ... }))
  return setUp(loaded, params), loaded.trial, params, sample
end

return scenario

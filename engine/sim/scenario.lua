-- Loading a scenario, the same way in the program's own Lua state and in each worker's.
local check = require "talus.check"
local native = require "talus.native"
local script = require "talus.sim.script"
local suggest = require "talus.suggest"
local talus = require "talus"

---@class talus.Scenario
---@field params? table<string, boolean|number|string> Defaults, which `--set` can change.
---@field setup fun(params: table): talus.Store Runs once for each worker.
---@field trial fun(store: talus.Store, params: table): table<string, boolean|number|string>

local FIELDS = { "params", "setup", "trial" }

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
  check.fields(loaded, FIELDS, "a scenario", path)
  check.type(loaded.setup, "function", "a scenario's setup", path)
  check.type(loaded.trial, "function", "a scenario's trial", path)
  check.optional(loaded.params, "table", "a scenario's params", path)
  for name in talus.pairs(loaded.params or {}) do
    check.type(name, "string", "a parameter's name", path)
  end
  -- They are printed with the results, so they must be data.
  talus.createStore { slices = { { name = "params", initial = loaded.params } } }
  return loaded
end

---A number as people type it: `2`, `-0.5`, `1e6` or `1_000_000`.
---@param text string
---@return number?
function scenario.parseNumber(text)
  local number = text:find "^[-+]?[0-9.][0-9._eE+-]*$" and tonumber((text:gsub("([0-9])_%f[0-9]", "%1")))
  if not number or number > 2 ^ 53 or number < -2 ^ 53 then return nil end
  return math.floor(number) == number and math.floor(number) or number
end

---The same, or a percentage: `40%` is 0.4.
---@param text string
---@return number?
function scenario.parseShare(text)
  local percent = text:match "^([^eE]*)%%$"
  return scenario.parseNumber(percent and percent .. "e-2" or text)
end

local PARSERS = {
  number = scenario.parseNumber,
  boolean = function(text) return ({ ["true"] = true, ["false"] = false })[text] end,
  string = function(text) return text end,
}

---@param params table
---@param setting string `name=text`
---@param flag string
---@return string? name
---@return string textOrRefusal
function scenario.splitSetting(params, setting, flag)
  local name, text = setting:match "^%s*(.-)%s*=%s*(.*)$"
  if not name then return nil, ("%s takes name=value, not %s"):format(flag, native.describe(setting)) end
  if params[name] == nil then
    return nil,
      ("the scenario has no parameter %s; %s"):format(native.describe(name), suggest(name, talus.keys(params)))
  end
  if PARSERS[type(params[name])] then return name, text end
  return nil, ("%s is not a boolean, number or string, so %s can't change it"):format(name, flag)
end

---A value is read as the same type as its default.
---@param params table
---@param name string
---@param text string
---@return any value
---@return string? refusal
function scenario.parseValue(params, name, text)
  local kind = type(params[name])
  local value = PARSERS[kind](text)
  if value ~= nil then return value end
  local wanted = kind == "number" and "a number such as 2 or -0.5" or "true or false"
  return nil, ("%s must be %s, not %s"):format(name, wanted, native.describe(text))
end

---The defaults, changed by each `name=value`.
---@param loaded talus.Scenario
---@param settings string[]
---@return table? params
---@return string? refusal
function scenario.params(loaded, settings)
  local params = talus.toTable(loaded.params or {})
  for _, setting in ipairs(settings) do
    local name, text = scenario.splitSetting(params, setting, "--set")
    if not name then return nil, text end
    local value, refusal = scenario.parseValue(params, name, text)
    if refusal then return nil, refusal end
    params[name] = value
  end
  return params
end

---@param loaded talus.Scenario
---@param params table
---@return talus.Store
function scenario.setUp(loaded, params)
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
  local params = assert(scenario.params(loaded, { ... }))
  return scenario.setUp(loaded, params), loaded.trial, params, sample
end

return scenario

-- Loading a scenario, the same way in the program's own Lua state and in each worker's.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local confinement = require "talus.sim.confinement"
local native = require "talus.native"
local packValues = require "talus.sim.pack_values"
local parameters = require "talus.sim.parameters"
local players = require "talus.sim.players"
local raiseMistake = require "talus.sim.mistake"
local rows = require "talus.sim.rows"
local script = require "talus.sim.script"
local talus = require "talus"
local warnings = require "talus.sim.warnings"

---@alias talus.MetricValue boolean|number|string|number[]|table<string, number>

---@class talus.Scenario
---@field params? table<string, boolean|number|string> Defaults, which `--set` can change.
---@field setup fun(params: table): talus.Store Runs once for each worker, at each point of a sweep.
---@field trial? fun(store: talus.Store, params: table, play: fun(): number): table<string, talus.MetricValue>
---@field goal? talus.Goal|fun(params: table, store: talus.Store): talus.Goal Without a `trial`, each trial plays it and gives its `score`.
---@field policies? table<string, talus.Policy>|fun(params: table, goal: talus.Goal): table<string, talus.Policy> By name.
---@field ownGoals? table<string, talus.Goal>|fun(params: table, store: talus.Store): table<string, talus.Goal> By who.
---@field wholeGame? talus.Action|fun(params: table, store: talus.Store): talus.Action? Plays all the goal's rounds.

---A scenario that has been set up at one point.
---@class talus.Game
---@field store talus.Store
---@field params table As `setup` left them.
---@field trial? function The scenario's own.
---@field players talus.Players
---@field chosen table<string, string> The names of the policies that were asked for, by who they answer for.

local checkScenario = checker.options("a scenario", {
  { name = "params", type = "any" },
  { name = "setup", type = "function", required = true },
  { name = "trial", type = "function" },
  { name = "goal", type = "any" },
  { name = "policies", type = "any" },
  { name = "ownGoals", type = "any" },
  { name = "wholeGame", type = "any" },
})

local scenario = {}

---Runs the file's code, and checks what it returns.
---@param path string
---@param source string
---@param isStrict? boolean Whether its stores are, whatever their options.
---@return talus.Scenario
function scenario.load(path, source, isStrict)
  confinement.start(isStrict)
  local loaded = script.compile(path, source)()
  if type(loaded) ~= "table" then
    check.refuse(loaded, "what a scenario returns", "a table with setup and trial", path)
  end
  checkScenario(loaded, path)
  if loaded.trial == nil and loaded.goal == nil then
    native.raise("invalid_argument", 'in a scenario, "trial" is missing; give that, or a "goal" to play', path)
  end
  for _, field in ipairs { "goal", "policies", "ownGoals", "wholeGame" } do
    local kind = type(loaded[field])
    if kind ~= "nil" and kind ~= "table" and kind ~= "function" then
      check.refuse(loaded[field], "a scenario's " .. field, "a table, or a function of the params", path)
    end
  end
  check.optional(loaded.params, "table", "a scenario's params", path)
  for name in talus.pairs(loaded.params or {}) do
    check.type(name, "string", "a parameter's name", path)
  end
  -- They are printed with the results, so they must be data.
  talus.createStore { slices = { { name = "params", initial = loaded.params } } }
  return loaded
end

---Loads the scenario, and runs its `setup`. The chosen policies are not yet the store's.
---@param path string
---@param source string
---@param inPack string The pack's values that are changed, as JSON: by name, with their prefix.
---@param others string The other settings, each followed by a zero byte. They are known to be good.
---@param mode ""|"strict"
---@return talus.Game
function scenario.setUp(path, source, inPack, others, mode)
  local unplaced = packValues.apply(talus.json.decode(inPack))
  local loaded = scenario.load(path, source, mode == "strict")
  local settings = {}
  for setting in others:gmatch "([^\0]*)\0" do
    settings[#settings + 1] = setting
  end
  local params = assert(parameters.of(loaded, settings))
  local chosen = parameters.takePolicies(loaded.params or {}, params)
  local store = loaded.setup(setmetatable(params, warnings.PARAMS_METATABLE))
  if not native.isStore(store) then check.refuse(store, "what setup returns", "a store from talus.createStore") end
  for name in talus.pairs(unplaced) do
    raiseMistake(("no pack that the scenario loads here has %s"):format(name))
  end
  local offered = players.of(loaded, params, store)
  return { store = store, params = params, trial = loaded.trial, players = offered, chosen = chosen }
end

---How a trial ended, for `--verify` to compare.
---@param metrics table
---@param store talus.Store
---@return string
local function sample(metrics, store)
  return ("%s, with the store's hash %s"):format(native.encodeTagged(metrics, "metrics"), store:hash())
end

---All that a worker does before its first trial.
---@param ... string As for `setUp`.
---@return talus.Store, function, table, function, function
function scenario.prepare(...)
  local game = scenario.setUp(...)
  local solvers = players.assign(game.players, game.store, game.chosen)
  local trial = players.trial(game, solvers)
  confinement.startTrials(game.store)
  return game.store, warnings.watchStores(trial), game.params, sample, rows.encode
end

return scenario

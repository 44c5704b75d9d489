-- A job: a scenario with its flags, and the command lines that repeat it.
local command = require "talus.cli.command"
local native = require "talus.native"
local packParams = require "talus.cli.lab.pack_params"
local packValues = require "talus.sim.pack_values"
local parameters = require "talus.sim.parameters"
local players = require "talus.sim.players"
local runner = require "talus.sim.runner"
local scenario = require "talus.sim.scenario"
local script = require "talus.sim.script"
local sweep = require "talus.cli.lab.sweep"
local system = require "talus.os"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local warnings = require "talus.sim.warnings"

---@class talus.Job
---@field program string
---@field subject talus.Subject
---@field options table<string, any>
---@field forget fun() Undoes the loading of the scenario.
---@field declared table The scenario's own parameters, and those values of its packs that the flags name.
---@field inPack table<string, talus.PackParam> The latter.
---@field settings string[] `name=value` for each `--set` and `--policy`.
---@field params table After those.
---@field sweeps talus.Sweep[]
---@field grid table[] The parameters at each point.
---@field trials integer At each point; or the most, under `--until` and `--exact`.
---@field threads integer
---@field instructions integer

local TRIALS, EXACT_RUNS, INSTRUCTIONS = 100000, 1000000, 1000000000

local job = {}

---@type talus.FlagParser
local function parsePolicy(flag)
  if flag:find "^%s*[^=%s][^=]*=%s*%S" then return (flag:gsub("^%s+", "")) end
  return nil, "a player and a policy, as in hero=random, or '*=random' for everyone"
end

---Those of every command that takes a scenario.
---@type table<string, talus.Flag>
job.flags = {
  set = {
    name = "--set",
    value = "NAME=VALUE",
    parse = tostring,
    repeats = true,
    help = "Change a param, or a pack's value as pack.content.monsters.imp.level; repeatable",
  },
  sweep = {
    name = "--sweep",
    value = "NAME=VALUES",
    parse = tostring,
    repeats = true,
    help = "Try each of -2..4, 0..1:0.25 or a,b,c; several make a grid",
  },
  strict = { name = "--strict", help = "Make the scenario's stores strict, so that slips raise" },
  policy = {
    name = "--policy",
    value = "WHO=NAME",
    parse = parsePolicy,
    repeats = true,
    help = "first, random, search[:N], best or the scenario's; sweep policy.WHO",
  },
}

---@param loaded talus.Scenario
---@param options table<string, any>
---@return string[]
local function settingsOf(loaded, options)
  local settings = talus.toTable(options["--set"])
  for _, flag in ipairs(options["--policy"]) do
    local name = "policy." .. flag:match "^(.-)%s*="
    if (loaded.params or {})[name] ~= nil then
      command.misuse(("--policy needs the name %s, so rename that parameter"):format(native.describe(name)))
    end
    if flag:find "=.*," then command.misuse(("to try several policies, write --sweep policy.%s"):format(flag)) end
    settings[#settings + 1] = "policy." .. flag
  end
  return settings
end

---So that a slip in the last policy of a sweep is found before the first is run.
---@param self talus.Job
local function checkPolicies(self)
  local offered
  for _, params in ipairs(self.grid) do
    for who, name in talus.pairs(parameters.takePolicies(self.declared, talus.toTable(params))) do
      offered = offered or job.game(self, params).players
      local refusal = players.refusal(offered, who, name)
      if refusal then command.misuse(refusal) end
    end
  end
end

---@param declared table
---@param settings string[]
---@return table params
local function paramsOf(declared, settings)
  local params, refusal = parameters.of({ params = declared }, settings)
  return params or command.misuse(assert(refusal))
end

---The scenario's own parameters, which may follow the values of its packs, as the level of an encounter's member does.
---@param self talus.Job
---@param params table
---@return table
local function defaultsAt(self, params)
  self.forget()
  packValues.apply(talus.json.decode(job.arguments(self, params)[3]))
  local path, source, isStrict = self.subject.path, self.subject.source, self.options["--strict"]
  return command.expect(runner.call(self.instructions, scenario.load, path, source, isStrict)).params or {}
end

---The scenario is set up to see which packs it loads. Other defaults may follow the values that are set in those, so if
---there are any it is set up again with them.
---@param self talus.Job
local function findPackParams(self)
  local names, all, own = packParams.names(self.options, self.declared), self.settings, {}
  for _, setting in ipairs(all) do
    own[#own + 1] = not packParams.names({ ["--set"] = { setting } }, self.declared)[1] and setting or nil
  end
  local function find(settings)
    self.settings = settings
    self.inPack = packParams.find(names, function() job.game(self, paramsOf(self.declared, settings)) end)
    for name, param in pairs(self.inPack) do
      self.declared[name] = param.default
    end
  end
  find(own)
  if #own == #all then return end
  local params = paramsOf(self.declared, all)
  packParams.check(self.inPack, { params }, self.instructions, sweep.taken(params, all))
  find(all)
  for name, value in pairs(defaultsAt(self, params)) do
    self.declared[name] = value
  end
end

---Ends the program if a pack refuses its values at one of the points. A default that follows those values would be shown
---wrong, so it is no longer shown.
---@param self talus.Job
---@param points table[] Parameters.
function job.checkPackParams(self, points)
  local isGiven, variesInPack = sweep.taken(self.params, self.settings), false
  for _, swept in ipairs(self.sweeps) do
    isGiven[swept.name], variesInPack = "", variesInPack or self.inPack[swept.name] ~= nil
  end
  if not variesInPack then return end
  packParams.check(self.inPack, points, self.instructions, isGiven)
  for i, params in ipairs(points) do
    local isLookedAt = i == 1 or i == #points or self.sweeps[1].step
    for name, value in pairs(isLookedAt and defaultsAt(self, params) or {}) do
      if type(value) ~= "table" and value ~= self.declared[name] and not isGiven[name] then self.params[name] = nil end
    end
  end
end

---@param self talus.Job
local function checkRaisedValues(self)
  local isSet = sweep.taken(self.params, self.settings)
  for _, swept in ipairs(self.sweeps) do
    local param = swept.step and not isSet[swept.name] and self.inPack[swept.name]
    if param and param.place.value == nil then
      command.misuse(("the pack leaves out %s; say where it starts, with --set"):format(swept.name))
    end
  end
end

---@param program string
---@param subject talus.Subject
---@param options table<string, any>
---@return talus.Job
function job.load(program, subject, options)
  local instructions = options["--max-instructions"] or INSTRUCTIONS
  local forget = script.mark()
  local loaded =
    command.expect(runner.call(instructions, scenario.load, subject.path, subject.source, options["--strict"]))
  local trials = options["--trials"]
    or options["--exact"] and EXACT_RUNS
    or (options["--until"] or {})[1] and math.floor(2 ^ 53)
    or TRIALS
  local self = {
    program = program,
    subject = subject,
    options = options,
    forget = forget,
    declared = talus.toTable(loaded.params or {}),
    inPack = {},
    settings = settingsOf(loaded, options),
    params = {},
    sweeps = {},
    grid = {},
    trials = trials,
    threads = math.min(options["--threads"] or system.cores(), trials),
    instructions = instructions,
  }
  findPackParams(self)
  self.params = paramsOf(self.declared, self.settings)
  self.sweeps = sweep.parse(self.params, options, self.settings)
  checkRaisedValues(self)
  -- The values that `--find` tries are checked once it has read its range.
  if not options["--for"] then job.checkPackParams(self, sweep.grid(self.params, self.sweeps)) end
  -- The check drops the parameters that follow a swept value, so its grid is out of date.
  self.grid = sweep.grid(self.params, self.sweeps)
  checkPolicies(self)
  return self
end

---`name=value` for each `--set` and `--policy`, and for what the sweeps change.
---@param self talus.Job
---@param params table
---@return string[]
function job.settings(self, params)
  local settings, swept = talus.toTable(self.settings), text.settings(self.sweeps, params)
  return rawget(table, "move")(swept, 1, #swept, #settings + 1, settings)
end

---What `scenario.setUp` takes at a point.
---@param self talus.Job
---@param params table
---@return string[]
function job.arguments(self, params)
  local inPack, others = {}, {}
  for _, setting in ipairs(job.settings(self, params)) do
    local name = setting:match "^%s*(.-)%s*="
    if self.inPack[name] then
      inPack[name] = params[name]
    else
      others[#others + 1] = setting .. "\0"
    end
  end
  local mode = self.options["--strict"] and "strict" or ""
  return { self.subject.path, self.subject.source, talus.json.encode(inPack), table.concat(others), mode }
end

---The start of a command line: those words, and then the ones that name what is played.
---@param self talus.Job
---@param ... string
---@return string[]
function job.command(self, ...)
  local words, named = { ... }, self.subject.words
  return rawget(table, "move")(named, 1, #named, #words + 1, words)
end

---The words from `sim` on that give the same results anywhere.
---@param self talus.Job
---@return string[]
function job.words(self)
  local words = job.command(self, "sim")
  command.addFlags(
    words,
    self.options,
    { "--set", "--policy", "--sweep", "--compare", "--sensitivity", "--find", "--for" }
  )
  return command.addFlags(
    words,
    self.options,
    { "--until", "--exact", "--tolerance", "--trials", "--seed", "--max-instructions", "--strict" }
  )
end

---The command that runs one trial.
---@param self talus.Job
---@param params table
---@param trial integer
---@return string
function job.alone(self, params, trial)
  local options = setmetatable({ ["--set"] = {}, ["--policy"] = {}, ["--trial"] = trial }, { __index = self.options })
  for _, setting in ipairs(job.settings(self, params)) do
    local name = setting:match "^%s*(.-)%s*="
    local isPolicy = self.declared[name] == nil
    table.insert(options[isPolicy and "--policy" or "--set"], isPolicy and setting:match "policy%.(.*)" or setting)
  end
  local flags = { "--seed", "--set", "--policy", "--max-instructions", "--strict", "--trial" }
  return text.localCommandLine(command.addFlags(job.command(self, self.program, "sim"), options, flags))
end

---Ends the program.
---@param self talus.Job
---@param params table
---@param trial integer 0 for setup.
---@param reason string
---@return any never
function job.fail(self, params, trial, reason)
  local where = text.at(self.sweeps, params)
  if trial == 0 then return command.fail(("setup failed%s: %s"):format(where, reason)) end
  local form = "trial %d failed%s: %s\nTo run that trial alone: %s"
  return command.fail(form:format(trial, where, reason, job.alone(self, params, trial)))
end

---@param self talus.Job
---@param params table
---@param start function It takes what `scenario.setUp` does.
---@return any, any, any
local function startHere(self, params, start)
  self.forget()
  local isReady, first, second, third =
    runner.call(self.instructions, start, rawget(table, "unpack")(job.arguments(self, params)))
  if not isReady then job.fail(self, params, 0, first) end
  return first, second, third
end

---Loads the scenario afresh, and runs its `setup`, in the program's own Lua state.
---@param self talus.Job
---@param params table
---@return talus.Game
function job.game(self, params) return (startHere(self, params, scenario.setUp)) end

---The same, made ready for trials.
---@param self talus.Job
---@param params table
---@return talus.Store
---@return function trial
---@return table params As setup left them.
function job.setUp(self, params) return startHere(self, params, scenario.prepare) end

---Fresh Lua states for one point, or for a group that is compared. Close it with `runner.close`.
---@param self talus.Job
---@param group table[] The parameters at each.
---@param threads integer
---@return talus.Run
function job.open(self, group, threads)
  local all = {}
  for _, params in ipairs(group) do
    for _, argument in ipairs(job.arguments(self, params)) do
      all[#all + 1] = argument
    end
  end
  return runner.open(all, #group, self.options["--seed"], threads, self.instructions)
end

---Runs a command that plays a scenario, and then prints its warnings. They may be why it has failed.
---@param run fun(...): integer?
---@return fun(...): integer?
function job.withWarnings(run)
  return function(...)
    local ok, result = pcall(run, ...)
    for _, warning in ipairs(warnings.list()) do
      terminal.complain("warning: " .. warning)
    end
    if not ok then error(result, 0) end
    return result
  end
end

---A report with no points yet.
---@param self talus.Job
---@return talus.RunReport
function job.report(self)
  return {
    path = self.subject.path,
    encounter = self.subject.encounter,
    seed = self.options["--seed"],
    sweeps = self.sweeps,
    words = job.words(self),
    points = {},
  }
end

return job

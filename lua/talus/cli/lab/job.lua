-- A job: a scenario with its flags, and the command lines that repeat it.
local command = require "talus.cli.command"
local disk = require "talus.cli.disk"
local parameters = require "talus.sim.parameters"
local runner = require "talus.sim.runner"
local scenario = require "talus.sim.scenario"
local script = require "talus.sim.script"
local sweep = require "talus.cli.lab.sweep"
local system = require "talus.os"
local talus = require "talus"
local text = require "talus.report.text"

---@class talus.Job
---@field program string
---@field path string
---@field source string
---@field options table<string, any>
---@field forget fun() Undoes the loading of the scenario.
---@field params table After `--set`.
---@field sweeps talus.Sweep[]
---@field grid table[] The parameters at each point.
---@field trials integer At each point; or the most, under `--until` and `--exact`.
---@field threads integer
---@field instructions integer

local TRIALS, EXACT_RUNS, INSTRUCTIONS = 100000, 1000000, 1000000000

local job = {}

---@param program string
---@param path string
---@param options table<string, any>
---@return talus.Job
function job.load(program, path, options)
  local source = disk.source(path)
  local instructions = options["--max-instructions"] or INSTRUCTIONS
  local forget = script.mark()
  local loaded = command.expect(runner.call(instructions, scenario.load, path, source))
  local params, refusal = parameters.of(loaded, options["--set"])
  if not params then return command.misuse(assert(refusal)) end
  local sweeps = sweep.parse(params, options["--sweep"], options["--set"])
  local trials = options["--trials"]
    or options["--exact"] and EXACT_RUNS
    or options["--until"][1] and math.floor(2 ^ 53)
    or TRIALS
  return {
    program = program,
    path = path,
    source = source,
    options = options,
    forget = forget,
    params = params,
    sweeps = sweeps,
    grid = sweep.grid(params, sweeps),
    trials = trials,
    threads = math.min(options["--threads"] or system.cores(), trials),
    instructions = instructions,
  }
end

---`name=value` for each `--set`, and for each swept parameter.
---@param self talus.Job
---@param params table
---@return string[]
function job.settings(self, params)
  local settings = talus.toTable(self.options["--set"])
  for _, swept in ipairs(self.sweeps) do
    local value = params[swept.name]
    table.insert(
      settings,
      swept.name .. "=" .. (type(value) == "number" and talus.formatNumber(value) or tostring(value))
    )
  end
  return settings
end

---The words from `sim` on that give the same results anywhere.
---@param self talus.Job
---@return string[]
function job.words(self)
  local flags = { "--set", "--sweep", "--until", "--exact", "--tolerance", "--trials", "--seed", "--max-instructions" }
  return command.addFlags({ "sim", self.path }, self.options, flags)
end

---The command that runs one trial.
---@param self talus.Job
---@param params table
---@param trial integer
---@return string
function job.alone(self, params, trial)
  local options = setmetatable(
    { ["--set"] = job.settings(self, params), ["--trial"] = trial },
    { __index = self.options }
  )
  local flags = { "--seed", "--set", "--max-instructions", "--trial" }
  return text.commandLine(command.addFlags({ self.program, "sim", self.path }, options, flags))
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

---Loads the scenario afresh, and runs its `setup`, in the program's own Lua state.
---@param self talus.Job
---@param params table
---@return talus.Store
---@return function trial
---@return table params As setup left them.
function job.setUp(self, params)
  self.forget()
  local settings = job.settings(self, params)
  local isReady, store, trial, own =
    runner.call(self.instructions, scenario.prepare, self.path, self.source, rawget(table, "unpack")(settings))
  if not isReady then job.fail(self, params, 0, store) end
  return store, trial, own
end

---Fresh Lua states for one point. Close it with `runner.close`.
---@param self talus.Job
---@param params table
---@param threads integer
---@return talus.Run
function job.open(self, params, threads)
  local arguments = job.settings(self, params)
  table.insert(arguments, 1, self.path)
  table.insert(arguments, 2, self.source)
  return runner.open(arguments, self.options["--seed"], threads, self.instructions)
end

---A report with no points yet.
---@param self talus.Job
---@return talus.RunReport
function job.report(self)
  return { path = self.path, seed = self.options["--seed"], sweeps = self.sweeps, words = job.words(self), points = {} }
end

return job

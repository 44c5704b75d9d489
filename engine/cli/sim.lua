local command = require "talus.cli.command"
local failure = require "talus.sim.failure"
local intervals = require "talus.report.intervals"
local native = require "talus.native"
local runner = require "talus.sim.runner"
local scenario = require "talus.sim.scenario"
local script = require "talus.sim.script"
local system = require "talus.os"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local REPORTS = { table = require "talus.report.table", json = require "talus.report.json" }
local DEFAULT_INSTRUCTIONS = 1000000000

---@class talus.SimJob
---@field program string
---@field path string
---@field source string
---@field options table<string, any>
---@field loaded talus.Scenario
---@field params table

---@param word string
---@return string
local function shellQuoted(word)
  if word:find "^[A-Za-z0-9_./=+:,-]+$" then return word end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param job talus.SimJob
---@param trial integer
---@param reason string
local function failTrial(job, trial, reason)
  local options = job.options
  local words = { job.program, "sim", job.path, "--seed", tostring(options["--seed"]) }
  local function add(flag, value)
    table.insert(words, flag)
    table.insert(words, tostring(value))
  end
  for _, setting in ipairs(options["--set"]) do
    add("--set", setting)
  end
  if options["--max-instructions"] ~= DEFAULT_INSTRUCTIONS then
    add("--max-instructions", options["--max-instructions"])
  end
  add("--trial", trial)
  for i, word in ipairs(words) do
    words[i] = shellQuoted(word)
  end
  command.fail(("trial %d failed: %s\nTo run that trial alone: %s"):format(trial, reason, table.concat(words, " ")))
end

---@param job talus.SimJob
local function runOne(job)
  local options = job.options
  local seed, trial, instructions = options["--seed"], options["--trial"], options["--max-instructions"]
  local params = talus.toTable(job.params)
  local isReady, store = runner.call(instructions, scenario.setUp, job.loaded, params)
  if not isReady then command.fail("setup failed: " .. store) end

  -- A failing dispatch takes its messages back, and they are what led up to the failure.
  local lastError, leadUp
  native.watchErrors(function(err)
    lastError, leadUp = failure(err, ""), store:messages { all = true }
  end)
  local ok, result = runner.trial(store, job.loaded.trial, params, seed, trial, instructions)
  local diedOfIt = not ok and lastError and result:sub(1, #lastError) == lastError
  local messages, metrics = diedOfIt and leadUp or store:messages { all = true }, ok and talus.toTable(result) or nil
  local report =
    { path = job.path, seed = seed, trial = trial, params = job.params, messages = messages, metrics = metrics }
  io.stdout:write(REPORTS[options["--format"]].trial(report))
  if not ok then command.fail(("trial %d failed: %s"):format(trial, result)) end
end

---@param job talus.SimJob
---@return integer? code
local function runAll(job)
  local options = job.options
  local seed, trials = options["--seed"], options["--trials"]
  local threads = math.min(options["--threads"] or system.cores(), trials)
  local arguments = { job.path, job.source }
  for _, setting in ipairs(options["--set"]) do
    table.insert(arguments, setting)
  end

  local progress = terminal.progress(trials)
  local outcome = runner.run(arguments, seed, trials, threads, options["--max-instructions"], progress.show)
  progress.clear()
  if outcome.failedTrial == 0 then command.fail("setup failed: " .. outcome.failure) end
  if outcome.failedTrial then failTrial(job, outcome.failedTrial, outcome.failure) end

  for _, metric in pairs(outcome.metrics) do
    metric.ci95 = intervals.of(metric)
  end
  local isPartial = outcome.trials < trials
  local point = { params = job.params, trials = outcome.trials, metrics = outcome.metrics }
  io.stdout:write(
    REPORTS[options["--format"]].run { path = job.path, seed = seed, partial = isPartial, points = { point } }
  )
  local speed = "%s in %.2f s on %s: %s a second"
  terminal.complain(
    speed:format(
      text.counted(outcome.trials, "trial"),
      progress.seconds,
      text.counted(threads, "thread"),
      text.count(outcome.trials / progress.seconds)
    )
  )
  return isPartial and command.INTERRUPTED or nil
end

local anyCount = command.count(2 ^ 53, "2^53")

---@type talus.Command
return {
  summary = "Play a scenario many times, on all cores, and print its odds",
  usage = "FILE [FLAG...]",
  example = "talus sim content/duel.lua --trials 1e6 --set heroBonus=2",
  flags = {
    {
      name = "--trials",
      value = "N",
      parse = anyCount,
      default = 100000,
      help = "How many; 1e6 and 1_000_000 are fine (default 100,000)",
    },
    { name = "--seed", value = "S", parse = command.seed, default = 1, help = "A number or a word (default 1)" },
    {
      name = "--threads",
      value = "N",
      parse = command.count(1024, "1024"),
      help = "The results are the same on any number (default: all cores)",
    },
    {
      name = "--set",
      value = "NAME=VALUE",
      parse = tostring,
      repeats = true,
      help = "Change one of the scenario's params; repeatable",
    },
    {
      name = "--format",
      value = "table|json",
      parse = command.oneOf { "table", "json" },
      default = "table",
      help = "How to print the results (default table)",
    },
    { name = "--trial", value = "N", parse = anyCount, help = "Run that one trial, and print its messages" },
    {
      name = "--max-instructions",
      value = "N",
      parse = anyCount,
      default = DEFAULT_INSTRUCTIONS,
      help = "Stop a trial after so many Lua instructions (default 1e9)",
    },
  },
  run = function(operands, options, program)
    local path = operands[1]
    if operands[2] then
      command.misuse(('sim takes one file, so "%s" is too many; a parameter goes after --set'):format(operands[2]))
    end
    local source, unreadable = script.read(path)
    if not source then return command.fail(unreadable) end
    local loaded = command.expect(runner.call(options["--max-instructions"], scenario.load, path, source))
    local params, refusal = scenario.params(loaded, options["--set"])
    if not params then return command.misuse(refusal) end
    local job = { program = program, path = path, source = source, options = options, loaded = loaded, params = params }
    if options["--trial"] then return runOne(job) end
    return runAll(job)
  end,
}

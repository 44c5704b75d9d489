local command = require "talus.cli.command"
local counts = require "talus.cli.lab.counts"
local encounter = require "talus.cli.encounter"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local output = require "talus.cli.lab.output"
local players = require "talus.sim.players"
local runner = require "talus.sim.runner"
local solver = require "talus.solver"
local subject = require "talus.cli.lab.subject"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local RUNS_BETWEEN_LOOKS, SECONDS_BETWEEN_REPORTS = 100, 0.1
local NO_GOAL = "%s has no goal, so there is nothing to solve; add one, as in\n"
  .. '  goal = { action = { type = "round" }, repeatUntil = ..., score = ..., maximise = "hero" }'

---@type talus.Flag[]
local flags = {
  job.flags.set,
  job.flags.sweep,
  job.flags.policy,
  job.flags.strict,
  {
    name = "--max-states",
    value = "N",
    parse = command.count(2 ^ 31, "2^31"),
    help = "Give up past so many states (default: the goal's, or 5e6)",
  },
  {
    name = "--max-instructions",
    value = "N",
    parse = command.count(2 ^ 53, "2^53"),
    help = "Stop a round after so many Lua instructions (default 1e9)",
  },
}
for i, flag in ipairs(encounter.flags) do
  table.insert(flags, i, flag)
end
for _, flag in ipairs(output.flags) do
  table.insert(flags, flag)
end

---A player who is given a policy other than `best` is taken out of the goal, so that the others play against it.
---@param game talus.Game
---@param maxStates? integer
---@return talus.Solver
local function solverOf(game, maxStates)
  local goal, fixed = {}, {}
  for name, value in pairs(game.players.goal) do
    goal[name] = value
  end
  for who, name in pairs(game.chosen) do
    fixed[who] = (name ~= "best" or game.players.named.best) and name or nil
  end
  goal.maximise, goal.minimise = {}, {}
  for who, side in talus.pairs(game.players.sides) do
    if not fixed[who] then table.insert(side > 0 and goal.maximise or goal.minimise, who) end
  end
  players.assign(game.players, game.store, fixed)
  return solver.new(goal, { maxStates = maxStates }, true)
end

---@param game talus.Game
---@param maxStates? integer
---@param look fun(states: integer, runs: integer) Called now and then.
---@return talus.Point point Without its parameters.
local function solve(game, maxStates, look)
  local own, runs = solverOf(game, maxStates), 0
  function own.onRun()
    runs = runs + 1
    if runs % RUNS_BETWEEN_LOOKS == 0 then look(native.solutionSize(own.handle)) end
  end
  local solution, position = solver.solution(own, game.store)
  local value = { kind = "number", count = solution.runs, chance = 1, mean = solution.value }
  local point = { trials = solution.runs, states = solution.states, residual = 0, metrics = { value = value } }
  return counts.addFigures(point, counts.ofSolution(native.takenOptions(own.handle, position)))
end

---Ends the program.
---@param self talus.Job
---@param game talus.Game
---@param params table
---@param reason string
local function fail(self, game, params, reason)
  local who = talus.keys(game.players.sides)
  local sample = job.command(self, self.program, "sim")
  command.addFlags(sample, { ["--policy"] = (who[2] and "*" or who[1] or "*") .. "=search" }, { "--policy" })
  local advice = ""
  if reason:find("too large to solve", 1, true) then
    advice = (reason:find("maxStates", 1, true) and "\nTo allow more states: --max-states N" or "")
      .. ("\nTo sample it with a bot: %s --trials 1000"):format(text.localCommandLine(sample))
  end
  if reason:find("[unanswered]", 1, true) then advice = "\nTo give that player a policy here: --policy WHO=NAME" end
  command.fail(("can't solve %s%s: %s%s"):format(self.subject.path, text.at(self.sweeps, params), reason, advice))
end

---@param self talus.Job
---@param params table
---@param progress talus.Progress
---@return talus.Point? point Nil after Ctrl-C.
local function solvePoint(self, params, progress)
  local game, nextReport = job.game(self, params), 0
  if not game.players.goal then command.fail(NO_GOAL:format(self.subject.path)) end
  local function look(states, runs)
    if progress.seconds() < nextReport then return end
    nextReport = progress.seconds() + SECONDS_BETWEEN_REPORTS
    if runner.isInterrupted() then error("interrupted", 0) end
    local form = "solving%s: %s found in %s"
    progress.say(form:format(text.at(self.sweeps, params), text.counted(states, "state"), text.counted(runs, "run")))
  end
  local ok, point = runner.call(self.instructions, solve, game, self.options["--max-states"], look)
  if not ok and runner.isInterrupted() then return nil end
  if not ok then fail(self, game, params, point) end
  point.params = params
  return point
end

---@type talus.Command
return {
  summary = "Find the exact value of a scenario or an encounter under best play",
  usage = "FILE [FLAG...], or talus solve PACK... --encounter ID [--set side=SIDE] [FLAG...]",
  example = "talus solve scenario.lua --sweep potions=0..3",
  flags = flags,
  run = job.withWarnings(function(operands, options, program)
    local self = job.load(program, subject.of("solve", operands, options), options)
    output.checkPaths(options, self.subject.inputs)
    local words = { "--set", "--policy", "--sweep", "--max-states", "--max-instructions", "--strict" }
    local run, progress, states = job.report(self), terminal.progress(nil), 0
    run.words, run.exact, run.solved = command.addFlags(job.command(self, "solve"), options, words), true, true
    for i, params in ipairs(self.grid) do
      run.points[i] = not runner.isInterrupted() and solvePoint(self, params, progress) or nil
      if not run.points[i] then break end
      states = states + run.points[i].states
      collectgarbage() -- A solution may be large, and the next should not have to fit beside it.
    end
    run.partial = #run.points < #self.grid
    if not run.points[1] then
      terminal.complain "talus: interrupted before anything was solved"
      return command.INTERRUPTED
    end
    return output.run(run, options, ("%s in %.2f s"):format(text.counted(states, "state"), progress.seconds()))
  end),
}

-- `--find hp=50..300 --for won=70%`: the value of a parameter at which a metric meets a goal.
local command = require "talus.cli.command"
local estimates = require "talus.report.estimates"
local exact = require "talus.cli.lab.exact"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local runner = require "talus.sim.runner"
local sampling = require "talus.cli.lab.sampling"
local search = require "talus.cli.lab.search"
local sweep = require "talus.cli.lab.sweep"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

-- A probe is looked at after so many trials and at each doubling. So that those looks add little to the chance of a
-- wrong verdict, it stops early only if the goal is outside twice its interval.
local FIRST_CHECK, EARLY_WIDENING = 1000, 2
-- A metric that so many trials have not given is taken to be missing at that value.
local PATIENCE = 16000
local FEWEST_FRACTIONS, INTERRUPTED = 100, {}

---@class talus.FindGoal
---@field name string Of the metric.
---@field value number
---@field shown string The value, as it was typed.
---@field text string

local find = {}

---@type talus.FlagParser
function find.parseGoal(flag)
  local name, shown = flag:match "^%s*(.*[^%s])%s*=%s*(.-)%s*$"
  local value = name and parameters.parseShare(shown)
  if value then return { name = name, value = value, shown = shown, text = flag } end
  return nil, "a metric and a number, as in won=70% or rounds=6"
end

---A range with no step has whole numbers, unless it or the parameter has a fraction. It then has a hundred values or more.
---@param self talus.Job
---@return string name
---@return integer count
---@return fun(position: integer): number valueAt In rising order.
local function parseRange(self)
  local flags = self.options["--find"]
  local name, range = flags[1]:match "^%s*(.-)%s*=%s*(.-)%s*$"
  if flags[2] or not name or not range:find "%.%." or range:find "," then
    command.misuse "--find takes one parameter and its range, as in --find hp=50..300 or --find aim=0..1:0.01"
  end
  local refusal = sweep.taken(self.params, self.settings)[sweep.numberNamed(self.params, name, "--find")]
  if refusal then command.misuse(("the parameter to find, %s, %s"):format(name, refusal)) end
  local fromText, toText = range:match "^(.-)%s*%.%.%s*([^:]*)$"
  local from, to = parameters.parseNumber(fromText or ""), parameters.parseNumber(toText or "")
  if from and to and from ~= to and (from % 1 ~= 0 or to % 1 ~= 0 or self.params[name] % 1 ~= 0) then
    range = range .. ":1e" .. ("%e"):format(math.abs(to - from) / FEWEST_FRACTIONS):match "e(.*)"
  end
  local count, valueAt = sweep.range(range)
  if count < 2 then
    command.misuse(("the range of %s has only one value; widen it, or take smaller steps"):format(name))
  end
  if valueAt(1) < valueAt(2) then return name, count, valueAt end
  return name, count, function(position) return valueAt(count + 1 - position) end
end

---Ends the program if the goal can't be a mean of its metric. A category that never came up has a share of 0.
---@param self talus.Job
---@param point talus.Point
---@return talus.Estimate? estimate Nil if no trial gave the metric.
---@return string? remark Why there is none, or that its category never came up.
local function estimateAt(self, point)
  local goal = self.options["--for"]
  local found, remark = estimates.find(point, goal.name)
  local name, refusal = native.printable(goal.name), estimates.refusalOfOne(point, goal.name)
  if refusal then command.misuse(("%s %s"):format(name, refusal)) end
  if found and found[1].isShare and (goal.value < 0 or goal.value > 1) then
    command.misuse(("%s is a share, from 0 to 1, so it is never %s; write 70%% or 0.7"):format(name, goal.shown))
  end
  return found and found[1], remark
end

---@param self talus.Job
---@param progress talus.Progress
---@return fun(params: table, wantsFull: boolean): talus.Point
local function playerOf(self, progress)
  if self.options["--exact"] then
    return function(params) return exact.enumerate(self, params, progress) end
  end
  local function mayStop(points)
    local estimate = estimateAt(self, points[1])
    if not estimate then return points[1].trials >= PATIENCE end
    -- A number that has not varied has no interval to trust.
    return (estimate.isShare or estimate.varies)
      and search.side(estimate, self.options["--for"].value, EARLY_WIDENING) ~= 0
  end
  return function(params, wantsFull)
    local stopping = { firstCheck = wantsFull and self.trials or FIRST_CHECK, mayStop = mayStop }
    local sampler = { job = self, progress = progress }
    return sampling.figures((sampling.playGroup(sampler, { params }, { 1, self.trials }, stopping)))[1]
  end
end

---@param self talus.Job
---@param run talus.RunReport
---@param result talus.SearchResult
---@param valueAt fun(position: integer): number
local function conclude(self, run, result, valueAt)
  local goal, found, probes = self.options["--for"], assert(run.found), result.probes
  local name, metric = native.printable(found.name), native.printable(goal.name)
  local function value(probe) return talus.formatNumber(valueAt(probe.position)) end
  local function at(probe) return ("%s at %s=%s"):format(text.estimate(probe.estimate), name, value(probe)) end
  local function between(pair) return ("%s..%s"):format(value(pair[1]), value(pair[2])) end
  local function say(outcome, words) table.insert(run.verdicts, { outcome = outcome, text = words }) end
  if result.rise and result.fall then
    local form = "%s does not move one way: it rises over %s=%s, and falls over %s, so the search may miss a value"
    say("note", form:format(metric, name, between(result.rise), between(result.fall)))
  end
  if result.best then
    found.value, found.low, found.high =
      valueAt(result.best.position), valueAt(result.low.position), valueAt(result.high.position)
    local form = "%s=%s comes nearest to %s=%s, with %s.\n"
      .. (run.exact and "The goal is met" or "As far as the trials can tell, the goal is met")
      .. " between %s and %s."
    local mean = text.estimate(result.best.estimate)
    found.text = form:format(name, value(result.best), metric, goal.shown, mean, value(result.low), value(result.high))
    if not result.crossings[1] then
      local advice = (result.low == probes[1] or result.high == probes[#probes]) and "; try a wider range" or ""
      say(
        "note",
        ("%s may not pass %s within %s=%s%s"):format(
          metric,
          goal.shown,
          name,
          between { probes[1], probes[#probes] },
          advice
        )
      )
    end
  elseif result.crossings[1] then
    local ranges = {}
    for i, pair in ipairs(result.crossings) do
      ranges[i] = between(pair)
    end
    local form = "%s does not move one way, and passes %s more than once; find it in one of %s=%s"
    say("failed", form:format(metric, goal.shown, name, table.concat(ranges, ", ")))
  else
    local nearest = probes[1]
    for _, probe in ipairs(probes) do
      if (nearest.estimate.mean - probe.estimate.mean) * probe.side > 0 then nearest = probe end
    end
    local form = "%s=%s is out of range: it stays %s that over %s=%s, and comes nearest with %s"
    local side, whole = nearest.side > 0 and "above" or "below", between { probes[1], probes[#probes] }
    say("failed", form:format(metric, goal.shown, side, name, whole, at(nearest)))
  end
end

---The run is a sweep of the values that were tried.
---@param self talus.Job
---@return talus.RunReport
---@return string speed
function find.run(self)
  local name, count, valueAt = parseRange(self)
  local function paramsAt(position) return sweep.with(self.params, name, valueAt(position)) end
  self.sweeps = { { name = name, values = {} } }
  job.checkPackParams(self, { paramsAt(1), paramsAt(count) })
  local goal, progress, points = self.options["--for"], terminal.progress(nil), {}
  local play, isSeen, doubt = playerOf(self, progress), false, nil
  runner.isInterrupted() -- From the first call on, Ctrl-C is heard.
  local isWhole, result = pcall(search.run, count, goal.value, function(position, wantsFull)
    local point = play(paramsAt(position), wantsFull)
    points[position] = point
    if runner.isInterrupted() then error(INTERRUPTED) end
    local estimate, remark = estimateAt(self, point)
    isSeen, doubt = isSeen or not remark, remark or doubt
    if not estimate then return nil end
    local isFull = point.residual ~= nil or point.trials == self.trials
    return { position = position, estimate = estimate, side = search.side(estimate, goal.value, 1), isFull = isFull }
  end)
  if not isWhole and result ~= INTERRUPTED then error(result, 0) end
  if isWhole and not isSeen then command.fail(("can't find %s: %s"):format(native.printable(goal.name), doubt)) end
  local run = job.report(self)
  run.partial, run.verdicts, run.found = not isWhole, {}, { name = name, metric = goal.name, goal = goal.value }
  run.exact, run.tolerance = self.options["--exact"], exact.tolerance(self)
  for position, point in talus.pairs(points) do
    table.insert(self.sweeps[1].values, valueAt(position))
    table.insert(run.points, point)
    run.verdicts[#run.verdicts + 1] = isWhole and run.exact and exact.shortfall(self, point) or nil
  end
  if isWhole and not run.verdicts[1] then conclude(self, run, result, valueAt) end
  return run, run.exact and exact.speed(progress) or sampling.speed({ job = self, progress = progress }, isWhole)
end

return find

-- `--exact`: the trial is played once for each way that its dice can fall.
local command = require "talus.cli.command"
local counts = require "talus.cli.lab.counts"
local differences = require "talus.report.differences"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local runner = require "talus.sim.runner"
local sweep = require "talus.cli.lab.sweep"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local TOLERANCE, RARE_METRIC_SHARE, RUNS_BETWEEN_LOOKS = 1e-9, 1e-4, 1000
local KINDS = { boolean = "boolean", number = "number", string = "category" }

---What the runs have given of one metric.
---@class talus.Spread
---@field count integer
---@field p table<any, number> Each value's chance. Every table counts as the value `TABLE`.
---@field parts? table<any, talus.Spread> Of the tables, by position or by name.

local TABLE = 0

local exact = {}

---@param spreads table<any, talus.Spread>
---@param key any
---@param value any
---@param p number
local function addValue(spreads, key, value, p)
  local spread, isTable = spreads[key] or { count = 0, p = {} }, type(value) == "table" or talus.isView(value)
  local own = isTable and TABLE or value
  spreads[key], spread.count, spread.p[own] = spread, spread.count + 1, (spread.p[own] or 0) + p
  if not isTable then return end
  spread.parts = spread.parts or {}
  for part, number in talus.pairs(value) do
    addValue(spread.parts, part, number, p)
  end
end

---@param metric talus.Metric
---@param percent integer
---@return number
local function quantile(metric, percent)
  local position, seen = 1, metric.weights[1]
  -- The chances are rounded, and a half that they should sum to must still count as one.
  while seen < percent / 100 - 1e-12 and metric.weights[position + 1] do
    position = position + 1
    seen = seen + metric.weights[position]
  end
  return metric.values[position]
end

---@param metric talus.Metric It has `values` and `weights`.
local function addNumberFigures(metric)
  local values, offset, variance = assert(metric.values), 0, 0
  for i, value in ipairs(values) do
    offset = offset + (value - values[1]) * metric.weights[i]
  end
  metric.mean = native.snapSum(values[1] + offset, math.abs(values[1]) + offset)
  for i, value in ipairs(values) do
    variance = variance + (value - metric.mean) ^ 2 * metric.weights[i]
  end
  metric.stddev, metric.min, metric.max = math.sqrt(variance), values[1], values[#values]
  metric.p50, metric.p90, metric.p99 = quantile(metric, 50), quantile(metric, 90), quantile(metric, 99)
end

---@param part talus.Spread
---@param whole talus.Spread
local function countAbsentAsZero(part, whole)
  local absent = whole.p[TABLE]
  for _, p in talus.pairs(part.p) do
    absent = absent - p
  end
  if part.count < whole.count and absent > 0 then part.p[0] = (part.p[0] or 0) + absent end
  part.count = whole.count
end

---As in sampling, the figures are of the trials that give the metric.
---@param spread talus.Spread
---@return talus.Metric
local function figures(spread)
  local values, weights, chance, p = talus.keys(spread.p), {}, 0, {}
  for _, value in ipairs(values) do
    chance = chance + spread.p[value]
  end
  for i, value in ipairs(values) do
    weights[i] = native.snapSum(spread.p[value] / chance, spread.p[value] / chance)
    p[value] = weights[i]
  end
  local metric = { kind = KINDS[type(values[1])], count = spread.count, chance = math.min(chance, 1) }
  if spread.parts then
    metric.kind, metric.parts = spread.parts[1] and "series" or "breakdown", {}
    for key, part in talus.pairs(spread.parts) do
      if metric.kind == "breakdown" then countAbsentAsZero(part, spread) end
      metric.parts[key] = figures(part)
    end
  elseif metric.kind == "boolean" then
    metric.mean = p[true] or 0
  elseif metric.kind == "category" then
    metric.p = p
  else
    metric.values, metric.weights = values, weights
    addNumberFigures(metric)
  end
  return metric
end

---@param self talus.Job
---@return number
function exact.tolerance(self) return self.options["--tolerance"] or TOLERANCE end

---@param self talus.Job
---@param params table
---@param progress talus.Progress
---@return talus.Point
function exact.enumerate(self, params, progress)
  local spreads, runs, first, tolerance = {}, 0, nil, exact.tolerance(self)
  local function visit(metrics, p)
    runs, first = runs + 1, first or native.encodeTagged(metrics, "metrics")
    for name, value in talus.pairs(p > 0 and metrics or {}) do
      addValue(spreads, name, value, p)
    end
    if runs % RUNS_BETWEEN_LOOKS ~= 0 then return runs < self.trials end
    progress.show(runs)
    return runs < self.trials and not runner.isInterrupted()
  end
  local store, play, own = job.setUp(self, params)
  local residual, found = runner.explore(store, play, own, visit, tolerance, self.instructions)
  if not residual then
    command.fail(
      ("the trial failed%s, on one of the ways that its dice can fall: %s"):format(text.at(self.sweeps, params), found)
    )
  end
  local again
  runner.explore(
    store,
    play,
    own,
    function(metrics) again = native.encodeTagged(metrics, "metrics") end,
    tolerance,
    self.instructions
  )
  if again ~= first then
    local form =
      "the same dice gave %s at first, and %s at the end; look for a Lua variable that lasts from one trial to the next"
    command.fail(form:format(first, again or "an error"))
  end
  progress.done = progress.done + runs
  local point =
    { params = params, trials = runs, residual = residual, partial = residual > tolerance or nil, metrics = {} }
  for name, spread in pairs(spreads) do
    point.metrics[name] = figures(spread)
  end
  return counts.addFigures(point, counts.sum { found })
end

---A metric that few trials give is judged by its own chance, since all that is left might bear on it.
---@param self talus.Job
---@param point talus.Point
---@return talus.Verdict?
function exact.shortfall(self, point)
  local tolerance = exact.tolerance(self)
  local left = ("%s%s left %s of the probability unexplored"):format(
    text.counted(point.trials, "run"),
    text.at(self.sweeps, point.params),
    text.remainder(point.residual)
  )
  if point.residual > tolerance then
    local form = "%s, which is above the tolerance of %s; sample it without --exact, or raise --trials or --tolerance"
    return { outcome = "failed", text = form:format(left, talus.formatNumber(tolerance)) }
  end
  for name, metric in talus.pairs(point.metrics) do
    if point.residual > (metric.chance + point.residual) * math.max(tolerance, RARE_METRIC_SHARE) then
      local form = "%s, which is too much beside the %.3g in which %s is given; lower --tolerance"
      return { outcome = "failed", text = form:format(left, metric.chance, text.shown(name)) }
    end
  end
end

---@param progress talus.Progress
---@return string
function exact.speed(progress) return ("%s in %.2f s"):format(text.counted(progress.done, "run"), progress.seconds()) end

---@param self talus.Job
---@return talus.RunReport
---@return string speed
function exact.run(self)
  local run, size, progress = job.report(self), sweep.groupSize(self.sweeps), terminal.progress(nil)
  run.exact, run.tolerance, run.verdicts, run.partial = true, exact.tolerance(self), {}, runner.isInterrupted()
  for i, params in ipairs(self.grid) do
    local point, first = exact.enumerate(self, params, progress), run.points[i - (i - 1) % size]
    if first then differences.add(point, first) end
    run.points[i], run.partial = point, runner.isInterrupted()
    if run.partial then break end
    run.verdicts[#run.verdicts + 1] = exact.shortfall(self, point)
  end
  return run, exact.speed(progress)
end

return exact

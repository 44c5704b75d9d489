-- `--exact`: the trial is played once for each way that its dice can fall.
local command = require "talus.cli.command"
local counts = require "talus.cli.lab.counts"
local job = require "talus.cli.lab.job"
local native = require "talus.native"
local runner = require "talus.sim.runner"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"

local TOLERANCE, RARE_METRIC_SHARE, RUNS_BETWEEN_LOOKS = 1e-9, 1e-4, 1000
local KINDS = { boolean = "boolean", number = "number", string = "category" }

---@alias talus.Spread { count: integer, p: table<any, number> } A metric's runs, and each value's chance.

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
  if metric.kind == "boolean" then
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
---@param params table
---@param tolerance number
---@param progress talus.Progress
---@return talus.Point
local function enumerate(self, params, tolerance, progress)
  local spreads, runs, first = {}, 0, nil
  local function visit(metrics, p)
    runs, first = runs + 1, first or native.encodeTagged(metrics, "metrics")
    for name, value in talus.pairs(p > 0 and metrics or {}) do
      local spread = spreads[name] or { count = 0, p = {} }
      spreads[name], spread.count, spread.p[value] = spread, spread.count + 1, (spread.p[value] or 0) + p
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
  local point = { params = params, trials = runs, residual = residual, metrics = {} }
  for name, spread in pairs(spreads) do
    point.metrics[name] = figures(spread)
  end
  return counts.addFigures(point, counts.sum { found })
end

---A metric that few trials give is judged by its own chance, since all that is left might bear on it.
---@param self talus.Job
---@param point talus.Point
---@param tolerance number
---@return talus.Verdict?
local function shortfall(self, point, tolerance)
  local left = ("%s%s left %.3g of the probability unexplored"):format(
    text.counted(point.trials, "run"),
    text.at(self.sweeps, point.params),
    point.residual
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

---@param self talus.Job
---@return talus.RunReport
---@return string speed
return function(self)
  local run, tolerance = job.report(self), self.options["--tolerance"] or TOLERANCE
  local progress = terminal.progress(nil)
  run.exact, run.tolerance, run.verdicts, run.partial = true, tolerance, {}, runner.isInterrupted()
  for i, params in ipairs(self.grid) do
    local point = enumerate(self, params, tolerance, progress)
    run.points[i], run.partial = point, runner.isInterrupted()
    if run.partial then break end
    run.verdicts[#run.verdicts + 1] = shortfall(self, point, tolerance)
  end
  return run, ("%s in %.2f s"):format(text.counted(progress.done, "run"), progress.seconds())
end

-- A run's figures as rows of cells, which the terminal and the page both show.
local choices = require "talus.report.choices"
local comparisons = require "talus.report.comparisons"
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local parts = require "talus.report.parts"
local talus = require "talus"
local text = require "talus.report.text"

local SPREAD = { "stddev", "p50", "p90", "p99" }

---Draws charts that fit in a cell.
---@class talus.Sketcher
---@field histogram fun(trend: talus.Trend): fun(metric: talus.Metric): any
---@field curve fun(heights: number[]): any They are from 0 to 1.

---@class talus.Figures
---@field title? string
---@field labels integer How many columns, from the left, say what a row is of.
---@field rows any[][] The first has the headings.
---@field note? string Sentences that go under it.
---@field numbers? talus.Trend[] Those whose extreme trials it names.

local figures = {}

---@param row any[]
---@param cells any[]
---@return any[] row
local function extend(row, cells)
  for _, cell in ipairs(cells) do
    row[#row + 1] = cell
  end
  return row
end

---@param run talus.RunReport
---@return string[]
local function meanHeadings(run) return run.exact and { "mean", "given in" } or { "mean", "95% interval", "trials" } end

---@param estimate talus.Estimate
---@param countsAll? boolean To give the trials that a category's share is of, and not those that had it.
---@return string[]
local function meanCells(estimate, countsAll)
  local mean, _, interval = text.mean(estimate), text.estimate(estimate)
  if estimate.count then
    return { mean, interval, text.count(not countsAll and estimate.count or estimate.sampleSize) }
  end
  return { mean, text.percent(estimate.chance) }
end

---@param metric talus.Metric
---@return string[]
local function spreadCells(metric)
  local cells = {}
  for i, field in ipairs(SPREAD) do
    cells[i] = metric[field] and text.figure(metric[field]) or ""
  end
  return cells
end

---@param run talus.RunReport
---@return string[]
local function rangeHeadings(run)
  return run.exact and { "min", "distribution", "max" } or { "min", "in trial", "distribution", "max", "in trial" }
end

---@param metric talus.Metric
---@param sketch any
---@return any[]
local function rangeCells(metric, sketch)
  local min, max = text.figure(metric.min), text.figure(metric.max)
  if metric.chance then return { min, sketch, max } end
  return { min, talus.formatNumber(metric.minTrial), sketch, max, talus.formatNumber(metric.maxTrial) }
end

---A row for each metric; then the numbers again, with their extremes.
---@param run talus.RunReport
---@param groups talus.Trend[][] None has parts.
---@param sketcher talus.Sketcher
---@return talus.Figures[]
local function ofOnePoint(run, groups, sketcher)
  local means, ranges = { extend({ "metric" }, meanHeadings(run)) }, { extend({ "metric" }, rangeHeadings(run)) }
  local numbers = {}
  for _, group in ipairs(groups) do
    local name, metric = text.shown(group[1].name), group[1].at[1].metric
    if metric.kind == "category" then
      table.insert(
        means,
        run.exact and { name, "", text.percent(metric.chance) } or { name, "", "", text.count(metric.count) }
      )
    end
    for _, trend in ipairs(group) do
      local row = extend({ trend.category and "  " .. text.shown(trend.category) or name }, meanCells(trend.at[1]))
      if run.exact and trend.category then row[#row] = nil end
      table.insert(means, metric.kind == "number" and extend(row, spreadCells(metric)) or row)
    end
    if metric.kind == "number" then
      table.insert(ranges, extend({ name }, rangeCells(metric, sketcher.histogram(group[1])(metric))))
      table.insert(numbers, group[1])
    end
  end
  if not ranges[2] then return means[2] and { { labels = 1, rows = means } } or {} end
  extend(means[1], SPREAD)
  return { { labels = 1, rows = means }, { labels = 1, rows = ranges, numbers = numbers } }
end

---A row for each point.
---@param run talus.RunReport
---@param trend talus.Trend
---@param sketcher talus.Sketcher
---@return talus.Figures
local function ofTrend(run, trend, sketcher)
  local isCompared = differences.areOfComparison(run)
  local sketch = trend.kind == "number" and not isCompared and sketcher.histogram(trend)
  local rows = { extend(parts.labels(run), meanHeadings(run)) }
  extend(rows[1], sketch and extend({ "p50" }, rangeHeadings(run)) or isCompared and comparisons.headings(run) or {})
  for number, point in ipairs(run.points) do
    local estimate = trend.at[number]
    local row = extend(
      parts.labels(run, point),
      estimate and extend(meanCells(estimate, isCompared or run.found ~= nil), comparisons.cells(estimate))
        or { "none" }
    )
    if estimate and sketch then
      extend(extend(row, { text.figure(estimate.metric.p50) }), rangeCells(estimate.metric, sketch(estimate.metric)))
    end
    rows[number + 1] = row
  end
  return {
    title = text.titleOf(trend),
    labels = #run.sweeps,
    rows = rows,
    note = comparisons.sentence(run, trend),
    numbers = trend.kind == "number" and { trend } or nil,
  }
end

---A row for each point.
---@param run talus.RunReport
---@return talus.Figures
local function ofSolutions(run)
  local rows = { extend(parts.labels(run), { "value", "states" }) }
  for number, point in ipairs(run.points) do
    local row = parts.labels(run, point)
    rows[number + 1] = extend(row, { (text.estimate(estimates.of(point.metrics.value)[1])), text.count(point.states) })
  end
  return { labels = math.max(#run.sweeps, 1), rows = rows }
end

---The one that `--find` was given a goal for.
---@param run talus.RunReport
---@return talus.Trend?
function figures.goalTrend(run)
  for _, group in ipairs(estimates.trends(run)) do
    for _, trend in ipairs(group) do
      if trend.name .. (trend.category and "." .. trend.category or "") == run.found.metric then return trend end
    end
  end
end

---Those with one mean come first, and then the breakdowns and the series.
---@param run talus.RunReport
---@param sketcher talus.Sketcher
---@return talus.Figures[]
local function ofMetrics(run, sketcher)
  local plain, tables, breakdowns, series = {}, {}, {}, {}
  for _, group in ipairs(estimates.trends(run)) do
    local kind = group[1].kind
    if kind == "breakdown" then
      table.insert(breakdowns, parts.breakdown(run, group))
    elseif kind == "series" then
      table.insert(series, parts.series(run, group, sketcher))
    else
      table.insert(plain, group)
    end
  end
  for _, group in ipairs(run.sweeps[1] and plain or {}) do
    for _, trend in ipairs(group) do
      tables[#tables + 1] = differences.areOfSensitivity(run) and comparisons.worths(run, trend)
        or ofTrend(run, trend, sketcher)
    end
  end
  -- At one point each series has one row, so they share a table.
  while series[2] and not run.sweeps[1] do
    table.insert(series[1].rows, table.remove(series, 2).rows[2])
  end
  return extend(extend(run.sweeps[1] and tables or ofOnePoint(run, plain, sketcher), breakdowns), series)
end

---@param run talus.RunReport
---@param sketcher talus.Sketcher
---@return talus.Figures[]
function figures.of(run, sketcher)
  if not run.found then
    return extend(run.solved and { ofSolutions(run) } or ofMetrics(run, sketcher), choices.tables(run))
  end
  local trend = figures.goalTrend(run)
  return { trend and ofTrend(run, trend, sketcher) }
end

---How much was run, as in "10,000 trials at each of 7 points, seed 1".
---@param run talus.RunReport
---@return string
function figures.extent(run)
  local least, most, residual = math.huge, 0, 0
  for _, point in ipairs(run.points) do
    least, most = math.min(least, point.trials), math.max(most, point.trials)
    residual = math.max(residual, point.residual or 0)
  end
  local words = (least < most and text.count(least) .. " to " or "")
    .. text.counted(most, run.exact and "run" or "trial")
  if run.solved then words = "solved exactly" end
  if run.points[2] then words = ("%s at each of %s points"):format(words, text.count(#run.points)) end
  if run.partial then words = words .. " (partial: interrupted)" end
  if run.solved then return words end
  if not run.exact then return words .. ", seed " .. text.shown(run.seed) end
  if residual > (run.tolerance or 0) then
    local form = "%s, not complete: they leave %s%s of the probability unexplored"
    return form:format(words, run.points[2] and "up to " or "", text.remainder(residual))
  end
  return residual > 0 and ("%s, which leave %.2g unexplored"):format(words, residual) or "exact, in " .. words
end

---The parameters that are not swept. Those that are raised are shown as they start.
---@param params table
---@param sweeps talus.Sweep[]
---@return string[]
function figures.settings(params, sweeps)
  local isSwept, settings = {}, {}
  for _, swept in ipairs(sweeps) do
    isSwept[swept.name] = not swept.step
  end
  for name, value in talus.pairs(params) do
    if not isSwept[name] then settings[#settings + 1] = text.shown(name) .. "=" .. text.shown(value) end
  end
  return settings
end

return figures

-- A run's figures as rows of cells, which the terminal and the page both show.
local choices = require "talus.report.choices"
local estimates = require "talus.report.estimates"
local talus = require "talus"
local text = require "talus.report.text"

local SPREAD = { "stddev", "p50", "p90", "p99" }

---@alias talus.Sketcher fun(series: talus.Series): fun(metric: talus.Metric): any Draws small histograms.

---@class talus.Figures
---@field title? string
---@field labels integer How many columns, from the left, say what a row is of.
---@field rows any[][] The first has the headings.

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
---@return string[]
local function meanCells(estimate)
  local mean, interval = text.estimate(estimate)
  if estimate.count then return { mean, interval, text.count(estimate.count) } end
  return { mean, text.percent(estimate.metric.chance) }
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
---@param sketcher talus.Sketcher
---@return talus.Figures[]
local function ofOnePoint(run, sketcher)
  local means, ranges = { extend({ "metric" }, meanHeadings(run)) }, { extend({ "metric" }, rangeHeadings(run)) }
  for _, group in ipairs(estimates.series(run)) do
    local name, metric = text.shown(group[1].name), group[1].at[1].metric
    if metric.kind == "category" then
      table.insert(
        means,
        run.exact and { name, "", text.percent(metric.chance) } or { name, "", "", text.count(metric.count) }
      )
    end
    for _, series in ipairs(group) do
      local row = extend({ series.category and "  " .. text.shown(series.category) or name }, meanCells(series.at[1]))
      if run.exact and series.category then row[#row] = nil end
      table.insert(means, metric.kind == "number" and extend(row, spreadCells(metric)) or row)
    end
    if metric.kind == "number" then
      table.insert(ranges, extend({ name }, rangeCells(metric, sketcher(group[1])(metric))))
    end
  end
  if not ranges[2] then return means[2] and { { labels = 1, rows = means } } or {} end
  extend(means[1], SPREAD)
  return { { labels = 1, rows = means }, { labels = 1, rows = ranges } }
end

---A row for each point.
---@param run talus.RunReport
---@param series talus.Series
---@param sketcher talus.Sketcher
---@return talus.Figures
local function ofSeries(run, series, sketcher)
  local rows, sketch = { {} }, series.kind == "number" and sketcher(series)
  for i, swept in ipairs(run.sweeps) do
    rows[1][i] = text.shown(swept.name)
  end
  extend(extend(rows[1], meanHeadings(run)), sketch and extend({ "p50" }, rangeHeadings(run)) or {})
  for number, point in ipairs(run.points) do
    local row, estimate = {}, series.at[number]
    for i, swept in ipairs(run.sweeps) do
      row[i] = text.shown(point.params[swept.name])
    end
    extend(row, estimate and meanCells(estimate) or { "none" })
    if estimate and sketch then
      extend(extend(row, { text.figure(estimate.metric.p50) }), rangeCells(estimate.metric, sketch(estimate.metric)))
    end
    rows[number + 1] = row
  end
  return { title = text.titleOf(series), labels = #run.sweeps, rows = rows }
end

---A row for each point.
---@param run talus.RunReport
---@return talus.Figures
local function ofSolutions(run)
  local rows = { {} }
  for i, swept in ipairs(run.sweeps) do
    rows[1][i] = text.shown(swept.name)
  end
  extend(rows[1], { "value", "states" })
  for number, point in ipairs(run.points) do
    local row = {}
    for i, swept in ipairs(run.sweeps) do
      row[i] = text.shown(point.params[swept.name])
    end
    rows[number + 1] = extend(row, { (text.estimate(estimates.of(point.metrics.value)[1])), text.count(point.states) })
  end
  return { labels = math.max(#run.sweeps, 1), rows = rows }
end

---@param run talus.RunReport
---@param sketcher talus.Sketcher
---@return talus.Figures[]
local function ofMetrics(run, sketcher)
  if run.solved then return { ofSolutions(run) } end
  if not run.sweeps[1] then return ofOnePoint(run, sketcher) end
  local tables = {}
  for _, group in ipairs(estimates.series(run)) do
    for _, series in ipairs(group) do
      tables[#tables + 1] = ofSeries(run, series, sketcher)
    end
  end
  return tables
end

---@param run talus.RunReport
---@param sketcher talus.Sketcher
---@return talus.Figures[]
function figures.of(run, sketcher) return extend(ofMetrics(run, sketcher), choices.tables(run)) end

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
  local form = residual > (run.tolerance or 0) and "%s, not complete: they leave %.2g unexplored"
    or "%s, which leave %.2g unexplored"
  return residual > 0 and form:format(words, residual) or "exact, in " .. words
end

---The parameters that are not swept.
---@param params table
---@param sweeps talus.Sweep[]
---@return string[]
function figures.settings(params, sweeps)
  local isSwept, settings = {}, {}
  for _, swept in ipairs(sweeps) do
    isSwept[swept.name] = true
  end
  for name, value in talus.pairs(params) do
    if not isSwept[name] then settings[#settings + 1] = text.shown(name) .. "=" .. text.shown(value) end
  end
  return settings
end

return figures

-- A run's means and shares, in the one form that every report and check reads.
local intervals = require "talus.report.intervals"
local native = require "talus.native"
local talus = require "talus"

---@class talus.Estimate
---@field metric talus.Metric
---@field category? string
---@field mean number
---@field ci95? number[] Nil if it is exact, or of one number.
---@field count? integer The trials that gave the metric, or the category. Nil if it is exact.
---@field isShare boolean
---@field varies boolean

---One metric or category, across the points.
---@class talus.Series
---@field name string
---@field category? string
---@field kind "boolean"|"number"|"category"
---@field at table<integer, talus.Estimate> By point; nil where no trial gave the metric.

local KINDS = { "boolean", "number", "category" }

local estimates = {}

---@param point talus.Point
---@return talus.Point point
function estimates.withIntervals(point)
  for _, metric in pairs(point.metrics) do
    metric.ci95 = intervals.of(metric)
  end
  return point
end

---@param metric talus.Metric
---@return string[]
local function categoriesOf(metric) return talus.keys(metric.counts or metric.p or {}) end

---@param metric talus.Metric
---@param category? string
---@return talus.Estimate
local function estimateOf(metric, category)
  local mean, ci95, count = metric.mean, metric.ci95, not metric.chance and metric.count or nil
  if metric.p then
    mean = metric.p[category] or 0
  elseif metric.counts then
    count = metric.counts[category] or 0
    mean = count / metric.count
    ci95 = intervals.wilson(mean, metric.count)
  end
  local isShare = metric.kind ~= "number"
  local varies = isShare and mean > 0 and mean < 1 or not isShare and metric.min ~= metric.max
  return {
    metric = metric,
    category = category,
    mean = mean,
    ci95 = ci95,
    count = count,
    isShare = isShare,
    varies = varies,
  }
end

---One, or one for each category.
---@param metric talus.Metric
---@return talus.Estimate[]
function estimates.of(metric)
  if metric.kind ~= "category" then return { estimateOf(metric) } end
  local list = {}
  for i, category in ipairs(categoriesOf(metric)) do
    list[i] = estimateOf(metric, category)
  end
  return list
end

---By a metric's name, or by `metric.category`.
---@param point talus.Point
---@param name string
---@return talus.Estimate[]?
---@return string? remark Why there is none; or that the category never came up.
---@return boolean? isSlip If it never did, whether one with nearly its name has.
function estimates.find(point, name)
  if point.metrics[name] then return estimates.of(point.metrics[name]) end
  for dot in name:gmatch "()%." do
    local metric, category = point.metrics[name:sub(1, dot - 1)], name:sub(dot + 1)
    if metric and metric.kind == "category" then
      local estimate = estimateOf(metric, category)
      local remark = estimate.mean == 0 and "it never came up; " .. talus.suggest(category, categoriesOf(metric))
      return { estimate },
        remark and native.printable(remark) or nil,
        remark and native.nearest(category, categoriesOf(metric)) ~= nil
    end
  end
  local advice = talus.suggest(name, talus.keys(point.metrics))
  return nil, ("no trial gave the metric %s; %s"):format(native.describe(name), advice)
end

---@param run talus.RunReport
---@param name string
---@param kind "boolean"|"number"|"category"
---@return talus.Series[]
local function seriesOf(run, name, kind)
  local metrics, categories, list = {}, {}, {}
  for i, point in ipairs(run.points) do
    local metric = point.metrics[name]
    metrics[i] = metric and metric.kind == kind and metric or nil
    for _, category in ipairs(metrics[i] and categoriesOf(metric) or {}) do
      categories[category] = true
    end
  end
  for i, category in ipairs(kind == "category" and talus.keys(categories) or next(metrics) and { false } or {}) do
    list[i] = { name = name, category = category or nil, kind = kind, at = {} }
    for point, metric in pairs(metrics) do
      list[i].at[point] = estimateOf(metric, category or nil)
    end
  end
  return list
end

---For each metric in order, its one series or those of its categories. A metric whose kind differs
---between points counts as several.
---@param run talus.RunReport
---@return talus.Series[][]
function estimates.series(run)
  local names, groups = {}, {}
  for _, point in ipairs(run.points) do
    for name in pairs(point.metrics) do
      names[name] = true
    end
  end
  for name in talus.pairs(names) do
    for _, kind in ipairs(KINDS) do
      local group = seriesOf(run, name, kind)
      if group[1] then groups[#groups + 1] = group end
    end
  end
  return groups
end

return estimates

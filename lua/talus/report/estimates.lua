-- A run's means and shares, in the one form that every report and check reads.
local intervals = require "talus.report.intervals"
local native = require "talus.native"
local talus = require "talus"

---@class talus.Estimate
---@field metric talus.Metric
---@field category? string|integer A category, a name in a breakdown, or a position in a series.
---@field mean number
---@field stddev? number Of a number or a part.
---@field range? number From its least value to its greatest.
---@field ci95? number[] Nil if it is exact, or of one number.
---@field count? integer The trials that gave the metric, or the category. Nil if it is exact.
---@field sampleSize integer The trials that its mean is of; or if it is exact, the runs.
---@field chance? number If it is exact, that a trial gives it.
---@field isShare boolean
---@field varies boolean
---@field difference? talus.Difference
---@field isPartial? boolean Its point was cut short.

---One metric, category or part, across the points.
---@class talus.Trend
---@field name string
---@field category? string|integer
---@field kind talus.MetricKind
---@field at table<integer, talus.Estimate> By point; nil where no trial gave it.

local KINDS = { "boolean", "number", "category", "breakdown", "series" }

local estimates = {}

---@param point talus.Point
---@return talus.Point point
function estimates.withIntervals(point)
  for _, metric in pairs(point.metrics) do
    metric.ci95 = intervals.of(metric)
    for _, part in pairs(metric.parts or {}) do
      part.ci95 = intervals.of(part)
    end
  end
  return point
end

---Its categories, or the keys of its parts; nil if it is one mean.
---@param metric talus.Metric
---@return any[]?
function estimates.categoriesOf(metric)
  local byCategory = metric.counts or metric.p or metric.parts
  return byCategory and talus.keys(byCategory)
end

---Nil for a position that no trial reached.
---@param metric talus.Metric
---@param category? string|integer
---@return talus.Estimate?
function estimates.one(metric, category)
  local own = metric --[[@as talus.Part]]
  if metric.parts then
    local zero = metric.kind == "breakdown" and { count = metric.count, mean = 0, stddev = 0, chance = metric.chance }
    if zero and not metric.chance then zero.ci95 = { 0, 0 } end
    local part = metric.parts[category] or zero
    if not (part and part.mean) then return nil end
    own = part
  end
  local mean, ci95, count = own.mean, own.ci95, not metric.chance and own.count or nil
  if metric.p then
    mean = metric.p[category] or 0
  elseif metric.counts then
    count = metric.counts[category] or 0
    mean = count / metric.count
    ci95 = intervals.wilson(mean, metric.count)
  end
  local isShare = metric.kind == "boolean" or metric.kind == "category"
  return {
    metric = metric,
    category = category,
    mean = mean,
    stddev = own.stddev,
    range = own.max and own.max - own.min,
    ci95 = ci95,
    count = count,
    sampleSize = own.count,
    chance = own.chance,
    isShare = isShare,
    varies = isShare and mean > 0 and mean < 1 or (own.stddev or 0) > 0 or metric.min ~= metric.max,
    difference = category == nil and metric.difference or category and (metric.difference or {})[category] or nil,
  }
end

---One, or one for each category or part.
---@param metric talus.Metric
---@return talus.Estimate[]
function estimates.of(metric)
  local list = {}
  for _, category in ipairs(estimates.categoriesOf(metric) or { false }) do
    list[#list + 1] = estimates.one(metric, category or nil)
  end
  return list
end

---By a metric's name; or by `metric.category`, which may be a name in a breakdown or a position in a series.
---@param point talus.Point
---@param name string
---@return talus.Estimate[]?
---@return string? remark Why there is none; or that the category never came up.
---@return boolean? isSlip If it never did, whether one with nearly its name has.
function estimates.find(point, name)
  if point.metrics[name] then return estimates.of(point.metrics[name]) end
  for dot in name:gmatch "()%." do
    local metric, category = point.metrics[name:sub(1, dot - 1)], name:sub(dot + 1)
    local known = metric and estimates.categoriesOf(metric)
    if known and metric.kind == "series" then
      local estimate = estimates.one(metric, category:find "^%d+$" and tonumber(category) or 0)
      local refusal = ("the series %s has the points 1 to %d"):format(native.printable(name:sub(1, dot - 1)), #known)
      return estimate and { estimate }, not estimate and refusal or nil
    elseif known then
      local estimate = assert(estimates.one(metric, category))
      local isAbsent = estimate.mean == 0 and not (metric.parts or {})[category]
      local remark = isAbsent and "it never came up; " .. talus.suggest(category, known)
      return { estimate }, remark and native.printable(remark) or nil, remark and native.nearest(category, known) ~= nil
    end
  end
  local advice = talus.suggest(name, talus.keys(point.metrics))
  return nil, ("no trial gave the metric %s; %s"):format(native.describe(name), advice)
end

---Why the name does not give one mean; or nil if it may.
---@param point talus.Point
---@param name string
---@return string?
function estimates.refusalOfOne(point, name)
  local metric = point.metrics[name]
  local known = metric and estimates.categoriesOf(metric)
  if not known then return nil end
  local noun = metric.kind == "category" and "categories" or metric.kind == "series" and "points" or "parts"
  return native.printable(("has %s; name one, as in %s.%s"):format(noun, name, known[1] or "NAME"))
end

---@param run talus.RunReport
---@param name string
---@param kind talus.MetricKind
---@return talus.Trend[]
local function trendsOf(run, name, kind)
  local metrics, categories, list = {}, {}, {}
  for i, point in ipairs(run.points) do
    local metric = point.metrics[name]
    metrics[i] = metric and metric.kind == kind and metric or nil
    for _, category in ipairs(metrics[i] and (estimates.categoriesOf(metric) or { false }) or {}) do
      categories[category] = true
    end
  end
  for _, category in ipairs(talus.keys(categories)) do
    local trend = { name = name, category = category or nil, kind = kind, at = {} }
    for point, metric in pairs(metrics) do
      local estimate = estimates.one(metric, trend.category)
      if estimate then
        trend.at[point], estimate.isPartial = estimate, run.points[point].partial
      end
    end
    list[#list + 1] = next(trend.at) and trend
  end
  return list
end

---For each metric in order, its one trend or those of its categories or parts. A metric whose kind differs between
---points counts as several.
---@param run talus.RunReport
---@return talus.Trend[][]
function estimates.trends(run)
  local names, groups = {}, {}
  for _, point in ipairs(run.points) do
    for name in pairs(point.metrics) do
      names[name] = true
    end
  end
  for name in talus.pairs(names) do
    for _, kind in ipairs(KINDS) do
      local group = trendsOf(run, name, kind)
      if group[1] then groups[#groups + 1] = group end
    end
  end
  return groups
end

---Items of one size keep their order, which `table.sort` alone would leave to the VM.
---@generic T
---@param list T[]
---@param sizeOf fun(item: T): number
---@param most? integer
---@return T[]
function estimates.largestFirst(list, sizeOf, most)
  local ranked, kept = {}, {}
  for i, item in ipairs(list) do
    ranked[i] = { place = i, size = sizeOf(item) }
  end
  table.sort(ranked, function(a, b) return a.size > b.size or a.size == b.size and a.place < b.place end)
  for i = 1, math.min(most or #ranked, #ranked) do
    kept[i] = list[ranked[i].place]
  end
  return kept
end

---@param group talus.Trend[]
---@param most? integer
---@return talus.Trend[] The largest first, over all points.
function estimates.ranked(group, most)
  return estimates.largestFirst(group, function(trend)
    local size = 0
    for _, estimate in talus.pairs(trend.at) do
      size = size + math.abs(estimate.mean)
    end
    return size
  end, most)
end

return estimates

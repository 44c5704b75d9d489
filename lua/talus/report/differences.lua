-- How each mean at one point differs from that at another, whose trials had the same dice.
--
-- A mean is of the trials that gave its metric, and those need not be the same at both points. The variance of the
-- difference of two such means, a of n trials and b of m, is
--
--   U / (n m) + Qa (m - n) / (n n m) + Qb (n - m) / (m m n)
--
-- where Qa and Qb are each side's sum of squared deviations. U is the sum of squared deviations of the pairs'
-- differences from b - a, and of the values with no partner from their own side's mean. If every trial has a partner,
-- this is the usual paired test.
local estimates = require "talus.report.estimates"
local intervals = require "talus.report.intervals"
local native = require "talus.native"
local talus = require "talus"

-- Where a share hardly ever differs, the trials can't show how often it might. One imagined pair each way allows for
-- that.
local IMAGINED_PAIRS = 2

-- What an enumeration leaves unexplored may lie beyond the values that it has seen.
local RANGES_OF_DOUBT = 4

---@alias talus.PairFigures table<"paired"|"onlyFirst"|"onlyOwn", table<string, talus.Metric>>

local differences = {}

---@param estimate talus.Estimate
---@return number
local function squaredDeviations(estimate)
  if estimate.isShare then return estimate.sampleSize * estimate.mean * (1 - estimate.mean) end
  return (estimate.sampleSize - 1) * (estimate.stddev or 0) ^ 2
end

---What one of the pairings has of an estimate. See engine/sim/pairs.h for the form that it is kept in.
---@param metric? talus.Metric
---@param category? string|integer
---@return talus.Part
local function partOf(metric, category)
  local part = metric and (metric.parts or {})[category or 1]
  if part and part.mean then return part end
  return { count = metric and type(category) == "string" and metric.count or 0, mean = 0 }
end

---@param part talus.Part
---@param centre number
---@return number
local function squaresAbout(part, centre)
  return math.max(part.count - 1, 0) * (part.stddev or 0) ^ 2 + part.count * (part.mean - centre) ^ 2
end

---@param own talus.Estimate
---@param first talus.Estimate
---@param name string
---@param figures? talus.PairFigures
---@return talus.Difference
local function differenceOf(own, first, name, figures)
  local mean = native.snapSum(own.mean - first.mean, math.abs(own.mean) + math.abs(first.mean))
  if not figures then
    return { mean = mean, range = own.isShare and 1 or math.max(own.range or 0, first.range or 0) }
  end
  local n, m, paired = first.sampleSize * 1.0, own.sampleSize * 1.0, partOf(figures.paired[name], own.category)
  if paired.count == n and n == m then mean = paired.mean end
  local fewest = math.min(first.sampleSize, own.sampleSize)
  if fewest < 2 then return { mean = mean } end
  local unexplained = squaresAbout(paired, mean)
    + squaresAbout(partOf(figures.onlyFirst[name], own.category), first.mean)
    + squaresAbout(partOf(figures.onlyOwn[name], own.category), own.mean)
    + (own.isShare and IMAGINED_PAIRS or 0)
  local variance = (unexplained + (m - n) * (squaredDeviations(first) / n - squaredDeviations(own) / m)) / (n * m)
  local half = intervals.studentT(fewest - 1) * math.sqrt(math.max(variance, 0) * fewest / (fewest - 1))
  local widest = own.isShare and 1 or math.huge
  return { mean = mean, ci95 = { math.max(mean - half, -widest), math.min(mean + half, widest) } }
end

---@param own talus.Metric
---@param first talus.Metric
---@param name string
---@param figures? talus.PairFigures
---@return table?
local function differencesOf(own, first, name, figures)
  if own.kind ~= first.kind then return nil end
  if not estimates.categoriesOf(own) then
    return differenceOf(assert(estimates.one(own)), assert(estimates.one(first)), name, figures)
  end
  local byCategory = {}
  for _, metric in ipairs { own, first } do
    for _, category in ipairs(estimates.categoriesOf(metric) or {}) do
      local later, earlier = estimates.one(own, category), estimates.one(first, category)
      byCategory[category] = later and earlier and differenceOf(later, earlier, name, figures)
    end
  end
  return byCategory
end

---Gives each metric that both points have its `difference`.
---@param point talus.Point
---@param first talus.Point
---@param figures? talus.PairFigures Nil if they are exact.
function differences.add(point, first, figures)
  for name, metric in pairs(point.metrics) do
    metric.difference = first.metrics[name] and differencesOf(metric, first.metrics[name], name, figures)
    metric.unexplored = point.residual and point.residual + first.residual
  end
end

---@param estimate talus.Estimate It has a difference.
---@return "higher"|"lower"|"the same"|"can't tell"
function differences.verdict(estimate)
  local difference = assert(estimate.difference)
  local interval = difference.ci95
  if not estimate.count and not estimate.isPartial then
    local doubt = difference.mean == 0 and 0
      or RANGES_OF_DOUBT * difference.range * estimate.metric.unexplored / estimate.chance
    interval = { difference.mean - doubt, difference.mean + doubt }
  end
  if not interval then return "can't tell" end
  if interval[1] == 0 and interval[2] == 0 then return "the same" end
  return interval[1] > 0 and "higher" or interval[2] < 0 and "lower" or "can't tell"
end

---@alias talus.Worth { swept: talus.Sweep, estimate: talus.Estimate }

---Under `--sensitivity`: what raising each parameter does to the trend, the largest change first.
---@param run talus.RunReport
---@param trend talus.Trend
---@return talus.Worth[]
function differences.ranked(run, trend)
  local list = {}
  for point, estimate in talus.pairs(trend.at) do
    list[#list + 1] = estimate.difference and { swept = run.sweeps[point - 1], estimate = estimate }
  end
  return estimates.largestFirst(list, function(worth) return math.abs(worth.estimate.difference.mean) end)
end

---@param run talus.RunReport
---@return boolean
function differences.areOfSensitivity(run) return run.sweeps[1] ~= nil and run.sweeps[1].step ~= nil end

---@param run talus.RunReport
---@return boolean
function differences.areOfComparison(run) return run.sweeps[1] ~= nil and run.sweeps[#run.sweeps].compared == true end

return differences

-- Histograms with even bins, on a scale that the points of a sweep share.

---@class talus.Bins
---@field low number Where the first begins.
---@field width number
---@field count integer
---@field isWhole boolean Each holds `width` whole numbers, from its beginning.

local bins = {}

---@param trend talus.Trend Of a number.
---@param most integer
---@return talus.Bins
function bins.over(trend, most)
  local low, high, isWhole = math.huge, -math.huge, true
  for _, estimate in pairs(trend.at) do
    local metric = estimate.metric
    low, high = math.min(low, metric.min), math.max(high, metric.max)
    isWhole = isWhole and metric.min % 1 == 0
    for _, value in ipairs(metric.values) do
      isWhole = isWhole and value % 1 == 0
    end
  end
  if not isWhole and (high - low) / most > 0 then
    return { low = low, width = (high - low) / most, count = most, isWhole = false }
  end
  local width = math.ceil((high - low + 1) / most)
  return { low = low, width = width, count = math.ceil((high - low + 1) / width), isWhole = true }
end

---@param layout talus.Bins
---@param metric talus.Metric
---@return number[] shares
---@return number largest
function bins.fill(layout, metric)
  local shares, total, largest = {}, metric.chance and 1 or metric.count, 0
  for i = 1, layout.count do
    shares[i] = 0
  end
  for i, value in ipairs(metric.values) do
    -- A rounded value may lie just outside.
    local bin = math.max(1, math.min(layout.count, math.floor((value - layout.low) / layout.width) + 1))
    shares[bin] = shares[bin] + metric.weights[i] / total
    largest = math.max(largest, shares[bin])
  end
  return shares, largest
end

return bins

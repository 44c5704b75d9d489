-- Charts of how a metric is spread.
local axes = require "talus.report.axes"
local bins = require "talus.report.bins"
local curves = require "talus.report.curves"
local markup = require "talus.report.markup"
local text = require "talus.report.text"

local element, number = markup.element, markup.number

local BINS, SKETCH_BINS, SKETCH_WIDTH, SKETCH_HEIGHT = 40, 24, 120, 18

local distributions = {}

---Without the points that rest on few trials, which would stretch the scale that all share.
---@param trend talus.Trend
---@return talus.Trend
local function withoutRough(trend)
  local _, _, rough = curves.span({ trend }, function() end)
  local kept = setmetatable({ at = {} }, { __index = trend })
  for point, estimate in pairs(trend.at) do
    kept.at[point] = not rough[estimate] and estimate or nil
  end
  return kept
end

---@param layout talus.Bins
---@param title string
---@return talus.Axis
---@return fun(bin: integer): number start
local function axisOf(layout, title)
  local low = layout.low - (layout.isWhole and 0.5 or 0)
  local function start(bin) return low + (bin - 1) * layout.width end
  return axes.linear(low, start(layout.count + 1), { isWhole = layout.isWhole, title = title }), start
end

---@param layout talus.Bins
---@param bin integer
---@return string
local function binName(layout, bin)
  local low = layout.low + (bin - 1) * layout.width
  local high = low + layout.width - (layout.isWhole and 1 or 0)
  return low == high and text.figure(low) or text.figure(low) .. " to " .. text.figure(high)
end

---@param trend talus.Trend Of a number, at one point.
---@return talus.Markup
function distributions.histogram(trend)
  local layout, estimate = bins.over(trend, BINS), trend.at[1]
  local shares, largest = bins.fill(layout, estimate.metric)
  local across, start = axisOf(layout, text.titleOf(trend))
  local up = axes.linear(0, largest, { isShare = true, widens = true })
  local frame, marks = axes.frame(across, up), {}
  for bin, share in ipairs(shares) do
    local left, height = frame.x(start(bin)), math.max(frame.y(0) - frame.y(share), 1)
    marks[bin] = share > 0
      and axes.mark("rect", {
        class = "bar",
        x = left + 0.5,
        y = frame.y(0) - height,
        width = math.max(frame.x(start(bin + 1)) - left - 1, 1),
        height = height,
      }, binName(layout, bin), text.percent(share))
  end
  local mean = frame.x(estimate.mean)
  local line = element("line", { class = "mean", x1 = mean, x2 = mean, y1 = frame.y(0), y2 = frame.y(up.high) })
  return frame.draw("The distribution of " .. text.titleOf(trend), { marks, line })
end

---A histogram as one outline. Any bin that is not empty shows.
---@param shares number[]
---@param x fun(bin: integer): number
---@param base number
---@param scale number
---@return string
local function outline(shares, x, base, scale)
  local steps = { ("M%s %s"):format(number(x(1)), number(base)) }
  for bin, share in ipairs(shares) do
    steps[bin + 1] = ("V%sH%s"):format(
      number(base - (share > 0 and math.max(share * scale, 0.8) or 0)),
      number(x(bin + 1))
    )
  end
  return table.concat(steps) .. ("V%sZ"):format(number(base))
end

---@param swept talus.Sweep
---@param points integer[]
---@return talus.Axis
local function axisOfPoints(swept, points)
  local values = {}
  for i, point in ipairs(points) do
    values[i] = swept.values[point]
  end
  return axes.listed(values, text.parameter(swept))
end

---Categories or parts side by side in one bar, for some points of a sweep. A mean below 0 has no place in it.
---@param trend talus.Trend
---@param lines talus.Line[]
---@param swept talus.Sweep
---@param points integer[]
---@return talus.Markup
function distributions.stacks(trend, lines, swept, points)
  local title, isShare, longest, marks = text.shown(trend.name), trend.kind == "category", 0, {}
  local function lengthOf(line, point) return math.max(line.at[point] and line.at[point].mean or 0, 0) end
  for _, point in ipairs(points) do
    local length = 0
    for _, line in ipairs(lines) do
      length = length + lengthOf(line, point)
    end
    longest = math.max(longest, length)
  end
  local across = axes.linear(0, (isShare or longest == 0) and 1 or longest, { isShare = isShare, title = title })
  local frame = axes.frame(across, axisOfPoints(swept, points))
  for row, point in ipairs(points) do
    local start, top = 0, frame.y(row + 0.38)
    for i, line in ipairs(lines) do
      local length = lengthOf(line, point)
      local part = { class = "part c" .. i, x = frame.x(start), y = top, height = frame.y(row - 0.38) - top }
      part.width, start = frame.x(start + length) - part.x, start + length
      local where = ("%s=%s, %s"):format(text.parameter(swept), text.shown(swept.values[point]), line.label)
      marks[#marks + 1] = length > 0 and axes.mark("rect", part, where, text.mean(line.at[point])) or nil
    end
  end
  return frame.draw(("The parts of %s at each %s"):format(title, text.parameter(swept)), marks)
end

---One histogram above another, for some points of a sweep.
---@param trend talus.Trend Of a number.
---@param swept talus.Sweep
---@param points integer[]
---@return talus.Markup
function distributions.ridges(trend, swept, points)
  trend = withoutRough(trend)
  local layout, marks = bins.over(trend, BINS), {}
  local across, start = axisOf(layout, text.titleOf(trend))
  local up = axisOfPoints(swept, points)
  up.low, up.high = 1, #points + 1
  local frame = axes.frame(across, up)
  for i, point in ipairs(points) do
    if trend.at[point] then
      local shares, largest = bins.fill(layout, trend.at[point].metric)
      local scale = 0.88 * (frame.y(i) - frame.y(i + 1)) / largest
      local path = outline(shares, function(bin) return frame.x(start(bin)) end, frame.y(i), scale)
      table.insert(marks, element("path", { class = "bar", d = path }))
    end
  end
  return frame.draw(("The distribution of %s at each %s"):format(text.titleOf(trend), text.parameter(swept)), marks)
end

---@param shares number[]
---@param scale number
---@return talus.Markup
local function sketch(shares, scale)
  local function x(bin) return (bin - 1) / #shares * SKETCH_WIDTH end
  local path = element("path", { class = "bar", d = outline(shares, x, SKETCH_HEIGHT, SKETCH_HEIGHT * scale) })
  return element(
    "svg",
    { class = "sketch", width = SKETCH_WIDTH, height = SKETCH_HEIGHT, ["aria-hidden"] = "true", path }
  )
end

---@type talus.Sketcher
distributions.sketcher = {
  histogram = function(trend)
    local layout = bins.over(withoutRough(trend), SKETCH_BINS)
    return function(metric)
      local shares, largest = bins.fill(layout, metric)
      return sketch(shares, 1 / largest)
    end
  end,
  curve = function(heights) return sketch(heights, 1) end,
}

return distributions

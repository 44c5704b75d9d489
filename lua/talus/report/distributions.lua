-- Charts of how a metric is spread.
local axes = require "talus.report.axes"
local bins = require "talus.report.bins"
local markup = require "talus.report.markup"
local text = require "talus.report.text"

local element, number = markup.element, markup.number

local BINS, SKETCH_BINS, SKETCH_WIDTH, SKETCH_HEIGHT = 40, 24, 120, 18

local distributions = {}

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

---@param series talus.Series Of a number, at one point.
---@return talus.Markup
function distributions.histogram(series)
  local layout, estimate = bins.over(series, BINS), series.at[1]
  local shares, largest = bins.fill(layout, estimate.metric)
  local across, start = axisOf(layout, text.titleOf(series))
  local up = axes.linear(0, largest, { isShare = true, widens = true })
  local frame, marks = axes.frame(across, up), {}
  for bin, share in ipairs(shares) do
    local left, height = frame.x(start(bin)), math.max(frame.y(0) - frame.y(share), 1)
    marks[bin] = share > 0
      and element("rect", {
        class = "bar",
        x = left + 0.5,
        y = frame.y(0) - height,
        width = math.max(frame.x(start(bin + 1)) - left - 1, 1),
        height = height,
        element("title", { binName(layout, bin), ": ", text.percent(share) }),
      })
  end
  local mean = frame.x(estimate.mean)
  local line = element("line", { class = "mean", x1 = mean, x2 = mean, y1 = frame.y(0), y2 = frame.y(up.high) })
  return frame.draw("The distribution of " .. text.titleOf(series), { marks, line })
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
  return axes.listed(values, text.shown(swept.name))
end

---Categories side by side in one bar, for some points of a sweep.
---@param title string
---@param lines talus.Line[]
---@param swept talus.Sweep
---@param points integer[]
---@return talus.Markup
function distributions.stacks(title, lines, swept, points)
  local frame, marks = axes.frame(axes.linear(0, 1, { isShare = true, title = title }), axisOfPoints(swept, points)), {}
  for row, point in ipairs(points) do
    local start, top = 0, frame.y(row + 0.38)
    for i, line in ipairs(lines) do
      local share = line.at[point] and line.at[point].mean or 0
      local part = { class = "part c" .. i, x = frame.x(start), y = top, height = frame.y(row - 0.38) - top }
      part.width, part[1] = frame.x(start + share) - part.x, element("title", { line.label, ": ", text.percent(share) })
      marks[#marks + 1], start = element("rect", part), start + share
    end
  end
  return frame.draw(("The shares of %s at each %s"):format(title, text.shown(swept.name)), marks)
end

---One histogram above another, for some points of a sweep.
---@param series talus.Series Of a number.
---@param swept talus.Sweep
---@param points integer[]
---@return talus.Markup
function distributions.ridges(series, swept, points)
  local layout, marks = bins.over(series, BINS), {}
  local across, start = axisOf(layout, text.titleOf(series))
  local up = axisOfPoints(swept, points)
  up.low, up.high = 1, #points + 1
  local frame = axes.frame(across, up)
  for i, point in ipairs(points) do
    if series.at[point] then
      local shares, largest = bins.fill(layout, series.at[point].metric)
      local scale = 0.88 * (frame.y(i) - frame.y(i + 1)) / largest
      local path = outline(shares, function(bin) return frame.x(start(bin)) end, frame.y(i), scale)
      table.insert(marks, element("path", { class = "bar", d = path }))
    end
  end
  return frame.draw(("The distribution of %s at each %s"):format(text.titleOf(series), text.shown(swept.name)), marks)
end

---@type talus.Sketcher
function distributions.sketcher(series)
  local layout = bins.over(series, SKETCH_BINS)
  return function(metric)
    local shares, largest = bins.fill(layout, metric)
    local function x(bin) return (bin - 1) / layout.count * SKETCH_WIDTH end
    local path = element("path", { class = "bar", d = outline(shares, x, SKETCH_HEIGHT, SKETCH_HEIGHT / largest) })
    return element(
      "svg",
      { class = "sketch", width = SKETCH_WIDTH, height = SKETCH_HEIGHT, ["aria-hidden"] = "true", path }
    )
  end
end

---A bar from 0 to 100%, with its interval marked.
---@param estimate talus.Estimate
---@return talus.Markup
function distributions.meter(estimate)
  local function percent(share) return number(share * 100) .. "%" end
  local low, high = (estimate.ci95 or {})[1], (estimate.ci95 or {})[2]
  return element("div", {
    class = "meter",
    element("div", { class = "share", style = "width:" .. percent(estimate.mean) }),
    low
      and element("div", { class = "interval", style = ("left:%s;width:%s"):format(percent(low), percent(high - low)) }),
  })
end

return distributions

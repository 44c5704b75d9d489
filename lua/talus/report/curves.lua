-- Charts of how a mean moves with a swept parameter, or along a series.
local axes = require "talus.report.axes"
local markup = require "talus.report.markup"
local text = require "talus.report.text"

local element, number = markup.element, markup.number

---@alias talus.Line { label?: string, at: table<integer, talus.Estimate> } By position in a sweep.

local MOST_DOTS = 40
-- A mean is rough if it is of fewer trials than this, and another has this many times more.
local FEW_TRIALS, FAR_MORE = 100, 10

local curves = {}

---The positions of a sweep's values, with numbers in rising order.
---@param swept talus.Sweep
---@return integer[]
function curves.order(swept)
  local positions = {}
  for i, value in ipairs(swept.values) do
    positions[i] = { i, type(swept.values[1]) == "number" and tonumber(value) or i }
  end
  table.sort(positions, function(a, b) return a[2] < b[2] end)
  for i, position in ipairs(positions) do
    positions[i] = position[1]
  end
  return positions
end

---The span of the means that can be trusted. A rough one could lie anywhere, and would leave all the others looking alike.
---@param lines talus.Line[]
---@param boundsOf fun(estimate: talus.Estimate): number[]?
---@return number low
---@return number high
---@return table<talus.Estimate, true> rough
function curves.span(lines, boundsOf)
  local low, high, most, rough = math.huge, -math.huge, 0, {}
  for _, line in ipairs(lines) do
    for _, estimate in pairs(line.at) do
      most = math.max(most, estimate.sampleSize)
    end
  end
  for _, line in ipairs(lines) do
    for _, estimate in pairs(line.at) do
      local bounds = boundsOf(estimate) or { estimate.mean, estimate.mean }
      rough[estimate] = estimate.count and estimate.sampleSize < FEW_TRIALS and estimate.sampleSize * FAR_MORE <= most
        or nil
      if not rough[estimate] then
        low, high = math.min(low, bounds[1]), math.max(high, bounds[2])
      end
    end
  end
  return low <= high and low or 0, low <= high and high or 0, rough
end

---@param estimate talus.Estimate
---@param isRough? boolean
---@return string
function curves.figures(estimate, isRough)
  local _, interval = text.estimate(estimate)
  return text.mean(estimate)
    .. (interval ~= "" and (" (%s)"):format(interval) or "")
    .. (isRough and ", " .. text.counted(estimate.sampleSize, "trial") or "")
end

---@param swept talus.Sweep
---@return talus.Axis
---@return number[] places Of its values.
local function axisOf(swept)
  local places, low, high, isWhole = {}, math.huge, -math.huge, true
  for i, value in ipairs(swept.values) do
    places[i] = type(swept.values[1]) == "number" and tonumber(value) or i
    low, high, isWhole = math.min(low, places[i]), math.max(high, places[i]), isWhole and places[i] % 1 == 0
  end
  local title, margin = text.parameter(swept), (high - low) * 0.03
  if type(swept.values[1]) ~= "number" then return axes.listed(swept.values, title), places end
  return axes.linear(low - margin, high + margin, { isWhole = isWhole, title = title }), places
end

---@class talus.Plot
---@field frame talus.Frame
---@field up talus.Axis
---@field swept talus.Sweep
---@field places number[]
---@field rough table<talus.Estimate, true>

---A rough mean may lie outside the chart, and is then drawn at its edge.
---@param plot talus.Plot
---@param value number
---@return number
local function heightOf(plot, value) return plot.frame.y(math.max(plot.up.low, math.min(value, plot.up.high))) end

---A band and the curve through it, broken where the mean is missing or rough.
---@param plot talus.Plot
---@param line talus.Line
---@param boundsOf fun(estimate: talus.Estimate): number[]?
---@return string band
---@return string curve
local function pathsOf(plot, line, boundsOf)
  local curve, bands, upper, lower = {}, {}, {}, {}
  local function endBand()
    if upper[1] then table.insert(bands, ("M%s %sZ"):format(table.concat(upper, " "), table.concat(lower, " "))) end
    upper, lower = {}, {}
  end
  for _, position in ipairs(curves.order(plot.swept)) do
    local estimate = line.at[position]
    local function corner(value)
      return number(plot.frame.x(plot.places[position])) .. "," .. number(heightOf(plot, value))
    end
    if estimate and not plot.rough[estimate] then
      local bounds = boundsOf(estimate) or { estimate.mean, estimate.mean }
      table.insert(curve, (upper[1] and "L" or "M") .. corner(estimate.mean))
      table.insert(upper, corner(bounds[2]))
      table.insert(lower, 1, corner(bounds[1]))
    else
      endBand()
    end
  end
  endBand()
  return table.concat(bands), table.concat(curve)
end

---@param plot talus.Plot
---@param line talus.Line
---@param shift number Sideways, so that the dots of several lines don't hide each other.
---@return any[]
local function dotsOf(plot, line, shift)
  local dots, swept, areFew = {}, plot.swept, #plot.places <= MOST_DOTS
  for _, position in ipairs(curves.order(swept)) do
    local estimate, x = line.at[position], plot.frame.x(plot.places[position]) + shift
    if estimate then
      local bounds, isRough = estimate.ci95 or { estimate.mean, estimate.mean }, plot.rough[estimate]
      local whisker = ("M%s,%sV%s"):format(
        number(x),
        number(heightOf(plot, bounds[1])),
        number(heightOf(plot, bounds[2]))
      )
      local where = ("%s=%s%s"):format(
        text.parameter(swept),
        text.shown(swept.values[position]),
        line.label and ", " .. line.label or ""
      )
      local isHollow = isRough or estimate.isPartial
      local dot = { cx = x, cy = heightOf(plot, estimate.mean), r = (areFew or isHollow) and 2.2 or 0.8 }
      table.insert(dots, {
        areFew and not isRough and element("path", { class = "whisker", d = whisker }),
        axes.mark("circle", dot, where, curves.figures(estimate, isRough)),
        isHollow and element("circle", { class = "hollow", cx = dot.cx, cy = dot.cy, r = 1.4 }) or false,
      })
    end
  end
  return dots
end

---@param estimate talus.Estimate
---@return number[]?
local function intervalOf(estimate) return estimate.ci95 end

---@param estimate talus.Estimate
---@return number[]?
local function spreadOf(estimate)
  return estimate.stddev and { estimate.mean - estimate.stddev, estimate.mean + estimate.stddev }
end

---@param lines talus.Line[]
---@param rough table<talus.Estimate, true>
---@return talus.Markup|false
local function hollowNote(lines, rough)
  local notes = { next(rough) and "rests on few trials, and does not set the scale" }
  for _, line in ipairs(lines) do
    for _, estimate in pairs(line.at) do
      notes.partial = notes.partial or estimate.isPartial
    end
  end
  if notes.partial then table.insert(notes, 1, "is partial") end
  return notes[1] ~= nil and markup.note(("A hollow dot %s."):format(table.concat(notes, ", or ")))
end

---@class talus.CurveOptions
---@field goal? number Drawn as a dashed line.
---@field showsSpread? boolean A paler band, one standard deviation each way.

---Numbers get a curve in a band. Other values have no in-between, so they get only their dots and whiskers.
---@param trend { name: string, kind: talus.MetricKind }
---@param swept talus.Sweep
---@param lines talus.Line[] At most eight, for the colours.
---@param options? talus.CurveOptions
---@return any[]
function curves.chart(trend, swept, lines, options)
  options = options or {}
  local across, places = axisOf(swept)
  local low, high, rough = curves.span(lines, options.showsSpread and spreadOf or intervalOf)
  -- A band about means that are never negative need not take the axis below 0.
  if options.showsSpread and curves.span(lines, intervalOf) >= 0 then low = math.max(low, 0) end
  local isShare, isNumeric = trend.kind == "boolean" or trend.kind == "category", type(swept.values[1]) == "number"
  local up = axes.linear(
    math.min(low, options.goal or low),
    math.max(high, options.goal or high),
    { isShare = isShare, widens = true }
  )
  local frame, marks, legend = axes.frame(across, up), {}, {}
  local plot = { frame = frame, up = up, swept = swept, places = places, rough = rough }
  for i, line in ipairs(lines) do
    local band, curve = pathsOf(plot, line, intervalOf)
    local shift = isNumeric and 0 or (i - (#lines + 1) / 2) * math.min(6, (frame.x(2) - frame.x(1)) / (#lines + 2))
    marks[i] = element("g", {
      class = "c" .. i,
      options.showsSpread and element("path", { class = "spread", d = (pathsOf(plot, line, spreadOf)) }) or false,
      isNumeric and { element("path", { class = "band", d = band }), element("path", { class = "curve", d = curve }) },
      dotsOf(plot, line, shift),
    })
    legend[i] = line.label and element("li", { class = "c" .. i, element("span", { line.label }) })
  end
  if options.goal then
    local y = frame.y(options.goal)
    table.insert(
      marks,
      element("line", { class = "mean", x1 = frame.x(across.low), x2 = frame.x(across.high), y1 = y, y2 = y })
    )
  end
  local chart = frame.draw(("%s against %s"):format(text.shown(trend.name), text.parameter(swept)), marks)
  return { chart, legend[1] and element("ul", { class = "legend", legend }) or false, hollowNote(lines, rough) }
end

return curves

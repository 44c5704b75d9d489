-- Charts of how a mean moves with the swept parameters.
local axes = require "talus.report.axes"
local markup = require "talus.report.markup"
local talus = require "talus"
local text = require "talus.report.text"

local element, number = markup.element, markup.number

---@alias talus.Line { label?: string, at: table<integer, talus.Estimate> } By position in a sweep.

local MOST_DOTS, INTERVALS_IN_A_RAMP = 40, 6

-- From light to dark, so that it reads in grey and to the colour-blind.
local HEAT = { { 250, 246, 214 }, { 160, 214, 180 }, { 62, 168, 184 }, { 40, 96, 166 }, { 32, 38, 104 } }

local trends = {}

---The positions of a sweep's values, with numbers in rising order.
---@param swept talus.Sweep
---@return integer[]
function trends.order(swept)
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

---@param lines talus.Line[]
---@param withIntervals boolean
---@return number, number
local function range(lines, withIntervals)
  local low, high = math.huge, -math.huge
  for _, line in ipairs(lines) do
    for _, estimate in pairs(line.at) do
      local bounds = withIntervals and estimate.ci95 or { estimate.mean, estimate.mean }
      low, high = math.min(low, bounds[1]), math.max(high, bounds[2])
    end
  end
  return low <= high and low or 0, low <= high and high or 0
end

---@param where string
---@param estimate talus.Estimate
---@return talus.Markup
local function tooltip(where, estimate)
  local mean, interval = text.estimate(estimate)
  return element("title", { where, ": ", mean, interval ~= "" and (" (%s)"):format(interval) })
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
  local title, margin = text.shown(swept.name), (high - low) * 0.03
  if type(swept.values[1]) ~= "number" then return axes.listed(swept.values, title), places end
  return axes.linear(low - margin, high + margin, { isWhole = isWhole, title = title }), places
end

---Numbers get a curve in a band, broken where the metric is missing. Other values have no in-between,
---so they get only their dots and whiskers.
---@param frame talus.Frame
---@param swept talus.Sweep
---@param places number[]
---@param line talus.Line
---@return any[]
local function marksOf(frame, swept, places, line)
  local curve, bands, dots, upper, lower = {}, {}, {}, {}, {}
  local function endBand()
    if upper[1] then table.insert(bands, ("M%s %sZ"):format(table.concat(upper, " "), table.concat(lower, " "))) end
    upper, lower = {}, {}
  end
  for _, position in ipairs(trends.order(swept)) do
    local estimate, x = line.at[position], frame.x(places[position])
    if estimate then
      local function corner(value) return number(x) .. "," .. number(frame.y(value)) end
      local bounds = estimate.ci95 or { estimate.mean, estimate.mean }
      table.insert(curve, (upper[1] and "L" or "M") .. corner(estimate.mean))
      table.insert(upper, corner(bounds[2]))
      table.insert(lower, 1, corner(bounds[1]))
      local where = ("%s=%s%s"):format(
        text.shown(swept.name),
        text.shown(swept.values[position]),
        line.label and ", " .. line.label or ""
      )
      table.insert(dots, {
        #places <= MOST_DOTS
          and element("path", { class = "whisker", d = "M" .. corner(bounds[1]) .. "L" .. corner(bounds[2]) }),
        element(
          "circle",
          { cx = x, cy = frame.y(estimate.mean), r = #places <= MOST_DOTS and 2.6 or 1, tooltip(where, estimate) }
        ),
      })
    else
      endBand()
    end
  end
  endBand()
  if type(swept.values[1]) ~= "number" then return dots end
  return {
    element("path", { class = "band", d = table.concat(bands) }),
    element("path", { class = "curve", d = table.concat(curve) }),
    dots,
  }
end

---@param series talus.Series
---@param swept talus.Sweep
---@param lines talus.Line[] At most eight, for the colours.
---@return any[]
function trends.curves(series, swept, lines)
  local across, places = axisOf(swept)
  local low, high = range(lines, true)
  local frame = axes.frame(across, axes.linear(low, high, { isShare = series.kind ~= "number", widens = true }))
  local marks, legend = {}, {}
  for i, line in ipairs(lines) do
    marks[i] = element("g", { class = "c" .. i, marksOf(frame, swept, places, line) })
    legend[i] = line.label and element("li", { class = "c" .. i, element("span", { line.label }) })
  end
  local chart = frame.draw(("%s against %s"):format(text.shown(series.name), text.shown(swept.name)), marks)
  return { chart, legend[1] and element("ul", { class = "legend", legend }) }
end

---@param heat number From 0 to 1.
---@return string
local function colour(heat)
  local step = math.min(math.floor(heat * (#HEAT - 1)), #HEAT - 2)
  local part, channels = heat * (#HEAT - 1) - step, {}
  for i = 1, 3 do
    channels[i] = ("%02x"):format(math.floor(HEAT[step + 1][i] * (1 - part) + HEAT[step + 2][i] * part + 0.5))
  end
  return "#" .. table.concat(channels)
end

---@param series talus.Series
---@param mean number
---@param span number From the least mean to the greatest.
---@return string
local function brief(series, mean, span)
  if series.kind ~= "number" then
    -- Nearly never and nearly always must not read as never and always.
    local form, least = span < 0.05 and "%.1f%%" or "%.0f%%", span < 0.05 and 0.001 or 0.01
    if mean > 0 and mean < least then return "<" .. form:format(least * 100) end
    if mean < 1 and mean > 1 - least then return ">" .. form:format(100 - least * 100) end
    return form:format(mean * 100)
  end
  return math.abs(mean) < 1000 and ("%.3g"):format(mean) or talus.formatNumber(math.floor(mean + 0.5))
end

---@param swept talus.Sweep
---@return talus.Axis
local function listedInOrder(swept)
  local values = {}
  for i, position in ipairs(trends.order(swept)) do
    values[i] = swept.values[position]
  end
  return axes.listed(values, text.shown(swept.name))
end

---Differences that are within the usual interval must look small.
---@param series talus.Series
---@param low number
---@param high number
---@return number, number
local function widened(series, low, high)
  local widths = {}
  for _, estimate in pairs(series.at) do
    widths[#widths + 1] = estimate.ci95 and estimate.ci95[2] - estimate.ci95[1]
  end
  table.sort(widths)
  local margin = math.max(0, INTERVALS_IN_A_RAMP * (widths[math.ceil(#widths / 2)] or 0) - (high - low)) / 2
  if series.kind == "number" then return low - margin, high + margin end
  return math.max(0, low - margin), math.min(1, high + margin)
end

---The colours span the whole series, so that the maps of a larger grid can be compared.
---@param series talus.Series
---@param across talus.Sweep
---@param up talus.Sweep
---@param lines talus.Line[] One for each value of `up`.
---@return any[]
function trends.heatMap(series, across, up, lines)
  local frame, cells = axes.frame(listedInOrder(across), listedInOrder(up)), {}
  local low, high = range({ series }, false)
  low, high = widened(series, low, high)
  local width, height, columns = frame.x(2) - frame.x(1), frame.y(1) - frame.y(2), trends.order(across)
  local function addCell(estimate, x, y, where)
    local heat, label =
      high > low and (estimate.mean - low) / (high - low) or 0.5, brief(series, estimate.mean, high - low)
    local cell = { class = "cell", x = x - width / 2, y = y - height / 2, width = width, height = height }
    cell.fill, cell[1] = colour(heat), tooltip(where, estimate)
    local fits = width > #label * 7 + 4 and height > 14
    table.insert(cells, {
      element("rect", cell),
      fits and element("text", { class = heat > 0.55 and "light" or "dark", x = x, y = y + 4, label }),
    })
  end
  for row, which in ipairs(trends.order(up)) do
    for column, position in ipairs(columns) do
      local where = ("%s=%s, %s"):format(
        text.shown(across.name),
        text.shown(across.values[position]),
        lines[which].label
      )
      if lines[which].at[position] then addCell(lines[which].at[position], frame.x(column), frame.y(row), where) end
    end
  end
  local stops = {}
  for i = 1, #HEAT do
    stops[i] = colour((i - 1) / (#HEAT - 1))
  end
  local ramp = element("i", { style = ("background:linear-gradient(90deg,%s)"):format(table.concat(stops, ",")) })
  return {
    frame.draw(("%s by %s and %s"):format(text.titleOf(series), text.shown(across.name), text.shown(up.name)), cells),
    element("p", { class = "ramp", brief(series, low, high - low), ramp, brief(series, high, high - low) }),
  }
end

return trends

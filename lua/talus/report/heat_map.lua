-- A heat map: how a mean moves with two swept parameters.
local axes = require "talus.report.axes"
local curves = require "talus.report.curves"
local markup = require "talus.report.markup"
local talus = require "talus"
local text = require "talus.report.text"

local element = markup.element

local INTERVALS_IN_A_RAMP = 6
-- The room that a letter takes in a narrow chart, and in a wide one, whose text is smaller beside its cells.
local LETTER, WIDE_LETTER = 7.4, 5.4

-- From light to dark, so that it reads in grey and to the colour-blind.
local HEAT = { { 250, 246, 214 }, { 160, 214, 180 }, { 62, 168, 184 }, { 40, 96, 166 }, { 32, 38, 104 } }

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

---@param isShare boolean
---@param mean number
---@param span number From the least mean to the greatest.
---@return string
local function brief(isShare, mean, span)
  if isShare then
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
  for i, position in ipairs(curves.order(swept)) do
    values[i] = swept.values[position]
  end
  return axes.listed(values, text.parameter(swept))
end

---@class talus.Ramp
---@field low number
---@field high number
---@field isShare boolean
---@field rough table<talus.Estimate, true>

---The colours span the whole trend, so that the maps of a larger grid can be compared. Differences that are within the
---usual interval must look small.
---@param trend talus.Trend
---@return talus.Ramp
local function rampOf(trend)
  local low, high, rough = curves.span({ trend }, function() end)
  local widths, isShare = {}, trend.kind == "boolean" or trend.kind == "category"
  for _, estimate in pairs(trend.at) do
    widths[#widths + 1] = not rough[estimate] and estimate.ci95 and estimate.ci95[2] - estimate.ci95[1] or nil
  end
  table.sort(widths)
  local margin = math.max(0, INTERVALS_IN_A_RAMP * (widths[math.ceil(#widths / 2)] or 0) - (high - low)) / 2
  low, high = low - margin, high + margin
  return {
    low = isShare and math.max(0, low) or low,
    high = isShare and math.min(1, high) or high,
    isShare = isShare,
    rough = rough,
  }
end

---@param ramp talus.Ramp
---@param estimate talus.Estimate
---@param box { x: number, y: number, width: number, height: number } Around its centre.
---@param where string
---@return any[]
local function cellOf(ramp, estimate, box, where)
  local span, isRough = ramp.high - ramp.low, ramp.rough[estimate]
  local heat = span > 0 and (estimate.mean - ramp.low) / span or 0.5
  local label = brief(ramp.isShare, estimate.mean, span) .. (estimate.isPartial and "*" or "")
  local cell = { x = box.x - box.width / 2, y = box.y - box.height / 2, width = box.width, height = box.height }
  cell.class, cell.fill = isRough and "cell rough" or "cell", not isRough and colour(heat) or nil
  local function fits(letter) return box.width > #label * letter + 2 and box.height > letter * 1.8 end
  local class = (isRough and "" or heat > 0.55 and "light" or "dark") .. (fits(LETTER) and "" or " wide-only")
  return {
    axes.mark("rect", cell, where, curves.figures(estimate, isRough)),
    fits(WIDE_LETTER) and element("text", { class = class, x = box.x, y = box.y, dy = ".35em", label }),
  }
end

---@param trend talus.Trend
---@param across talus.Sweep
---@param up talus.Sweep
---@param lines talus.Line[] One for each value of `up`.
---@return any[]
return function(trend, across, up, lines)
  local frame, ramp, cells, stops = axes.frame(listedInOrder(across), listedInOrder(up)), rampOf(trend), {}, {}
  local width, height, columns = frame.x(2) - frame.x(1), frame.y(1) - frame.y(2), curves.order(across)
  local hasRough, hasPartial = false, false
  for row, which in ipairs(curves.order(up)) do
    for column, position in ipairs(columns) do
      local estimate = lines[which].at[position]
      local where = ("%s=%s, %s"):format(
        text.parameter(across),
        text.shown(across.values[position]),
        lines[which].label
      )
      local box = { x = frame.x(column), y = frame.y(row), width = width, height = height }
      cells[#cells + 1] = estimate and cellOf(ramp, estimate, box, where)
      hasRough, hasPartial =
        hasRough or ramp.rough[estimate] == true, hasPartial or estimate and estimate.isPartial or false
    end
  end
  for i = 1, #HEAT do
    stops[i] = colour((i - 1) / (#HEAT - 1))
  end
  local key = element("i", { style = ("background:linear-gradient(90deg,%s)"):format(table.concat(stops, ",")) })
  local function edge(mean) return brief(ramp.isShare, mean, ramp.high - ramp.low) end
  return {
    frame.draw(("%s by %s and %s"):format(text.titleOf(trend), text.parameter(across), text.parameter(up)), cells),
    element("p", { class = "ramp", edge(ramp.low), key, edge(ramp.high) }),
    hasRough and markup.note "A grey cell rests on few trials, and does not set the scale.",
    hasPartial and markup.note "A figure with a * is partial.",
  }
end

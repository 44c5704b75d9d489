-- The scales of a chart, and the frame that shows them.
local markup = require "talus.report.markup"
local text = require "talus.report.text"

local element = markup.element

---@alias talus.Tick { at: number, label: string }

---@class talus.Axis
---@field low number
---@field high number
---@field ticks talus.Tick[]
---@field title? string

---@class talus.Frame
---@field x fun(value: number): number
---@field y fun(value: number): number
---@field draw fun(label: string, marks: any[]): talus.Markup

local WIDTH, HEIGHT, TOP, RIGHT, BOTTOM = 480, 260, 12, 18, 44
local LETTER, LONGEST_LABEL = 6.8, 14

local axes = {}

---A step of 1, 2 or 5 times a power of ten that cuts the span in about five.
---@param span number
---@return number
local function roundStep(span)
  local power = 10 ^ tonumber(("%.3e"):format(span / 6):match "e(.*)")
  for _, times in ipairs { 1, 2, 5 } do
    if times * power >= span / 6 then return times * power end
  end
  return 10 * power
end

---@class talus.AxisOptions
---@field isShare? boolean
---@field isWhole? boolean
---@field widens? boolean To the round numbers outside.
---@field title? string

---@param low number
---@param high number
---@param options talus.AxisOptions
---@return talus.Axis
function axes.linear(low, high, options)
  if high - low <= math.max(math.abs(high) * 1e-12, 1e-300) then
    local margin = math.max(math.abs(high) * 1e-6, options.isShare and 0.05 or 1)
    low, high = low - margin, high + margin
  end
  if options.isShare then
    low, high = math.max(low, 0), math.min(high, 1)
  end
  local step, ticks = math.max(roundStep(high - low), options.isWhole and 1 or 0), {}
  if options.widens then
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
  end
  for i = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) do
    local label = options.isShare and ("%.12g%%"):format(i * step * 100) or ("%.14g"):format(i * step)
    ticks[#ticks + 1] = { at = i * step, label = label }
  end
  return { low = low, high = high, ticks = ticks, title = options.title }
end

---Evenly spaced, at 1, 2 and so on.
---@param values any[]
---@param title? string
---@return talus.Axis
function axes.listed(values, title)
  local ticks = {}
  for i, value in ipairs(values) do
    ticks[i] = { at = i, label = text.shortened(text.shown(value), LONGEST_LABEL) }
  end
  return { low = 0.5, high = #values + 0.5, ticks = ticks, title = title }
end

---@param axis talus.Axis
---@return number
local function widestLabel(axis)
  local widest = 0
  for _, tick in ipairs(axis.ticks) do
    widest = math.max(widest, text.width(tick.label) * LETTER)
  end
  return widest
end

---Every so many, so that the labels don't touch.
---@param ticks talus.Tick[]
---@param room integer
---@return talus.Tick[]
local function thinned(ticks, room)
  local kept = {}
  for i = 1, #ticks, math.max(1, math.ceil(#ticks / math.max(room, 1))) do
    kept[#kept + 1] = ticks[i]
  end
  return kept
end

---@param across talus.Axis
---@param up talus.Axis
---@return talus.Frame
function axes.frame(across, up)
  local left, right, bottom = widestLabel(up) + (up.title and 32 or 14), WIDTH - RIGHT, HEIGHT - BOTTOM
  local function x(value) return left + (value - across.low) / (across.high - across.low) * (right - left) end
  local function y(value) return bottom - (value - up.low) / (up.high - up.low) * (bottom - TOP) end
  local parts = {}
  for _, tick in ipairs(thinned(up.ticks, 13)) do
    table.insert(parts, element("line", { class = "grid", x1 = left, x2 = right, y1 = y(tick.at), y2 = y(tick.at) }))
    table.insert(parts, element("text", { class = "end", x = left - 8, y = y(tick.at) + 4, tick.label }))
  end
  for _, tick in ipairs(thinned(across.ticks, math.floor((right - left) / (widestLabel(across) + 8)))) do
    table.insert(parts, element("text", { x = x(tick.at), y = bottom + 18, tick.label }))
  end
  if across.title then
    table.insert(parts, element("text", { class = "axis", x = (left + right) / 2, y = HEIGHT - 6, across.title }))
  end
  if up.title then
    table.insert(
      parts,
      element("text", { class = "axis", transform = "rotate(-90)", x = -(TOP + bottom) / 2, y = 12, up.title })
    )
  end
  local function draw(label, marks)
    return element(
      "svg",
      { viewBox = ("0 0 %d %d"):format(WIDTH, HEIGHT), role = "img", ["aria-label"] = label, parts, marks }
    )
  end
  return { x = x, y = y, draw = draw }
end

return axes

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

-- A chart is laid out for a phone, where a unit is a pixel and its text is 12 of them. In a wider card the whole is scaled
-- up, and the style sheet makes the text smaller to match.
local WIDTH, HEIGHT, TOP, RIGHT, BOTTOM = 340, 236, 10, 14, 58
local LETTER, LINE, LONGEST_LABEL, LONGEST_TITLE = 7.4, 15, 12, 44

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

---The end of a long path says more than its start.
---@param title string
---@param room number
---@return string
local function shortTitle(title, room)
  local short = title
  while text.width(short) * LETTER > room and short:find "[^.]%.[^.]" do
    short = "…" .. short:match "%.(.*)$"
  end
  return text.shortened(short, math.floor(room / LETTER))
end

---A shape that tells its figures under the chart when it is tapped or pointed at. The page has no script, so the style
---sheet shows the text that follows the shape.
---@param name string
---@param attributes table
---@param where string
---@param figures string
---@return talus.Markup[]
function axes.mark(name, attributes, where, figures)
  attributes.tabindex, attributes[1] = "-1", element("title", { where, ": ", figures })
  local function line(words, y) return element("tspan", { x = WIDTH / 2, y = y, text.shortened(words, LONGEST_TITLE) }) end
  return {
    element(name, attributes),
    element("text", { class = "tip", line(where, HEIGHT - LINE - 6), line(figures, HEIGHT - 6) }),
  }
end

---@param across talus.Axis
---@param up talus.Axis
---@return talus.Frame
function axes.frame(across, up)
  local left, right, bottom = widestLabel(up) + (up.title and 26 or 10), WIDTH - RIGHT, HEIGHT - BOTTOM
  local function x(value) return left + (value - across.low) / (across.high - across.low) * (right - left) end
  local function y(value) return bottom - (value - up.low) / (up.high - up.low) * (bottom - TOP) end
  local parts = {}
  for _, tick in ipairs(thinned(up.ticks, math.floor((bottom - TOP) / (LINE - 1)))) do
    table.insert(parts, element("line", { class = "grid", x1 = left, x2 = right, y1 = y(tick.at), y2 = y(tick.at) }))
    table.insert(parts, element("text", { class = "end", x = left - 6, y = y(tick.at), dy = ".35em", tick.label }))
  end
  for _, tick in ipairs(thinned(across.ticks, math.floor((right - left) / (widestLabel(across) + 8)))) do
    table.insert(parts, element("text", { x = x(tick.at), y = bottom + LINE, tick.label }))
  end
  if across.title then
    table.insert(
      parts,
      element("text", {
        class = "axis across",
        x = (left + right) / 2,
        y = bottom + 2 * LINE + 4,
        shortTitle(across.title, right - left),
      })
    )
  end
  if up.title then
    table.insert(
      parts,
      element("text", {
        class = "axis",
        transform = "rotate(-90)",
        x = -(TOP + bottom) / 2,
        y = 11,
        shortTitle(up.title, HEIGHT - BOTTOM),
      })
    )
  end
  local function draw(label, marks)
    local chart = { viewBox = ("0 0 %d %d"):format(WIDTH, HEIGHT), role = "img", ["aria-label"] = label, parts, marks }
    return element("div", { class = "chart", element("svg", chart) })
  end
  return { x = x, y = y, draw = draw }
end

return axes

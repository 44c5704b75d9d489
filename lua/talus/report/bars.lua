-- Bars with their intervals. They are HTML and not SVG, so that a long label wraps.
local markup = require "talus.report.markup"

local element = markup.element

---@class talus.Bar
---@field label string
---@field mean number
---@field ci95? number[]
---@field shown string Its figure.
---@field isUnsure? boolean It is drawn paler.

local bars = {}

---A bar from 0 to the mean, on a track that spans a range with 0 in it.
---@param bar { mean: number, ci95: number[]?, isUnsure: boolean? }
---@param low number
---@param high number
---@return talus.Markup
function bars.one(bar, low, high)
  local function style(from, to)
    local function percent(length) return markup.number(length / (high - low) * 100) .. "%" end
    return ("left:%s;width:%s"):format(percent(from - low), percent(to - from))
  end
  return element("div", {
    class = "meter",
    element("div", {
      class = bar.isUnsure and "share unsure" or "share",
      style = style(math.min(bar.mean, 0), math.max(bar.mean, 0)),
    }),
    low < 0 and element("div", { class = "zero", style = style(0, 0) }),
    bar.ci95 and element("div", { class = "interval", style = style(bar.ci95[1], bar.ci95[2]) }) or false,
  })
end

---Bars on one scale.
---@param list talus.Bar[]
---@param isShare? boolean If so, the scale is from 0 to 100%.
---@return talus.Markup
function bars.list(list, isShare)
  local rows, low, high = {}, 0, isShare and 1 or 0
  for _, bar in ipairs(list) do
    local bounds = bar.ci95 or { bar.mean, bar.mean }
    low, high = math.min(low, bounds[1], bar.mean), math.max(high, bounds[2], bar.mean)
  end
  for i, bar in ipairs(list) do
    rows[i] = {
      element("span", { markup.path(bar.label) }),
      bars.one(bar, low, high > low and high or 1),
      element("b", { bar.shown }),
    }
  end
  return element("div", { class = "bars", rows })
end

return bars

-- The odds of some dice, side by side: in rows of totals, and as a page.
local curves = require "talus.report.curves"
local markup = require "talus.report.markup"
local style = require "talus.report.style"
local talus = require "talus"

local element = markup.element

local MOST_ROWS = 60
local LEAST_SHOWN = 0.00005 -- What would print as 0.00%.

---@alias talus.DiceOdds { text: string, odds: talus.Odds }

---@class talus.OddsRow
---@field label string
---@field low integer
---@field high integer
---@field p number[] For each notation.
---@field atLeast number[] The same.

local dice = {}

---@param p number
---@return string
function dice.percent(p) return p == 0 and "" or p < LEAST_SHOWN and "<0.01%" or ("%.2f%%"):format(p * 100) end

---@param entry talus.DiceOdds
---@return string
function dice.summary(entry)
  local odds, variance = entry.odds, 0
  for _, value in ipairs(odds.values) do
    variance = variance + (value - odds.mean) ^ 2 * odds.p[value]
  end
  local mean = math.abs(odds.mean) < 1e-9 and 0 or odds.mean --[[@as number]]
  local shownMean = (math.abs(mean) < 1e4 and "%.6g" or "%.1f"):format(mean)
  return ("%s: mean %s, standard deviation %.4g"):format(entry.text, shownMean, math.sqrt(variance))
end

---The positions of the first and last totals that are outside the thin tails.
---@param values integer[]
---@param p table<integer, number>
---@return integer, integer
local function shownRange(values, p)
  local first, last = 1, #values
  local below, above = p[values[first]], p[values[last]]
  while below < LEAST_SHOWN do
    first = first + 1
    below = below + p[values[first]]
  end
  while above < LEAST_SHOWN do
    last = last - 1
    above = above + p[values[last]]
  end
  return first, last
end

---Neighbouring totals share a row if there are too many. Each thin tail has one.
---@param entries talus.DiceOdds[]
---@return talus.OddsRow[]
function dice.rows(entries)
  local sums, isEndless, left = {}, false, {}
  for i, entry in ipairs(entries) do
    for _, value in ipairs(entry.odds.values) do
      sums[value] = (sums[value] or 0) + entry.odds.p[value]
    end
    isEndless, left[i] = isEndless or entry.odds.residual > 0, 1
  end
  local values, rows = talus.keys(sums), {}
  local first, last = 1, #values
  if last > MOST_ROWS or isEndless then
    first, last = shownRange(values, sums)
  end
  local perRow = math.ceil((last - first + 1) / MOST_ROWS)
  for at, value in ipairs(values) do
    if at == 1 or at == last + 1 or at >= first and at <= last and (at - first) % perRow == 0 then
      rows[#rows + 1] = { low = value, p = {}, atLeast = {} }
    end
    local row = rows[#rows]
    row.high, row.label = value, row.low == value and tostring(value) or ("%d to %d"):format(row.low, value)
    for i, entry in ipairs(entries) do
      local p, totals = entry.odds.p[value] or 0, entry.odds.values
      row.atLeast[i] = row.atLeast[i] or value <= totals[#totals] and math.max(left[i], p) or 0
      row.p[i], left[i] = (row.p[i] or 0) + p, left[i] - p
    end
  end
  if isEndless and rows[#rows].low < rows[#rows].high then rows[#rows].label = rows[#rows].low .. " or more" end
  return rows
end

---@param title string
---@param entries talus.DiceOdds[]
---@param rows talus.OddsRow[]
---@param field "p"|"atLeast"
---@return talus.Markup
local function chart(title, entries, rows, field)
  local totals, lines = {}, {}
  for i, entry in ipairs(entries) do
    lines[i] = { label = entry.text, at = {} }
    for at, row in ipairs(rows) do
      local isTail = at == 1 and rows[2] and row.p[i] < LEAST_SHOWN and row.low < row.high
      totals[at] = totals[at] or isTail and row.high or row.low
      lines[i].at[at] = { mean = row[field][i], isShare = true, sampleSize = 1 }
    end
  end
  local drawn = curves.chart({ name = title, kind = "boolean" }, { name = "total", values = totals }, lines)
  return element("section", { class = "card", element("h3", { title }), drawn })
end

---@param entries talus.DiceOdds[] At most eight, for the colours.
---@return string
function dice.page(entries)
  local rows, summaries, heads, lines = dice.rows(entries), {}, {}, {}
  for i, entry in ipairs(entries) do
    summaries[i] = element("li", { dice.summary(entry) })
    heads[i] = { element("th", { entry.text }), element("th", { "at least" }) }
  end
  for at, row in ipairs(rows) do
    local cells = {}
    for i = 1, #entries do
      cells[i] = { element("td", { dice.percent(row.p[i]) }), element("td", { dice.percent(row.atLeast[i]) }) }
    end
    lines[at] = element("tr", { element("td", { class = "label", row.label }), cells })
  end
  local head = element("tr", { element("th", { class = "label", "total" }), heads })
  local body = element("main", {
    element("header", { element("h1", { "Exact odds" }), element("ul", { class = "settings", summaries }) }),
    element("h2", { "The charts" }),
    element(
      "div",
      { class = "cards", chart("Chance", entries, rows, "p"), chart("At least", entries, rows, "atLeast") }
    ),
    element("h2", { "The figures" }),
    element(
      "section",
      { class = "card figures", element("div", { class = "scroll", element("table", { head, lines }) }) }
    ),
  })
  return markup.page("Exact odds", style, body)
end

return dice

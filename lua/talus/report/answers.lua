-- The cards that answer `--compare`, `--sensitivity` and `--find`. They come first in a report.
local bars = require "talus.report.bars"
local comparisons = require "talus.report.comparisons"
local curves = require "talus.report.curves"
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local figures = require "talus.report.figures"
local layout = require "talus.report.layout"
local markup = require "talus.report.markup"
local talus = require "talus"
local text = require "talus.report.text"

---@param label string
---@param estimate talus.Estimate It has a difference.
---@return talus.Bar
local function barOf(label, estimate)
  local difference, isUnsure = assert(estimate.difference), differences.verdict(estimate) == "can't tell"
  return {
    label = label,
    mean = difference.mean,
    ci95 = difference.ci95,
    shown = (text.difference(estimate)),
    isUnsure = isUnsure,
  }
end

---With one sweep the page has named the parameter already, so the value is enough.
---@param run talus.RunReport
---@param point integer
---@return string
local function labelOf(run, point)
  local params = run.points[point].params
  if run.sweeps[2] or differences.areOfSensitivity(run) then return text.point(run.sweeps, params) end
  return text.shown(params[run.sweeps[1].name])
end

---@param title string
---@param list talus.Bar[]
---@param sentence? string
---@return talus.Markup|false
local function cardOf(title, list, sentence)
  local shown, hasUnsure = rawget(table, "move")(list, 1, layout.MOST_BARS, 1, {}), false
  for _, bar in ipairs(shown) do
    hasUnsure = hasUnsure or bar.isUnsure
  end
  return shown[1] ~= nil
    and layout.card(title, false, {
      sentence ~= nil and markup.element("p", { class = "sentence", sentence }),
      bars.list(shown),
      hasUnsure and markup.note "A pale bar may be chance.",
      layout.leftOut(#shown, #list, "differences"),
    })
end

---@param run talus.RunReport
---@param trend talus.Trend
---@return talus.Markup|false
local function ofTrend(run, trend)
  local list = {}
  if differences.areOfSensitivity(run) then
    for i, worth in ipairs(differences.ranked(run, trend)) do
      list[i] = barOf(text.raise(worth.swept), worth.estimate)
    end
    return cardOf(comparisons.baseline(trend), list)
  end
  for point, estimate in talus.pairs(trend.at) do
    list[#list + 1] = estimate.difference and barOf(labelOf(run, point), estimate)
  end
  return cardOf(text.titleOf(trend) .. ": differences", list, comparisons.sentence(run, trend))
end

---The parts that change most say why the points differ.
---@param run talus.RunReport
---@param group talus.Trend[]
---@return talus.Markup|false
local function ofBreakdown(run, group)
  local list = {}
  for _, trend in ipairs(group) do
    for point, estimate in talus.pairs(trend.at) do
      local label = text.shown(trend.category) .. (run.points[3] and " at " .. labelOf(run, point) or "")
      if estimate.difference and estimate.difference.mean ~= 0 then list[#list + 1] = barOf(label, estimate) end
    end
  end
  list = estimates.largestFirst(list, function(bar) return math.abs(bar.mean) end)
  return cardOf(text.shown(group[1].name) .. ": largest differences", list)
end

---@param run talus.RunReport
---@return talus.Markup|false
local function ofFind(run)
  local found, trend = assert(run.found), figures.goalTrend(run)
  local answer = found.value and ("%s = %s"):format(text.parameter(found), talus.formatNumber(found.value))
  return trend ~= nil
    and layout.card(text.titleOf(trend) .. ": the search", true, {
      layout.pair({
        layout.headline(answer or "No one value", ""),
        markup.element("p", { class = "sentence", found.text and (found.text:gsub("\n", " ")) }),
      }, {
        curves.chart(trend, run.sweeps[1], { { at = trend.at } }, { goal = found.goal }),
        markup.note "The dashed line is the goal.",
      }),
    })
end

---Shares come first, as they do among the other cards.
---@param run talus.RunReport
---@return any[]
return function(run)
  if run.found then return { ofFind(run) } end
  if not (differences.areOfComparison(run) or differences.areOfSensitivity(run)) then return {} end
  local cards = { boolean = {}, category = {}, number = {}, breakdown = {} }
  for _, group in ipairs(estimates.trends(run)) do
    local kind = group[1].kind
    if kind == "breakdown" then
      table.insert(cards.breakdown, ofBreakdown(run, group))
    elseif cards[kind] then
      for _, trend in ipairs(estimates.ranked(group, layout.MOST_LINES)) do
        table.insert(cards[kind], ofTrend(run, trend))
      end
      local what = ("categories of %s"):format(text.shown(group[1].name))
      table.insert(cards[kind], layout.leftOut(layout.MOST_LINES, #group, what))
    end
  end
  return { cards.boolean, cards.category, cards.number, cards.breakdown }
end

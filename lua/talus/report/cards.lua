-- A report's charts: a card for each metric, of the kind that suits it and the number of sweeps.
local bars = require "talus.report.bars"
local choices = require "talus.report.choices"
local curves = require "talus.report.curves"
local differences = require "talus.report.differences"
local distributions = require "talus.report.distributions"
local estimates = require "talus.report.estimates"
local heatMap = require "talus.report.heat_map"
local layout = require "talus.report.layout"
local markup = require "talus.report.markup"
local parts = require "talus.report.parts"
local talus = require "talus"
local text = require "talus.report.text"

local element, card, pair, leftOut, some = markup.element, layout.card, layout.pair, layout.leftOut, layout.some

local NOUNS = { category = "categories", breakdown = "parts" }

---@param metric talus.Metric
---@return talus.Markup
local function extremes(metric)
  local function extreme(value, trial)
    return text.figure(value) .. (trial and " in trial " .. talus.formatNumber(trial) or "")
  end
  local form = "From %s to %s; the median is %s, and the dashed line is the mean."
  return markup.note(
    form:format(extreme(metric.min, metric.minTrial), extreme(metric.max, metric.maxTrial), text.figure(metric.p50))
  )
end

---@param group talus.Trend[]
---@return talus.Markup
local function ofOnePoint(group)
  local trend, list = group[1], {}
  if trend.category then
    for i, part in ipairs(estimates.ranked(group, layout.MOST_BARS)) do
      local estimate = part.at[1]
      list[i] =
        { label = text.shown(part.category), mean = estimate.mean, ci95 = estimate.ci95, shown = text.mean(estimate) }
    end
    local isCategory = trend.kind == "category"
    return card(
      text.shown(trend.name),
      isCategory,
      { bars.list(list, isCategory), leftOut(#list, #group, NOUNS[trend.kind]) }
    )
  end
  local estimate = trend.at[1]
  local mean, interval = text.estimate(estimate)
  return card(text.shown(trend.name), false, {
    layout.headline(mean, interval .. (estimate.isPartial and " (partial)" or "")),
    trend.kind == "number" and { distributions.histogram(trend), extremes(estimate.metric) }
      or bars.one(estimate, 0, 1),
  })
end

---@param group talus.Trend[]
---@param swept talus.Sweep
---@return talus.Markup
local function ofOneSweep(group, swept)
  local trend, lines = group[1], {}
  local isLarge = {}
  for _, shown in ipairs(estimates.ranked(group, layout.MOST_LINES)) do
    isLarge[shown] = true
  end
  -- By name and not by rank, so that a side has the same colour in each report.
  for _, shown in ipairs(group) do
    lines[#lines + 1] = isLarge[shown] and { label = shown.category and text.shown(shown.category), at = shown.at }
  end
  local title, chart = text.shown(trend.name), curves.chart(trend, swept, lines)
  if trend.kind == "boolean" then return card(title, false, chart) end
  local points = some(curves.order(swept), layout.MOST_RIDGES)
  local beside = trend.kind == "number" and distributions.ridges(trend, swept, points)
    or distributions.stacks(trend, lines, swept, points)
  return card(title, true, {
    pair(chart, { beside, leftOut(#points, #swept.values, "values") }),
    leftOut(#lines, #group, NOUNS[trend.kind]),
  })
end

---A heat map and curves of the first two sweeps, for each setting of any others.
---@param trend talus.Trend
---@param run talus.RunReport
---@param note? talus.Markup|false
---@return talus.Markup
local function ofGrid(trend, run, note)
  local across, up, others, settings, panels = run.sweeps[1], run.sweeps[2], {}, { 1 }, {}
  for i = 3, #run.sweeps do
    others[i - 2] = run.sweeps[i]
    for setting = #settings + 1, #settings * #run.sweeps[i].values do
      settings[setting] = setting
    end
  end
  for _, setting in ipairs(some(settings, layout.MOST_PANELS)) do
    local lines, shown = {}, {}
    for row, value in ipairs(up.values) do
      lines[row] = { label = text.parameter(up) .. "=" .. text.shown(value), at = {} }
      for column = 1, #across.values do
        lines[row].at[column] = trend.at[((column - 1) * #up.values + row - 1) * #settings + setting]
      end
    end
    for i, row in ipairs(some(curves.order(up), layout.MOST_LINES)) do
      shown[i] = lines[row]
    end
    panels[#panels + 1] = run.points[setting]
      and {
        others[1] ~= nil and element("h4", { text.at(others, run.points[setting].params) }),
        pair(
          heatMap(trend, across, up, lines),
          { curves.chart(trend, across, shown), leftOut(#shown, #lines, "curves") }
        ),
      }
  end
  return card(text.titleOf(trend), true, { panels, leftOut(#panels, #settings, "settings of the other sweeps"), note })
end

---A curve along the series for some of the run's points, and beside it how many trials got that far.
---@param group talus.Trend[]
---@param run talus.RunReport
---@return talus.Markup
local function ofSeries(group, run)
  local along, points, means, reaches = { name = "point of the series", values = {} }, {}, {}, {}
  for number in ipairs(run.points) do
    points[number] = number
  end
  for i, number in ipairs(some(points, layout.MOST_LINES)) do
    local label = run.sweeps[1] and text.point(run.sweeps, run.points[number].params) or nil
    means[i], reaches[i] = { label = label, at = {} }, { label = label, at = {} }
    for position, trend in ipairs(group) do
      local estimate = trend.at[number]
      along.values[position], means[i].at[position] = position, estimate
      reaches[i].at[position] = estimate
        and { mean = parts.reach(estimate), isShare = true, count = estimate.count, sampleSize = estimate.metric.count }
    end
  end
  local showsSpread = not means[2]
  return card(text.shown(group[1].name), true, {
    pair({
      element("h4", { "The mean of the trials that reach each point" }),
      curves.chart(group[1], along, means, { showsSpread = showsSpread }),
      showsSpread and markup.note "The pale band is one standard deviation each way.",
    }, {
      element("h4", { "How many trials reach it" }),
      curves.chart({ name = "the share of trials", kind = "boolean" }, along, reaches),
    }),
    leftOut(#means, #points, "curves"),
  })
end

---A solution has only a mean, so there is no distribution to draw.
---@param run talus.RunReport
---@return talus.Markup
local function ofValue(run)
  local trend = estimates.trends(run)[1][1]
  if run.sweeps[2] then return ofGrid(trend, run) end
  if run.sweeps[1] then return card("value", false, curves.chart(trend, run.sweeps[1], { { at = trend.at } })) end
  return card("value", false, { layout.headline(text.estimate(trend.at[1])) })
end

---Bars for one point, or curves along one sweep.
---@param question talus.QuestionTrend
---@param run talus.RunReport
---@return talus.Markup
local function ofQuestion(question, run)
  local list, swept = {}, run.sweeps[1]
  for i, trend in ipairs(some(question.options, swept and layout.MOST_LINES or layout.MOST_BARS)) do
    local at = {}
    for number, option in pairs(trend.at) do
      at[number] = choices.estimate(run.points[number], option)
    end
    list[i] = swept and { label = trend.label, at = at }
      or { label = trend.label, mean = at[1].mean, shown = text.percent(at[1].mean) }
  end
  return card(question.title, false, {
    swept and curves.chart({ name = "share of offers taken", kind = "boolean" }, swept, list) or bars.list(list, true),
    markup.note "How often each was taken when it was offered.",
    leftOut(#list, #question.options, "options"),
  })
end

---For a grid, the table must do.
---@param run talus.RunReport
---@return any[]
local function ofQuestions(run)
  local all, cards = {}, {}
  for _, question in ipairs(run.sweeps[2] and {} or choices.trends(run)) do
    all[#all + 1] = question.options[1] and question
  end
  for i = 1, math.min(#all, layout.MOST_PANELS) do
    cards[i] = ofQuestion(all[i], run)
  end
  return { cards, leftOut(#cards, #all, "questions") }
end

---Shares come first: they are most often the question, and their cards are small.
---@param run talus.RunReport
---@return any[]
return function(run)
  -- The raised points have no order to draw them in, so these cards are of the point before any change.
  if differences.areOfSensitivity(run) then
    run = setmetatable({ sweeps = {}, points = { run.points[1] } }, { __index = run })
  end
  if run.solved then return { ofValue(run), ofQuestions(run) } end
  local cards = { boolean = {}, category = {}, number = {}, breakdown = {}, series = {} }
  for _, group in ipairs(estimates.trends(run)) do
    local kind = group[1].kind
    if kind == "series" then
      table.insert(cards.series, ofSeries(group, run))
    elseif run.sweeps[2] then
      local largest = estimates.ranked(group, layout.MOST_LINES)
      for i, trend in ipairs(largest) do
        table.insert(cards[kind], ofGrid(trend, run, i == #largest and leftOut(i, #group, NOUNS[kind])))
      end
    else
      table.insert(cards[kind], run.sweeps[1] and ofOneSweep(group, run.sweeps[1]) or ofOnePoint(group))
    end
  end
  return { cards.boolean, cards.category, cards.number, cards.breakdown, cards.series, ofQuestions(run) }
end

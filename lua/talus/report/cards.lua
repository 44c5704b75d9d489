-- A report's charts: a card for each metric, of the kind that suits the number of sweeps.
local choices = require "talus.report.choices"
local distributions = require "talus.report.distributions"
local estimates = require "talus.report.estimates"
local markup = require "talus.report.markup"
local talus = require "talus"
local text = require "talus.report.text"
local trends = require "talus.report.trends"

local element = markup.element

-- More than these can't be told apart. The table below the charts has everything.
local MOST_LINES, MOST_BARS, MOST_RIDGES, MOST_PANELS = 8, 12, 12, 12

---@param title string
---@param isWide boolean
---@param content any[]
---@return talus.Markup
local function card(title, isWide, content)
  return element("section", { class = isWide and "card wide" or "card", element("h3", { title }), content })
end

---@param left any
---@param right any
---@return talus.Markup
local function pair(left, right)
  return element("div", { class = "pair", element("div", { left }), element("div", { right }) })
end

---@param shown integer
---@param all integer
---@param what string
---@return talus.Markup|false
local function leftOut(shown, all, what)
  return shown < all
    and element(
      "p",
      { class = "note", ("%d of %s %s are shown; the table has all."):format(shown, text.count(all), what) }
    )
end

---@generic T
---@param list T[]
---@param most integer
---@return T[] Evenly spread, with both ends.
local function some(list, most)
  local kept, count = {}, math.min(most, #list)
  for i = 1, count do
    kept[i] = list[1 + math.floor((i - 1) * (#list - 1) / math.max(count - 1, 1) + 0.5)]
  end
  return kept
end

---@param group talus.Series[]
---@param most integer
---@return talus.Series[] The commonest first.
local function commonest(group, most)
  local ranked, kept = {}, {}
  for i, series in ipairs(group) do
    ranked[i] = { place = i, share = 0 }
    for _, estimate in talus.pairs(series.at) do
      ranked[i].share = ranked[i].share + estimate.mean
    end
  end
  table.sort(ranked, function(a, b) return a.share > b.share or a.share == b.share and a.place < b.place end)
  for i = 1, math.min(most, #ranked) do
    kept[i] = group[ranked[i].place]
  end
  return kept
end

---@param metric talus.Metric
---@return talus.Markup
local function extremes(metric)
  local function extreme(value, trial)
    return text.figure(value) .. (trial and " in trial " .. talus.formatNumber(trial) or "")
  end
  local form = "From %s to %s; the median is %s, and the dashed line is the mean."
  return element("p", {
    class = "note",
    form:format(extreme(metric.min, metric.minTrial), extreme(metric.max, metric.maxTrial), text.figure(metric.p50)),
  })
end

---@param group talus.Series[]
---@return talus.Markup
local function ofOnePoint(group)
  local series, rows = group[1], {}
  if series.kind == "category" then
    for i, category in ipairs(commonest(group, MOST_BARS)) do
      local estimate = category.at[1]
      rows[i] = {
        element("span", { text.shown(category.category) }),
        distributions.meter(estimate),
        element("b", { (text.estimate(estimate)) }),
      }
    end
    return card(
      text.shown(series.name),
      true,
      { element("div", { class = "bars", rows }), leftOut(#rows, #group, "categories") }
    )
  end
  local estimate = series.at[1]
  local mean, interval = text.estimate(estimate)
  return card(text.shown(series.name), false, {
    element("p", { class = "headline", element("b", { mean }), " ", element("span", { interval }) }),
    series.kind == "number" and { distributions.histogram(series), extremes(estimate.metric) }
      or distributions.meter(estimate),
  })
end

---@param group talus.Series[]
---@param swept talus.Sweep
---@return talus.Markup
local function ofOneSweep(group, swept)
  local series, lines = group[1], {}
  for i, shown in ipairs(commonest(group, MOST_LINES)) do
    lines[i] = { label = shown.category and text.shown(shown.category), at = shown.at }
  end
  local title, curves = text.shown(series.name), trends.curves(series, swept, lines)
  if series.kind == "boolean" then return card(title, false, curves) end
  local points = some(trends.order(swept), MOST_RIDGES)
  if series.kind == "number" then
    return card(title, true, { pair(curves, distributions.ridges(series, swept, points)) })
  end
  return card(
    title,
    true,
    { pair(curves, distributions.stacks(title, lines, swept, points)), leftOut(#lines, #group, "categories") }
  )
end

---A heat map and curves of the first two sweeps, for each setting of any others.
---@param series talus.Series
---@param run talus.RunReport
---@return talus.Markup
local function ofGrid(series, run)
  local across, up, others, settings, panels = run.sweeps[1], run.sweeps[2], {}, { 1 }, {}
  for i = 3, #run.sweeps do
    others[i - 2] = run.sweeps[i]
    for setting = #settings + 1, #settings * #run.sweeps[i].values do
      settings[setting] = setting
    end
  end
  for _, setting in ipairs(some(settings, MOST_PANELS)) do
    local lines, shown = {}, {}
    for row, value in ipairs(up.values) do
      lines[row] = { label = text.shown(up.name) .. "=" .. text.shown(value), at = {} }
      for column = 1, #across.values do
        lines[row].at[column] = series.at[((column - 1) * #up.values + row - 1) * #settings + setting]
      end
    end
    for i, row in ipairs(some(trends.order(up), MOST_LINES)) do
      shown[i] = lines[row]
    end
    panels[#panels + 1] = run.points[setting]
      and {
        others[1] ~= nil and element("h4", { text.at(others, run.points[setting].params) }),
        pair(trends.heatMap(series, across, up, lines), trends.curves(series, across, shown)),
      }
  end
  return card(text.titleOf(series), true, { panels, leftOut(#panels, #settings, "settings of the other sweeps") })
end

---A solution has only a mean, so there is no distribution to draw.
---@param run talus.RunReport
---@return talus.Markup
local function ofValue(run)
  local series = estimates.series(run)[1][1]
  if run.sweeps[2] then return ofGrid(series, run) end
  if run.sweeps[1] then return card("value", false, trends.curves(series, run.sweeps[1], { { at = series.at } })) end
  return card("value", false, { element("p", { class = "headline", element("b", { (text.estimate(series.at[1])) }) }) })
end

---Bars for one point, or curves along one sweep. For a grid, the table must do.
---@param question talus.QuestionSeries
---@param run talus.RunReport
---@return talus.Markup|false
local function ofQuestion(question, run)
  if run.sweeps[2] then return false end
  local parts = {}
  for i, series in ipairs(some(question.options, run.sweeps[1] and MOST_LINES or MOST_BARS)) do
    local at = {}
    for number, option in pairs(series.at) do
      at[number] = choices.estimate(run.points[number], option)
    end
    parts[i] = run.sweeps[1] and { label = series.label, at = at }
      or { element("span", { series.label }), distributions.meter(at[1]), element("b", { text.percent(at[1].mean) }) }
  end
  local shares = { name = "share of offers taken", kind = "boolean", at = parts[1].at }
  return card(question.title, false, {
    run.sweeps[1] and trends.curves(shares, run.sweeps[1], parts) or element("div", { class = "bars", parts }),
    element("p", { class = "note", "How often each was taken when it was offered." }),
    #parts < #question.options and element(
      "p",
      { class = "note", ("%d of %s options are shown."):format(#parts, text.count(#question.options)) }
    ),
  })
end

---Shares come first: they are most often the question, and their cards are small.
---@param run talus.RunReport
---@return any[]
return function(run)
  local cards, questions = { boolean = {}, category = {}, number = {} }, {}
  for i, question in ipairs(choices.series(run)) do
    if i <= MOST_PANELS and question.options[1] then questions[#questions + 1] = ofQuestion(question, run) end
  end
  if run.solved then return { ofValue(run), questions } end
  for _, group in ipairs(estimates.series(run)) do
    local list = cards[group[1].kind]
    if run.sweeps[2] then
      for _, series in ipairs(commonest(group, MOST_LINES)) do
        table.insert(list, ofGrid(series, run))
      end
    else
      table.insert(list, run.sweeps[1] and ofOneSweep(group, run.sweeps[1]) or ofOnePoint(group))
    end
  end
  return { cards.boolean, cards.category, cards.number, questions }
end

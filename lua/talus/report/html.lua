-- A simulation's results as one page. It has no script and fetches nothing.
local answers = require "talus.report.answers"
local cards = require "talus.report.cards"
local distributions = require "talus.report.distributions"
local figures = require "talus.report.figures"
local markup = require "talus.report.markup"
local replay = require "talus.report.replay"
local style = require "talus.report.style"
local text = require "talus.report.text"

local element = markup.element

local LABELS = { ok = "Holds", note = "Note", failed = "Fails" }

---@param run talus.RunReport
---@return boolean
local function hasPartialPoint(run)
  for _, point in ipairs(run.points) do
    if point.partial then return true end
  end
  return false
end

---@param run talus.RunReport
---@return talus.Markup
local function header(run)
  local settings = {}
  for i, setting in ipairs(figures.settings(run.points[1].params, run.sweeps)) do
    settings[i] = element("li", { setting })
  end
  local command = "talus " .. text.commandLine(run.words)
  return element("header", {
    element("p", { class = "kicker", "Talus balance report" }),
    element("h1", { text.shown(run.path) }),
    element(
      "p",
      { class = (run.partial or hasPartialPoint(run)) and "extent partial" or "extent", figures.extent(run) }
    ),
    element("ul", { class = "settings", settings }),
    element("pre", { title = "The command that repeats this run", element("code", { command }) }),
  })
end

---@param run talus.RunReport
---@return talus.Markup|false
local function verdicts(run)
  local items = {}
  for i, verdict in ipairs(run.verdicts or {}) do
    items[i] = element(
      "li",
      { class = verdict.outcome, element("b", { LABELS[verdict.outcome] }), " ", element("span", { verdict.text }) }
    )
  end
  return items[1] ~= nil and element("ul", { class = "verdicts", items })
end

---@param run talus.RunReport
---@param numbers talus.Trend[]
---@return talus.Markup|false
local function replays(run, numbers)
  local items = {}
  for _, trend in ipairs(numbers) do
    for _, extreme in ipairs(replay.extremes(run, trend)) do
      items[#items + 1] = { element("dt", { extreme.label }), element("dd", { element("code", { extreme.command }) }) }
    end
  end
  local summary = element("summary", { "Replay the extreme trials" })
  return items[1] ~= nil
    and element("details", { open = not run.sweeps[1] and "" or nil, summary, element("dl", items) })
end

---A row's labels share its first cell, which stays in view while the rest scroll.
---@param run talus.RunReport
---@param source talus.Figures
---@return talus.Markup
local function tableOf(run, source)
  local rows = {}
  for number, row in ipairs(source.rows) do
    local name, labels = number == 1 and "th" or "td", {}
    for i = 1, source.labels do
      labels[#labels + 1] = row[i] ~= "" and row[i] or nil
    end
    local cells = { element(name, { class = "label", element("div", { markup.path(table.concat(labels, " · ")) }) }) }
    for i = source.labels + 1, #source.rows[1] do
      cells[#cells + 1] = element(name, { row[i] })
    end
    rows[number] = { element("tr", cells), markup.trusted "\n" }
  end
  return element("section", {
    class = "card figures",
    source.title ~= nil and element("h3", { source.title }),
    element("div", { class = "scroll", tabindex = "0", element("table", rows) }),
    source.note ~= nil and markup.note(source.note),
    replays(run, source.numbers or {}),
  })
end

---@param run talus.RunReport
---@return string
local function howToRead(run)
  if run.solved then return "The game was solved, so there is no sampling error." end
  if not run.exact then
    return "Bands, whiskers and ranges are 95% confidence intervals for the mean: Wilson's for shares, Student's for "
      .. "numbers. Tap a dot, a bar or a cell of a chart for its figures."
  end
  if not hasPartialPoint(run) then return "The dice were enumerated, so there is no sampling error." end
  return "The enumeration did not finish. A partial figure is of the likeliest ways that the dice can fall, and the true "
    .. "one may be far from it. Sample it without --exact, or raise --trials."
end

---@param run talus.RunReport
---@return string
return function(run)
  local tables = {}
  for i, source in ipairs(figures.of(run, distributions.sketcher)) do
    tables[i] = tableOf(run, source)
  end
  local body = element("main", {
    header(run),
    verdicts(run),
    element("div", { class = "cards", answers(run), cards(run) }),
    element("h2", { tables[1] and "The figures" or "No metrics" }),
    tables,
    element("footer", { howToRead(run) }),
  })
  return markup.page(text.shown(run.path) .. ": balance report", style, body)
end

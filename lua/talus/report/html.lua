-- A simulation's results as one page. It has no script and fetches nothing.
local cards = require "talus.report.cards"
local distributions = require "talus.report.distributions"
local figures = require "talus.report.figures"
local markup = require "talus.report.markup"
local style = require "talus.report.style"
local text = require "talus.report.text"

local element = markup.element

local LABELS = { ok = "Holds", note = "Note", failed = "Fails" }

---@param run talus.RunReport
---@return talus.Markup
local function header(run)
  local settings = {}
  for i, setting in ipairs(figures.settings(run.points[1].params, run.sweeps)) do
    settings[i] = element("li", { setting })
  end
  local command = "talus " .. text.commandLine(run.words) .. " --report report.html"
  return element("header", {
    element("p", { class = "kicker", "Talus balance report" }),
    element("h1", { text.shown(run.path) }),
    element("p", { class = run.partial and "extent partial" or "extent", figures.extent(run) }),
    element("ul", { class = "settings", settings }),
    element("pre", { title = "The command that repeats this run", element("code", { command }) }),
  })
end

---@param run talus.RunReport
---@return talus.Markup|false
local function verdicts(run)
  local items = {}
  for i, verdict in ipairs(run.verdicts or {}) do
    items[i] = element("li", { class = verdict.outcome, element("b", { LABELS[verdict.outcome] }), " ", verdict.text })
  end
  return items[1] ~= nil and element("ul", { class = "verdicts", items })
end

---@param source talus.Figures
---@return talus.Markup
local function tableOf(source)
  local rows = {}
  for number, row in ipairs(source.rows) do
    local cells = {}
    for i = 1, #source.rows[1] do
      cells[i] = element(number == 1 and "th" or "td", { class = i <= source.labels and "label" or nil, row[i] })
    end
    rows[number] = { element("tr", cells), markup.trusted "\n" }
  end
  return element(
    "section",
    { class = "card figures", source.title ~= nil and element("h3", { source.title }), element("table", rows) }
  )
end

---@param run talus.RunReport
---@return string
return function(run)
  local tables = {}
  for i, source in ipairs(figures.of(run, distributions.sketcher)) do
    tables[i] = tableOf(source)
  end
  local reading = run.solved and "The game was solved, so there is no sampling error."
    or run.exact and "The dice were enumerated, so there is no sampling error."
    or "Bands, whiskers and ranges are 95% confidence intervals for the mean: Wilson's for shares, Student's for numbers."
  local body = element("main", {
    header(run),
    verdicts(run),
    element("div", { class = "cards", cards(run) }),
    element("h2", { tables[1] and "The figures" or "No metrics" }),
    tables,
    element("footer", { reading }),
  })
  return markup.page(text.shown(run.path) .. ": balance report", style, body)
end

-- The questions of a run, and how often each option was taken, in the forms that the reports and checks read.
local inspect = require "talus.inspect"
local native = require "talus.native"
local parts = require "talus.report.parts"
local talus = require "talus"
local text = require "talus.report.text"

-- Of one question, in a table for people. Half are the most taken, and half the least.
local MOST_SHOWN = 40

---One option of a question, across the points.
---@class talus.OptionTrend
---@field label string
---@field at table<integer, talus.OptionFigures> By point; nil where it was not offered.
---@field share number The mean over those points.
---@field place integer Among the question's options, as they were first listed.

---@class talus.QuestionTrend
---@field title string
---@field options talus.OptionTrend[] The most taken first.

local choices = {}

---A string stands for itself, and anything else is written as in Lua.
---@param option any
---@return string
function choices.label(option) return type(option) == "string" and option ~= "" and option or inspect.line(option) end

---As `--expect` and the CSV name it: `hero.act`, or `hero` if the question has no name.
---@param question { who: string, name: string? }
---@return string
function choices.nameOf(question) return question.who .. (question.name and "." .. question.name or "") end

---@param options talus.OptionTrend[]
local function rank(options)
  for _, trend in ipairs(options) do
    local points = talus.keys(trend.at)
    for _, point in ipairs(points) do
      trend.share = trend.share + trend.at[point].share / #points
    end
  end
  table.sort(options, function(a, b) return a.share > b.share or a.share == b.share and a.place < b.place end)
end

---@param run talus.RunReport
---@return talus.QuestionTrend[]
function choices.trends(run)
  local list, known = {}, {}
  for number, point in ipairs(run.points) do
    for _, question in ipairs(point.questions or {}) do
      local key = native.encodeTagged({ question.who, question.name }, "a question")
      if question.options and not known[key] then
        list[#list + 1] = { title = "options of " .. native.printable(choices.nameOf(question)), options = {} }
        known[key] = { list = list[#list].options, byKey = {} }
      end
      for _, option in ipairs(question.options or {}) do
        local options, byKey = known[key].list, known[key].byKey
        if not byKey[option.key] then
          local label = native.printable(choices.label(option.option))
          options[#options + 1] = { label = label, at = {}, share = 0, place = #options + 1 }
          byKey[option.key] = options[#options]
        end
        byKey[option.key].at[number] = option
      end
    end
  end
  for _, question in ipairs(list) do
    rank(question.options)
  end
  return list
end

---@param run talus.RunReport
---@param option? talus.OptionFigures
---@return string[]
local function cellsOf(run, option)
  if not option then return { "0", "0", "" } end
  local amount = run.exact and text.figure or text.count
  local share = option.share == 0 and "never" or option.share == 1 and "always" or text.percent(option.share)
  return { amount(option.offered), amount(option.taken), share }
end

---@param first string
---@param run talus.RunReport
---@param point? talus.Point Nil for the headings.
---@param cells string[]
---@return string[]
local function rowOf(first, run, point, cells)
  local row = parts.labels(run, point)
  table.insert(row, 1, first)
  return rawget(table, "move")(cells, 1, #cells, #row + 1, row)
end

---A table for each question, with a row for each option at each point.
---@param run talus.RunReport
---@return talus.Figures[]
function choices.tables(run)
  local tables, unit = {}, run.exact and " per game" or ""
  for i, question in ipairs(choices.trends(run)) do
    local rows = { rowOf("option", run, nil, { "offered" .. unit, "taken" .. unit, "share" }) }
    local hidden = #question.options - MOST_SHOWN
    for place, trend in ipairs(question.options) do
      local isShown = place <= MOST_SHOWN / 2 or place > MOST_SHOWN / 2 + hidden
      for number, point in ipairs(isShown and run.points or {}) do
        rows[#rows + 1] = rowOf(number == 1 and trend.label or "", run, point, cellsOf(run, trend.at[number]))
      end
      if hidden > 0 and place == MOST_SHOWN / 2 then rows[#rows + 1] = { ("(%s more)"):format(text.count(hidden)) } end
    end
    tables[i] = { title = question.title, labels = 1 + #parts.labels(run), rows = rows }
  end
  return tables
end

---The share of its offers in which an option was taken. It has no interval, since the offers within a trial are not
---independent.
---@param point talus.Point
---@param option talus.OptionFigures
---@return talus.Estimate
function choices.estimate(point, option)
  return {
    metric = { kind = "boolean", count = point.trials, chance = point.residual and option.offered },
    mean = option.share,
    count = not point.residual and option.taken or nil,
    sampleSize = point.residual and point.trials or option.offered,
    isPartial = point.partial,
    isShare = true,
    varies = option.share > 0 and option.share < 1,
  }
end

---That estimate, by a name such as `hero.act.drink`.
---@param point talus.Point
---@param name string
---@return talus.Estimate?
---@return string? refusal Nil too if the name does not start with that of a question.
function choices.find(point, name)
  local refusal
  for _, question in ipairs(point.questions or {}) do
    local prefix, labels = choices.nameOf(question) .. ".", {}
    if name:sub(1, #prefix) == prefix then
      for i, option in ipairs(question.options or {}) do
        labels[i] = choices.label(option.option)
        if prefix .. labels[i] == name then return choices.estimate(point, option) end
      end
      refusal = question.options and "it was never offered; " .. talus.suggest(name:sub(#prefix + 1), labels)
        or "the question has too many options to count"
    end
  end
  return nil, refusal
end

return choices

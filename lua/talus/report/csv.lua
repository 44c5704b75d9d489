-- A simulation's results as CSV: a row for each metric, category or option at each point. Columns may be
-- added at the end, but none will change.
local choices = require "talus.report.choices"
local estimates = require "talus.report.estimates"
local native = require "talus.native"
local talus = require "talus"
local text = require "talus.report.text"

-- stylua: ignore
local COLUMNS = {
  "trials", "metric", "category", "kind", "count", "mean", "ci95Low", "ci95High", "stddev",
  "min", "max", "minTrial", "maxTrial", "p50", "p90", "p99", "chance", "residual", "partial",
}

-- These follow only if a question was asked, or the run is solved.
local OPTION_COLUMNS = { "who", "question", "offered", "taken" }

local report = {}

---@param value any
---@return string
local function cell(value)
  if value == nil then return "" end
  if type(value) == "number" then return talus.formatNumber(value) end
  local words = type(value) == "string" and native.printable(value) or text.shown(value)
  -- A spreadsheet would run these as formulas; some also split at a semicolon, quoted or not.
  words = words:gsub("^[ ]*[=+@-]", "'%0"):gsub(';([ "]*[=+@-])', ";'%1")
  return (words == "" or words:find '[ ",;]') and '"' .. words:gsub('"', '""') .. '"' or words
end

---@param point talus.Point
---@param name string
---@param estimate talus.Estimate
---@param isPartial? boolean
---@return table<string, any> By column.
local function fieldsOf(point, name, estimate, isPartial)
  local interval = estimate.ci95 or {}
  local fields = {
    trials = point.trials,
    metric = name,
    category = estimate.category,
    count = estimate.count,
    mean = estimate.mean,
    ci95Low = interval[1],
    ci95High = interval[2],
    residual = point.residual,
    partial = isPartial or nil,
  }
  return setmetatable(fields, { __index = estimate.metric })
end

---@param point talus.Point
---@param question talus.QuestionFigures
---@param option talus.OptionFigures
---@param isPartial? boolean
---@return table<string, any> By column.
local function fieldsOfOption(point, question, option, isPartial)
  local isWord = type(option.option) == "string" or type(option.option) == "number"
  return {
    trials = point.trials,
    metric = choices.nameOf(question),
    category = isWord and option.option or option.key,
    kind = "option",
    mean = option.share,
    residual = point.residual,
    partial = isPartial or nil,
    who = question.who,
    question = question.name,
    offered = option.offered,
    taken = option.taken,
  }
end

---@param run talus.RunReport
---@return string[]
local function columnsOf(run)
  local columns, hasOptions = talus.toTable(COLUMNS), run.solved
  for _, point in ipairs(run.points) do
    hasOptions = hasOptions or point.questions ~= nil
  end
  for _, column in ipairs(hasOptions and OPTION_COLUMNS or {}) do
    columns[#columns + 1] = column
  end
  return columns
end

---@param names string[] Of the parameters.
---@param columns string[]
---@return string
local function headings(names, columns)
  local cells, isTaken = {}, {}
  for _, column in ipairs(columns) do
    isTaken[column] = true
  end
  for i, name in ipairs(names) do
    cells[i] = cell(isTaken[name] and "params." .. name or name)
  end
  cells[#cells + 1] = table.concat(columns, ",")
  return table.concat(cells, ",")
end

---@param run talus.RunReport
---@return string
function report.run(run)
  local names, groups = talus.keys(run.points[1].params), estimates.series(run)
  local columns = columnsOf(run)
  local lines = { headings(names, columns) }
  local function addRow(point, fields)
    local cells = {}
    for i, name in ipairs(names) do
      cells[i] = cell(point.params[name])
    end
    for i, column in ipairs(columns) do
      cells[#names + i] = cell(fields[column])
    end
    lines[#lines + 1] = table.concat(cells, ",")
  end
  for number, point in ipairs(run.points) do
    for _, group in ipairs(groups) do
      for _, series in ipairs(group[1].at[number] and group or {}) do
        addRow(point, fieldsOf(point, series.name, series.at[number], run.partial))
      end
    end
    for _, question in ipairs(point.questions or {}) do
      for _, option in ipairs(question.options or {}) do
        addRow(point, fieldsOfOption(point, question, option, run.partial))
      end
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---@param trial talus.TrialReport
---@return string
function report.trial(trial)
  local lines = { "metric,value\n" }
  for name, value in talus.pairs(trial.metrics or {}) do
    lines[#lines + 1] = cell(name) .. "," .. cell(value) .. "\n"
  end
  return table.concat(lines)
end

return report

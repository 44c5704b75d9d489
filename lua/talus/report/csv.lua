-- A simulation's results as CSV: a row for each metric, category, part or option at each point. Columns may be
-- added at the end, but none will change.
local choices = require "talus.report.choices"
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local rows = require "talus.sim.rows"
local talus = require "talus"

local cell = rows.cell

-- stylua: ignore
local COLUMNS = {
  "trials", "metric", "category", "kind", "count", "mean", "ci95Low", "ci95High", "stddev",
  "min", "max", "minTrial", "maxTrial", "p50", "p90", "p99", "chance", "residual", "partial",
}

-- These follow only if a question was asked, or the run is solved.
local OPTION_COLUMNS = { "who", "question", "offered", "taken" }

-- And these only if points are compared.
local DIFFERENCE_COLUMNS = { "difference", "differenceLow", "differenceHigh" }

local report = {}

---@param point talus.Point
---@param name string
---@param estimate talus.Estimate
---@param isPartial? boolean
---@return table<string, any> By column.
local function fieldsOf(point, name, estimate, isPartial)
  local interval, difference = estimate.ci95 or {}, estimate.difference or {}
  local fields = {
    trials = point.trials,
    metric = name,
    category = estimate.category,
    count = estimate.count or estimate.sampleSize,
    mean = estimate.mean,
    ci95Low = interval[1],
    ci95High = interval[2],
    stddev = estimate.stddev,
    chance = estimate.chance,
    difference = difference.mean,
    differenceLow = (difference.ci95 or {})[1],
    differenceHigh = (difference.ci95 or {})[2],
    residual = point.residual,
    partial = isPartial or nil,
  }
  local metric = estimate.metric
  return setmetatable(
    fields,
    { __index = function(_, column) return column ~= "difference" and metric[column] or nil end }
  )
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
  local areCompared = differences.areOfComparison(run) or differences.areOfSensitivity(run)
  for _, column in ipairs(areCompared and DIFFERENCE_COLUMNS or {}) do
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
  local names, groups = talus.keys(run.points[1].params), estimates.trends(run)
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
      for _, trend in ipairs(group) do
        if trend.at[number] then addRow(point, fieldsOf(point, trend.name, trend.at[number], run.partial)) end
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
    for part, own in talus.pairs(type(value) == "table" and value or { [""] = value }) do
      lines[#lines + 1] = cell(type(value) == "table" and name .. "." .. part or name) .. "," .. cell(own) .. "\n"
    end
  end
  return table.concat(lines)
end

return report

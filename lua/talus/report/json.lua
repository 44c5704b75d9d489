-- A simulation's results as JSON, format 1. Fields may be added to it, but none will change.
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local native = require "talus.native"
local talus = require "talus"

local FORMAT = 1

local METRIC_FIELDS = {
  boolean = { "kind", "count", "mean", "ci95" },
  number = { "kind", "count", "mean", "stddev", "ci95", "min", "max", "minTrial", "maxTrial", "p50", "p90", "p99" },
  category = { "kind", "count", "counts" },
  series = { "kind", "count" },
  breakdown = { "kind", "count" },
  part = { "count", "mean", "stddev", "ci95" },
}

local EXACT_FIELDS = {
  boolean = { "kind", "count", "chance", "mean" },
  number = { "kind", "count", "chance", "mean", "stddev", "min", "max", "p50", "p90", "p99" },
  category = { "kind", "count", "chance", "p" },
  series = { "kind", "count", "chance" },
  breakdown = { "kind", "count", "chance" },
  part = { "count", "chance", "mean", "stddev" },
}

local report = {}

---@param opening string
---@param items string[]
---@param closing string
---@param indent? string That of the opening's line, to give each item a line of its own.
---@return string
local function enclose(opening, items, closing, indent)
  if not indent or #items == 0 then return opening .. table.concat(items, ", ") .. closing end
  local newline = "\n  " .. indent
  return opening .. newline .. table.concat(items, "," .. newline) .. "\n" .. indent .. closing
end

---@param key string|number
---@param json string
---@return string
local function member(key, json)
  return native.quoteJson(type(key) == "number" and talus.formatNumber(key) or tostring(key)) .. ": " .. json
end

local encode

---@param source table
---@param keys? any[] By default all of them, in order.
---@return string
local function object(source, keys)
  local members = {}
  for i, key in ipairs(keys or talus.keys(source)) do
    members[i] = member(key, encode(source[key]))
  end
  return enclose("{", members, "}")
end

---@param list any[]
---@return string
local function array(list)
  local items = {}
  for i, item in ipairs(list) do
    items[i] = encode(item)
  end
  return enclose("[", items, "]")
end

---@param value any
---@return string
function encode(value)
  if type(value) == "number" then return talus.formatNumber(value) end
  if type(value) == "string" then return native.quoteJson(value) end
  if type(value) == "boolean" then return tostring(value) end
  if talus.isGrid(value) then return object { width = value.width, height = value.height, cells = value:read() } end
  if type(value) ~= "table" then return "null" end
  for i, key in ipairs(talus.keys(value)) do
    if key ~= i then return object(value) end
  end
  return array(value)
end

---@param question talus.QuestionFigures
---@return string
local function questionJson(question)
  local members, options = {}, {}
  for i, field in ipairs { "who", "name", "asked" } do
    members[i] = member(field, encode(question[field]))
  end
  for i, option in ipairs(question.options or {}) do
    options[i] = object(option, { "option", "offered", "taken", "share" })
  end
  members[#members + 1] = member("options", question.options and enclose("[", options, "]", "        ") or "null")
  return enclose("{", members, "}")
end

---@param point talus.Point
---@return string[]
local function solutionMembers(point)
  return {
    member("params", object(point.params)),
    member("value", encode(point.metrics.value.mean)),
    member("states", encode(point.states)),
    member("runs", encode(point.trials)),
  }
end

local DIFFERENCE_FIELDS = { "mean", "ci95" }

---An object for each category or part of the metric: in a list for a series, and otherwise by name.
---@param metric talus.Metric
---@param items table
---@param fields string[]
---@return string
local function byCategory(metric, items, fields)
  local members, isList = {}, metric.kind == "series"
  for key, item in talus.pairs(items) do
    members[#members + 1] = isList and object(item, fields) or member(key, object(item, fields))
  end
  return enclose(isList and "[" or "{", members, isList and "]" or "}", "        ")
end

---@param metric talus.Metric
---@param fields table<string, string[]>
---@return string
local function metricJson(metric, fields)
  local members, difference = { object(metric, fields[metric.kind]):sub(2, -2) }, metric.difference
  if metric.parts then members[2] = member("parts", byCategory(metric, metric.parts, fields.part)) end
  if difference then
    local isOne = not estimates.categoriesOf(metric)
    local json = isOne and object(difference, DIFFERENCE_FIELDS) or byCategory(metric, difference, DIFFERENCE_FIELDS)
    members[#members + 1] = member("difference", json)
  end
  return enclose("{", members, "}")
end

---@param point talus.Point
---@return string[]
local function trialMembers(point)
  local metrics, fields = {}, point.residual and EXACT_FIELDS or METRIC_FIELDS
  for name, metric in talus.pairs(point.metrics) do
    metrics[#metrics + 1] = member(name, metricJson(metric, fields))
  end
  local members = { member("params", object(point.params)), member("trials", encode(point.trials)) }
  if point.residual then members[#members + 1] = member("residual", encode(point.residual)) end
  if point.partial then members[#members + 1] = member("partial", "true") end
  members[#members + 1] = member("metrics", enclose("{", metrics, "}", "      "))
  return members
end

---@param point talus.Point
---@return string
local function pointJson(point)
  local members, questions = (point.states and solutionMembers or trialMembers)(point), {}
  for i, question in ipairs(point.questions or {}) do
    questions[i] = questionJson(question)
  end
  if questions[1] or point.hasTooManyQuestions then
    members[#members + 1] = member("questions", questions[1] and enclose("[", questions, "]", "      ") or "null")
  end
  return enclose("{", members, "}", "    ")
end

---@param run talus.RunReport
---@return string
local function sensitivityJson(run)
  local members = {}
  for _, group in ipairs(estimates.trends(run)) do
    for _, trend in ipairs(group[1].kind ~= "series" and group or {}) do
      local ranked = {}
      for i, worth in ipairs(differences.ranked(run, trend)) do
        local row = setmetatable(
          { name = worth.swept.name, step = worth.swept.step },
          { __index = worth.estimate.difference }
        )
        ranked[i] = object(row, { "name", "step", "mean", "ci95" })
      end
      local name = trend.name .. (trend.category and "." .. trend.category or "")
      members[#members + 1] = ranked[1] and member(name, enclose("[", ranked, "]", "    "))
    end
  end
  return enclose("{", members, "}", "  ")
end

---@param run talus.RunReport
---@return string
function report.run(run)
  local members, points = { member("format", encode(FORMAT)) }, {}
  members[2] = run.solved and member("solved", "true") or member("seed", encode(run.seed))
  if run.partial then members[#members + 1] = member("partial", "true") end
  if run.exact and not run.solved then members[#members + 1] = member("exact", "true") end
  if run.sweeps[1] then members[#members + 1] = member("sweeps", array(run.sweeps)) end
  if run.found then members[#members + 1] = member("found", object(run.found, { "name", "value", "low", "high" })) end
  if differences.areOfSensitivity(run) then members[#members + 1] = member("sensitivity", sensitivityJson(run)) end
  for i, point in ipairs(run.points) do
    points[i] = pointJson(point)
  end
  members[#members + 1] = member("points", enclose("[", points, "]", "  "))
  return enclose("{", members, "}", "") .. "\n"
end

---@param message talus.Message
---@return string
local function messageJson(message)
  local members = {}
  for i, field in ipairs { "seq", "turn", "text", "template", "data", "badges", "audience" } do
    members[i] = member(field, field == "data" and object(message.data) or encode(message[field]))
  end
  return enclose("{", members, "}")
end

---@param trial talus.TrialReport
---@return string
function report.trial(trial)
  local messages, answers = {}, {}
  for i, message in ipairs(trial.messages) do
    messages[i] = messageJson(message)
  end
  for _, given in talus.pairs(trial.answers) do
    answers[#answers + 1] = object(given, { "who", "name", "options", "data", "answer", "afterMessage" })
  end
  return enclose("{", {
    member("format", encode(FORMAT)),
    member("seed", encode(trial.seed)),
    member("trial", encode(trial.trial)),
    member("params", object(trial.params)),
    member("messages", enclose("[", messages, "]", "  ")),
    member("metrics", trial.metrics and object(trial.metrics) or "null"),
    answers[1] and member("answers", enclose("[", answers, "]", "  ")),
  }, "}", "") .. "\n"
end

return report

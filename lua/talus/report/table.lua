-- A simulation's results as a table, for people. Programs read the JSON.
local intervals = require "talus.report.intervals"
local native = require "talus.native"
local talus = require "talus"
local text = require "talus.report.text"

local HEADINGS = { "metric", "mean", "95% interval", "trials", "stddev", "min", "p50", "p90", "p99", "max" }
local SHARE_COLUMNS = 4
local MOST_DECIMALS = 9

local report = {}

---@param value any
---@return string
local function shown(value) return native.printable(native.render("{{value}}", { value = value })) end

---@param number number
---@return string
local function figure(number)
  if number % 1 == 0 then return talus.formatNumber(number) end
  return (math.abs(number) < 1000 and "%.4g" or "%.1f"):format(number)
end

---The mean and its interval, with enough decimals to show two digits of the interval's width.
---@param mean number
---@param interval number[]?
---@param scale number
---@param unit string
---@return string, string
local function estimate(mean, interval, scale, unit)
  local spread = interval and (interval[2] - interval[1]) * scale or 0
  local function format(number) return figure(number * scale) .. unit end
  if spread > 10 ^ -MOST_DECIMALS then
    local decimals = 0
    while spread < 10 do
      spread, decimals = spread * 10, decimals + 1
    end
    format = function(number) return ("%." .. decimals .. "f"):format(number * scale) .. unit end
  end
  return format(mean), interval and format(interval[1]) .. " to " .. format(interval[2]) or ""
end

---@param label string
---@param share number
---@param count integer
---@param shownCount integer
---@return string[]
local function shareRow(label, share, count, shownCount)
  local mean, interval = estimate(share, intervals.wilson(share, count), 100, "%")
  return { label, mean, interval, text.count(shownCount) }
end

---@param rows string[][]
---@param name string
---@param metric talus.Metric
local function addRows(rows, name, metric)
  if metric.kind == "boolean" then
    table.insert(rows, shareRow(name, metric.mean, metric.count, metric.count))
  elseif metric.kind == "category" then
    table.insert(rows, { name, "", "", text.count(metric.count) })
    for category, count in talus.pairs(metric.counts) do
      table.insert(rows, shareRow("  " .. shown(category), count / metric.count, metric.count, count))
    end
  else
    local mean, interval = estimate(metric.mean, metric.ci95, 1, "")
    local row = { name, mean, interval, text.count(metric.count) }
    for i = SHARE_COLUMNS + 1, #HEADINGS do
      local value = metric[HEADINGS[i]]
      row[i] = value and figure(value) or ""
    end
    table.insert(rows, row)
  end
end

---@param path string
---@param what string
---@param seed integer|string
---@param params table
---@return string
local function heading(path, what, seed, params)
  local settings = {}
  for name, value in talus.pairs(params) do
    settings[#settings + 1] = shown(name) .. "=" .. shown(value)
  end
  local title = ("%s: %s, seed %s\n"):format(shown(path), what, shown(seed))
  return title .. (settings[1] and table.concat(settings, " ") .. "\n" or "") .. "\n"
end

---@param metrics table<string, talus.Metric>
---@return string
local function metricTable(metrics)
  local rows, columns = { {} }, 0
  for name, metric in talus.pairs(metrics) do
    addRows(rows, shown(name), metric)
    columns = math.max(columns, #rows[#rows])
  end
  for i = 1, columns do
    rows[1][i] = HEADINGS[i]
  end
  return columns > 0 and text.columns(rows) or "No metrics.\n"
end

---@param run talus.RunReport
---@return string
function report.run(run)
  local parts = {}
  for i, point in ipairs(run.points) do
    local what = text.counted(point.trials, "trial") .. (run.partial and " (partial: interrupted)" or "")
    parts[i] = heading(run.path, what, run.seed, point.params) .. metricTable(point.metrics)
  end
  return table.concat(parts, "\n")
end

---@param trial talus.TrialReport
---@return string
function report.trial(trial)
  local lines = {}
  if trial.messages[1] and trial.messages[1].seq > 1 then
    lines[1] = ("(%s past the store's logLimit)"):format(text.counted(trial.messages[1].seq - 1, "earlier message"))
  end
  for _, message in ipairs(trial.messages) do
    local badges = message.badges[1] and (" [%s]"):format(shown(message.badges)) or ""
    local audience = message.audience and (" (for %s)"):format(shown(message.audience)) or ""
    lines[#lines + 1] = ("turn %d: %s%s%s"):format(message.turn, shown(message.text), badges, audience)
  end
  lines[#lines + 1] = lines[1] and "" or "No messages.\n"
  for name, value in talus.pairs(trial.metrics or {}) do
    lines[#lines + 1] = ("%s = %s"):format(shown(name), shown(value))
  end
  return heading(trial.path, ("trial %d"):format(trial.trial), trial.seed, trial.params)
    .. table.concat(lines, "\n")
    .. "\n"
end

return report

-- The commands that play a run's extreme trials again, alone.
local talus = require "talus"
local text = require "talus.report.text"

-- Each of these takes a value, and is about the run as a whole.
local IS_OF_RUN = {}
for flag in ("--sweep --compare --sensitivity --find --for --until --trials --expect --report"):gmatch "%S+" do
  IS_OF_RUN[flag] = true
end

---@alias talus.Replay { label: string, command: string }

local replay = {}

---@param run talus.RunReport
---@param params table
---@param trial integer
---@return string
local function command(run, params, trial)
  local words = { "talus" }
  for i, word in ipairs(run.words) do
    words[#words + 1] = not (IS_OF_RUN[word] or IS_OF_RUN[run.words[i - 1]]) and word or nil
  end
  for _, setting in ipairs(text.settings(run.sweeps, params)) do
    table.insert(words, "--set")
    table.insert(words, setting)
  end
  table.insert(words, "--trial")
  table.insert(words, talus.formatNumber(trial))
  return text.commandLine(words)
end

---Those of a number at each point. An exact run has none.
---@param run talus.RunReport
---@param trend talus.Trend
---@return talus.Replay[]
function replay.extremes(run, trend)
  local replays = {}
  for point, estimate in talus.pairs(trend.at) do
    local metric, params = estimate.metric, run.points[point].params
    for _, extreme in ipairs(metric.minTrial and { "min", "max" } or {}) do
      local form = extreme == "min" and "The lowest %s%s, %s" or "The highest %s%s, %s"
      replays[#replays + 1] = {
        label = form:format(text.shown(trend.name), text.at(run.sweeps, params), text.figure(metric[extreme])),
        command = command(run, params, metric[extreme .. "Trial"]),
      }
    end
  end
  return replays
end

return replay

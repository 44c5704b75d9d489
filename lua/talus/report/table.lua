-- A simulation's results as a table, for people. Programs read the JSON.
local bins = require "talus.report.bins"
local figures = require "talus.report.figures"
local layout = require "talus.report.layout"
local talus = require "talus"
local text = require "talus.report.text"
local trace = require "talus.trace"

local BLOCKS, MOST_BINS = { [0] = " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }, 16

local shown = text.shown

local report = {}

---@type talus.Sketcher
local sketcher = {
  histogram = function(trend)
    local shared = bins.over(trend, MOST_BINS)
    return function(metric)
      local blocks, shares, largest = {}, bins.fill(shared, metric)
      for i, share in ipairs(shares) do
        blocks[i] = BLOCKS[share > 0 and math.max(1, math.floor(share / largest * #BLOCKS + 0.5)) or 0]
      end
      return table.concat(blocks)
    end
  end,
  curve = function(heights)
    local blocks = {}
    for i, height in ipairs(layout.some(heights, MOST_BINS)) do
      blocks[i] = BLOCKS[1 + math.floor(height * (#BLOCKS - 1) + 0.5)]
    end
    return table.concat(blocks)
  end,
}

---@param path string
---@param extent string
---@param settings string[]
---@return string
local function heading(path, extent, settings)
  return ("%s: %s\n%s\n"):format(shown(path), extent, settings[1] and table.concat(settings, " ") .. "\n" or "")
end

---@param run talus.RunReport
---@return string
function report.run(run)
  local parts = {}
  for i, source in ipairs(figures.of(run, sketcher)) do
    parts[i] = (source.title and source.title .. "\n" or "")
      .. text.columns(source.rows)
      .. (source.note and source.note .. "\n" or "")
  end
  parts[#parts + 1] = run.found and run.found.text and run.found.text .. "\n"
  return heading(run.path, figures.extent(run), figures.settings(run.points[1].params, run.sweeps))
    .. (parts[1] and table.concat(parts, "\n") or "No metrics.\n")
end

---@param trial talus.TrialReport
---@return string
function report.trial(trial)
  local lines = {}
  if trial.messages[1] and trial.messages[1].seq > 1 then
    lines[1] = ("(%s past the store's logLimit)"):format(text.counted(trial.messages[1].seq - 1, "earlier message"))
  end
  local number = talus.keys(trial.answers)[1] or 1
  if number > 1 then lines[#lines + 1] = ("(%s left out)"):format(text.counted(number - 1, "earlier answer")) end
  local function addAnswersBefore(seq)
    while trial.answers[number] and trial.answers[number].afterMessage < seq do
      local given = trial.answers[number]
      lines[#lines + 1] = "  asks " .. trace.answer(given, given.answer)
      number = number + 1
    end
  end
  for _, message in ipairs(trial.messages) do
    addAnswersBefore(message.seq)
    local badges = message.badges[1] and (" [%s]"):format(shown(message.badges)) or ""
    local audience = message.audience and (" (for %s)"):format(shown(message.audience)) or ""
    lines[#lines + 1] = ("turn %d: %s%s%s"):format(message.turn, shown(message.text), badges, audience)
  end
  addAnswersBefore(math.huge)
  lines[#lines + 1] = lines[1] and "" or "No messages.\n"
  for name, value in talus.pairs(trial.metrics or {}) do
    lines[#lines + 1] = ("%s = %s"):format(shown(name), shown(value))
  end
  return heading(
    trial.path,
    ("trial %d, seed %s"):format(trial.trial, shown(trial.seed)),
    figures.settings(trial.params, {})
  ) .. table.concat(lines, "\n") .. "\n"
end

return report

-- `--until metric=0.001`: whether a point's intervals are narrow enough. Of points that are compared, it is the
-- intervals of the differences that count.
local estimates = require "talus.report.estimates"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local sweep = require "talus.cli.lab.sweep"
local talus = require "talus"
local text = require "talus.report.text"

-- Without `--trials`, a metric that never varies would go on for ever.
local PATIENCE = 1280000

---@class talus.Precision
---@field name string
---@field halfWidth number
---@field text string As it was typed.

local precision = {}

---@type talus.FlagParser
function precision.parse(flag)
  local name, width = flag:match "^%s*(.*[^%s])%s*=%s*(.-)%s*$"
  local halfWidth = name and parameters.parseShare(width)
  if halfWidth and halfWidth > 0 then return { name = name, halfWidth = halfWidth, text = flag } end
  return nil, "a metric and a half-width above 0, as in hit=0.001"
end

---@param point talus.Point
---@param wanted talus.Precision
---@return "misspelt"|"missing"|"constant"|"wide"|nil
---@return string? reason
local function shortfall(point, wanted)
  local found, remark, isSlip = estimates.find(point, wanted.name)
  -- A name may be that of a rare metric, unless it is close to another and too long to be so by chance.
  isSlip = isSlip or not found and #wanted.name > 2 and native.nearest(wanted.name, talus.keys(point.metrics)) ~= nil
  if isSlip or not found then return isSlip and "misspelt" or "missing", remark end
  local widest, hasVaried = 0, false
  for _, estimate in ipairs(found) do
    local interval = (estimate.difference or estimate).ci95
    local varies = estimate.varies or estimate.difference and estimate.difference.mean ~= 0
    -- Some parts of a series or a breakdown may well be the same in every trial.
    if varies and interval then hasVaried = true end
    if not (varies and interval) and not estimate.metric.parts then
      hasVaried = false
      break
    end
    widest = math.max(widest, interval and (interval[2] - interval[1]) / 2 or 0)
  end
  local trials = text.counted(point.trials, "trial")
  if not hasVaried then return "constant", ("it has not varied in %s"):format(trials) end
  if widest <= wanted.halfWidth then return nil end
  local subject = found[1].difference and "the half-width of its difference" or "its half-width"
  return "wide", ("%s is %.3g after %s"):format(subject, widest, trials)
end

---@param self talus.Job
---@param group talus.Point[]
---@return boolean
function precision.mayStop(self, group)
  local patience = self.options["--trials"] or PATIENCE
  for i = math.min(2, #group), #group do
    for _, wanted in ipairs(self.options["--until"]) do
      local lack = shortfall(group[i], wanted)
      if lack == "wide" or (lack == "constant" or lack == "missing") and group[i].trials < patience then
        return false
      end
    end
  end
  return true
end

---A cap that the user set may be reached; anything else that falls short is a failure.
---@param self talus.Job
---@param run talus.RunReport
---@return talus.Verdict[]
function precision.judge(self, run)
  local verdicts, size = {}, sweep.groupSize(run.sweeps)
  for i, point in ipairs(run.points) do
    for _, wanted in ipairs(i % size ~= 1 and self.options["--until"] or {}) do
      local lack, reason = shortfall(point, wanted)
      local form = "%s%s is not known to within %s: %s"
      verdicts[#verdicts + 1] = lack
        and {
          outcome = lack ~= "missing" and lack ~= "misspelt" and self.options["--trials"] and "note" or "failed",
          text = form:format(
            native.printable(wanted.name),
            text.at(run.sweeps, point.params),
            talus.formatNumber(wanted.halfWidth),
            reason
          ),
        }
    end
  end
  return verdicts
end

return precision

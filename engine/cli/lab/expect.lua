-- `--expect 'hit=0.40..0.45'`: a balance test.
local estimates = require "talus.report.estimates"
local native = require "talus.native"
local scenario = require "talus.sim.scenario"
local text = require "talus.report.text"

-- An exact mean is a sum of many small parts, and one that is right on a bound must not fail by rounding.
local EXACT_SLACK = 1e-12

---@class talus.Expectation
---@field name string
---@field low number
---@field high number
---@field range string
---@field text string As it was typed.

local expect = {}

---@type talus.FlagParser
function expect.parse(flag)
  local name, range = flag:match "^%s*(.*[^%s])%s*=%s*(.-)%s*$"
  local lowText, highText = (range or ""):match "^(.-)%s*%.%.%s*(.*)$"
  local low = lowText == "" and -math.huge or lowText and scenario.parseShare(lowText)
  local high = highText == "" and math.huge or highText and scenario.parseShare(highText)
  if low and high and low <= high and range ~= ".." then
    return { name = name, low = low, high = high, range = range, text = flag }
  end
  return nil, "a metric and a range from low to high, as in hit=0.40..0.45, hit=40%..45% or rounds=..8"
end

---@param point talus.Point
---@param wanted talus.Expectation
---@return "ok"|"failed"
---@return string
local function verdictOn(point, wanted)
  local found, refusal = estimates.find(point, wanted.name)
  if not found then return "failed", ("can't be checked: %s"):format(refusal) end
  local estimate = found[1]
  if estimate.category and point.metrics[wanted.name] then
    local form = "has categories; name one, as in %s.%s"
    return "failed", form:format(native.printable(wanted.name), native.printable(estimate.category))
  end
  local slack = point.residual and (point.residual + EXACT_SLACK) * math.max(1, math.abs(estimate.mean)) or 0
  local isWithin = estimate.mean >= wanted.low - slack and estimate.mean <= wanted.high + slack
  local mean, interval = text.estimate(estimate)
  local words = ("is %s%s, %s %s"):format(
    mean,
    interval ~= "" and " (" .. interval .. ")" or "",
    isWithin and "within" or "outside",
    wanted.range
  )
  local function spans(bound) return estimate.ci95 and estimate.ci95[1] < bound and bound < estimate.ci95[2] end
  if spans(wanted.low) or spans(wanted.high) then words = words .. "; that may be chance, so try more trials" end
  return isWithin and "ok" or "failed", words .. (refusal and "; " .. refusal or "")
end

---@param run talus.RunReport
---@param expectations talus.Expectation[]
---@return talus.Verdict[]
function expect.judge(run, expectations)
  local verdicts = {}
  for _, wanted in ipairs(expectations) do
    for _, point in ipairs(run.points) do
      local outcome, words = verdictOn(point, wanted)
      local subject = native.printable(wanted.name) .. text.at(run.sweeps, point.params)
      verdicts[#verdicts + 1] = { outcome = outcome, text = subject .. " " .. words }
    end
  end
  return verdicts
end

return expect

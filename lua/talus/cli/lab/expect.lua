-- `--expect 'hit=0.40..0.45'`: a balance test.
local choices = require "talus.report.choices"
local estimates = require "talus.report.estimates"
local native = require "talus.native"
local parameters = require "talus.sim.parameters"
local text = require "talus.report.text"

-- An exact mean that is right on a bound must not fail by rounding, or by the usual tolerance.
local EXACT_SLACK = 1e-9
-- A long sweep would flood the output, so one line sums each expectation up, and only its first failures follow.
local MOST_POINTS_LISTED, MOST_FAILURES_LISTED = 10, 5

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
  local low = lowText == "" and -math.huge or lowText and parameters.parseShare(lowText)
  local high = highText == "" and math.huge or highText and parameters.parseShare(highText)
  if low and high and low <= high and range ~= ".." then
    return { name = name, low = low, high = high, range = range, text = flag }
  end
  return nil, "a metric and a range from low to high, as in hit=0.40..0.45, hit=40%..45% or rounds=..8"
end

---As `estimates.find`, but the name may also be that of an option.
---@param point talus.Point
---@param name string
---@return talus.Estimate[]?
---@return string? remark
---@return boolean? isSlip
local function find(point, name)
  -- A solution's value is its mean score, so one expectation serves both `solve` and `sim`.
  local found, remark, isSlip = estimates.find(point, point.states and name == "score" and "value" or name)
  if found then return found, remark, isSlip end
  local option, refusal = choices.find(point, name)
  if point.states then remark = "a solution has only its value, and the shares of options such as hero.act.drink" end
  return option and { option }, not option and (refusal or remark) or nil
end

---@param estimate talus.Estimate
---@param wanted talus.Expectation
---@return boolean?
local function isClose(estimate, wanted)
  local function spans(bound) return estimate.ci95 and estimate.ci95[1] < bound and bound < estimate.ci95[2] end
  return spans(wanted.low) or spans(wanted.high)
end

---@param point talus.Point
---@param wanted talus.Expectation
---@return "ok"|"failed"
---@return string
---@return talus.Estimate? If it could be checked.
local function verdictOn(point, wanted)
  local found, remark, isSlip = find(point, wanted.name)
  if not found then return "failed", ("can't be checked: %s"):format(remark) end
  local estimate, refusal = found[1], estimates.refusalOfOne(point, wanted.name)
  if refusal then return "failed", refusal end
  if estimate.isShare and (wanted.low > 1 or wanted.high > 1 and wanted.high < math.huge) then
    return "failed", ("is a share, from 0 to 1, so %s is no test; write 40%% or 0.4"):format(wanted.range)
  end
  if isSlip then return "failed", ("can't be checked: %s"):format(remark) end
  -- What is unexplored could all lie on either side of a share.
  local doubt = point.residual and estimate.isShare and point.residual / (estimate.metric.chance + point.residual) or 0
  local slack = point.residual and EXACT_SLACK * math.max(1, math.abs(estimate.mean)) or 0
  local least, most = estimate.mean * (1 - doubt), estimate.mean * (1 - doubt) + doubt
  local isWithin = least >= wanted.low - slack and most <= wanted.high + slack
  local mean, interval = text.estimate(estimate)
  local words = ("is %s%s, %s %s"):format(
    mean,
    interval ~= "" and " (" .. interval .. ")" or "",
    isWithin and "within" or doubt > EXACT_SLACK and "not surely within" or "outside",
    wanted.range
  )
  if isClose(estimate, wanted) then words = words .. "; that may be chance, so try more trials" end
  return isWithin and "ok" or "failed", words .. (remark and "; " .. remark or ""), estimate
end

---@alias talus.PointVerdict { outcome: "ok"|"failed", text: string, estimate: talus.Estimate? }

---@param wanted talus.Expectation
---@param each talus.PointVerdict[]
---@return talus.Verdict[]
local function summary(wanted, each)
  local listed, failures, close, least, most = {}, 0, 0, nil, nil
  for _, verdict in ipairs(each) do
    local estimate = verdict.estimate
    failures = failures + (verdict.outcome == "failed" and 1 or 0)
    close = close + (estimate and isClose(estimate, wanted) and 1 or 0)
    listed[#listed + 1] = verdict.outcome == "failed" and failures <= MOST_FAILURES_LISTED and verdict or nil
    least = estimate and (not least or estimate.mean < least.mean) and estimate or least
    most = estimate and (not most or estimate.mean > most.mean) and estimate or most
  end
  local words = ("%s is within %s at %s %s"):format(
    native.printable(wanted.name),
    wanted.range,
    failures == 0 and "all" or ("%s of"):format(text.count(#each - failures)),
    text.counted(#each, "point")
  )
  if least and most then
    words = ("%s; it runs from %s to %s"):format(words, text.estimate(least), (text.estimate(most)))
  end
  if close > 0 then words = ("%s; at %s that may be chance"):format(words, text.counted(close, "point")) end
  if failures > #listed then words = ("%s; the first %d failures follow"):format(words, #listed) end
  table.insert(listed, 1, { outcome = failures > 0 and "failed" or "ok", text = words })
  return listed
end

---@param run talus.RunReport
---@param expectations talus.Expectation[]
---@return talus.Verdict[]
function expect.judge(run, expectations)
  local verdicts = {}
  for _, wanted in ipairs(expectations) do
    local each = {}
    for i, point in ipairs(run.points) do
      local outcome, words, estimate = verdictOn(point, wanted)
      local subject = native.printable(wanted.name) .. text.at(run.sweeps, point.params)
      each[i] = { outcome = outcome, text = subject .. " " .. words, estimate = estimate }
    end
    for _, verdict in ipairs(#each > MOST_POINTS_LISTED and summary(wanted, each) or each) do
      verdicts[#verdicts + 1] = verdict
    end
  end
  return verdicts
end

return expect

-- What `--compare` and `--sensitivity` have found, as words and as rows of cells.
local differences = require "talus.report.differences"
local talus = require "talus"
local text = require "talus.report.text"

-- For one value, and for several.
local CLAUSES = {
  { "higher", "%s is better", "%s are better" },
  { "lower", "%s is worse", "%s are worse" },
  { "the same", "%s made no difference", "%s made no difference" },
  { "can't tell", "the trials can't tell for %s", "the trials can't tell for %s" },
}

local comparisons = {}

---@param run talus.RunReport
---@return string[]
function comparisons.headings(run) return run.exact and { "difference", "" } or { "difference", "95% interval", "" } end

---@param estimate talus.Estimate
---@return string[] cells None if it has no difference.
function comparisons.cells(estimate)
  if not estimate.difference then return {} end
  local mean, interval = text.difference(estimate)
  return estimate.count and { mean, interval, differences.verdict(estimate) } or { mean, differences.verdict(estimate) }
end

---Which is better, if there is just one comparison.
---@param run talus.RunReport
---@param trend talus.Trend
---@return string?
function comparisons.sentence(run, trend)
  local swept, byVerdict, clauses = run.sweeps[1], {}, {}
  for point, estimate in talus.pairs(swept.compared and trend.at or {}) do
    local verdict = estimate.difference and differences.verdict(estimate) or ""
    byVerdict[verdict] = byVerdict[verdict] or {}
    table.insert(byVerdict[verdict], text.shown(swept.values[point]))
  end
  for _, clause in ipairs(CLAUSES) do
    local values = byVerdict[clause[1]]
    clauses[#clauses + 1] = values and clause[values[2] and 3 or 2]:format(text.list(values))
  end
  local form = "Against %s=%s, if more %s is better: %s."
  return clauses[1]
    and form:format(
      text.parameter(swept),
      text.shown(swept.values[1]),
      text.titleOf(trend),
      table.concat(clauses, "; ")
    )
end

---@param trend talus.Trend
---@return string
function comparisons.baseline(trend)
  return text.titleOf(trend) .. (trend.at[1] and (": %s before any change"):format(text.mean(trend.at[1])) or "")
end

---A row for each parameter that was raised, the one that matters most first.
---@param run talus.RunReport
---@param trend talus.Trend
---@return talus.Figures
function comparisons.worths(run, trend)
  local rows = { { "change", "mean", rawget(table, "unpack")(comparisons.headings(run)) } }
  for i, worth in ipairs(differences.ranked(run, trend)) do
    rows[i + 1] = {
      text.raise(worth.swept),
      text.mean(worth.estimate),
      rawget(table, "unpack")(comparisons.cells(worth.estimate)),
    }
  end
  return { title = comparisons.baseline(trend), labels = 1, rows = rows }
end

return comparisons

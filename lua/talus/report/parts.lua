-- Breakdowns and series as rows of cells. A table for people has the largest parts, and JSON and CSV have every part.
local differences = require "talus.report.differences"
local estimates = require "talus.report.estimates"
local talus = require "talus"
local text = require "talus.report.text"

local MOST_ROWS, MOST_COLUMNS = 20, 6
-- The end of a series is its longest trial alone, so a table stops where only this share of the trials is left.
local LEAST_REACH = 0.05

local parts = {}

---The cells that name a point; or with no point, their headings.
---@param run talus.RunReport
---@param point? talus.Point
---@return any[]
function parts.labels(run, point)
  if differences.areOfSensitivity(run) then return { point and text.point(run.sweeps, point.params) or "change" } end
  local row = {}
  for i, swept in ipairs(run.sweeps) do
    row[i] = point and text.shown(point.params[swept.name]) or text.parameter(swept)
  end
  return row
end

---@param shown integer
---@param all integer
---@return string?
local function leftOut(shown, all)
  return shown < all and ("The %d largest of %s are shown; JSON and CSV have all."):format(shown, text.count(all))
    or nil
end

---@param run talus.RunReport
---@param group talus.Trend[]
---@return talus.Figures
local function breakdownAtOnePoint(run, group)
  local rows, total, hasLoss =
    { { text.shown(group[1].name), "mean", run.exact and "" or "95% interval", "share" } }, 0, false
  for _, trend in ipairs(group) do
    total, hasLoss = total + trend.at[1].mean, hasLoss or trend.at[1].mean < 0
  end
  for i, trend in ipairs(estimates.ranked(group, MOST_ROWS)) do
    local estimate = trend.at[1]
    local share = total > 0 and not hasLoss and ("%.1f%%"):format(100 * estimate.mean / total) or ""
    rows[i + 1] = { "  " .. text.shown(trend.category), text.mean(estimate), select(2, text.estimate(estimate)), share }
  end
  return { labels = 1, rows = rows, note = leftOut(#rows - 1, #group) }
end

---A row for each name; or in a sweep, a row for each point and a column for each name.
---@param run talus.RunReport
---@param group talus.Trend[]
---@return talus.Figures
function parts.breakdown(run, group)
  if not run.sweeps[1] then return breakdownAtOnePoint(run, group) end
  local rows, largest, notes = { parts.labels(run) }, estimates.ranked(group, MOST_COLUMNS), {}
  for number, point in ipairs(run.points) do
    rows[number + 1] = parts.labels(run, point)
  end
  for _, trend in ipairs(largest) do
    table.insert(rows[1], text.shown(trend.category))
    for number in ipairs(run.points) do
      local estimate = trend.at[number]
      local verdict = estimate and estimate.difference and differences.verdict(estimate)
      local change = (verdict == "higher" or verdict == "lower") and (" (%s)"):format((text.difference(estimate)))
      table.insert(rows[number + 1], estimate and text.mean(estimate) .. (change or "") or "none")
      notes[1] = notes[1] or change and "In brackets is each difference that is clear." or nil
    end
  end
  notes[#notes + 1] = leftOut(#largest, #group)
  return {
    title = text.shown(group[1].name),
    labels = #parts.labels(run),
    rows = rows,
    note = notes[1] and table.concat(notes, " "),
  }
end

---The share of the trials that gave a series which reached that point of it.
---@param estimate talus.Estimate
---@return number
function parts.reach(estimate)
  return estimate.chance and estimate.chance / estimate.metric.chance or estimate.sampleSize / estimate.metric.count
end

---@param group talus.Trend[] Of a series.
---@param point integer
---@return talus.Estimate[]
local function usualCourse(group, point)
  local course = {}
  for position, trend in ipairs(group) do
    local estimate = trend.at[point]
    if not estimate or position > 1 and parts.reach(estimate) < LEAST_REACH then break end
    course[position] = estimate
  end
  return course
end

---A row for each point of the run, with the start and the end of the series and a sketch of it.
---@param run talus.RunReport
---@param group talus.Trend[]
---@param sketcher talus.Sketcher
---@return talus.Figures
function parts.series(run, group, sketcher)
  local name, courses, low, high = text.shown(group[1].name), {}, 0, 0
  for number in ipairs(run.points) do
    courses[number] = usualCourse(group, number)
    for _, estimate in ipairs(courses[number]) do
      low, high = math.min(low, estimate.mean), math.max(high, estimate.mean)
    end
  end
  local function rowOf(labels, ...) return rawget(table, "move")({ ... }, 1, select("#", ...), #labels + 1, labels) end
  local rows =
    { rowOf(run.sweeps[1] and parts.labels(run) or { "series" }, "first", "curve", "later", "at point", "reached by") }
  for number, course in ipairs(courses) do
    local labels, heights, last =
      run.sweeps[1] and parts.labels(run, run.points[number]) or { name }, {}, course[#course]
    for i, estimate in ipairs(course) do
      heights[i] = high > low and (estimate.mean - low) / (high - low) or 0
    end
    rows[number + 1] = not last and rowOf(labels, "none")
      or rowOf(
        labels,
        text.mean(course[1]),
        sketcher.curve(heights),
        text.mean(last),
        talus.formatNumber(#course),
        ("%.0f%%"):format(100 * parts.reach(last))
      )
  end
  return { title = run.sweeps[1] and name or nil, labels = math.max(#parts.labels(run), 1), rows = rows }
end

return parts

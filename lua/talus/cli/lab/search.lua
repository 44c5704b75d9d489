-- The search behind `--find`: for which of some values in a row does a mean meet a goal?
--
-- A probe of a value says that its mean is below the goal, above it, or can't be told from it. A survey of evenly
-- spaced values shows which way the mean moves. Three bisections then find the last value on the near side of the goal,
-- the first on the far side, and between those the one whose mean is nearest. Most probes are far from the goal, and
-- those need few trials.

local SURVEYED = 9
-- Two means differ for sure if their intervals do not meet when they are this much wider. Among all the pairs of some
-- twenty probes, the plain intervals would often part by chance.
local WIDENING = 1.5

---@class talus.Probe
---@field position integer Among the values, from 1.
---@field estimate talus.Estimate
---@field side -1|0|1 Below the goal, not told from it, or above it.
---@field isFull boolean Whether it has had all the trials.

---@alias talus.Prober fun(position: integer, wantsFull: boolean): talus.Probe? Nil if no trial there gives the metric.

---@class talus.SearchResult
---@field probes talus.Probe[] In order.
---@field crossings talus.Probe[][] Pairs on opposite sides of the goal.
---@field rise? talus.Probe[] A pair between which the mean surely rises.
---@field fall? talus.Probe[]
---@field best? talus.Probe Nil, as are the next two, if the goal is not met or is met more than once.
---@field low? talus.Probe
---@field high? talus.Probe

local search = {}

---@param estimate talus.Estimate
---@param times number
---@return number, number
local function widened(estimate, times)
  local mean, interval = estimate.mean, estimate.ci95
  if not estimate.count then return mean - 1e-9 * math.abs(mean), mean + 1e-9 * math.abs(mean) end
  if not interval then return -math.huge, math.huge end
  return mean - times * (mean - interval[1]), mean + times * (interval[2] - mean)
end

---@param estimate talus.Estimate
---@param goal number
---@param times number How much wider its interval is taken to be.
---@return -1|0|1
function search.side(estimate, goal, times)
  local low, high = widened(estimate, times)
  return high < goal and -1 or low > goal and 1 or 0
end

---@param probes talus.Probe[]
---@return talus.Probe[][]
local function crossingsOf(probes)
  local crossings, last = {}, nil
  for _, probe in ipairs(probes) do
    if last and probe.side == -last.side then crossings[#crossings + 1] = { last, probe } end
    last = probe.side ~= 0 and probe or last
  end
  return crossings
end

---The pair with the clearest move that way; nil if none is sure.
---@param probes talus.Probe[]
---@param direction -1|1
---@return talus.Probe[]?
local function sureMove(probes, direction)
  local best, pair = 0, nil
  for i, from in ipairs(probes) do
    for j = i + 1, #probes do
      local lower, upper = direction > 0 and from or probes[j], direction > 0 and probes[j] or from
      local gap = widened(upper.estimate, WIDENING) - select(2, widened(lower.estimate, WIDENING))
      if gap > best then
        best, pair = gap, { from, probes[j] }
      end
    end
  end
  return pair
end

---@class talus.Search
---@field probe talus.Prober
---@field known table<integer, talus.Probe> By position.
local Search = {}
Search.__index = Search

---@param position integer
---@param wantsFull? boolean
---@return talus.Probe?
function Search:at(position, wantsFull)
  local known = self.known[position]
  if not known or wantsFull and not known.isFull then
    self.known[position] = self.probe(position, wantsFull or false)
  end
  return self.known[position]
end

---@return talus.Probe[]
function Search:probes()
  local list = {}
  for _, probe in pairs(self.known) do
    list[#list + 1] = probe
  end
  table.sort(list, function(a, b) return a.position < b.position end)
  return list
end

---Closes in on where the test stops holding, from one probe that passes it and a later one that does not.
---@param before talus.Probe
---@param after talus.Probe
---@param holds fun(probe: talus.Probe): boolean
---@return talus.Probe before
---@return talus.Probe after
function Search:bisect(before, after, holds)
  while after.position - before.position > 1 do
    local middle = self:at(before.position + math.floor((after.position - before.position) / 2))
    if not middle then break end
    before, after = holds(middle) and middle or before, holds(middle) and after or middle
  end
  return before, after
end

---The neighbours between which the test first fails. If it holds of none or of all, both are the probe at that end.
---@param holds fun(probe: talus.Probe): boolean
---@param isFromEnd? boolean To find where it last holds, instead.
---@return talus.Probe before
---@return talus.Probe after
function Search:boundary(holds, isFromEnd)
  local probes = self:probes()
  local count = isFromEnd and #probes or 0
  while isFromEnd and probes[count] and not holds(probes[count]) do
    count = count - 1
  end
  while not isFromEnd and probes[count + 1] and holds(probes[count + 1]) do
    count = count + 1
  end
  return self:bisect(probes[math.max(count, 1)], probes[math.min(count + 1, #probes)], holds)
end

---The probe whose mean is nearest to the goal, with all its trials.
---@param candidates talus.Probe[]
---@param goal number
---@return talus.Probe
function Search:nearest(candidates, goal)
  local best
  for _, candidate in ipairs(candidates) do
    local probe = self:at(candidate.position, true) or candidate
    best = best and math.abs(best.estimate.mean - goal) <= math.abs(probe.estimate.mean - goal) and best or probe
  end
  return best
end

---@param self talus.Search
---@param goal number
---@param result talus.SearchResult It has one crossing.
local function closeInOnCrossing(self, goal, result)
  local direction = result.crossings[1][2].side
  result.low = self:boundary(function(probe) return probe.side == -direction end)
  result.high = select(2, self:boundary(function(probe) return probe.side ~= direction end, true))
  local function isShort(probe)
    if probe.position <= result.low.position or probe.position >= result.high.position then
      return probe.position <= result.low.position
    end
    return (probe.estimate.mean - goal) * direction < 0
  end
  result.best = self:nearest({ self:boundary(isShort) }, goal)
end

---Where the mean only touches the goal, as at a peak or at an end of the range, there is no side to bisect for.
---@param self talus.Search
---@param goal number
---@param result talus.SearchResult
local function closeInOnTouch(self, goal, result)
  local unsure = {}
  local low = self:boundary(function(probe) return probe.side ~= 0 end)
  local _, high = self:boundary(function(probe) return probe.side == 0 end, true)
  result.crossings = crossingsOf(self:probes())
  if result.crossings[1] then return end
  for _, probe in ipairs(self:probes()) do
    unsure[#unsure + 1] = probe.side == 0 and probe or nil
  end
  result.low, result.high, result.best = low, high, self:nearest(unsure, goal)
end

---@param count integer Of the values.
---@param goal number
---@param probe talus.Prober
---@return talus.SearchResult
function search.run(count, goal, probe)
  local self, result, mayTouch, last = setmetatable({ probe = probe, known = {} }, Search), {}, false, 0
  for i = 0, SURVEYED - 1 do
    local position = 1 + math.floor((count - 1) * (i / (SURVEYED - 1)) + 0.5)
    local surveyed = position > last and self:at(position)
    mayTouch, last = mayTouch or surveyed and surveyed.side == 0 or false, position
  end
  result.crossings = crossingsOf(self:probes())
  if mayTouch and not result.crossings[1] then closeInOnTouch(self, goal, result) end
  if #result.crossings == 1 then closeInOnCrossing(self, goal, result) end
  result.probes = self:probes()
  result.rise, result.fall = sureMove(result.probes, 1), sureMove(result.probes, -1)
  return result
end

return search

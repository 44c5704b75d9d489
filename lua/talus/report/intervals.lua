-- 95% confidence intervals. They use only arithmetic and square roots, which IEEE 754 makes the same
-- on every machine.
local Z = 1.959963984540054 -- The normal distribution's 97.5th percentile.

-- The same for Student's t, by degrees of freedom. Past these the series is good to five digits.
local T = { 12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139 }

---@param freedom integer
---@return number
local function studentT(freedom)
  if T[freedom] then return T[freedom] end
  -- The Cornish-Fisher series in 1 / freedom.
  local z2 = Z * Z
  local first = (z2 + 1) / 4
  local second = ((5 * z2 + 16) * z2 + 3) / 96
  local third = (((3 * z2 + 19) * z2 + 17) * z2 - 15) / 384
  local fourth = ((((79 * z2 + 776) * z2 + 1482) * z2 - 1920) * z2 - 945) / 92160
  return Z * (1 + (first + (second + (third + fourth / freedom) / freedom) / freedom) / freedom)
end

local intervals = { studentT = studentT }

---Wilson's interval for a share, which stays honest near 0 and 1.
---@param share number
---@param count integer
---@return number[]
function intervals.wilson(share, count)
  local pull = Z * Z / count
  local centre = (share + pull / 2) / (1 + pull)
  local half = Z * math.sqrt((share * (1 - share) + pull / 4) / count) / (1 + pull)
  return { share == 0 and 0 or centre - half, share == 1 and 1 or centre + half }
end

---For the metric's mean. Nil for a category, or for a single number.
---@param metric talus.Metric|talus.Part
---@return number[]?
function intervals.of(metric)
  if metric.kind == "boolean" then return intervals.wilson(metric.mean, metric.count) end
  if not metric.stddev then return nil end
  local half = studentT(metric.count - 1) * metric.stddev / math.sqrt(metric.count)
  return { metric.mean - half, metric.mean + half }
end

return intervals

-- The odds of calls that call each other. The chance of each outcome of a call is a sum of terms, and a term is a
-- coefficient times the chances of the outcomes of other calls. The least solution is found by Gauss-Seidel iteration.

---@class talus.CallOutcome
---@field call talus.DefinedCall
---@field values table What the function returns, packed; or with no `n`, what it raises.
---@field digest string Of those.
---@field terms { coefficient: number, factors: talus.CallOutcome[] }[]
---@field p number It starts at 0, and rises toward the solution.

local equations = {}

-- A term that has the outcome itself is solved for, so "roll until a 7" takes one pass however rare the 7 is.
---@param outcome talus.CallOutcome
---@return number
local function improved(outcome)
  local rest, again = 0, 0
  for _, term in ipairs(outcome.terms) do
    local product, isRepeat = term.coefficient, false
    for _, factor in ipairs(term.factors) do
      if factor == outcome and not isRepeat then
        isRepeat = true
      else
        product = product * factor.p
      end
    end
    if isRepeat then
      again = again + product
    else
      rest = rest + product
    end
  end
  return again < 1 and math.min(rest / (1 - again), 1) or outcome.p
end

---@param calls talus.DefinedCall[] Callers mostly come before those that they call.
---@param mostSweeps number
function equations.solve(calls, mostSweeps)
  local sweeps, hasRisen = 0, true
  while hasRisen and sweeps < mostSweeps do
    sweeps, hasRisen = sweeps + 1, false
    for i = #calls, 1, -1 do
      for _, outcome in ipairs(calls[i].outcomes) do
        local p = improved(outcome)
        hasRisen, outcome.p = hasRisen or p > outcome.p * (1 + 2 ^ -52), p
      end
    end
  end
end

---@param call talus.DefinedCall
---@return number missing The chance of all but the outcomes that are known.
function equations.missing(call)
  local missing = 1
  for _, outcome in ipairs(call.outcomes) do
    missing = missing - outcome.p
  end
  return math.max(missing, 0)
end

return equations

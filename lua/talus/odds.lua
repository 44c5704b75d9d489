-- Looking ahead: an action is run and rolled back, on the real dice or on every way that they can fall.
local check = require "talus.check"
local checker = require "talus.dsl.checker"
local lookahead = require "talus.lookahead"
local native = require "talus.native"
local piles = require "talus.random.piles"
local tables = require "talus.tables"

---@alias talus.Measure fun(state: table, ...): boolean|number|string It also gets the action's results.

---@class talus.OddsOptions
---@field tolerance? number It stops once less than this is unexplored; 1e-9.
---@field maxRuns? integer A million.
---@field repeatUntil? fun(state: table, ...): any The action is repeated until this holds.
---@field policies? talus.Policies They answer in place of the store's.

---@class talus.PreviewOptions
---@field seed? integer|string The dice start from this, so that nothing is learnt of the real ones.
---@field policies? talus.Policies

---@class talus.Odds
---@field p table<boolean|number|string, number> By value. It is never rescaled.
---@field values (boolean|number|string)[] In order.
---@field mean? number If all the values are numbers.
---@field residual number The probability of all that was not explored.
---@field isComplete boolean Whether that is within the tolerance.
---@field runs? integer How often the action was run.
---@field rounds? talus.Odds With `repeatUntil`, those of the number of rounds.

local OPTIONS = { "tolerance", "maxRuns", "repeatUntil", "policies" }

-- Rounding, and the ends of endless dice, may leave this much more than the tolerance.
local SLACK = 1e-12

local MERGE = "roll with cup() or cup:sorted(), and wrap other rolls in talus.random.define"
local REMEDIES = {
  runs = "a million runs; " .. MERGE .. ", or raise maxRuns",
  memory = "limits.memory; " .. MERGE .. ", keep tallies out of the state, or raise that limit",
  work = "its limit on work, since the game may go on for very long; raise maxRuns",
  defined = "a function of talus.random.define, which has too many ways to go or may never return; write its loops as "
    .. "calls to itself, or raise maxRuns",
}

-- The core checks the seed.
local checkPreviewOptions =
  checker.options("a preview's options", { { name = "seed", type = "any" }, { name = "policies", type = "any" } })

local odds = {}

---With a question open, the action must be its answer, and later rounds repeat the action that asked.
---@param store talus.Store
---@param action talus.Dispatchable
---@param judge function
---@param policies? talus.Policies
---@return table
local function scriptOf(store, action, judge, policies)
  local _, asker = native.pending(store, true)
  return { asker or action, judge, lookahead.policies(store, policies), asker and (action or {}) or false }
end

---@param ... any
---@return any first
---@return any ...
local function copies(...)
  if select("#", ...) > 0 then return tables.toTable((...)), copies(select(2, ...)) end
end

---@param store talus.Store
---@param action talus.Dispatchable
---@param look? function
---@param options? talus.PreviewOptions
---@return any ...
local function preview(store, action, look, options)
  check.optional(look, "function", "what a preview looks with")
  if options ~= nil then checkPreviewOptions(options) end
  if native.askingStore() and not (options and options.seed) then
    native.raise(
      "not_allowed",
      "a policy must not see the real dice; give the preview a seed, such as { seed = random.int(1, 1e9) }"
    )
  end
  local observe = lookahead.judge(store, look or lookahead.results)
  local script = scriptOf(store, action, function(...) return copies(observe(...)) end, options and options.policies)
  return native.preview(store, script, options and options.seed)
end

---@param values any[]
---@param p table<any, number>
---@return number? mean Nil unless all the values are numbers.
local function meanOf(values, p)
  local mean, scale = 0, 0
  for _, value in ipairs(values) do
    if type(value) ~= "number" then return nil end
    mean, scale = mean + value * p[value], scale + math.abs(value * p[value])
  end
  return values[1] and native.snapSum(mean, scale)
end

---@param options talus.OddsOptions
local function checkOptions(options)
  check.fields(options, OPTIONS, "the options of odds")
  local tolerance = options.tolerance
  if tolerance ~= nil and not (type(tolerance) == "number" and tolerance >= 0 and tolerance < 1) then
    check.refuse(tolerance, "tolerance", "a number from 0 up to 1")
  end
  if options.maxRuns ~= nil then check.whole(options.maxRuns, 1, 2 ^ 53, "maxRuns") end
  check.optional(options.repeatUntil, "function", "repeatUntil")
end

---@param value any
local function checkOutcome(value)
  local kind = type(value)
  if kind == "boolean" or kind == "string" or kind == "number" and math.abs(value) < math.huge then return end
  local what = "what the measure returns (or, with no measure, the action)"
  native.raise(
    "invalid_value",
    ("%s must be a boolean, a number or a string, not %s"):format(what, native.describe(value))
  )
end

---The core knows outcomes only by number.
---@param measure talus.Measure
---@param isOver? fun(state: table, ...): any
---@return function judge
---@return (boolean|number|string)[] outcomes By number; it grows as the judge meets them.
local function numberingJudge(measure, isOver)
  local outcomes, numbers = {}, {}
  local function judge(...)
    if isOver and not isOver(...) then return end
    local outcome = measure(...)
    if not numbers[outcome] then
      checkOutcome(outcome)
      outcomes[#outcomes + 1], numbers[outcome] = outcome, #outcomes + 1
    end
    return numbers[outcome]
  end
  return judge, outcomes
end

---@param ends number[] The chance that the game ends in each round.
---@param mean number
---@param tolerance number
---@return talus.Odds
local function roundsOf(ends, mean, tolerance)
  local p, values, residual = {}, {}, 1
  for round, chance in ipairs(ends) do
    if chance > 0 then
      p[round], values[#values + 1], residual = native.snapSum(chance, chance), round, residual - chance
    end
  end
  residual = math.max(0, native.snapSum(residual, 1))
  return { p = p, values = values, mean = mean, residual = residual, isComplete = residual <= tolerance }
end

---@param store talus.Store
---@param action talus.Dispatchable
---@param measure? talus.Measure
---@param options? talus.OddsOptions
---@return talus.Odds
local function survey(store, action, measure, options)
  check.optional(measure, "function", "the measure")
  options = options or {}
  checkOptions(options)
  local judge, outcomes = numberingJudge(measure or lookahead.results, options.repeatUntil)
  local script, repeats =
    scriptOf(store, action, lookahead.judge(store, judge), options.policies), options.repeatUntil ~= nil
  local tolerance = options.tolerance or 1e-9
  local found, residual, runs, cap, ends, meanRounds =
    native.survey(store, script, repeats, tolerance, options.maxRuns or 1e6)
  tolerance = tolerance + SLACK
  if residual > tolerance and cap and not (options.maxRuns and (cap == "runs" or cap == "work")) then
    local warning = "talus: these odds are not complete: %s%% of the probability is unexplored. They stopped at %s\n"
    io.stderr:write(warning:format((("%.3g"):format(100 * residual):gsub("[^-+0-9e]+", ".")), REMEDIES[cap]))
  end
  local p = {}
  for number, outcome in ipairs(outcomes) do
    p[outcome] = found[number]
  end
  local values = native.keys(p)
  return {
    p = p,
    values = values,
    mean = meanOf(values, p),
    residual = residual,
    isComplete = residual <= tolerance,
    runs = runs,
    rounds = repeats and roundsOf(ends, meanRounds, tolerance) or nil,
  }
end

---@generic F: function
---@param name string
---@param run F
---@return F method
---@return function inThunks
local function bothForms(name, run)
  local function method(store, ...)
    lookahead.checkAllowed(store, name)
    return run(store, ...)
  end
  local function inThunks(...)
    local store = native.runningStore() or native.askingStore()
    if not store then
      native.raise(
        "not_allowed",
        ("talus.%s can be called only in a thunk or a policy; elsewhere, use store:%s"):format(name, name)
      )
    end
    return run(store, ...)
  end
  return method, inThunks
end

odds.preview, odds.previewInThunk = bothForms("preview", preview)
odds.survey, odds.surveyInThunk = bothForms("odds", function(store, action, measure, options)
  return piles.tryMerging(function() return survey(store, action, measure, options) end)
end)

return odds

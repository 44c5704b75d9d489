-- `random.define`. In play it only calls the function. While odds are found, a call draws from its distribution.
local check = require "talus.check"
local equations = require "talus.random.equations"
local native = require "talus.native"
local workOut = require "talus.random.calls"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local ROUNDING = 1e-12

---@class talus.Distribution
---@field key string Only an equal one has it.
---@field outcomes any[]
---@field p number[]
---@field residual number

---Distributions are kept for one call of `odds`, `solve` or the like, so that no result depends on what came before.
---@class talus.Exploration
---@field number number
---@field runs number
---@field mostRuns number
---@field distributions table<any, table<string, talus.Distribution>> By what they are of, and then by its arguments.
---@field system? talus.CallSystem The one that is being worked out.

local source = native.stream(nil)
local latest = nil

local names, nameCount = setmetatable({}, { __mode = "k" }), 0

-- In play, the functions whose calls have not returned.
local isRunning = {}

local defined = {}

---@param number number
---@param mostRuns number
---@return talus.Exploration
function defined.exploration(number, mostRuns)
  if not (latest and latest.number == number) then
    latest = { number = number, runs = 0, mostRuns = mostRuns, distributions = setmetatable({}, { __mode = "k" }) }
  end
  return latest
end

---@param exploration talus.Exploration
---@param owner any
---@return table<string, any>
function defined.distributions(exploration, owner)
  exploration.distributions[owner] = exploration.distributions[owner] or {}
  return exploration.distributions[owner]
end

---@param call talus.DefinedCall
---@param isWhole boolean
---@return talus.Distribution
local function distributionOf(call, isWhole)
  local outcomes, p, parts = {}, {}, { names[call.fn], call.digest }
  for _, outcome in ipairs(call.outcomes) do
    if outcome.p > 0 then
      outcomes[#outcomes + 1], p[#p + 1] = { values = outcome.values, digest = outcome.digest }, outcome.p
      parts[#parts + 1] = outcome.digest .. native.formatNumber(outcome.p) .. ";"
    end
  end
  local missing = equations.missing(call)
  local _, key = native.storable(table.concat(parts), "key")
  return { key = key, outcomes = outcomes, p = p, residual = isWhole and missing < ROUNDING and 0 or missing }
end

---@param exploration talus.Exploration
---@param fn function
---@param arguments table
---@param digest string
---@return { values: table, digest: string }
local function drawOutcome(exploration, fn, arguments, digest)
  local known = defined.distributions(exploration, fn)
  if not known[digest] then
    if exploration.system then return exploration.system:answer(fn, arguments, digest) end
    local calls, isWhole = workOut(exploration, fn, arguments, digest)
    for _, call in ipairs(calls) do
      defined.distributions(exploration, call.fn)[call.digest] = distributionOf(call, isWhole)
    end
  end
  local distribution = known[digest]
  if not distribution.p[1] then
    local message = "a function of random.define never returns, or the %s runs for all such functions have been used"
    native.raise("limit_exceeded", message:format(native.formatNumber(exploration.mostRuns)))
  end
  return distribution.outcomes[native.listed(source, distribution.key, distribution.p, distribution.residual, true)]
end

---@param ... any
---@return table
local function pack(...) return { n = select("#", ...), ... } end

---Wraps a function of storable arguments that may roll, but can't see or change the store, and gives storable results.
---For exact odds, a call then branches only once for each distinct result. It may call itself.
---@generic F: function
---@param fn F
---@return F
function defined.define(fn)
  check.type(fn, "function", "what is defined")
  -- A function that a rule makes anew in each run must keep its name, so that is where it is written.
  local written = native.mayRoll() and debug.getinfo(fn, "S")
  nameCount = nameCount + 1
  names[fn] = names[fn] or written and written.short_src .. ":" .. written.linedefined or nameCount
  return function(...)
    local arguments, digest = native.storable(pack(...), "arguments")
    local mayRoll, isInner = native.mayRoll()
    local path, number, mostRuns, results
    if mayRoll then
      path, number, mostRuns = native.startMerge(source)
    end
    if number then
      local outcome = drawOutcome(defined.exploration(number, mostRuns), fn, arguments, digest)
      if not outcome.values.n then error(outcome.values[1], 0) end
      results, digest = native.storable(outcome.values, "results")
    elseif mayRoll and isInner then
      native.spend(1)
      -- This is a tail call, so that a loop which is written as recursion may be long.
      if isRunning[fn] then return fn(unpack(arguments, 1, arguments.n)) end
      isRunning[fn] = true
      results, digest = native.storable(pack(fn(unpack(arguments, 1, arguments.n))), "results")
      isRunning[fn] = nil
    else
      isRunning = { [fn] = true }
      results, digest = native.storable(pack(native.isolate(fn, unpack(arguments, 1, arguments.n))), "results")
    end
    if path then native.endMerge(source, path, digest) end
    return unpack(results, 1, results.n)
  end
end

return defined

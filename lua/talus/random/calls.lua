-- Works out the odds of a call to a function of `random.define`, and of all the calls that it leads to.
--
-- A function may call itself, so a call within it is never made. A job runs the function for every way that its dice
-- can fall, with a script of what its inner calls give. A run that comes to a call past the end of the script stops,
-- and there is then a longer script for each outcome of that call, as those are found. A run that ends with its script
-- gives a term of the equations (equations.lua). The jobs are taken in turn, until hardly any probability is missing.
local equations = require "talus.random.equations"
local native = require "talus.native"

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local NEGLIGIBLE, ROUNDING = 1e-13, 1e-11
local SWEEPS_MEANWHILE, MOST_WORK = 64, 2e7
local STOP, IS_FATAL = {}, { limit_exceeded = true, out_of_memory = true }

---@class talus.DefinedCall
---@field fn function
---@field arguments table Packed.
---@field digest string Of those.
---@field outcomes talus.CallOutcome[] As they were found.
---@field byDigest table<string, talus.CallOutcome>
---@field waiters talus.DefinedJob[] Those whose scripts lead to it.

---@class talus.DefinedJob
---@field call talus.DefinedCall
---@field script talus.CallOutcome[]

---@class talus.CallSystem
---@field calls talus.DefinedCall[] The first is the one that was asked for.
---@field byFunction table<function, table<string, talus.DefinedCall>>
---@field jobs talus.DefinedJob[]
---@field termCount integer
---@field done integer How many jobs have been started.
---@field used integer How much of its script the present run has used.
---@field stoppedAt? table The function, arguments and digest of the call that has stopped the run; or STOP.
---@field isWhole boolean Whether no run has been left out.
local System = {}
System.__index = System

---@param fn function
---@param arguments table
---@param digest string
---@return talus.DefinedCall
function System:callOf(fn, arguments, digest)
  self.byFunction[fn] = self.byFunction[fn] or {}
  local call = self.byFunction[fn][digest]
  if call then return call end
  call = { fn = fn, arguments = arguments, digest = digest, outcomes = {}, byDigest = {}, waiters = {} }
  self.byFunction[fn][digest], self.calls[#self.calls + 1] = call, call
  self.jobs[#self.jobs + 1] = { call = call, script = {} }
  return call
end

---@param job talus.DefinedJob
---@param outcome talus.CallOutcome
function System:extend(job, outcome)
  local script = { unpack(job.script) }
  script[#script + 1] = outcome
  self.jobs[#self.jobs + 1] = { call = job.call, script = script }
end

---@param call talus.DefinedCall
---@param values table
---@param digest string
---@return talus.CallOutcome
function System:outcomeOf(call, values, digest)
  local outcome = call.byDigest[digest]
  if outcome then return outcome end
  outcome = { call = call, values = values, digest = digest, terms = {}, p = 0 }
  call.byDigest[digest], call.outcomes[#call.outcomes + 1] = outcome, outcome
  for _, job in ipairs(call.waiters) do
    self:extend(job, outcome)
  end
  return outcome
end

---@param job talus.DefinedJob
---@param call talus.DefinedCall
function System:wait(job, call)
  if call.waiters[#call.waiters] == job then return end
  call.waiters[#call.waiters + 1] = job
  for _, outcome in ipairs(call.outcomes) do
    self:extend(job, outcome)
  end
end

---What an inner call gives in the present run. If the script does not say, it stops the run.
---@param fn function
---@param arguments table
---@param digest string
---@return talus.CallOutcome
function System:answer(fn, arguments, digest)
  local outcome = self.jobs[self.done].script[self.used + 1]
  if not self.stoppedAt and outcome and outcome.call.fn == fn and outcome.call.digest == digest then
    self.used = self.used + 1
    return outcome
  end
  self.stoppedAt = self.stoppedAt or outcome and STOP or { fn, arguments, digest }
  error(STOP)
end

---@param ... any
---@return table
local function pack(...) return { n = select("#", ...), ... } end

---@param call talus.DefinedCall
---@return table values
---@return string digest
local function play(call)
  local arguments = native.storable(call.arguments, "arguments")
  return native.storable(pack(call.fn(unpack(arguments, 1, arguments.n))), "results")
end

---@param exploration talus.Exploration
function System:work(exploration)
  local job, terms, values, digest
  local nextSolve, missing = 64, 1

  local function startJob(residual)
    self.isWhole = self.isWhole and residual == 0
    if self.done == nextSolve then
      local before = missing
      equations.solve(self.calls, SWEEPS_MEANWHILE)
      nextSolve, missing = 2 * nextSolve, equations.missing(self.calls[1])
      if missing < NEGLIGIBLE or missing < ROUNDING and missing == before then return false end
    end
    if not self.jobs[self.done + 1] or exploration.runs >= exploration.mostRuns then return false end
    self.done = self.done + 1
    job, terms = self.jobs[self.done], {}
    return true
  end

  local function run()
    local ok
    self.used, self.stoppedAt = 0, nil
    ok, values, digest = pcall(play, job.call)
    if ok or self.stoppedAt then return end
    -- The caller may catch an error, so it is an outcome too. Passing a limit takes too long to do in every run.
    if native.isError(values) and IS_FATAL[values.code] then error(values, 0) end
    values, digest = { values }, "raises " .. (native.isError(values) and values.message or native.describe(values))
  end

  local function count(p)
    exploration.runs = exploration.runs + 1
    local isOfScript = p > 0 and self.used == #job.script and self.stoppedAt ~= STOP
    if isOfScript and self.stoppedAt then
      self:wait(job, self:callOf(unpack(self.stoppedAt)))
    elseif isOfScript then
      local outcome = self:outcomeOf(job.call, values, digest)
      local term = terms[outcome] or { coefficient = 0, factors = job.script }
      if not terms[outcome] then
        terms[outcome], outcome.terms[#outcome.terms + 1], self.termCount = term, term, self.termCount + 1
      end
      term.coefficient = term.coefficient + p
    end
    return exploration.runs < exploration.mostRuns
  end

  native.isolate(native.enumerate, startJob, run, count)
end

---@param exploration talus.Exploration
---@param fn function
---@param arguments table
---@param digest string
---@return talus.DefinedCall[] calls Those whose odds are as well known as they will be; first the one asked for.
---@return boolean isWhole Whether any probability that they lack is only rounding, or never returning.
return function(exploration, fn, arguments, digest)
  local self = setmetatable({ calls = {}, byFunction = {}, jobs = {}, termCount = 0, done = 0, isWhole = true }, System)
  local first = self:callOf(fn, arguments, digest)
  exploration.system = self
  local ok, err = pcall(self.work, self, exploration)
  exploration.system = nil
  if not ok then error(err, 0) end
  equations.solve(self.calls, math.max(SWEEPS_MEANWHILE, MOST_WORK / (self.termCount + 1)))
  local isFinished = not self.jobs[self.done + 1]
  return isFinished and self.calls or { first }, isFinished and self.isWhole
end

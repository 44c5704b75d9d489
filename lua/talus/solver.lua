-- Exact best play. engine/solver/solution.h says how it is found and kept.
local check = require "talus.check"
local goals = require "talus.goal"
local lookahead = require "talus.lookahead"
local native = require "talus.native"
local tables = require "talus.tables"

---They may stand in the goal too.
---@class talus.SolveOptions
---@field tolerance? number 1e-9.
---@field maxStates? integer 5,000,000.
---@field policies? talus.Policies They answer for anyone else, in place of the store's.

---@class talus.OptionValue
---@field option any
---@field value number The mean score if it is taken, and play is best from then on.

---@class talus.Solution
---@field value number The mean score under best play.
---A policy that answers each question with the best option.
---@field policy talus.Policy
---Returns each option of a paused store's question, in order, with the mean score if it is taken.
---@field values fun(self: talus.Solution, store: talus.Store): talus.OptionValue[]
---@field states integer The starts of rounds, and the questions within them.
---@field runs integer How often the action was run.

---@class talus.Solver
---@field goal talus.CheckedGoal
---@field handle userdata
---@field newHandle fun(): userdata
---@field content? talus.Pack That it has solved for.
---@field followsPolicies? boolean It solves again if the others' policies change.
---@field policies? talus.Policies Those of the others, as they were when it first solved.
---@field onRun? fun()

local OPTIONS = { "tolerance", "maxStates", "policies" }

local solver = {}

---@param given any
---@param options? talus.SolveOptions
---@param keepsQuestions? boolean
---@return talus.Solver
function solver.new(given, options, keepsQuestions)
  if options ~= nil then
    check.fields(options, OPTIONS, "the options of solve")
    check.type(given, "table", "a goal")
    given = tables.shallowCopy(given)
    for name, value in pairs(options) do
      given[name] = value
    end
  end
  local goal = goals.check(given)
  local tolerance, maxStates = goal.tolerance, goal.maxStates
  if tolerance ~= nil and not (type(tolerance) == "number" and tolerance >= 1e-12 and tolerance < 1) then
    check.refuse(tolerance, "tolerance", "a number from 1e-12 up to 1")
  end
  if maxStates ~= nil then check.whole(maxStates, 1, 2 ^ 31, "maxStates") end
  local function newHandle() return native.newSolution(tolerance or 1e-9, maxStates or 5e6, keepsQuestions) end
  return { goal = goal, handle = newHandle(), newHandle = newHandle }
end

local unnamed = 0

---The same state may lead elsewhere under another action, so the core must know which has asked.
---@param own talus.Dispatchable
---@param action? talus.Dispatchable
---@return string? name Nil for the goal's own.
---@return boolean? mayHoldOwn
local function identify(own, action)
  if action == nil or tables.equal(own, action) then return nil end
  local isPlain, text = pcall(native.encodeTagged, action, "action")
  unnamed = unnamed + 1
  local isOfSameType = type(own) == "table" and type(action) == "table" and own.type ~= nil and own.type == action.type
  return isPlain and text or tostring(unnamed), not isOfSameType
end

---Forgets what was solved for another pack, or for other policies.
---@param self talus.Solver
---@param store talus.Store
local function keepCurrent(self, store)
  local content, policies = native.configOf(store).content, self.policies
  if not policies or self.followsPolicies and not native.isInPlayout(store) then
    policies = goals.otherPolicies(self.goal, store)
  end
  local old = self.content
  local isSamePack = old == content or old and native.fingerprint(old) == native.fingerprint(content)
  if old and not (isSamePack and tables.equal(policies, self.policies)) then self.handle = self.newHandle() end
  self.content, self.policies = content, policies
end

---Solves the store's position, unless it has already.
---@param self talus.Solver
---@param store talus.Store
---@param action? talus.Dispatchable The one that has asked the open question.
---@return integer position
function solver.find(self, store, action)
  local goal, judge = self.goal, goals.judge(self.goal, store)
  if self.onRun then
    local quiet = judge
    function judge(...)
      self.onRun()
      return quiet(...)
    end
  end
  keepCurrent(self, store)
  local script = { goal.action, judge, self.policies, false }
  return native.solve(store, script, goal.sides, self.handle, goal.repeatUntil ~= nil, identify(goal.action, action))
end

---@param self talus.Solver
---@param store? talus.Store
---@param given? talus.Question
---@return talus.Question question
---@return integer position
---@return integer choice
local function findQuestion(self, store, given)
  local question, action = goals.openQuestion(self.goal, store, given)
  local position = solver.find(self, store --[[@as talus.Store]], action)
  local _, choice, count = native.position(self.handle, position)
  if count ~= #question.options then
    native.raise("unrepeatable_rule", "this store's rules ask another question here than those that were solved")
  end
  return question, position, choice
end

---@param self talus.Solver
---@return talus.Policy
function solver.policy(self)
  return function(question, state)
    local open, _, choice = findQuestion(self, lookahead.storeOf(state), question or false)
    return open.options[choice]
  end
end

---@param self talus.Solver
---@param store talus.Store
---@return talus.Solution
---@return integer position
function solver.solution(self, store)
  local position = solver.find(self, store, select(2, native.pending(store, true)))
  local solution = { value = (native.position(self.handle, position)), policy = solver.policy(self) }
  solution.states, solution.runs = native.solutionSize(self.handle)
  function solution.values(_, paused)
    check.store(paused)
    local question, at = findQuestion(self, paused)
    local values = {}
    for i, option in ipairs(question.options) do
      values[i] = { option = option, value = native.optionValue(self.handle, at, i) }
    end
    return values
  end
  return solution, position
end

---@param store talus.Store
---@param goal talus.Goal
---@param options? talus.SolveOptions
---@return talus.Solution
function solver.solve(store, goal, options)
  lookahead.checkAllowed(store, "solve")
  return (solver.solution(solver.new(goal, options), store))
end

return solver

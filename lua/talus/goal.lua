-- A goal says what game is played, how it is scored, and who plays to win it. The solver and the search take one.
local check = require "talus.check"
local lookahead = require "talus.lookahead"
local native = require "talus.native"
local questions = require "talus.questions"
local tables = require "talus.tables"

---@class talus.Goal: talus.SolveOptions
---@field action talus.Dispatchable One round.
---@field repeatUntil? fun(state: table, ...): any Without it, the game has one round.
---@field score? fun(state: table, ...): number|boolean|nil True is 1 and false 0. Without it, the action's result.
---@field maximise? string|string[]
---@field minimise? string|string[]

---@class talus.CheckedGoal: talus.Goal
---@field sides table<string, integer> By who is asked: 1 to maximise, or -1 to minimise.

local FIELDS = { "action", "repeatUntil", "score", "maximise", "minimise", "policies", "tolerance", "maxStates" }
local SCORES = { [true] = 1, [false] = 0 }

local goals = {}

---@param sides table<string, integer>
---@param names any
---@param field string
---@param side integer
local function addSide(sides, names, field, side)
  names = type(names) == "string" and { names } or names == nil and {} or tables.toTable(names)
  if type(names) ~= "table" then check.refuse(names, field, "who is asked, or a list of them") end
  check.list(names, field)
  for _, who in ipairs(names) do
    check.type(who, "string", "each name in " .. field)
    if sides[who] == -side then
      native.raise("invalid_argument", ("%s can't both maximise and minimise"):format(native.describe(who)))
    end
    sides[who] = side
  end
end

---@param given any
---@return talus.CheckedGoal copy
function goals.check(given)
  check.fields(given, FIELDS, "a goal")
  if given.action == nil then check.refuse(nil, "a goal's action", "the action that plays one round") end
  check.optional(given.repeatUntil, "function", "repeatUntil")
  check.optional(given.score, "function", "score")
  local goal = tables.shallowCopy(given)
  goal.action, goal.sides = native.isView(given.action) and native.copy(given.action) or given.action, {}
  addSide(goal.sides, given.maximise, "maximise", 1)
  addSide(goal.sides, given.minimise, "minimise", -1)
  if given.policies ~= nil then questions.checkPolicies(given.policies) end
  return goal
end

---Those of everyone but the sides.
---@param goal talus.CheckedGoal
---@param store talus.Store
---@return talus.Policies
function goals.otherPolicies(goal, store)
  local policies = tables.shallowCopy(lookahead.policies(store, goal.policies) or {})
  for who in pairs(goal.sides) do
    policies[who] = nil
  end
  return policies
end

---@param goal talus.CheckedGoal
---@param store talus.Store
---@return fun(isCutShort: boolean, ...): number? judge The score, once the game is over.
function goals.judge(goal, store)
  local state, isOver, score = store:getState(), goal.repeatUntil, goal.score or lookahead.results
  local function judge(_, isCutShort, ...)
    local hasEnded = not isOver or isOver(state, ...)
    if not hasEnded and not isCutShort then return nil end
    local value = score(state, ...)
    value = SCORES[value] or value == nil and not hasEnded and 0 or value
    if type(value) == "number" and value - value == 0 then return value end
    local what = goal.score and "what `score` returns" or "with no `score`, what the action returns"
    native.raise("invalid_value", ("%s must be a number or a boolean, not %s"):format(what, native.describe(value)))
  end
  return function(...) return native.observe(judge, state, ...) end
end

---The options are only counted, since a policy may have sorted them.
---@param given any
---@param question talus.Question
---@return boolean
local function looksLike(given, question)
  if type(given) ~= "table" or type(given.options) ~= "table" then return false end
  return given.who == question.who and #given.options == #question.options
end

---The open question that a bot is to answer.
---@param goal talus.CheckedGoal
---@param store? talus.Store
---@param given? any The question, if the bot was given one.
---@return talus.Question question
---@return talus.Dispatchable action That has asked it.
function goals.openQuestion(goal, store, given)
  if not store then
    native.raise("invalid_argument", "a bot takes a question and its store's state: policy(question, state)")
  end
  ---@cast store -nil
  lookahead.checkAllowed(store, "solve")
  local question, action = native.pending(store, true)
  if not question then native.raise("not_allowed", "there is no question to answer; check store:pending() first") end
  ---@cast question -nil
  if given ~= nil and not looksLike(given, question) then
    native.raise(
      "invalid_argument",
      "a bot can answer only the question that its store has asked, with all its options"
    )
  end
  if not goal.sides[question.who] then
    native.raise(
      "invalid_argument",
      ("the goal can't decide %s; name them in its `maximise` or `minimise`"):format(questions.describe(question))
    )
  end
  return question, action
end

return goals

-- Questions: who answers them, and what is said when one goes wrong. engine/binding/dispatch/ask.c asks them.
local check = require "talus.check"
local inspect = require "talus.inspect"
local listeners = require "talus.listeners"
local native = require "talus.native"
local random = require "talus.random"
local tables = require "talus.tables"

---@class talus.Question
---@field who string
---@field options any[] At least two, and no two equal.
---@field name? string
---@field data? any

---It can only look, and returns one of the options.
---@alias talus.Policy fun(question: talus.Question, state: table, random: talus.Random): any

---@alias talus.Policies table<string, talus.Policy> By who they answer for. "*" stands for anyone else.

local questions = {}

---What a rule's `pcall` catches when its action pauses.
questions.PAUSED = check.newError("paused", "the action has paused at a question, and can't go on until it is answered")
questions.PAUSED.where = nil

---@param question talus.Question
---@return string
function questions.describe(question)
  local name = question.name and native.describe(question.name) .. " " or ""
  return ("the question %sto %s"):format(name, native.describe(question.who))
end

-- By the core's reason: the error's code, and its message.
local REFUSALS = {
  answer = { "invalid_answer", "{given} is not an answer to {question}; the options are {options}" },
  policy = {
    "invalid_answer",
    "a policy returned {given} for {question}; it must return one of question.options, which are {options}",
  },
  forced = { "invalid_answer", "the next forced answer is {given}, but {question} has the options {options}" },
  paused = {
    "not_allowed",
    "the store is paused at {question}; first dispatch talus.actions.answer with one of {options}",
  },
  ["function"] = {
    "unanswered",
    "{question} can't wait for an answer, since only a plain action can be saved; ask from one of a slice's "
      .. "`thunks`, by an action that is plain data, or answer with store:setPolicy({who}, policy)",
  },
  listeners = {
    "unanswered",
    "{question} can't wait for an answer, since the action has added or removed a reaction or a subscriber, and an "
      .. "answer runs it again; keep the reaction, and let a flag in the state say whether it acts",
  },
  lookahead = {
    "unanswered",
    "nobody answers {question} while looking ahead; pass the option policies = { [{who}] = talus.policies.random }, "
      .. "call store:setPolicy({who}, policy), or in a goal name {who} as `maximise` or `minimise`",
  },
  trial = {
    "unanswered",
    "nobody answers {question} in a trial; pass --policy {bare}=NAME, where NAME is first, random, search, best "
      .. "or one of the scenario's `policies`, or call store:setPolicy({who}, policy) in its setup",
  },
  diverged = {
    "unrepeatable_rule",
    "the action was run again on the same dice and answers, and took another path at {question}; look for "
      .. "math.random, the order of pairs, a reaction added or removed, or a Lua variable or action field that it changes",
  },
}

---@param reason string
---@param question talus.Question
---@param given any
local function refuse(reason, question, given)
  local words = {
    given = inspect.line(given),
    question = questions.describe(question),
    options = inspect.line(question.options),
    who = native.describe(question.who),
    bare = native.printable(question.who),
  }
  native.raise(REFUSALS[reason][1], (REFUSALS[reason][2]:gsub("{(%l+)}", words)))
end

local dice = random.forPolicies

---Lua makes a table with known keys more quickly than the core can.
---@param policy talus.Policy
---@param state table
---@param who string
---@param options any[]
---@param name? string
---@param data any
---@return any
local function callPolicy(policy, state, who, options, name, data)
  return policy({ who = who, options = options, name = name, data = data }, state, dice)
end

native.wireQuestions(refuse, callPolicy, questions.PAUSED)

---@param given any
---@return talus.Policies
function questions.checkPolicies(given)
  check.type(given, "table", "policies")
  for who, policy in tables.pairs(given) do
    if type(who) ~= "string" then check.refuse(who, "each key of policies", "who the policy answers for") end
    check.type(policy, "function", "a policy", "policies." .. who)
  end
  return given
end

---The policies that answer while a store looks ahead.
---@param base? talus.Policies
---@param given? talus.Policies They take the place of those. Their "*" answers for all who have no other among them.
---@return talus.Policies|false
function questions.merged(base, given)
  if given == nil then return base or false end
  local all = tables.shallowCopy(not questions.checkPolicies(given)["*"] and base or {})
  for who, policy in pairs(given) do
    all[who] = policy
  end
  return all
end

---@param store talus.Store
---@param who string
---@param policy? talus.Policy
function questions.setPolicy(store, who, policy)
  native.checkAtRest(store, "setPolicy", true)
  check.type(who, "string", "who a policy answers for")
  check.optional(policy, "function", "a policy")
  local policies = tables.shallowCopy(native.policies(store) or {})
  policies[who] = policy
  listeners.setPolicies(store, policies)
end

---@param store talus.Store
---@return talus.Question?
function questions.pending(store) return (native.pending(store)) end

return questions

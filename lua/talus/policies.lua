-- Bots: policies that nobody has to write.
local check = require "talus.check"
local goals = require "talus.goal"
local lookahead = require "talus.lookahead"
local native = require "talus.native"
local random = require "talus.random"
local solver = require "talus.solver"

---@class talus.SearchOptions
---@field iterations? integer Games played out for each question; 1000.
---@field rounds? integer A playout is scored as it stands after so many; 1000.
---@field imagine? talus.Dispatchable Run before each playout, to deal again what this player can't see.

local SEARCH_OPTIONS = { "iterations", "rounds", "imagine" }

local policies = {}

---@param question any
---@return any[]
local function optionsOf(question)
  if type(question) ~= "table" or type(question.options) ~= "table" then
    check.refuse(question, "what a policy is given", "a question")
  end
  return question.options
end

---A policy that always takes the first option.
---@type talus.Policy
function policies.first(question) return optionsOf(question)[1] end

---A policy that takes an option at random, without moving the game's dice.
---@type talus.Policy
function policies.random(question, state, dice)
  local options, store = optionsOf(question), not dice and not native.askingStore() and lookahead.storeOf(state)
  if store then dice = random.generator(store:hash()) end -- It has been asked for a hint.
  return (type(dice) == "table" and dice.pick or random.forPolicies.pick)(options)
end

local bots = 0

---Returns a policy that plays for the goal by Monte Carlo tree search through the real rules.
---@param goal talus.Goal
---@param options? talus.SearchOptions
---@return talus.Policy
function policies.search(goal, options)
  local checked = goals.check(goal)
  if options == nil then options = {} end
  check.fields(options, SEARCH_OPTIONS, "the options of a search")
  local iterations, rounds, imagine = options.iterations, options.rounds, options.imagine
  if iterations ~= nil then check.whole(iterations, 1, 1e8, "iterations") end
  if rounds ~= nil then check.whole(rounds, 1, 1e6, "rounds") end
  bots = bots + 1
  local bot = bots
  return function(question, state)
    local store = lookahead.storeOf(state)
    -- A search within each playout of another would take as long as all its iterations times its own.
    if store and native.isInPlayout(store) then return policies.random(question, state, random.forPolicies) end
    local open = goals.openQuestion(checked, store, question or false)
    ---@cast store talus.Store
    local script = { checked.action, goals.judge(checked, store), goals.otherPolicies(checked, store), false }
    return open.options[native.search(store, script, checked.sides, iterations or 1000, rounds or 1000, imagine, bot)]
  end
end

---Returns a policy that plays best for the goal. The policy solves the game from its first question, and from any later
---one that it has not foreseen.
---@param goal talus.Goal
---@param options? talus.SolveOptions
---@return talus.Policy
function policies.best(goal, options)
  local own = solver.new(goal, options)
  own.followsPolicies = true
  return solver.policy(own)
end

return policies

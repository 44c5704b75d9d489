local gather = require "talus.rules.modifiers.gather"
local modifierChanges = require "talus.rules.modifiers.changes"
local talus = require "talus"
local types = require "talus.rules.skills.types"

local TARGET = require "talus.rules.skills.target"
local TASK_CHECK = types.TASK_CHECK
local sumOf, thunk = talus.sum, talus.thunk

local twoDice = talus.dice "2d6"
local logSuccess = talus.log.writer "Rolled {{roll}} with modifiers of {{modifiers}}: success"
local logFailure = talus.log.writer "Rolled {{roll}} with modifiers of {{modifiers}}: failure"

local actions = {}

---@param dispatch talus.Dispatch
---@param modifiers? Skills.Modifier[]
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return Skills.Result
local function check(dispatch, _, modifiers, successAction, failAction)
  local sum = modifiers and sumOf(modifiers, "amount", "modifiers") or 0
  local roll = twoDice()
  local total = roll + sum
  local margin = total - TARGET
  if margin >= 0 then
    logSuccess(roll, sum)
    dispatch(successAction)
  else
    logFailure(roll, sum)
    dispatch(failAction)
  end
  return { success = margin >= 0, roll = roll, modifiers = sum, total = total, margin = margin }
end

---Rolls, logs the roll, and dispatches one of the two actions. It returns a `Skills.Result`.
---@param modifiers? Skills.Modifier[]
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return talus.Thunk
function actions.taskCheck(modifiers, successAction, failAction)
  return thunk(TASK_CHECK, check, modifiers, successAction, failAction)
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param query Modifiers.Query
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return Skills.Result
local function gatherAndCheck(dispatch, getState, query, successAction, failAction)
  local modifiers, used = gather(getState(), query)
  -- First, so that one which the outcome adds is not spent with them.
  if used[1] then dispatch { type = modifierChanges.SPEND, used = used } end
  local result = dispatch(actions.taskCheck(modifiers, successAction, failAction))
  result.breakdown = modifiers
  return result
end

---A task check with the modifiers that the query gathers. It spends a use of each that counted.
---@param query Modifiers.Query
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return talus.Thunk
function actions.skillCheck(query, successAction, failAction)
  return thunk(types.SKILL_CHECK, gatherAndCheck, query, successAction, failAction)
end

---Sets `state.skills[id][skill]`. A nil rank forgets the skill.
---@param id string|integer
---@param skill string
---@param rank integer?
---@return talus.Action
function actions.setRank(id, skill, rank) return { type = types.SET_RANK, id = id, skill = skill, rank = rank } end

return actions

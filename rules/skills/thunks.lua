-- The bodies of the two checks. They take actions as arguments, so actions.lua wraps them with `talus.thunk`, and
-- they need no slice.
local Modifiers = require "talus.rules.modifiers"
local constants = require "talus.rules.skills.constants"
local talus = require "talus"
local types = require "talus.rules.skills.types"

local TARGET, sumOf = constants.TARGET, talus.sum

local twoDice = talus.dice "2d6"
local logSuccess = talus.log.writer "Rolled {{roll}} with modifiers of {{modifiers}}: success"
local logFailure = talus.log.writer "Rolled {{roll}} with modifiers of {{modifiers}}: failure"

local thunks = {}

---@param dispatch talus.Dispatch
---@param modifiers? Skills.Modifier[]
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return Skills.Result
function thunks.taskCheck(dispatch, _, modifiers, successAction, failAction)
  local sum = modifiers and sumOf(modifiers, "amount", "modifiers") or 0
  local roll = twoDice()
  local total = roll + sum
  local margin = total - TARGET
  if margin >= 0 then
    logSuccess(roll, sum)
    if successAction ~= nil then dispatch(successAction) end
  else
    logFailure(roll, sum)
    if failAction ~= nil then dispatch(failAction) end
  end
  return { success = margin >= 0, roll = roll, modifiers = sum, total = total, margin = margin }
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param query Modifiers.Query
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return Skills.Result
function thunks.skillCheck(dispatch, getState, query, successAction, failAction)
  local modifiers, spend = Modifiers.gather(getState(), query)
  -- Uses are spent before the roll, so that a modifier which its outcome adds is not spent with them.
  if spend then dispatch(spend) end
  local result = dispatch(talus.thunk(types.TASK_CHECK, thunks.taskCheck, modifiers, successAction, failAction))
  result.breakdown = modifiers
  return result
end

return thunks

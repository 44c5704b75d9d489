local programs = require "talus.rules.checks.programs"
local talus = require "talus"
local types = require "talus.rules.checks.types"

---@class Checks.Request
---@field check string
---@field actor string
---@field target? string
---@field bonus? number Added to the check's own.
---@field against? number In place of the check's own.
---@field onSuccess? talus.Dispatchable
---@field onCritical? talus.Dispatchable Without it, a critical takes `onSuccess`.
---@field onFail? talus.Dispatchable

local thunks = {}

---@param dispatch talus.Dispatch
---@param state table
---@param request Checks.Request
---@return Checks.Result? result Nil if a rule has cancelled the check.
---@return talus.Dispatchable? branch
local function roll(dispatch, state, request)
  local program = programs.alone(state, talus.content.get(state, "talus:checks", request.check))
  local bindings =
    { actor = request.actor, target = request.target, bonus = request.bonus or 0, against = request.against or false }
  local _, result = dispatch(talus.dsl.actions.run(program, bindings))
  if not result then return nil end
  if not result.success then return result, request.onFail end
  return result, result.critical and request.onCritical or request.onSuccess
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param request Checks.Request
---@return Checks.Result?
function thunks.check(dispatch, getState, request)
  if not getState().world.entities[request.actor] then
    talus.raise("invalid_action", "there is no such entity; spawn it first", "check.actor")
  end
  local result, branch = roll(dispatch, getState(), request)
  dispatch(branch)
  return result
end

---@param dispatch talus.Dispatch
---@param getState talus.GetState
---@param request Checks.Request
local function checkInList(dispatch, getState, request)
  -- An earlier effect of the list may have removed the roller.
  if not getState().world.entities[request.actor] then return end
  local result, branch = roll(dispatch, getState(), request)
  if not branch then return end
  branch.bindings.check = result
  dispatch(branch)
end

---What the effect `check` comes to. Its branches are actions that run effects.
---@param request Checks.Request
---@return talus.Thunk
function thunks.forEffect(request) return talus.thunk(types.CHECK, checkInList, request) end

return thunks

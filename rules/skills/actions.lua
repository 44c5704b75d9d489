local talus = require "talus"
local thunks = require "talus.rules.skills.thunks"
local types = require "talus.rules.skills.types"

local TASK_CHECK, taskCheck, thunk = types.TASK_CHECK, thunks.taskCheck, talus.thunk

local actions = {}

---Rolls 2d6 plus the modifiers against 8, logs the roll, and dispatches the action for success or for failure. It
---returns a `Skills.Result`.
---@param modifiers? Skills.Modifier[]
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return talus.Thunk
function actions.taskCheck(modifiers, successAction, failAction)
  -- A thunk keeps its arguments, and most checks have only the one.
  if successAction == nil and failAction == nil then return thunk(TASK_CHECK, taskCheck, modifiers) end
  return thunk(TASK_CHECK, taskCheck, modifiers, successAction, failAction)
end

---A task check with the modifiers that the query gathers. It spends a use of each that counted.
---@param query Modifiers.Query
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return talus.Thunk
function actions.skillCheck(query, successAction, failAction)
  return thunk(types.SKILL_CHECK, thunks.skillCheck, query, successAction, failAction)
end

---Sets `state.skills[id][skill]`. A nil rank forgets the skill.
---@param id string|integer
---@param skill string
---@param rank integer?
---@return talus.Action
function actions.setRank(id, skill, rank) return { type = types.SET_RANK, id = id, skill = skill, rank = rank } end

return actions

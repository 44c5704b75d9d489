local rule = require "talus.rules.skills.rule"
local talus = require "talus"
local types = require "talus.rules.skills.types"

local SUCCESS = "Rolled {{roll}} with modifiers of {{modifiers}}: success"
local FAILURE = "Rolled {{roll}} with modifiers of {{modifiers}}: failure"

local twoDice = talus.dice "2d6"
local log = talus.log.actions.add

local actions = {}

---Rolls, logs the roll, and dispatches one of the two actions. It returns a `Skills.Result`.
---@param modifiers? Skills.Modifier[]
---@param successAction? talus.Dispatchable
---@param failAction? talus.Dispatchable
---@return talus.Thunk
function actions.taskCheck(modifiers, successAction, failAction)
  return talus.thunk(types.TASK_CHECK, function(dispatch)
    local sum = rule.sum(modifiers)
    local roll = twoDice()
    local margin = roll + sum - rule.TARGET
    local success = margin >= 0
    dispatch(log(success and SUCCESS or FAILURE, { roll = roll, modifiers = sum }))
    if success then
      dispatch(successAction)
    else
      dispatch(failAction)
    end
    return { success = success, roll = roll, modifiers = sum, total = roll + sum, margin = margin }
  end)
end

---Sets `state.skills[id][skill]`. A nil rank forgets the skill.
---@param id string|integer
---@param skill string
---@param rank integer?
---@return talus.Action
function actions.setRank(id, skill, rank) return { type = types.SET_RANK, id = id, skill = skill, rank = rank } end

return actions

local types = require "talus.rules.rolemaster.types"

local actions = {}

---Adds a skill. It raises `invalid_skill` if the id is taken.
---@param skill Rolemaster.Skill
---@return talus.Action
function actions.createSkill(skill) return { type = types.CREATE_SKILL, skill = skill } end

---Changes some fields of a skill. An unknown id raises, as do changes that make the skill invalid.
---@param id string
---@param changes table Any fields but the id. `talus.null` clears one.
---@return talus.Action
function actions.updateSkill(id, changes) return { type = types.UPDATE_SKILL, id = id, changes = changes } end

---Removes a skill. An unknown id raises.
---@param id string
---@return talus.Action
function actions.deleteSkill(id) return { type = types.DELETE_SKILL, id = id } end

---Rolls a skill and logs it. Returns a Rolemaster.Result.
---@param id string
---@return talus.Action
function actions.roll(id) return { type = types.ROLL, id = id } end

---Rolls a skill as `roll` does, but logs and returns only its total and any retry's bonus, so that its odds are quick.
---@param id string
---@return talus.Action
function actions.rollTotal(id) return { type = types.ROLL_TOTAL, id = id } end

---Rolls an expression that belongs to no skill, and logs it. It is never retried.
---@param expression string
---@param fumbleRange? integer
---@return talus.Action
function actions.customRoll(expression, fumbleRange)
  return { type = types.CUSTOM_ROLL, expression = expression, fumbleRange = fumbleRange }
end

return actions

local types = require "talus.rules.quests.types"

local actions = {}

---Returns true; or false, a reason and a sentence.
---@param id string
---@return talus.Action
function actions.start(id) return { type = types.START, quest = id } end

return actions

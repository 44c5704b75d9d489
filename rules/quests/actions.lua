local types = require "talus.rules.quests.types"

local actions = {}

---Starts a quest. Returns true; or false, `already_started` and a sentence.
---@param id string
---@return talus.Action
function actions.start(id) return { type = types.START, quest = id } end

return actions

local types = require "talus.rules.modifiers.types"

local actions = {}

---Gives the actor a temporary modifier, in place of any with the same id. A bad one raises `invalid_modifier`.
---@param actor string
---@param modifier Modifiers.Temporary
---@return talus.Action
function actions.add(actor, modifier) return { type = types.ADD, actor = actor, modifier = modifier } end

---Ends the actor's temporary modifier with that id.
---@param actor string
---@param id string
---@return talus.Action
function actions.remove(actor, id) return { type = types.REMOVE, actor = actor, id = id } end

return actions

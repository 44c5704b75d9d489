local types = require "talus.rules.modifiers.types"

local actions = {}

---@param actor string
---@param modifier Modifiers.Temporary
---@return talus.Action
function actions.add(actor, modifier) return { type = types.ADD, actor = actor, modifier = modifier } end

---@param actor string
---@param id string
---@return talus.Action
function actions.remove(actor, id) return { type = types.REMOVE, actor = actor, id = id } end

return actions

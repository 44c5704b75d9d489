local types = require "talus.rules.loot.types"

local actions = {}

---Gives the receiver what a table drops. Returns true and the list of Loot.Drop; or false, a reason
---and a sentence.
---@param lootTable string
---@param receiver string It is both `actor` and `target`.
---@return talus.Action
function actions.roll(lootTable, receiver) return { type = types.ROLL, table = lootTable, receiver = receiver } end

return actions

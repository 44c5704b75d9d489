local types = require "talus.rules.traps.types"

local actions = {}

---Sets off a trap on the target. Returns true; or false, a reason and a sentence, as `canTrigger` gives them.
---@param trap string
---@param target string It is both `actor` and `target`, and nobody is the source.
---@param key? string Tells apart several traps of one kind, such as by their place.
---@return talus.Action
function actions.trigger(trap, target, key) return { type = types.TRIGGER, trap = trap, target = target, key = key } end

---Lets a trap that fires `once` fire again.
---@param key string The trap's id, unless it was triggered with a key.
---@return talus.Action
function actions.rearm(key) return { type = types.REARM, key = key } end

return actions

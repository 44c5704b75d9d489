local talus = require "talus"

local living = talus.world.selectors.living

local selectors = {}

---Returns whether a trap that fires `once` has fired, and has not been rearmed.
---@param state table
---@param key string The trap's id, unless it was triggered with a key.
---@return boolean
function selectors.isSpent(state, key) return talus.sliceOf(state, "traps")[key] == true end

---Returns true if the trap would go off; or false, a reason and a sentence. The reason is `absent`, `dead`, `spent` or
---`gate`. A `when` that rolls is taken to hold, since looking draws no dice.
---@param state table
---@param trap string
---@param target string
---@param key? string
---@return boolean, string?, string?
function selectors.canTrigger(state, trap, target, key)
  local entry = talus.content.get(state, "traps", trap)
  local victim, reason, sentence = living(state, target)
  if not victim then return false, reason, sentence end
  if selectors.isSpent(state, key or trap) then
    return false, "spent", (entry.name or entry.id) .. " has already gone off"
  end
  if entry.when and not entry.when.rolls and not entry.when:evaluate({ actor = target, target = target }, state) then
    return false, "gate", (entry.name or entry.id) .. " does not go off"
  end
  return true
end

return selectors

local internal = require "talus.rules.traps.internal_types"
local selectors = require "talus.rules.traps.selectors"
local talus = require "talus"
local types = require "talus.rules.traps.types"

local logTrigger = talus.log.writer "{{who}} sets off {{what}}"

---@type talus.Reaction
local function trigger(dispatch, getState, action)
  local state, target, key = getState(), action.target, action.key or action.trap
  local may, reason, sentence = selectors.canTrigger(state, action.trap, target, key)
  if not may then return false, reason, sentence end
  local entry, bindings = talus.content.get(state, "traps", action.trap), { actor = target, target = target }
  if entry.when and entry.when.rolls and not entry.when:evaluate(bindings) then
    return false, "chance", (entry.name or entry.id) .. " does not go off"
  end
  if entry.once then dispatch { type = internal.SPEND, key = key } end
  logTrigger(state.world.entities[target].name, entry.name or entry.id)
  dispatch(talus.actions.emit(types.TRIGGERED, { trap = entry.id, key = key, target = target }))
  if entry.onTrigger then dispatch(talus.dsl.actions.run(entry.onTrigger, bindings, false)) end
  return true
end

return { [types.TRIGGER] = trigger }

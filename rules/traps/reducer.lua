-- `state.traps[key]` is true for each that fires `once`, and has.
local common = require "talus.rules.common"
local selectors = require "talus.rules.traps.selectors"
local talus = require "talus"
local types = require "talus.rules.traps.types"

local SPEND = "traps/spend"
local logTrigger = talus.log.writer "{{who}} sets off {{what}}"

---@type talus.Reaction
local function trigger(dispatch, getState, action)
  local state, target, key = getState(), action.target, action.key or action.trap
  local may, reason, sentence = selectors.canTrigger(state, action.trap, target, key)
  if not may then return false, reason, sentence end
  local entry, bindings = common.entry(state, "traps", action.trap), { actor = target, target = target }
  if entry.when and entry.when.rolls and not entry.when:evaluate(bindings) then
    return false, "chance", common.nameOf(entry) .. " does not go off"
  end
  if entry.once then dispatch { type = SPEND, key = key } end
  logTrigger(state.world.entities[target].name, common.nameOf(entry))
  dispatch(talus.actions.emit(types.TRIGGERED, { trap = entry.id, key = key, target = target }))
  common.run(dispatch, entry.onTrigger, bindings, false)
  return true
end

return talus.slice {
  name = "traps",
  on = {
    [SPEND] = function(traps, action) traps[action.key] = true end,
    [types.REARM] = function(traps, action) traps[action.key] = nil end,
  },
  thunks = { [types.TRIGGER] = trigger },
}

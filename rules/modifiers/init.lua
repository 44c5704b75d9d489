-- Modifiers: selectors build a check's list, so a check never knows where a modifier came from.
local gather = require "talus.rules.modifiers.gather"
local internal = require "talus.rules.modifiers.internal_types"
local programs = require "talus.rules.modifiers.programs"
local selectors = require "talus.rules.modifiers.selectors"
local talus = require "talus"

---Returns a check's modifiers, and an action to dispatch before the roll, for a system that makes its own checks. The
---pack's formulas share one limit on steps.
---@param state table
---@param query Modifiers.Query
---@return Skills.Modifier[] list
---@return talus.Action? spend It spends a use of each temporary modifier that counted; nil if none has uses.
local function gatherForCheck(state, query)
  local list, used = talus.observe(gather, state, query)
  return list, used[1] and { type = internal.SPEND, used = used }
end

return {
  actions = require "talus.rules.modifiers.actions",
  selectors = selectors,
  slice = require "talus.rules.modifiers.slice",
  types = require "talus.rules.modifiers.types",
  gather = gatherForCheck,
  link = programs.link,
  -- These need no state.
  combine = selectors.combine,
  explain = selectors.explain,
  total = selectors.total,
}

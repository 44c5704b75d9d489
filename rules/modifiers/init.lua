-- Modifiers: selectors build a check's list, so a check never knows where a modifier came from.
local selectors = require "talus.rules.modifiers.selectors"

return {
  actions = require "talus.rules.modifiers.actions",
  selectors = selectors,
  slice = require "talus.rules.modifiers.reducer",
  types = require "talus.rules.modifiers.types",
  -- These need no state.
  combine = selectors.combine,
  explain = selectors.explain,
  total = selectors.total,
}

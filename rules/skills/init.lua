-- Skills: 2d6 plus modifiers, against 8.
--
-- The target never moves: difficulty, training and an opponent's resistance are all modifiers.
return {
  actions = require "talus.rules.skills.actions",
  selectors = require "talus.rules.skills.selectors",
  slice = require "talus.rules.skills.slice",
  types = require "talus.rules.skills.types",
}

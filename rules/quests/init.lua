-- Quests: objectives that are checked whenever the state has changed.
return {
  actions = require "talus.rules.quests.actions",
  selectors = require "talus.rules.quests.selectors",
  slice = require "talus.rules.quests.slice",
  types = require "talus.rules.quests.types",
}

-- Loot: weighted tables of items.
return {
  actions = require "talus.rules.loot.actions",
  selectors = require "talus.rules.loot.selectors",
  slice = require "talus.rules.loot.slice",
  types = require "talus.rules.loot.types",
}

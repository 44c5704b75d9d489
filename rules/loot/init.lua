-- Loot: weighted tables of items.
return {
  actions = require "talus.rules.loot.actions",
  selectors = require "talus.rules.loot.selectors",
  slice = require "talus.rules.loot.reducer",
  types = require "talus.rules.loot.types",
}

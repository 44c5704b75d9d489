-- Senses: what each watcher sees and remembers of the world's maps, and a log that follows sight.
return {
  actions = require "talus.rules.senses.actions",
  selectors = require "talus.rules.senses.selectors",
  slice = require "talus.rules.senses.slice",
  types = require "talus.rules.senses.types",
  worldLog = require "talus.rules.senses.world_log",
}

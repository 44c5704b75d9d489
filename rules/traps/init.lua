-- Traps: effects that something steps on, some only once.
return {
  actions = require "talus.rules.traps.actions",
  selectors = require "talus.rules.traps.selectors",
  slice = require "talus.rules.traps.slice",
  types = require "talus.rules.traps.types",
}

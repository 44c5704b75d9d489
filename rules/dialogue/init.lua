-- Dialogue: one conversation at a time, with options behind gates.
return {
  actions = require "talus.rules.dialogue.actions",
  selectors = require "talus.rules.dialogue.selectors",
  slice = require "talus.rules.dialogue.slice",
  types = require "talus.rules.dialogue.types",
}

-- Checks: the rolls that a pack names in `rules.checks`. They keep nothing, so they need no slice.
return {
  actions = require "talus.rules.checks.actions",
  types = require "talus.rules.checks.types",
  link = require("talus.rules.checks.programs").link,
}

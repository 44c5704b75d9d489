-- Abilities and usable items: who knows what, what it costs, whom it reaches, and what a monster picks.
return {
  actions = require "talus.rules.abilities.actions",
  link = require("talus.rules.abilities.programs").link,
  selectors = require "talus.rules.abilities.selectors",
  slice = require "talus.rules.abilities.slice",
  types = require "talus.rules.abilities.types",
}

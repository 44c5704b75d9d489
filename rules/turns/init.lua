-- Turns: who acts next, by rounds or by time.
--
-- The two orders are one mechanism. Each creature waits in a priority queue for a moment in time, and ties go to the
-- higher initiative. In rounds, every creature's wait is exactly one round.
return {
  actions = require "talus.rules.turns.actions",
  programs = require "talus.rules.turns.programs",
  selectors = require "talus.rules.turns.selectors",
  slice = require "talus.rules.turns.slice",
  types = require "talus.rules.turns.types",
}

-- Rolemaster: open-ended percentile rolls, with an automatic retry for near misses.
local cards = require "talus.rules.rolemaster.cards"

return {
  actions = require "talus.rules.rolemaster.actions",
  selectors = require "talus.rules.rolemaster.selectors",
  slice = require "talus.rules.rolemaster.slice",
  types = require "talus.rules.rolemaster.types",
  retryBonus = require("talus.rules.rolemaster.retry").bonus,
  skillForm = require "talus.rules.rolemaster.skill_form",
  card = cards.card,
  detail = cards.detail,
  BADGES = cards.BADGES,
}

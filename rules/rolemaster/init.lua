-- Rolemaster: open-ended percentile rolls, with an automatic retry for near misses.
local views = require "talus.rules.rolemaster.views"

return {
  actions = require "talus.rules.rolemaster.actions",
  selectors = require "talus.rules.rolemaster.selectors",
  slice = require "talus.rules.rolemaster.reducer",
  types = require "talus.rules.rolemaster.types",
  retryBonus = require("talus.rules.rolemaster.retry").bonus,
  skillForm = require "talus.rules.rolemaster.skill_form",
  card = views.card,
  detail = views.detail,
  BADGES = views.BADGES,
}

-- Encounters: whole fights from a pack's `content.encounters`.
local slice = require "talus.rules.encounters.slice"

return {
  actions = require "talus.rules.encounters.actions",
  selectors = require "talus.rules.encounters.selectors",
  slice = slice,
  ---Its own, and those of the systems that a fight is played with.
  slices = {
    require("talus.rules.skills").slice,
    require("talus.rules.abilities").slice,
    require("talus.rules.turns").slice,
    slice,
  },
  types = require "talus.rules.encounters.types",
  goal = require "talus.rules.encounters.goal",
}

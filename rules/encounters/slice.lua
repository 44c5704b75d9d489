-- `state.encounter` is an Encounters.State.
local internal = require "talus.rules.encounters.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.encounters.thunks"

return talus.slice {
  name = "encounter",
  on = {
    [internal.SET] = function(fight, action)
      fight.id, fight.players, fight.entrants = action.id, action.players, action.entrants
      fight.winner, fight.rounds, fight.playing = nil, nil, nil
    end,
    [internal.ENTER] = function(fight, action) talus.insert(fight.entrants, action.id) end,
  },
  thunks = thunks,
  contentIds = function(fight) return { ["talus:encounters"] = { fight.id } } end,
}

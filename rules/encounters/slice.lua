-- `state.encounter` is an Encounters.State.
local internal = require "talus.rules.encounters.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.encounters.thunks"

return talus.slice {
  name = "encounter",
  on = {
    [internal.SET] = function(fight, action)
      fight.id, fight.players, fight.entrants = action.id, action.players, action.entrants
      fight.winner, fight.rounds = action.winner, action.rounds
      fight.playing, fight.cost = nil, nil
    end,
    [internal.BEGIN] = function(fight)
      fight.playing, fight.entrants = fight.id, nil
    end,
    [internal.SET_COST] = function(fight, action) fight.cost = action.cost end,
    [internal.ENTER] = function(fight, action) talus.insert(fight.entrants, action.id) end,
  },
  thunks = thunks,
  contentIds = function(fight) return { ["talus:encounters"] = { fight.id } } end,
}

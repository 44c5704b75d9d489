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
    ["world/despawn"] = function(fight, action)
      for i = #(fight.entrants or {}), 1, -1 do
        if fight.entrants[i] == action.id then talus.remove(fight.entrants, i) end
      end
    end,
  },
  thunks = thunks,
  contentIds = function(fight) return { ["talus:encounters"] = { fight.id } } end,
}

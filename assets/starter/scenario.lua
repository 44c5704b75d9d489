-- A question that `talus sim content --encounter skirmish` does not answer: how often does the witch come home?
local Encounters = require "talus.rules.encounters"
local Fight = require "rules.fight"

return {
  params = {},

  setup = function() return Fight.new() end,

  trial = function(store)
    local witch = Fight.find(store, "witch")
    local winner = store:dispatch(Encounters.actions.play())
    return { partyWins = winner == "party", witchLives = store:getState().world.entities[witch].alive }
  end,
}

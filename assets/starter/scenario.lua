-- How often does the hero win?
local Fight = require "rules.fight"

return {
  params = { skill = 1 },

  setup = function(params) return Fight.new(params.skill) end,

  trial = function(store)
    local state = store:getState()
    repeat
      store:dispatch { type = "fight/round" }
    until Fight.winner(state)
    return { heroWins = Fight.winner(state) == "hero", rounds = state.clock.turn }
  end,
}

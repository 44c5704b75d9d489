-- The bot plays whole games.
--
--   talus sim game/scenario.lua --trials 200 --expect won=20%..60%
local Game = require "game.rules"
local newBot = require "game.bot"

local MOST_ACTIONS = 6000

return {
  params = { pack = "content/undersalt" },

  setup = function(params) return Game.createStore(Game.content.load(params.pack)) end,

  trial = function(store)
    local state, choose, taken = store:getState(), newBot(store), 0
    local game = state.game
    store:dispatch(Game.actions.start(1)) -- In a trial, the trial's own seed is mixed in.
    while game.status ~= "won" and game.status ~= "lost" and taken < MOST_ACTIONS do
      store:dispatch(choose())
      taken = taken + 1
    end
    return {
      won = game.status == "won",
      stuck = taken == MOST_ACTIONS,
      depth = state.level.depth,
      killedBy = game.cause,
      levelIfWon = game.status == "won" and state.world.entities.hero.level or nil,
      turnsIfWon = game.status == "won" and state.clock.turn or nil,
      questDone = state.quests.three_tags.status == "complete",
    }
  end,
}

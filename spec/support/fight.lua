-- The fight of spec/fixtures/fight.json, in which the hero is a player.
local Encounters = require "talus.rules.encounters"
local talus = require "talus"

local fight = { PACK = talus.content.load "spec/fixtures/fight.json" }

--- A store in which it has started. The hero has two doses, and one bramble has a stun that waits for the other's turn.
function fight.new(options)
  options = options or {}
  options.content, options.slices = fight.PACK, Encounters.slices
  local store = talus.createStore(options)
  store:dispatch(Encounters.actions.start "thicket")
  local poison = { op = "applyCondition", target = "hero_1", condition = "poisoned" }
  local stun = { op = "applyCondition", target = "bramble_3", condition = "stunned" }
  store:dispatch(talus.dsl.actions.apply({ poison, poison, stun }, "bramble_2"))
  return store
end

--- Plays on until the hero is asked what to do.
function fight.untilAsked(store)
  while not store:pending() do
    assert(not store:dispatch(Encounters.actions.playTurn()), "the fight ended before the hero's turn")
  end
  return store
end

return fight

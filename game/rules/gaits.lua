-- How monsters move. A monster's entry names its gait, so the state holds no functions.
local talus = require "talus"

---@class game.Turn What a monster knows as it moves.
---@field state table
---@field id string
---@field distance integer From the hero.

---@alias game.Move "approach"|"retreat"|"wander"|"rest"

---Says what a monster would do before it thinks of attacking, and what it does if it can't attack.
---@alias game.Gait fun(turn: game.Turn): game.Move?, game.Move

local WARY_DISTANCE = 3

---@type table<string, game.Gait>
local gaits = {}

function gaits.chasing() return nil, "approach" end

function gaits.rooted() return nil, "rest" end

function gaits.flitting() return talus.random.chance(0.35) and "wander" or nil, "approach" end

function gaits.slow(turn) return turn.state.clock.turn % 2 == 1 and "rest" or nil, "approach" end

function gaits.wary(turn)
  return nil, turn.distance > WARY_DISTANCE and "approach" or turn.distance < WARY_DISTANCE and "retreat" or "rest"
end

function gaits.cowardly(turn)
  local health, most =
    turn.state.world.entities[turn.id].res.health, talus.world.selectors.stats(turn.state, turn.id).max.health
  return health * 3 <= most and talus.random.chance(0.7) and "retreat" or nil, "approach"
end

return gaits

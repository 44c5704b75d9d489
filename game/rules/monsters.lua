-- The monsters' turn.
local Abilities = require "talus.rules.abilities"
local Combat = require "game.rules.combat"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local gaits = require "game.rules.gaits"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local SCENT_STEPS, WAKING_CHANCE = 12, 0.5
local HERO = Level.HERO

---How many steps each cell near the hero is from them.
local scent = talus.createSelector(
  function(state) return geometry.distances(state.map.tiles, state.level.cells.hero, { limit = SCENT_STEPS }) end
)

---@class game.Round What the monsters of one turn share.
---@field dispatch talus.Dispatch
---@field state table
---@field terrain game.Terrain
---@field offsets integer[]
---@field occupants table
---@field isFree fun(x: integer, y: integer): boolean
---@field sight talus.Cells
---@field steps? talus.DistanceMap Found when first needed.

---The free cell to step to, if any. One that has lost the scent wanders.
---@param round game.Round
---@param cell integer
---@param move game.Move
---@return integer?
local function destination(round, cell, move)
  if move == "rest" then return nil end
  local steps, width = round.steps or scent(round.state), round.terrain.width
  local x, y = geometry.place(width, cell)
  round.steps = steps
  if move == "wander" or not steps:get(x, y) then
    local near = cell + round.offsets[talus.random.int(1, #round.offsets)]
    return not geometry.IS_SOLID[round.terrain.tiles[near]] and not round.occupants[near] and near or nil
  end
  local toX, toY = (move == "approach" and steps.downhill or steps.uphill)(steps, x, y, round.isFree)
  return toX and toY and geometry.cell(width, toX, toY)
end

---@param round game.Round
---@param id string
---@param cell integer
---@param move game.Move
---@return boolean hasMoved
local function tryToMove(round, id, cell, move)
  local to = destination(round, cell, move)
  if not to or Level.isPinned(round.state, id) then return false end
  Level.step(round.dispatch, round.terrain, id, to)
  return true
end

---@param round game.Round
---@param id string
---@param cell integer
local function act(round, id, cell)
  local state = round.state
  local distance = Level.distance(state, cell)
  local first, otherwise = gaits[Level.kindOf(state, id).gait] { state = state, id = id, distance = distance }
  if first == "rest" or first and tryToMove(round, id, cell, first) then return end
  local ability = round.sight:contains(geometry.place(round.terrain.width, cell))
    and Abilities.selectors.choose(state, id, HERO)
  if ability and distance <= talus.content.entry(state, "abilities", ability).range then
    round.dispatch(Combat.attack(id, ability, HERO))
  else
    tryToMove(round, id, cell, otherwise)
  end
end

---@type talus.ThunkFunction
return function(dispatch, getState)
  local state = getState()
  local level, terrain = state.level, Map.terrain(state)
  local awake, hero = level.awake, state.world.entities[HERO]
  local round = {
    dispatch = dispatch,
    state = state,
    terrain = terrain,
    offsets = geometry.offsets(terrain.width),
    occupants = level.occupants,
    isFree = function(x, y) return not level.occupants[geometry.cell(terrain.width, x, y)] end,
    sight = Level.sight(state),
  }
  for id, cell in talus.pairs(level.cells) do
    if awake[id] then
      if hero.alive then act(round, id, cell) end
    elseif
      id ~= HERO
      and round.sight:contains(geometry.place(terrain.width, cell))
      and talus.random.chance(WAKING_CHANCE)
    then
      dispatch { type = "level/wake", id = id }
    end
  end
end

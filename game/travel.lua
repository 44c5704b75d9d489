-- Finding the hero's way by what they have seen. The bot uses it, and so do the explore and travel keys.
local Game = require "game.rules"
local Level = require "game.rules.level"
local Map = require "game.rules.map"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local travel = {}

---It goes round friends, and round known traps if it can.
---@param state table
---@param isGoal fun(cell: integer): any
---@return integer[]? path From the goal back to the first step.
function travel.path(state, isGoal)
  local terrain, seen, level, friends, traps = Map.terrain(state), Map.seen(state), state.level, {}, {}
  for id, cell in talus.pairs(level.cells) do
    friends[cell] = Level.kindOf(state, id).dialogue and not isGoal(cell)
  end
  for cell, trap in talus.pairs(level.traps) do
    traps[cell] = trap.isFound
  end
  local function mayEnter(cell) return seen[cell] and not friends[cell] and not traps[cell] end
  local path = geometry.path(terrain, level.cells.hero, { isGoal = isGoal, mayEnter = mayEnter })
  if path or not next(traps) then return path end
  traps = {}
  return geometry.path(terrain, level.cells.hero, { isGoal = isGoal, mayEnter = mayEnter })
end

---Whether a cell has something to pick up, or is beside one that has not been seen.
---@param state table
---@return fun(cell: integer): any
function travel.curiosity(state)
  local seen, offsets, finds =
    Map.seen(state), geometry.offsets(Map.terrain(state).width), talus.toTable(state.level.finds)
  return function(cell)
    for i = 1, #offsets do
      if not seen[cell + offsets[i]] then return true end
    end
    return finds[cell]
  end
end

---@param state table
---@param cell integer Beside the hero.
---@return talus.Action
function travel.stepTo(state, cell)
  local width = state.map.tiles.width
  local x, y = geometry.place(width, state.level.cells.hero)
  local toX, toY = geometry.place(width, cell)
  return Game.actions.move(toX - x, toY - y)
end

return travel

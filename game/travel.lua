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
  local terrain, level, friends, avoided = Map.terrain(state), state.level, {}, {}
  for id, cell in talus.pairs(level.cells) do
    friends[cell] = Level.kindOf(state, id).dialogue and not isGoal(cell)
    avoided[cell] = friends[cell]
  end
  local knowsTrap = false
  for cell, trap in talus.pairs(level.traps) do
    if trap.isFound then
      avoided[cell], knowsTrap = true, true
    end
  end
  local search = { isGoal = isGoal, known = Map.seen(state), avoided = avoided }
  local path = geometry.path(terrain, level.cells.hero, search)
  if path or not knowsTrap then return path end
  search.avoided = friends
  return geometry.path(terrain, level.cells.hero, search)
end

---Whether a cell has something to pick up, or is beside one that has not been seen.
---@param state table
---@return fun(cell: integer): any
function travel.curiosity(state)
  local seen, width, finds = Map.seen(state), Map.terrain(state).width, talus.toTable(state.level.finds)
  return function(cell)
    local above, below = cell - width, cell + width
    return not (seen[above - 1] and seen[above] and seen[above + 1] and seen[cell - 1] and seen[cell + 1])
      or not (seen[below - 1] and seen[below] and seen[below + 1])
      or finds[cell]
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

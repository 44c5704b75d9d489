-- Finding the hero's way by what they have seen. The bot uses it, and so do the explore and travel keys.
local Game = require "game.rules"
local Level = require "game.rules.level"
local geometry = require "game.rules.geometry"
local talus = require "talus"

local travel = {}

---@alias travel.Goal fun(cell: integer, x: integer, y: integer): any

---@param state table
---@param isGoal travel.Goal
---@param avoid talus.Place[]
---@return integer[]? path
local function pathToNearest(state, isGoal, avoid)
  local map, path = state.map, {}
  local distances = geometry.distances(map.tiles, state.level.cells.hero, { mask = map.seen, avoid = avoid })
  local width = map.tiles.width
  for goalX, goalY, steps in distances:cells() do
    if isGoal(geometry.cell(width, goalX, goalY), goalX, goalY) then
      local x, y = goalX, goalY
      for i = 1, steps do
        path[i] = geometry.cell(width, x, y)
        local nextX, nextY = distances:downhill(x, y)
        x, y = assert(nextX), assert(nextY)
      end
      return path
    end
  end
end

---It goes round friends, and round known traps if it can.
---@param state table
---@param isGoal travel.Goal
---@return integer[]? path From the goal back to the first step.
function travel.path(state, isGoal)
  local level, width, friends, all = state.level, state.map.tiles.width, {}, {}
  for id, cell in talus.pairs(level.cells) do
    if Level.kindOf(state, id).dialogue and not isGoal(cell, geometry.place(width, cell)) then
      friends[#friends + 1] = { geometry.place(width, cell) }
      all[#friends] = friends[#friends]
    end
  end
  for cell, trap in talus.pairs(level.traps) do
    if trap.isFound and cell ~= level.cells.hero then all[#all + 1] = { geometry.place(width, cell) } end
  end
  return pathToNearest(state, isGoal, all) or #all > #friends and pathToNearest(state, isGoal, friends) or nil
end

---Whether a cell has something to pick up, or is beside one that has not been seen.
---@param state table
---@return travel.Goal
function travel.curiosity(state)
  local seen, finds, rows = state.map.seen, talus.pluck(state.level.finds), {}
  local width = seen.width
  -- What has been seen changes at most steps, and a search seldom goes far, so rows are read as they are needed.
  local function read(y)
    rows[y] = seen:read(1, y, width, 1)
    return rows[y]
  end
  return function(cell, x, y)
    local above, level, below = rows[y - 1] or read(y - 1), rows[y] or read(y), rows[y + 1] or read(y + 1)
    local left, right = x - 1, x + 1
    return not (above[left] and above[x] and above[right] and level[left] and level[right])
      or not (below[left] and below[x] and below[right])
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

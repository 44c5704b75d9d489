-- Where creatures stand on an encounter's map, which the world holds under the encounter's id.
local talus = require "talus"

local World, actions = talus.world.selectors, talus.world.actions

local placing = {}

---Gives a function that finds the next free cell, as near to that place as can be walked.
---@param state table
---@param entry table
---@param place talus.Place
---@return fun(): talus.Place?
local function freeCells(state, entry, place)
  local cells, isFirst = nil, true
  return function()
    local cell = { place[1], place[2], entry.id }
    if isFirst and not World.obstacleAt(state, cell) then return cell end
    local map = World.map(state, entry.id)
    cells, isFirst = cells or map and talus.space.distances(map.grid, { place }, map.costs, map.options):cells(), false
    for x, y in cells or function() end do
      cell[1], cell[2] = x, y
      if not World.obstacleAt(state, cell) then return cell end
    end
  end
end

---@param side table
---@return talus.Place
local function homeOf(side) return side.position or side.members[1].position end

---Gives a function that finds the next free cell for one of the side, and raises if there is none.
---@param state table
---@param entry table
---@param side table
---@param position? talus.Place By default the side's.
---@return fun(): talus.Place?
function placing.around(state, entry, side, position)
  local place = position or homeOf(side)
  local nextCell = freeCells(state, entry, place)
  local message = "the map of %s has no free cell left near %d, %d; draw a larger one, or bring fewer creatures"
  return function()
    return nextCell() or talus.raise("invalid_action", message:format(talus.describe(entry.id), place[1], place[2]))
  end
end

---Has the world hold the encounter's map, in place of those of earlier ones.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@return table<string, boolean> isDropped By the map's name.
function placing.setMap(dispatch, state, entry)
  local isDropped = {}
  for name in talus.pairs(state.world.maps or {}) do
    local other = type(name) == "string" and talus.content.entry(state, "talus:encounters", name)
    isDropped[name] = other and other.map and name ~= entry.id or nil
  end
  for name in talus.pairs(isDropped) do
    dispatch(actions.setMap(name))
  end
  if entry.map then dispatch(actions.setMap(entry.id, entry.map)) end
  return isDropped
end

---Brings those who are not on the map to their side's place. With no map, it brings only those from a dropped one.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@param side table
---@param ids string[]
---@param isDropped table<string, boolean>
function placing.gather(dispatch, state, entry, side, ids, isDropped)
  local nextCell = entry.map and placing.around(state, entry, side)
  for _, id in ipairs(ids) do
    local entity = state.world.entities[id]
    local map = entity and (entity.position or {})[3]
    if entity and (nextCell and map ~= entry.id or isDropped[map]) then
      dispatch(actions.move(id, nextCell and nextCell() or side.position or entry.id))
    end
  end
end

---Gives a summoned creature a cell of its own: near where it is, or else near its side's place.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table It has a map.
---@param side table
---@param id string
---@return boolean hasRoom
function placing.admit(dispatch, state, entry, side, id)
  local position = state.world.entities[id].position or {}
  local isOnMap = position[3] == entry.id
  if isOnMap and not World.obstacleAt(state, position, id) then return true end
  local cell = freeCells(state, entry, isOnMap and { position[1], position[2] } or homeOf(side))()
  return cell ~= nil and dispatch(actions.move(id, cell))
end

return placing

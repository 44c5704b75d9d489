-- Where creatures stand on an encounter's map, which the world holds under the encounter's id.
local talus = require "talus"

local World = talus.world.selectors

local placing = {}

---Gives a function that finds the next free cell, as near to that place as can be walked.
---@param state table
---@param entry table
---@param place talus.Place
---@return fun(): talus.Place
function placing.around(state, entry, place)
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
    local message = "the map of %s has no free cell left near %d, %d; draw a larger one, or bring fewer creatures"
    return talus.raise("invalid_action", message:format(talus.describe(entry.id), place[1], place[2]))
  end
end

---Brings those who are not on the map to their side's place.
---@param dispatch talus.Dispatch
---@param state table
---@param entry table
---@param side table
---@param ids string[]
function placing.gather(dispatch, state, entry, side, ids)
  local nextCell = entry.map and placing.around(state, entry, side.position or side.members[1].position)
  for _, id in ipairs(nextCell and ids or {}) do
    local entity = state.world.entities[id]
    if entity and (entity.position or {})[3] ~= entry.id then dispatch(talus.world.actions.move(id, nextCell())) end
  end
end

return placing

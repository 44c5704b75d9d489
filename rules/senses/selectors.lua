local talus = require "talus"

local World = talus.world.selectors

local selectors = {}

---@param state table
---@param id string
---@return any watcher
local function watcherOf(state, id)
  return talus.sliceOf(state, "senses")[id]
    or talus.raise(
      "invalid_argument",
      talus.describe(id) .. " is no watcher; dispatch Senses.actions.watch(id, radius)"
    )
end

---@param value any
---@return boolean
local function isPlace(value)
  return (type(value) == "table" or talus.isView(value)) and type(value[1]) == "number" and type(value[2]) == "number"
end

---Returns how far a watcher sees. It raises for an entity that is no watcher.
---@param state table
---@param id string
---@return integer
function selectors.radius(state, id)
  local radius = watcherOf(state, id).radius
  if type(radius) == "string" then radius = World.stats(state, id).derived[radius] or 0 end
  return math.max(0, math.floor(radius))
end

---Returns the cells that a watcher sees now, and their map's name; nil unless it is on a map that the world holds.
---@type fun(state: table, id: string): talus.Cells?, string|integer?
selectors.sight = talus.createSelector(function(state, id)
  local radius, position = selectors.radius(state, id), state.world.entities[id].position
  local map = type(position) == "userdata" and position[3] and World.map(state, position[3])
  if not (map and map.grid:contains(position[1], position[2])) then return nil end
  return talus.space.sight(map.grid, position[1], position[2], radius, map.opaque), position[3]
end)

---Returns whether a watcher sees an entity or a cell now. It always sees itself.
---@param state table
---@param id string
---@param where talus.Where A place that names no map is on the watcher's.
---@return boolean
function selectors.sees(state, id, where)
  local cells, map = selectors.sight(state, id)
  if where == id then return true end
  local place = where
  if type(where) == "string" then
    place = (state.world.entities[where] or {}).position
  elseif not isPlace(where) then
    local message = "sees needs an entity's id, or a place such as { 3, 4 }, not "
    talus.raise("invalid_argument", message .. talus.describe(where))
  elseif where[3] and where[3] ~= map then
    World.terrainAt(state, where) -- It raises for a map that the world lacks.
  end
  if not cells or not isPlace(place) or (place[3] or map) ~= map then return false end
  return cells:contains(math.floor(place[1]), math.floor(place[2]))
end

---Returns the ids of the other entities that a watcher sees now, in id order.
---@param state table
---@param id string
---@return string[]
function selectors.visible(state, id) return World.visibleFrom(state, id, selectors.radius(state, id)) end

---Returns a grid with each cell as a watcher last saw it, or false if unseen; nil if it has seen nothing of that map.
---@param state table
---@param id string
---@param map? string|integer By default the one that it is on.
---@return talus.Grid?
function selectors.remembered(state, id, map)
  if map ~= nil and type(map) ~= "string" and type(map) ~= "number" then
    talus.raise("invalid_argument", "a map's name is a string or a whole number, not " .. talus.describe(map))
  end
  return watcherOf(state, id).maps[map or select(2, selectors.sight(state, id))]
end

---Returns where a watcher last saw each other entity, by id. One is forgotten once that cell is seen without it.
---@param state table
---@param id string
---@return table<string, Senses.Sighting>
function selectors.lastSeen(state, id) return watcherOf(state, id).lastSeen end

return selectors

-- The world's selectors of who is where. The core answers them from its index (engine/world/index.h).
local check = require "talus.check"
local native = require "talus.native"
local sliceOf = require("talus.slice").of

---An entity's id, or a place.
---@alias talus.Where string|talus.Place

-- A search for the nearest looks so far, and then farther, so that its cost follows the distance.
local RADII = { 2, 8, 32, 128, math.huge }
local DISTANCE = { distance = { { ref = "from" }, { ref = "to" } } }

local selectors = {
  ---Returns the ids of all entities at a cell, living or not, in id order.
  at = native.at,
  ---Returns the ids of all entities within so many steps if nothing were in the way, living or not, in id order.
  within = native.within,
  ---Returns why a move to a cell would be refused (`outside`, `terrain` or `occupied`), and the id of what is there; or
  ---nil if one can move there.
  obstacleAt = native.obstacleAt,
  ---The id of a cell's terrain; nil if it is on no map.
  terrainAt = native.terrainAt,
}

---The ids of all that can be seen from there, in id order.
---@param state table
---@param where talus.Where
---@param radius? number Of a circle; nil for no limit.
---@return string[]
function selectors.visibleFrom(state, where, radius) return native.visibleFrom(state, where, radius or math.huge) end

---The ids of all that have every one of those components, in id order.
---@param state table
---@param ... string
---@return string[]
function selectors.with(state, ...) return native.with(state, { ... }) end

local distance

---@return talus.Program
local function compileDistance() return require("talus.dsl.dialect").standard.expression(DISTANCE) end

---Returns the steps between two entities or places, if nothing were in the way; 2^53 between two maps.
---@param state table
---@param from talus.Where
---@param to talus.Where
---@return number
function selectors.distance(state, from, to)
  distance = distance or native.unmetered(compileDistance)
  return distance:evaluate({ from = from, to = to }, state)
end

---The nearest entity that `accepts` takes, and its distance. A tie goes to the first id.
---@param state table
---@param where talus.Where
---@param accepts? fun(id: string, entity: table): any By default, any that is alive.
---@param radius? number
---@return string? id
---@return number? distance
function selectors.nearest(state, where, accepts, radius)
  check.optional(accepts, "function", "what accepts an entity")
  check.optional(radius, "number", "the radius")
  local entities, isTried, most = sliceOf(state, "world").entities, {}, radius or math.huge
  for _, reach in ipairs(RADII) do
    local best, least = nil, math.huge
    for _, id in ipairs(native.within(state, where, math.min(reach, most))) do
      if not isTried[id] and (accepts and accepts(id, entities[id]) or not accepts and entities[id].alive) then
        local steps = selectors.distance(state, where, id)
        if steps < least then
          best, least = id, steps
        end
      end
      isTried[id] = true
    end
    if best then return best, least end
    if reach >= most then return nil end
  end
end

---@class talus.Map What the functions of `talus.space` need.
---@field grid talus.Grid
---@field costs talus.Costs
---@field opaque talus.Opaque
---@field options talus.PathOptions

local legends = setmetatable({}, { __mode = "k" })

---@param pack talus.Pack
---@return table
local function legendOf(pack)
  local options = { directions = pack:find "talus:directions", cutCorners = pack:find "talus:cutCorners" }
  local legend = { costs = {}, opaque = {}, options = options }
  for _, id in ipairs(pack:ids "talus:terrains") do
    local terrain = pack:get("talus:terrains", id)
    for _, value in ipairs { id, terrain.glyph } do
      legend.costs[value] = not terrain.blocksMovement and terrain.cost or nil
      legend.opaque[value] = terrain.blocksSight or nil
    end
  end
  return legend
end

---A map that the world holds, with what its cells mean; or nil. The tables in it are shared, so don't change them.
---@param state table
---@param name string|integer
---@return talus.Map?
function selectors.map(state, name)
  local maps, pack = sliceOf(state, "world").maps, native.contentOf(state)
  local grid = maps and maps[name]
  if not grid then return nil end
  local legend = legends[pack] or native.unmetered(legendOf, pack)
  legends[pack] = legend
  return { grid = grid, costs = legend.costs, opaque = legend.opaque, options = legend.options }
end

-- The straight ones come first.
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 } }

---The cells that an entity can step to. There are none unless it is on a map that the world holds.
---@param state table
---@param id string
---@return talus.Place[]
function selectors.moves(state, id)
  local places = {}
  if not native.terrainAt(state, id) then return places end
  local position = state.world.entities[id].position
  local x, y, z = position[1], position[2], position[3]
  local options, isWall = assert(selectors.map(state, z)).options, {}
  for i = 1, options.directions or #STEPS do
    local dx, dy = STEPS[i][1], STEPS[i][2]
    local place = { x + dx, y + dy, z }
    local obstacle = native.obstacleAt(state, place, id)
    isWall[dx + 3 * dy] = obstacle and obstacle ~= "occupied"
    local cutsCorner = options.cutCorners == false and (isWall[dx] or isWall[3 * dy])
    if not obstacle and not cutsCorner then places[#places + 1] = place end
  end
  return places
end

return selectors

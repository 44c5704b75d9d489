-- From what a game has aimed an ability at, to the bindings of its programs.
local talus = require "talus"

local World = talus.world.selectors

local SPREADS = { circle = true, square = true, diamond = true }

local aiming = {}

---The entity's position, if that is a cell.
---@param state table
---@param id any
---@return talus.Place?
local function cellOf(state, id)
  local position = (state.world.entities[id] or {}).position
  return type(position) ~= "string" and position or nil
end

---@param state table
---@param actor string
---@param entry table
---@param aim any
---@return talus.Place? cell With the actor's map. Nil unless the ability can be aimed there.
local function findCell(state, actor, entry, aim)
  local own, place = cellOf(state, actor), type(aim) == "string" and cellOf(state, aim) or aim
  if not own or not (type(place) == "table" or talus.isView(place)) then return nil end
  local cell = { place[1], place[2], own[3] }
  if (place[3] or own[3]) ~= own[3] or World.obstacleAt(state, cell) == "outside" then return nil end
  -- From within a wall, a blast would reach both its sides.
  local terrain = entry.area and SPREADS[entry.area.shape] and World.terrainAt(state, cell)
  return not (terrain and talus.content.get(state, "talus:terrains", terrain).blocksSight) and cell or nil
end

---@param state table
---@param actor string
---@param entry table With this system's own fields.
---@param aim? talus.Where
---@return table
function aiming.bindings(state, actor, entry, aim)
  local id = type(actor) == "string" and actor or nil
  if entry.targeting == "cell" then return { actor = id, cell = findCell(state, actor, entry, aim) } end
  return { actor = id, target = type(aim) == "string" and aim or nil }
end

---Iterates, row by row, over the cells that may be in an ability's range. With no map and no range there are none.
---@param state table
---@param actor string
---@param entry table
---@return fun(): talus.Place?
function aiming.candidates(state, actor, entry)
  local own = cellOf(state, actor)
  local map = own and own[3] and World.map(state, own[3])
  local range = own and entry.range and math.floor(talus.dsl.amount(entry.range, { actor = actor }, state))
  if not (own and (map or range)) then
    return function() end
  end
  range = range or math.huge
  local left, right, y, bottom = own[1] - range, own[1] + range, own[2] - range, own[2] + range
  if map then
    left, right = math.max(left, 1), math.min(right, map.grid.width)
    y, bottom = math.max(y, 1), math.min(bottom, map.grid.height)
  end
  local x = left - 1
  return function()
    x = x + 1
    if x > right then
      x, y = left, y + 1
    end
    return y <= bottom and x <= right and { x, y, own[3] } or nil
  end
end

return aiming

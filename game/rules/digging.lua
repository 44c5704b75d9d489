-- Laying out a floor: rooms, the passages between them, and one strongroom with a locked door.
local geometry = require "game.rules.geometry"

local ROCK, FLOOR = geometry.ROCK, geometry.FLOOR

---@alias game.Room { left: integer, top: integer, right: integer, bottom: integer }

---@class game.Layout: game.Terrain
---@field rooms integer[][] The free cells of each.
---@field strongroom integer[]
---@field door? integer

local CELLS_FOR_A_TRY, STRONGROOM_TRIES = 12, 400

---@param layout game.Layout
---@param room game.Room
---@param margin integer
---@return integer[]
local function cellsOf(layout, room, margin)
  local cells = {}
  for y = room.top - margin, room.bottom + margin do
    for x = room.left - margin, room.right + margin do
      cells[#cells + 1] = (y - 1) * layout.width + x
    end
  end
  return cells
end

---A room of that size somewhere, if there is only rock in it and around it.
---@param layout game.Layout
---@param random talus.Random
---@param width integer
---@param height integer
---@return game.Room?
local function findSite(layout, random, width, height)
  local left, top = random.int(2, layout.width - width), random.int(2, layout.height - height)
  for y = top - 1, top + height do
    for cell = (y - 1) * layout.width + left - 1, (y - 1) * layout.width + left + width do
      if layout.tiles[cell] ~= ROCK then return nil end
    end
  end
  return { left = left, top = top, right = left + width - 1, bottom = top + height - 1 }
end

---@param layout game.Layout
---@param cells integer[]
---@return integer[] cells
local function dig(layout, cells)
  for _, cell in ipairs(cells) do
    layout.tiles[cell] = FLOOR
  end
  return cells
end

---@param room game.Room
---@return integer, integer
local function centre(room) return math.floor((room.left + room.right) / 2), math.floor((room.top + room.bottom) / 2) end

---@param layout game.Layout
---@param from game.Room
---@param to game.Room
local function join(layout, from, to)
  local x, y = centre(from)
  local endX, endY = centre(to)
  dig(layout, cellsOf(layout, { left = math.min(x, endX), right = math.max(x, endX), top = y, bottom = y }, 0))
  dig(layout, cellsOf(layout, { left = endX, right = endX, top = math.min(y, endY), bottom = math.max(y, endY) }, 0))
end

---@param rooms game.Room[]
---@param room game.Room
---@return game.Room
local function nearest(rooms, room)
  local x, y = centre(room)
  local best, least = room, math.huge
  for _, other in ipairs(rooms) do
    local otherX, otherY = centre(other)
    local distance = math.abs(x - otherX) + 2 * math.abs(y - otherY)
    if distance < least then
      best, least = other, distance
    end
  end
  return best
end

---Doors where a passage comes in, and in some rooms pillars or a pool.
---@param layout game.Layout
---@param random talus.Random
---@param room game.Room
---@return integer[] free
local function furnish(layout, random, room)
  local tiles, width, free, style = layout.tiles, layout.width, {}, random.int(1, 3)
  for _, cell in ipairs(cellsOf(layout, room, 1)) do
    local x, y = geometry.place(width, cell)
    local inset = math.min(x - room.left, room.right - x, y - room.top, room.bottom - y)
    if inset < 0 then
      local along = (y < room.top or y > room.bottom) and 1 or width
      local isGap = tiles[cell] == FLOOR and tiles[cell - along] == ROCK and tiles[cell + along] == ROCK
      if isGap and random.chance(0.4) then tiles[cell] = geometry.SHUT end
    elseif inset > 0 and style == 1 and (x - room.left) % 3 == 1 and (y - room.top) % 2 == 1 then
      tiles[cell] = ROCK
    else
      if inset > 0 and style == 2 and random.chance(0.7) then tiles[cell] = geometry.POOL end
      free[#free + 1] = cell
    end
  end
  return free
end

---A cell in the wall of a strongroom with floor beyond it, if there is one.
---@param layout game.Layout
---@param cells integer[] Its two rows of three.
---@return integer?
local function findDoorway(layout, cells)
  local sides = {
    { inside = cells[2], outward = -layout.width },
    { inside = cells[5], outward = layout.width },
    { inside = cells[1], outward = -1 },
    { inside = cells[3], outward = 1 },
  }
  for _, side in ipairs(sides) do
    local door = side.inside + side.outward
    if layout.tiles[door + side.outward] == FLOOR then return door end
  end
end

---A crowded floor may have no place for one.
---@param layout game.Layout
---@param random talus.Random
local function addStrongroom(layout, random)
  for _ = 1, STRONGROOM_TRIES do
    local room = findSite(layout, random, 3, 2)
    local cells = room and cellsOf(layout, room, 0)
    local door = cells and findDoorway(layout, cells)
    if cells and door then
      layout.strongroom, layout.door, layout.tiles[door] = dig(layout, cells), door, geometry.LOCKED
      return
    end
  end
end

---@param random talus.Random
---@param width integer
---@param height integer
---@return game.Layout
return function(random, width, height)
  local layout, rooms = { width = width, height = height, tiles = {}, rooms = {}, strongroom = {} }, {}
  for cell = 1, width * height do
    layout.tiles[cell] = ROCK
  end
  for _ = 1, width * height / CELLS_FOR_A_TRY do
    local room = findSite(layout, random, random.int(5, 11), random.int(3, 6))
    if room then
      dig(layout, cellsOf(layout, room, 0))
      join(layout, room, nearest(rooms, room))
      rooms[#rooms + 1] = room
    end
  end
  -- A loop, so that there is somewhere to run.
  join(layout, rooms[#rooms], random.pick(rooms))
  addStrongroom(layout, random)
  for i, room in ipairs(rooms) do
    layout.rooms[i] = furnish(layout, random, room)
  end
  return layout
end

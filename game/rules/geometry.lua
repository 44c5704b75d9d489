-- Cells, sight and paths on a plain list of tiles. A cell is its place in that list, row by row, and
-- the border is always rock.

---@class game.Terrain
---@field tiles string[]
---@field width integer
---@field height integer

local geometry = {}

geometry.ROCK, geometry.FLOOR, geometry.POOL, geometry.WAY_ON = "#", ".", "~", ">"
geometry.SHUT, geometry.OPEN, geometry.LOCKED = "+", "'", "="

---Straight steps come first, so that paths don't zigzag.
geometry.STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 } }

local IS_SOLID = { [geometry.ROCK] = true, [geometry.LOCKED] = true }
local IS_OPAQUE = { [geometry.ROCK] = true, [geometry.LOCKED] = true, [geometry.SHUT] = true }

geometry.IS_SOLID = IS_SOLID

local floor, ceil = math.floor, math.ceil

---@param width integer
---@param cell integer
---@return integer x
---@return integer y
function geometry.place(width, cell) return (cell - 1) % width + 1, floor((cell - 1) / width) + 1 end

---In steps, if nothing were in the way.
---@param width integer
---@param a integer
---@param b integer
---@return integer
function geometry.distance(width, a, b)
  local across = (a - 1) % width - (b - 1) % width
  local down = floor((a - b - across) / width)
  across, down = across < 0 and -across or across, down < 0 and -down or down
  return across > down and across or down
end

---What to add to a cell for each of `STEPS`.
---@param width integer
---@return integer[]
function geometry.offsets(width) return { 1, -1, width, -width, width + 1, -width - 1, 1 - width, width - 1 } end

---Shadowcasting, a quarter at a time. A floor cell counts only if its centre is lit, so whatever can be
---seen can see back. Slopes are kept as fractions, to be the same on every machine.
---@param terrain game.Terrain
---@param from integer
---@param radius integer
---@return integer[] cells
---@return table<integer, true> isSeen
function geometry.sight(terrain, from, radius)
  local tiles, cells, isSeen, reach = terrain.tiles, { from }, { [from] = true }, radius * radius + radius
  local count = 1
  local function scan(ahead, across, depth, lowRise, lowRun, highRise, highRun)
    local middle, room, opaque = from + depth * ahead, reach - depth * depth, IS_OPAQUE
    local low, high = depth * lowRise / lowRun, depth * highRise / highRun
    local first = floor(low + 0.5)
    local wasOpaque = opaque[tiles[middle + first * across]]
    local last = ceil(high - 0.5)
    for column = first, last do
      local cell = middle + column * across
      local isOpaque = opaque[tiles[cell]]
      if column * column <= room and (isOpaque or column >= low and column <= high) and not isSeen[cell] then
        count = count + 1
        cells[count], isSeen[cell] = cell, true
      end
      if isOpaque ~= wasOpaque then
        if wasOpaque then
          lowRise, lowRun = 2 * column - 1, 2 * depth
        elseif depth < radius then
          scan(ahead, across, depth + 1, lowRise, lowRun, 2 * column - 1, 2 * depth)
        end
        wasOpaque = isOpaque
      end
    end
    if not wasOpaque and first <= last and depth < radius then
      scan(ahead, across, depth + 1, lowRise, lowRun, highRise, highRun)
    end
  end
  for _, sign in ipairs { 1, -1 } do
    scan(sign, terrain.width, 1, -1, 1, 1, 1)
    scan(sign * terrain.width, 1, 1, -1, 1, 1, 1)
  end
  return cells, isSeen
end

---@class game.Search
---@field limit? integer The most steps.
---@field known? table<integer, any> If given, it keeps to these cells.
---@field avoided? table<integer, any> It keeps out of these, as it does out of solid ones.
---@field isGoal? fun(cell: integer): any It stops at the nearest.

---@param terrain game.Terrain
---@param from integer
---@param search game.Search
---@return table<integer, integer> steps To each cell that was reached.
---@return integer last The goal, or else the farthest cell.
function geometry.spread(terrain, from, search)
  local tiles, offsets, steps, queue = terrain.tiles, geometry.offsets(terrain.width), { [from] = 0 }, { from }
  local known, avoided, solid = search.known or tiles, search.avoided or {}, IS_SOLID
  local isGoal, limit, position, count = search.isGoal, search.limit, 1, 1
  while position <= count do
    local cell = queue[position]
    local distance = steps[cell]
    if isGoal and isGoal(cell) or distance == limit then return steps, cell end
    for i = 1, #offsets do
      local near = cell + offsets[i]
      if not steps[near] and not solid[tiles[near]] and known[near] and not avoided[near] then
        count = count + 1
        queue[count], steps[near] = near, distance + 1
      end
    end
    position = position + 1
  end
  return steps, queue[count]
end

---@param terrain game.Terrain
---@param from integer
---@param search game.Search With `isGoal`.
---@return integer[]? cells From the goal back to the first step; nil if no goal can be reached.
function geometry.path(terrain, from, search)
  local steps, cell = geometry.spread(terrain, from, search)
  if not search.isGoal(cell) then return nil end
  local offsets, cells = geometry.offsets(terrain.width), {}
  while cell ~= from do
    cells[#cells + 1] = cell
    local i = 1
    while steps[cell + offsets[i]] ~= steps[cell] - 1 do
      i = i + 1
    end
    cell = cell + offsets[i]
  end
  return cells
end

return geometry

-- Tiles and cells. A cell is its place in a list of tiles, row by row, as saves have it. The border is always rock.
local talus = require "talus"

---@class game.Terrain
---@field tiles string[]
---@field width integer
---@field height integer

local geometry = {}

geometry.ROCK, geometry.FLOOR, geometry.POOL, geometry.WAY_ON = "#", ".", "~", ">"
geometry.SHUT, geometry.OPEN, geometry.LOCKED = "+", "'", "="

---Straight steps come first, so that paths don't zigzag.
geometry.STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 } }

geometry.IS_SOLID = { [geometry.ROCK] = true, [geometry.LOCKED] = true }
geometry.IS_OPAQUE = { [geometry.ROCK] = true, [geometry.LOCKED] = true, [geometry.SHUT] = true }
geometry.COSTS =
  { [geometry.FLOOR] = 1, [geometry.POOL] = 1, [geometry.WAY_ON] = 1, [geometry.SHUT] = 1, [geometry.OPEN] = 1 }

local floor = math.floor

---@param width integer
---@param cell integer
---@return integer x
---@return integer y
function geometry.place(width, cell) return (cell - 1) % width + 1, floor((cell - 1) / width) + 1 end

---@param width integer
---@param x integer
---@param y integer
---@return integer
function geometry.cell(width, x, y) return (y - 1) * width + x end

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

---How many steps each cell is from that one.
---@param tiles talus.Grid
---@param cell integer
---@param options? talus.PathOptions
---@return talus.DistanceMap
function geometry.distances(tiles, cell, options)
  return talus.space.distances(tiles, { { geometry.place(tiles.width, cell) } }, geometry.COSTS, options)
end

return geometry

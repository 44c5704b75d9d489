-- The map: two grids, and the same as lists.
local geometry = require "game.rules.geometry"
local talus = require "talus"

local Map = {}

Map.slice = talus.slice {
  name = "map",
  initial = { tiles = talus.grid(1, 1, geometry.ROCK), seen = talus.grid(1, 1, false) },
  on = {
    ["map/lay"] = function(map, action)
      map.tiles, map.seen = talus.grid(action.width, action.height), talus.grid(action.width, action.height, false)
      map.tiles:write(action.tiles)
    end,
    ["map/change"] = function(map, action)
      local x, y = geometry.place(map.tiles.width, action.cell)
      map.tiles:set(x, y, action.tile)
    end,
    ["map/see"] = function(map, action) map.seen:fillCells(action.cells, true) end,
    ["map/reveal"] = function(map) map.seen:fill(true) end,
  },
}

---@type fun(state: table): game.Terrain
Map.terrain = talus.createSelector(function(state)
  local grid = state.map.tiles
  return { tiles = grid:read(), width = grid.width, height = grid.height }
end)

---By cell: whether the hero has ever seen it.
---@type fun(state: table): boolean[]
Map.seen = talus.createSelector(function(state) return state.map.seen:read() end)

return Map

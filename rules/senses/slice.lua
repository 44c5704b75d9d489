-- `state.senses[id]` is a Senses.Watcher.
local internal = require "talus.rules.senses.internal_types"
local talus = require "talus"
local thunks = require "talus.rules.senses.thunks"
local types = require "talus.rules.senses.types"

---@param watchers table
---@param action talus.Action
local function drop(watchers, action) watchers[action.id] = nil end

return talus.slice {
  name = "senses",
  on = {
    [types.WATCH] = function(watchers, action)
      if type(action.id) ~= "string" then return end
      watchers[action.id] = watchers[action.id] or { maps = {}, lastSeen = {} }
      watchers[action.id].radius = action.radius
    end,
    [types.UNWATCH] = drop,
    ["world/despawn"] = drop,
    [internal.SEE] = function(watchers, action)
      local watcher, grid = watchers[action.id], action.grid
      watcher.maps[action.map] = watcher.maps[action.map] or talus.grid(grid.width, grid.height, false)
      watcher.maps[action.map]:fillCells(action.cells, grid)
      for id, sighting in talus.pairs(action.sightings) do
        watcher.lastSeen[id] = sighting or nil
      end
    end,
    -- A map that is set again is another map.
    ["talus/setMap"] = function(watchers, action)
      for _, watcher in talus.pairs(watchers) do
        watcher.maps[action.map] = nil
        for id, sighting in talus.pairs(watcher.lastSeen) do
          if sighting.position[3] == action.map then watcher.lastSeen[id] = nil end
        end
      end
    end,
  },
  thunks = thunks.byType,
  settle = thunks.settle,
}

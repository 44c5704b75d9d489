-- Prints the microseconds for one call of sight, distances or path, by Talus or by libtcod, and a sum of its answers.
-- libtcod is called through LuaJIT's FFI, which costs next to nothing, on a map that is set up once.
-- Usage: geometry.lua talus|libtcod small|large sight|distances|path
local maps = dofile "spec/bench/maps.lua"

local RADIUS = 10
local map = maps.dig(arg[2])
local places = maps.places(map, 200)

local function inTalus()
  local talus = require "talus"
  local space, grid, opaque, costs = talus.space, talus.grid(map.width, map.height), { ["#"] = true }, { ["."] = 1 }
  local store = talus.createStore {
    slices = {
      {
        name = "map",
        initial = {},
        on = {
          lay = function(state)
            for cell, tile in ipairs(map) do
              grid:set((cell - 1) % map.width + 1, math.floor((cell - 1) / map.width) + 1, tile)
            end
            state.grid = grid
          end,
        },
      },
    },
  }
  store:dispatch { type = "lay" }
  grid = store:getState().map.grid
  return {
    sight = function(a) return space.sight(grid, a[1], a[2], RADIUS, opaque):contains(a[1] + 3, a[2] + 1) and 1 or 0 end,
    distances = function(a, b) return space.distances(grid, { a }, costs):get(b[1], b[2]) end,
    path = function(a, b) return #space.path(grid, a, b, costs) end,
  }
end

local function inLibtcod()
  local ffi = require "ffi"
  ffi.cdef [[
    void *TCOD_map_new(int, int);
    void TCOD_map_set_properties(void *, int, int, bool, bool);
    int TCOD_map_compute_fov(void *, int, int, int, bool, int);
    bool TCOD_map_is_in_fov(void *, int, int);
    void *TCOD_dijkstra_new(void *, float);
    void TCOD_dijkstra_compute(void *, int, int);
    float TCOD_dijkstra_get_distance(void *, int, int);
    void *TCOD_path_new_using_map(void *, float);
    bool TCOD_path_compute(void *, int, int, int, int);
    int TCOD_path_size(void *);
  ]]
  local SYMMETRIC_SHADOWCAST = 13
  local tcod = ffi.load "libtcod.so.1"
  local cells = tcod.TCOD_map_new(map.width, map.height)
  for cell, tile in ipairs(map) do
    tcod.TCOD_map_set_properties(
      cells,
      (cell - 1) % map.width,
      math.floor((cell - 1) / map.width),
      tile == ".",
      tile == "."
    )
  end
  local dijkstra, path = tcod.TCOD_dijkstra_new(cells, 1), tcod.TCOD_path_new_using_map(cells, 1)
  return {
    sight = function(a)
      tcod.TCOD_map_compute_fov(cells, a[1] - 1, a[2] - 1, RADIUS, true, SYMMETRIC_SHADOWCAST)
      return tcod.TCOD_map_is_in_fov(cells, a[1] + 2, a[2]) and 1 or 0
    end,
    distances = function(a, b)
      tcod.TCOD_dijkstra_compute(dijkstra, a[1] - 1, a[2] - 1)
      return math.floor(tcod.TCOD_dijkstra_get_distance(dijkstra, b[1] - 1, b[2] - 1) + 0.5)
    end,
    path = function(a, b)
      tcod.TCOD_path_compute(path, a[1] - 1, a[2] - 1, b[1] - 1, b[2] - 1)
      return tcod.TCOD_path_size(path)
    end,
  }
end

local call = (arg[1] == "talus" and inTalus or inLibtcod)()[arg[3]]
local calls, start = 0, os.clock()
local sum
repeat
  sum = 0
  for i, place in ipairs(places) do
    sum = sum + call(place, places[i % #places + 1])
  end
  calls = calls + #places
until os.clock() - start > 0.3
print(("%s %.3f %d"):format(arg[3], (os.clock() - start) / calls * 1e6, sum))

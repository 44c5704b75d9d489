#include "binding/space/arguments.h"
#include "binding/space/results.h"
#include "binding/values/export.h"

// The map follows this in the userdata.
typedef struct {
  const talus_class *class;
  talus_box whole_grid;
} distance_map;

static const talus_class distance_map_class = {.name = "a distance map",
                                               .size = sizeof(distance_map)};

static talus_distances *distances_of(distance_map *self) {
  return (talus_distances *)(self + 1);
}

talus_distances *talus_lua_new_distances(lua_State *L, talus_box box, const talus_grid *grid) {
  distance_map *self = talus_lua_new_with_room(L, &distance_map_class, talus_distances_size(box));
  self->whole_grid = talus_grid_box(grid);
  return distances_of(self);
}

// map:get(x, y)
static int map_get(lua_State *L) {
  distance_map *self = talus_lua_check_self(L, &distance_map_class);
  int64_t x, y;
  talus_lua_check_coordinates(L, 2, &x, &y);
  const uint32_t distance = talus_distances_get(distances_of(self), x, y);
  if (distance == TALUS_UNREACHED) {
    lua_pushnil(L);
  } else {
    lua_pushinteger(L, distance);
  }
  return 1;
}

static int push_point(lua_State *L, talus_point at) {
  lua_pushinteger(L, at.x);
  lua_pushinteger(L, at.y);
  return 2;
}

static int step(lua_State *L, bool is_uphill) {
  enum { IS_FREE = 4 };
  distance_map *self = talus_lua_check_self(L, &distance_map_class);
  const talus_point from = talus_lua_check_point(L, 2, self->whole_grid);
  const bool has_test = !lua_isnoneornil(L, IS_FREE);
  if (has_test && !lua_isfunction(L, IS_FREE))
    talus_lua_refuse(L, IS_FREE, TALUS_INVALID_ARGUMENT, "isFree", "a function of x and y");
  talus_point steps[TALUS_ALL_STEPS];
  const int count = talus_distances_steps(distances_of(self), from, is_uphill, steps);
  for (int i = 0; i < count; i++) {
    if (has_test) {
      lua_pushvalue(L, IS_FREE);
      lua_call(L, push_point(L, steps[i]), 1);
    }
    if (!has_test || lua_toboolean(L, -1)) return push_point(L, steps[i]);
  }
  lua_pushnil(L);
  return 1;
}

// map:downhill(x, y, isFree)
static int map_downhill(lua_State *L) {
  return step(L, false);
}

// map:uphill(x, y, isFree)
static int map_uphill(lua_State *L) {
  return step(L, true);
}

static int next_cell(lua_State *L) {
  const talus_distances *map = distances_of(lua_touserdata(L, lua_upvalueindex(1)));
  const lua_Integer position = lua_tointeger(L, lua_upvalueindex(2));
  if (position == (lua_Integer)map->reached) return 0;
  lua_pushinteger(L, position + 1);
  lua_replace(L, lua_upvalueindex(2));
  push_point(L, talus_distances_point(map, map->order[position]));
  lua_pushinteger(L, map->distances[map->order[position]]);
  return 3;
}

// map:cells()
static int map_cells(lua_State *L) {
  distance_map *self = talus_lua_check_self(L, &distance_map_class);
  talus_lua_spend_on_cells(L, talus_lua_runtime(L), distances_of(self)->reached);
  lua_settop(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_cell, 2);
  return 1;
}

void talus_lua_open_distance_maps(lua_State *L) {
  static const luaL_Reg metamethods[] = {{NULL, NULL}};
  static const luaL_Reg methods[] = {{"get", map_get},
                                     {"downhill", map_downhill},
                                     {"uphill", map_uphill},
                                     {"cells", map_cells},
                                     {NULL, NULL}};
  talus_lua_define_class(L, &distance_map_class, metamethods);
  talus_lua_set_methods(L, methods);
  lua_pop(L, 1);
}

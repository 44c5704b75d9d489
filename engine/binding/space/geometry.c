// Sight, lines and areas.
#include "binding/runtime/held.h"
#include "binding/space/arguments.h"
#include "binding/space/results.h"
#include "binding/space/space.h"
#include "binding/values/export.h"
#include "space/area.h"
#include "space/sight.h"

static talus_offset offset_between(talus_point from, talus_point to) {
  return (talus_offset){to.x - from.x, to.y - from.y};
}

static talus_cells *push_empty_around(lua_State *L, const talus_grid *grid, talus_point origin,
                                      int32_t radius) {
  const talus_box box = talus_box_widen((talus_box){origin, origin}, radius, grid);
  talus_lua_spend_on_cells(L, talus_lua_runtime(L), talus_box_area(box));
  return talus_lua_new_cells(L, box);
}

// sight(grid, x, y, radius, opaque)
static int space_sight(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  const talus_point origin = talus_lua_check_point(L, 2, talus_grid_box(grid));
  const int32_t radius = talus_lua_check_radius(L, 4);
  const talus_legend opaque = talus_lua_check_opaque(L, 5);
  talus_cells *seen = push_empty_around(L, grid, origin, radius);
  if (!talus_sight(&runtime->heap, grid, opaque, origin, radius, seen)) talus_lua_raise(L);
  talus_lua_release_held(runtime, mark);
  return 1;
}

// canSee(grid, from, to, radius, opaque)
static int space_can_see(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  const talus_point from = talus_lua_check_place(L, 2, talus_grid_box(grid), "from");
  const talus_point to = talus_lua_check_place(L, 3, talus_grid_box(grid), "to");
  const talus_area circle = {.shape = TALUS_CIRCLE, .radius = talus_lua_check_radius(L, 4)};
  const talus_legend opaque = talus_lua_check_opaque(L, 5);
  const talus_offset offset = offset_between(from, to);
  talus_lua_spend(L, runtime, 1 + (uint64_t)talus_offset_steps(offset, TALUS_SQUARE));
  bool is_seen = talus_area_contains(&circle, offset);
  if (is_seen && !talus_can_see(&runtime->heap, grid, opaque, from, to, &is_seen))
    talus_lua_raise(L);
  talus_lua_release_held(runtime, mark);
  lua_pushboolean(L, is_seen);
  return 1;
}

// line(grid, from, to)
static int space_line(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_box box = talus_grid_box(talus_lua_check_grid(L, 1, "the first argument"));
  talus_lua_release_held(runtime, mark);
  const talus_point from = talus_lua_check_place(L, 2, box, "from");
  const talus_offset facing = offset_between(from, talus_lua_check_place(L, 3, box, "to"));
  const int length = (int)talus_offset_steps(facing, TALUS_SQUARE);
  talus_lua_spend(L, runtime, 1 + TALUS_STEPS_PER_PLACE * (uint64_t)length);
  lua_createtable(L, length, 0);
  for (int i = 1; i <= length; i++) {
    const talus_offset step = talus_line_step(facing, i);
    talus_lua_push_place(L, (talus_point){from.x + (int32_t)step.x, from.y + (int32_t)step.y});
    lua_rawseti(L, -2, i);
  }
  return 1;
}

static talus_shape_kind check_shape(lua_State *L, int index) {
  const talus_shape_kind shape = lua_type(L, index) == LUA_TSTRING
                                     ? talus_shape_named(lua_tostring(L, index))
                                     : TALUS_SHAPE_COUNT;
  if (shape < TALUS_SHAPE_COUNT) return shape;
  talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "the shape",
                   "\"circle\", \"square\", \"diamond\", \"cone\" or \"line\"");
}

// With `is_sight`, the set has what is seen, and only that may stay.
static void cut_to_area(talus_cells *cells, const talus_area *area, talus_point origin,
                        bool is_sight) {
  uint32_t bit = 0;
  for (talus_point at = cells->box.first; at.y <= cells->box.last.y; at.y++) {
    for (at.x = cells->box.first.x; at.x <= cells->box.last.x; at.x++, bit++) {
      if (!talus_area_contains(area, offset_between(origin, at))) {
        talus_cells_remove(cells, bit);
      } else if (!is_sight) {
        talus_cells_add(cells, bit);
      }
    }
  }
}

// One who stands at the edge may face outward, so the place need not be in the grid.
static talus_point check_facing(lua_State *L, int index) {
  int64_t x, y;
  talus_lua_check_pair(L, index, "the option \"facing\"", &x, &y);
  const talus_box anywhere = {{-TALUS_MAX_CELLS, -TALUS_MAX_CELLS},
                              {TALUS_MAX_CELLS, TALUS_MAX_CELLS}};
  if (!talus_box_contains(anywhere, x, y)) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "the x and y of the option \"facing\" must be from -%d to %d", TALUS_MAX_CELLS,
                   TALUS_MAX_CELLS);
  }
  return (talus_point){(int32_t)x, (int32_t)y};
}

// area(grid, shape, origin, radius, options)
static int space_area(lua_State *L) {
  static const char *const names[] = {"facing", "opaque", NULL};
  enum { OPTIONS = 5, FACING, OPAQUE };
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  talus_area area = {.shape = check_shape(L, 2)};
  const talus_point origin = talus_lua_check_place(L, 3, talus_grid_box(grid), "the origin");
  const int32_t radius = talus_lua_check_radius(L, 4);
  area.radius = radius;
  talus_lua_push_options(L, OPTIONS, names);
  if (area.shape >= TALUS_CONE) area.facing = offset_between(origin, check_facing(L, FACING));
  const bool is_sight = !lua_isnil(L, OPAQUE);
  const talus_legend opaque = is_sight ? talus_lua_check_opaque(L, OPAQUE) : (talus_legend){0};
  talus_cells *cells = push_empty_around(L, grid, origin, radius);
  if (is_sight && !talus_sight(&runtime->heap, grid, opaque, origin, TALUS_LONGEST_RADIUS, cells))
    talus_lua_raise(L);
  cut_to_area(cells, &area, origin, is_sight);
  talus_lua_release_held(runtime, mark);
  return 1;
}

void talus_lua_open_geometry(lua_State *L) {
  static const luaL_Reg functions[] = {{"sight", space_sight},
                                       {"canSee", space_can_see},
                                       {"line", space_line},
                                       {"area", space_area},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_open_cell_sets(L);
}

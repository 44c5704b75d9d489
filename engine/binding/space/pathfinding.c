// Distance maps, paths and regions.
#include "binding/runtime/held.h"
#include "binding/space/arguments.h"
#include "binding/space/results.h"
#include "binding/space/space.h"
#include "binding/values/export.h"
#include "binding/values/view.h"

// The costs are at `index`, and the options after them. `limit` may be NULL, for no such option.
static talus_terrain check_terrain(lua_State *L, const talus_grid *grid, int index,
                                   uint64_t *limit) {
  enum { DIRECTIONS = 2, CUT_CORNERS, MASK, AVOID, LIMIT };
  const char *const names[] = {"directions", "cutCorners",           "mask",
                               "avoid",      limit ? "limit" : NULL, NULL};
  talus_terrain terrain = {.grid = grid, .costs = talus_lua_check_costs(L, index)};
  talus_lua_push_options(L, index + 1, names);
  int64_t directions = TALUS_ALL_STEPS;
  if (!lua_isnil(L, index + DIRECTIONS) &&
      !(talus_lua_to_whole(L, index + DIRECTIONS, &directions) &&
        (directions == TALUS_STRAIGHT_STEPS || directions == TALUS_ALL_STEPS)))
    talus_lua_refuse(L, index + DIRECTIONS, TALUS_INVALID_ARGUMENT, "directions", "4 or 8");
  const bool says_corners = !lua_isnil(L, index + CUT_CORNERS);
  if (says_corners && !lua_isboolean(L, index + CUT_CORNERS))
    talus_lua_refuse(L, index + CUT_CORNERS, TALUS_INVALID_ARGUMENT, "cutCorners", "true or false");
  terrain.movement =
      (talus_movement){(int)directions, !says_corners || lua_toboolean(L, index + CUT_CORNERS)};
  if (!lua_isnil(L, index + MASK)) terrain.mask = talus_lua_check_grid(L, index + MASK, "the mask");
  if (terrain.mask && (terrain.mask->width != grid->width || terrain.mask->height != grid->height))
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "the mask must be of the same size as the grid");
  if (limit)
    *limit = (uint64_t)talus_lua_check_limit(L, index + LIMIT, "the limit", TALUS_MAX_WHOLE);
  if (!lua_isnil(L, index + AVOID))
    terrain.avoided = talus_lua_check_places(L, index + AVOID, talus_grid_box(grid),
                                             "the cells to avoid", &terrain.avoided_count);
  return terrain;
}

// distances(grid, goals, costs, options)
static int space_distances(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  uint64_t limit;
  const talus_terrain terrain = check_terrain(L, grid, 3, &limit);
  size_t count;
  const talus_point *goals =
      talus_lua_check_places(L, 2, talus_grid_box(grid), "the goals", &count);
  const talus_box box = talus_distances_box(&terrain, goals, count, limit);
  talus_lua_spend_on_cells(L, runtime, talus_box_area(box));
  talus_distances *map = talus_lua_new_distances(L, box, grid);
  if (!talus_distances_fill(&runtime->heap, map, box, &terrain, goals, count, limit))
    talus_lua_raise(L);
  talus_lua_release_held(runtime, mark);
  return 1;
}

// A search's map is large and is needed only for a moment, so the runtime keeps one for reuse. It
// lasts only until the next call to Lua, which may run a finalizer that searches.
static talus_distances *borrow_map(lua_State *L, const talus_grid *grid) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t words = talus_distances_size(talus_grid_box(grid)) / sizeof(uint64_t) + 1;
  if (!talus_vector_reserve(&runtime->heap, &runtime->search, words)) talus_lua_raise(L);
  return (talus_distances *)runtime->search.items;
}

static void return_map(talus_runtime *runtime) {
  enum { MOST_WORDS_KEPT = 1 << 20 };
  if (runtime->search.capacity > MOST_WORDS_KEPT)
    talus_vector_free(&runtime->heap, &runtime->search);
}

// A row for each step of the path, with its x and y; or NULL with the error set.
static talus_grid *keep_steps(talus_heap *heap, const talus_distances *map) {
  talus_grid *steps = talus_grid_new(heap, 2, map->reached, talus_number(0));
  for (size_t i = 0; steps && i < map->reached; i++) {
    const talus_point at = talus_distances_point(map, map->order[i]);
    steps->cells[2 * i].number = at.x;
    steps->cells[2 * i + 1].number = at.y;
  }
  return steps;
}

static void push_steps(lua_State *L, const talus_grid *steps) {
  talus_lua_spend(L, talus_lua_runtime(L), TALUS_STEPS_PER_PLACE * (uint64_t)steps->height);
  lua_createtable(L, (int)steps->height, 0);
  for (size_t i = 0; i < steps->height; i++) {
    const talus_value *row = &steps->cells[2 * i];
    talus_lua_push_place(L, (talus_point){(int32_t)row[0].number, (int32_t)row[1].number});
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

// path(grid, from, to, costs, options)
static int space_path(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_heap *heap = &runtime->heap;
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  const talus_point from = talus_lua_check_place(L, 2, talus_grid_box(grid), "from");
  const talus_point to = talus_lua_check_place(L, 3, talus_grid_box(grid), "to");
  uint64_t limit, work = 0;
  const talus_terrain terrain = check_terrain(L, grid, 4, &limit);

  talus_distances *map = borrow_map(L, grid);
  const bool ok = talus_distances_fill_path(heap, map, &terrain, from, to, limit, &work);
  const uint32_t cost = talus_distances_get(map, from.x, from.y);
  talus_grid *steps = ok && cost != TALUS_UNREACHED ? keep_steps(heap, map) : NULL;
  return_map(runtime);
  if (!ok || (cost != TALUS_UNREACHED && !steps)) talus_lua_raise(L);
  if (steps) talus_lua_hold(L, runtime, talus_node_value(&steps->node));

  talus_lua_spend_on_cells(L, runtime, work);
  if (steps) {
    push_steps(L, steps);
    lua_pushinteger(L, cost);
  } else {
    lua_pushnil(L);
  }
  talus_lua_release_held(runtime, mark);
  return steps ? 2 : 1;
}

// regions(grid, costs, options)
static int space_regions(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  const talus_grid *grid = talus_lua_check_grid(L, 1, "the first argument");
  const talus_terrain terrain = check_terrain(L, grid, 2, NULL);
  talus_lua_spend(L, runtime, talus_grid_size(grid));
  talus_grid *numbers = talus_grid_new(&runtime->heap, grid->width, grid->height, talus_number(0));
  talus_lua_push_loose_grid(L, runtime, numbers);

  talus_distances *map = borrow_map(L, grid);
  const uint32_t count = talus_distances_fill_regions(map, &terrain);
  for (uint32_t i = 0; i < map->reached; i++) {
    const talus_point at = talus_distances_point(map, map->order[i]);
    numbers->cells[talus_grid_position(grid, at)].number = map->distances[map->order[i]];
  }
  return_map(runtime);

  uint32_t *sizes = talus_lua_new_userdata(L, (count + 1) * sizeof *sizes, false);
  memset(sizes, 0, (count + 1) * sizeof *sizes);
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) sizes[(uint32_t)numbers->cells[i].number]++;
  lua_createtable(L, (int)count, 0);
  for (uint32_t region = 1; region <= count; region++) {
    lua_pushinteger(L, sizes[region]);
    lua_rawseti(L, -2, region);
  }
  lua_remove(L, -2);
  talus_lua_release_held(runtime, mark);
  return 2;
}

void talus_lua_open_pathfinding(lua_State *L) {
  static const luaL_Reg functions[] = {{"distances", space_distances},
                                       {"path", space_path},
                                       {"regions", space_regions},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_open_distance_maps(L);
}

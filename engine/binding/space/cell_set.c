#include "binding/runtime/held.h"
#include "binding/space/arguments.h"
#include "binding/space/results.h"
#include "binding/values/export.h"
#include "binding/values/grid_view.h"

// The set follows this in the userdata.
typedef struct {
  const talus_class *class;
} cell_set;

static const talus_class cell_set_class = {.name = "a set of cells", .size = sizeof(cell_set)};

talus_cells *talus_lua_new_cells(lua_State *L, talus_box box) {
  cell_set *set = talus_lua_new_with_room(L, &cell_set_class, talus_cells_size(box));
  talus_cells *cells = (talus_cells *)(set + 1);
  talus_cells_init(cells, box);
  return cells;
}

static const talus_cells *check_self(lua_State *L) {
  return (talus_cells *)((cell_set *)talus_lua_check_self(L, &cell_set_class) + 1);
}

static void spend_on(lua_State *L, const talus_cells *cells) {
  talus_lua_spend_on_cells(L, talus_lua_runtime(L), talus_box_area(cells->box));
}

// set:contains(x, y)
static int set_contains(lua_State *L) {
  const talus_cells *cells = check_self(L);
  int64_t x, y;
  talus_lua_check_coordinates(L, 2, &x, &y);
  lua_pushboolean(L, talus_cells_contain(cells, x, y));
  return 1;
}

static int next_cell(lua_State *L) {
  const cell_set *set = lua_touserdata(L, lua_upvalueindex(1));
  uint32_t bit = (uint32_t)lua_tointeger(L, lua_upvalueindex(2));
  talus_point at;
  if (!talus_cells_next((const talus_cells *)(set + 1), &bit, &at)) return 0;
  lua_pushinteger(L, bit);
  lua_replace(L, lua_upvalueindex(2));
  lua_pushinteger(L, at.x);
  lua_pushinteger(L, at.y);
  return 2;
}

// set:cells()
static int set_cells(lua_State *L) {
  spend_on(L, check_self(L));
  lua_settop(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_cell, 2);
  return 1;
}

static int set_length(lua_State *L) {
  const talus_cells *cells = check_self(L);
  spend_on(L, cells);
  lua_Integer count = 0;
  talus_point at;
  for (uint32_t bit = 0; talus_cells_next(cells, &bit, &at);) count++;
  lua_pushinteger(L, count);
  return 1;
}

// grid:fillCells(cells, valueOrGrid)
static int grid_fill_cells(lua_State *L) {
  const talus_view *view = talus_lua_check_self(L, &talus_grid_view_class);
  const cell_set *set = talus_lua_test(L, 2, &cell_set_class);
  if (!set)
    talus_lua_refuse(L, 2, TALUS_INVALID_ARGUMENT, "the cells", "a set, as from talus.space.sight");
  const talus_cells *cells = (const talus_cells *)(set + 1);
  const talus_grid *grid = (talus_grid *)view->node;
  const size_t mark = view->runtime->held.count;
  const talus_grid *source =
      talus_lua_test(L, 3, &talus_grid_view_class) ? talus_lua_check_grid(L, 3, "") : NULL;
  const talus_point last = cells->box.last;
  if (!talus_box_contains(talus_grid_box(grid), last.x, last.y) ||
      (source && (source->width != grid->width || source->height != grid->height)))
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "fillCells needs grids of the same size");
  const talus_value value = source ? talus_nil() : talus_lua_hold_cell(L, view, 3);
  spend_on(L, cells);
  talus_lua_write_cell_set(L, view, cells, source, value);
  talus_lua_release_held(view->runtime, mark);
  return 0;
}

void talus_lua_open_cell_sets(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__len", set_length}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"contains", set_contains}, {"cells", set_cells}, {NULL, NULL}};
  talus_lua_define_class(L, &cell_set_class, metamethods);
  talus_lua_set_methods(L, methods);
  lua_pop(L, 1);
  (void)lua_getfield(L, -1, "gridMethods");
  talus_lua_push_function(L, grid_fill_cells, 0);
  lua_setfield(L, -2, "fillCells");
  lua_pop(L, 1);
}

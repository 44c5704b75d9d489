#include "binding/values/grid_view.h"

#include <stdio.h>
#include <string.h>

#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/table_view.h"
#include "core/draft.h"

// From 0.
typedef struct {
  uint32_t x, y, width, height;
} rectangle;

static talus_view *check_grid(lua_State *L) {
  return talus_lua_check_self(L, &talus_grid_view_class);
}

static talus_grid *grid_of(const talus_view *view) {
  return (talus_grid *)view->node;
}

static _Noreturn void raise_in(lua_State *L, const talus_view *view) {
  talus_lua_locate(view->runtime, view->node);
  talus_lua_raise(L);
}

static uint32_t check_extent(lua_State *L, const talus_view *view, int index, const char *what,
                             uint32_t least, uint32_t most) {
  int64_t whole;
  if (talus_lua_to_whole(L, index, &whole) && whole >= least && whole <= most)
    return (uint32_t)whole;
  talus_error_set(&view->runtime->heap.error, TALUS_INVALID_ARGUMENT,
                  "%s must be a whole number from %u to %u to be within this grid, not %s", what,
                  least, most, talus_lua_describe(L, index).text);
  raise_in(L, view);
}

static rectangle check_cell(lua_State *L, const talus_view *view, int index) {
  uint32_t x = check_extent(L, view, index, "x", 1, grid_of(view)->width) - 1;
  uint32_t y = check_extent(L, view, index + 1, "y", 1, grid_of(view)->height) - 1;
  return (rectangle){x, y, 1, 1};
}

// The whole grid if none is given.
static rectangle check_rectangle(lua_State *L, const talus_view *view, int index) {
  const talus_grid *grid = grid_of(view);
  if (lua_gettop(L) < index) return (rectangle){0, 0, grid->width, grid->height};
  rectangle area = check_cell(L, view, index);
  area.width = check_extent(L, view, index + 2, "the width", 0, grid->width - area.x);
  area.height = check_extent(L, view, index + 3, "the height", 0, grid->height - area.y);
  return area;
}

// The position in the grid of the rectangle's nth cell.
static uint32_t cell_at(const talus_grid *grid, rectangle area, uint32_t n) {
  return (area.y + n / area.width) * grid->width + area.x + n % area.width;
}

// The caller owns the result.
static bool import_scalar(lua_State *L, talus_runtime *runtime, int index, talus_value *value) {
  if (lua_isnoneornil(L, index) || lua_istable(L, index) || talus_lua_to_node(L, index)) {
    return talus_fail(&runtime->heap.error, TALUS_INVALID_VALUE,
                      "a grid holds booleans, numbers, strings and talus.null, not %s",
                      talus_lua_describe(L, index).text);
  }
  talus_budget unused = talus_budget_start(&runtime->heap, talus_default_limits());
  return talus_lua_import(L, runtime, index, &(talus_import){.budget = &unused}, value);
}

talus_value talus_lua_hold_cell(lua_State *L, const talus_view *view, int index) {
  talus_value value;
  if (!import_scalar(L, view->runtime, index, &value)) raise_in(L, view);
  talus_lua_hold(L, view->runtime, value);
  return value;
}

// False unless the grid may be written now. The store is NULL for a grid that is in none.
static bool find_writer(const talus_view *view, talus_store **store) {
  *store = view->node->is_loose ? NULL : talus_lua_writer_of(view->runtime, view->node);
  if (!*store && !view->node->is_loose) return false;
  view->runtime->heap.writes++;
  return true;
}

static inline bool write_cell(const talus_view *view, talus_store *store, uint32_t cell,
                              talus_value value) {
  if (store) return talus_draft_set_cell(store, grid_of(view), cell, value);
  talus_heap *heap = &view->runtime->heap;
  talus_release(heap, talus_grid_swap(heap, grid_of(view), cell, talus_retain(value)));
  return true;
}

static bool write_cells(const talus_view *view, rectangle area, talus_value value) {
  talus_store *store;
  bool ok = find_writer(view, &store);
  for (uint32_t n = 0; ok && n < area.width * area.height; n++)
    ok = write_cell(view, store, cell_at(grid_of(view), area, n), value);
  return ok;
}

void talus_lua_write_cell_set(lua_State *L, const talus_view *view, const talus_cells *cells,
                              const talus_grid *source, talus_value value) {
  talus_store *store;
  bool ok = find_writer(view, &store);
  talus_point at;
  for (uint32_t bit = 0; ok && talus_cells_next(cells, &bit, &at);) {
    const uint32_t cell = talus_grid_position(grid_of(view), at);
    ok = write_cell(view, store, cell, source ? source->cells[cell] : value);
  }
  if (!ok) raise_in(L, view);
}

static int write_argument(lua_State *L, const talus_view *view, rectangle area, int index) {
  talus_value value;
  if (!import_scalar(L, view->runtime, index, &value)) raise_in(L, view);
  bool ok = write_cells(view, area, value);
  talus_release(&view->runtime->heap, value);
  if (!ok) raise_in(L, view);
  return 0;
}

// grid:get(x, y)
static int grid_get(lua_State *L) {
  talus_view *view = check_grid(L);
  uint32_t cell = cell_at(grid_of(view), check_cell(L, view, 2), 0);
  talus_lua_note_version(view->runtime, view->node);
  talus_lua_push_value(L, view->runtime, grid_of(view)->cells[cell]);
  return 1;
}

// grid:set(x, y, value)
static int grid_set(lua_State *L) {
  talus_view *view = check_grid(L);
  return write_argument(L, view, check_cell(L, view, 2), 4);
}

// grid:fill(value, x, y, width, height)
static int grid_fill(lua_State *L) {
  talus_view *view = check_grid(L);
  rectangle area = check_rectangle(L, view, 3);
  talus_lua_spend_on_cells(L, view->runtime, (uint64_t)area.width * area.height);
  return write_argument(L, view, area, 2);
}

// grid:read(x, y, width, height)
static int grid_read(lua_State *L) {
  talus_view *view = check_grid(L);
  rectangle area = check_rectangle(L, view, 2);
  talus_lua_spend_on_cells(L, view->runtime, (uint64_t)area.width * area.height);
  talus_lua_note_version(view->runtime, view->node);
  lua_createtable(L, (int)(area.width * area.height), 0);
  const int list = lua_gettop(L);
  // A map is mostly runs of one tile, and making a Lua string for each cell is slow.
  talus_value last = talus_nil();
  for (uint32_t n = 0, at = 0, row_end = 0; n < area.width * area.height; n++, at++) {
    if (n == row_end) {
      at = cell_at(grid_of(view), area, n);
      row_end += area.width;
    }
    const talus_value cell = grid_of(view)->cells[at];
    if (!talus_same(cell, last)) {
      lua_settop(L, list);
      talus_lua_push_value(L, view->runtime, cell);
      last = cell;
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, list, n + 1);
  }
  lua_settop(L, list);
  return 1;
}

// grid:write(values, x, y, width, height)
static int grid_write(lua_State *L) {
  talus_view *view = check_grid(L);
  talus_runtime *runtime = view->runtime;
  const rectangle area = check_rectangle(L, view, 3);
  const uint32_t count = area.width * area.height;
  talus_lua_spend_on_cells(L, runtime, count);
  // All are checked first, since nothing rolls a loose grid back.
  const size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_unlimited(&runtime->heap);
  const talus_value values =
      talus_lua_import_held(L, runtime, 2, &budget, TALUS_MAX_DEPTH, "values");
  bool ok = values.kind == TALUS_TABLE && values.table->count == count;
  for (uint32_t n = 0; ok && n < count; n++) {
    const talus_value value = talus_table_get(values.table, talus_whole_key(n + 1));
    ok = value.kind != TALUS_NIL && !talus_is_node(value);
  }
  if (!ok)
    talus_error_set(&runtime->heap.error, TALUS_INVALID_VALUE,
                    "write takes a list of %u booleans, numbers or strings, one for each cell",
                    count);
  for (uint32_t n = 0; ok && n < count; n++) {
    const rectangle cell = {area.x + n % area.width, area.y + n / area.width, 1, 1};
    ok = write_cells(view, cell, talus_table_get(values.table, talus_whole_key(n + 1)));
  }
  talus_lua_release_held(runtime, mark);
  if (!ok) raise_in(L, view);
  return 0;
}

// grid:contains(x, y)
static int grid_contains(lua_State *L) {
  const talus_grid *grid = grid_of(check_grid(L));
  int64_t x, y;
  lua_pushboolean(L, talus_lua_to_whole(L, 2, &x) && talus_lua_to_whole(L, 3, &y) && x >= 1 &&
                         y >= 1 && x <= grid->width && y <= grid->height);
  return 1;
}

static int refuse_field(lua_State *L) {
  talus_view *view = check_grid(L);
  talus_error_set(&view->runtime->heap.error, TALUS_INVALID_ARGUMENT,
                  "a grid can't be indexed with %s; use grid:get(x, y) and grid:set(x, y, value)",
                  talus_lua_describe(L, 2).text);
  raise_in(L, view);
}

static int grid_index(lua_State *L) {
  if (lua_type(L, 2) != LUA_TSTRING) return refuse_field(L);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, TALUS_OWN_UPVALUE(1)) != LUA_TNIL) return 1;
  const talus_grid *grid = grid_of(check_grid(L));
  const char *name = lua_tostring(L, 2);
  if (!strcmp(name, "width")) lua_pushinteger(L, grid->width);
  if (!strcmp(name, "height")) lua_pushinteger(L, grid->height);
  return 1;
}

static int grid_tostring(lua_State *L) {
  const talus_view *view = check_grid(L);
  char kind[32];
  snprintf(kind, sizeof kind, "%ux%u grid", grid_of(view)->width, grid_of(view)->height);
  return talus_lua_describe_view(L, view, kind);
}

// grid(width, height, fill)
static int native_grid(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  int64_t width = talus_lua_check_whole(L, 1, "a grid's width", 1, TALUS_MAX_CELLS);
  int64_t height = talus_lua_check_whole(L, 2, "a grid's height", 1, TALUS_MAX_CELLS);
  if (width * height > TALUS_MAX_CELLS) {
    talus_lua_fail(L, TALUS_LIMIT_EXCEEDED, "more than %d cells in a grid; split it into several",
                   TALUS_MAX_CELLS);
  }
  talus_lua_spend_on_cells(L, runtime, (uint64_t)(width * height));
  talus_value fill = talus_number(0);
  if (!lua_isnoneornil(L, 3) && !import_scalar(L, runtime, 3, &fill)) talus_lua_raise(L);
  talus_grid *grid = talus_grid_new(&runtime->heap, (uint32_t)width, (uint32_t)height, fill);
  talus_release(&runtime->heap, fill);
  talus_lua_push_loose_grid(L, runtime, grid);
  return 1;
}

static int native_is_grid(lua_State *L) {
  lua_pushboolean(L, talus_lua_test(L, 1, &talus_grid_view_class) != NULL);
  return 1;
}

void talus_lua_open_grids(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__newindex", refuse_field},
      {"__tostring", grid_tostring},
      {"__gc", talus_lua_finalize_view},
      {NULL, NULL},
  };
  static const luaL_Reg methods[] = {
      {"get", grid_get},     {"set", grid_set},           {"fill", grid_fill}, {"read", grid_read},
      {"write", grid_write}, {"contains", grid_contains}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"grid", native_grid}, {"isGrid", native_is_grid}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_grid_view_class, metamethods);
  lua_newtable(L);
  talus_lua_set_functions(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -4, "gridMethods"); // The functions of space add theirs.
  talus_lua_push_function(L, grid_index, 1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

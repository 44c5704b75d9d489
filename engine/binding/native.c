#include "binding/native.h"

#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/content/world.h"
#include "binding/dispatch/ask.h"
#include "binding/dispatch/create.h"
#include "binding/dispatch/dice.h"
#include "binding/dispatch/dispatch.h"
#include "binding/dispatch/log.h"
#include "binding/dispatch/pause.h"
#include "binding/dispatch/strict.h"
#include "binding/odds/merging.h"
#include "binding/odds/odds.h"
#include "binding/odds/solve.h"
#include "binding/runtime/held.h"
#include "binding/space/space.h"
#include "binding/time/harness.h"
#include "binding/time/time.h"
#include "binding/values/arguments.h"
#include "binding/values/grid_view.h"
#include "binding/values/import.h"
#include "binding/values/list.h"
#include "binding/values/order.h"
#include "binding/values/pluck.h"
#include "binding/values/selector.h"
#include "binding/values/strings.h"
#include "binding/values/table_view.h"
#include "binding/values/thunk.h"
#include "binding/values/view.h"
#include "core/number.h"
#include "core/rounding.h"

static const talus_class null_class = {.name = "a null", .size = sizeof(void *)};

static int null_tostring(lua_State *L) {
  lua_pushliteral(L, "null");
  return 1;
}

static void open_null(lua_State *L, talus_runtime *runtime) {
  static const luaL_Reg metamethods[] = {{"__tostring", null_tostring}, {NULL, NULL}};
  talus_lua_define_class(L, &null_class, metamethods);
  lua_pop(L, 1);
  runtime->null = talus_lua_new(L, &null_class);
  lua_pushvalue(L, -1);
  talus_lua_set_shared(L, TALUS_SHARED_NULL);
  lua_setfield(L, -2, "null");
}

static int native_format_number(lua_State *L) {
  if (lua_type(L, 1) != LUA_TNUMBER)
    talus_lua_refuse(L, 1, TALUS_INVALID_ARGUMENT, "the argument", "a number");
  lua_pushstring(L, talus_numeral_of(lua_tonumber(L, 1)).text);
  return 1;
}

// snapSum(sum, scale): see core/rounding.h.
static int native_snap_sum(lua_State *L) {
  lua_pushnumber(L, talus_snap_sum(luaL_checknumber(L, 1), luaL_checknumber(L, 2)) + 0.0);
  return 1;
}

// printable(text): with control codes and broken UTF-8 written as \xNN.
static int native_printable(lua_State *L) {
  size_t length;
  const char *text = talus_lua_check_text(L, 1, "the text", &length);
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  for (size_t at = 0; at < length;) {
    char shown[5];
    at += talus_printable_character(text + at, length - at, shown);
    luaL_addstring(&out, shown);
  }
  luaL_pushresult(&out);
  return 1;
}

// nearest(name, known): the one of a list of strings that was most likely meant; or nil.
static int native_nearest(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  luaL_checktype(L, 1, LUA_TSTRING);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_guess guess =
      talus_guess_start(talus_lua_import_held(L, runtime, 1, &budget, 0, "name").string);
  talus_guess_try_items(&guess, talus_lua_import_held(L, runtime, 2, &budget, 1, "known").table);
  if (guess.nearest) {
    lua_pushlstring(L, guess.nearest->bytes, guess.nearest->length);
  } else {
    lua_pushnil(L);
  }
  talus_lua_release_held(runtime, mark);
  return 1;
}

static int native_describe(lua_State *L) {
  lua_pushstring(L, talus_lua_describe(L, 1).text);
  return 1;
}

static int native_is_error(lua_State *L) {
  lua_pushboolean(L, talus_lua_is_error(L, 1));
  return 1;
}

// For the specs, which look for leaks: what the heap holds, less what is kept only for speed.
static int native_heap_bytes(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_release_leftovers(L, runtime);
  talus_lua_forget_strings(runtime);
  talus_vector_free(&runtime->heap, &runtime->dice);
  talus_vector_free(&runtime->heap, &runtime->search);
  if (!runtime->scratch.weight) talus_scratch_free(&runtime->heap, &runtime->scratch);
  if (!runtime->held.count) talus_vector_free(&runtime->heap, &runtime->held);
  size_t buckets = runtime->heap.buckets ? runtime->heap.bucket_count : 0;
  size_t kept =
      (runtime->free_handles.capacity + runtime->enabled_mirrors.capacity) * sizeof(uint32_t) +
      buckets * sizeof(talus_string *);
  talus_lua_push_number(L, (double)(runtime->heap.bytes - kept));
  return 1;
}

static int open_module(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"formatNumber", native_format_number}, {"snapSum", native_snap_sum},
      {"describe", native_describe},          {"nearest", native_nearest},
      {"isError", native_is_error},           {"heapBytes", native_heap_bytes},
      {"printable", native_printable},        {NULL, NULL},
  };
  talus_runtime *runtime = talus_lua_runtime(L);
  lua_newtable(L);
  talus_lua_set_functions(L, functions);
  talus_lua_open_strings(L);
  talus_lua_open_import(L);
  talus_lua_open_order(L);
  talus_lua_open_thunks(L);
  open_null(L, runtime);
  talus_lua_open_errors(L);
  talus_lua_open_views(L);
  talus_lua_open_grids(L);
  talus_lua_open_geometry(L);
  talus_lua_open_pathfinding(L);
  talus_lua_open_stores(L);
  talus_lua_open_asking(L);
  talus_lua_open_pausing(L);
  talus_lua_open_strict(L);
  talus_lua_open_harness(L);
  talus_lua_open_meter(L);
  talus_lua_open_builtins(L);
  talus_lua_open_selectors(L);
  talus_lua_open_dice(L);
  talus_lua_open_log(L);
  talus_lua_open_writers(L);
  talus_lua_open_lists(L);
  talus_lua_open_plucking(L);
  talus_lua_open_json(L);
  talus_lua_open_packs(L);
  talus_lua_open_programs(L);
  talus_lua_open_reflection(L);
  talus_lua_open_intents(L);
  talus_lua_open_worlds(L);
  talus_lua_open_entity_queries(L);
  talus_lua_open_undo(L);
  talus_lua_open_saves(L);
  talus_lua_open_recording(L);
  talus_lua_open_restoring(L);
  talus_lua_open_reopening(L);
  talus_lua_open_odds(L);
  talus_lua_open_merging(L);
  talus_lua_open_solver(L);
  return 1;
}

int luaopen_talus_native(lua_State *L) {
  luaL_checkversion(L);
  // A host that reloads its modules must get the same runtime: its old views are still about.
  if (talus_lua_push_shared(L, TALUS_SHARED_MODULE) == LUA_TTABLE) return 1;
  talus_lua_new_runtime(L);
  lua_pushcclosure(L, open_module, 2);
  lua_call(L, 0, 1);
  lua_pushvalue(L, -1);
  talus_lua_set_shared(L, TALUS_SHARED_MODULE);
  return 1;
}

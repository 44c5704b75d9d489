#include "sim/trial.h"

#include <lualib.h>
#include <string.h>

#include "binding/dispatch/store.h"
#include "binding/embedded.h"
#include "binding/time/harness.h"
#include "binding/values/arguments.h"
#include "binding/values/import.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"
#include "core/guess.h"
#include "core/number.h"
#include "include/talus.h"

enum { USUAL_METRICS = 32 };

extern const talus_embedded talus_embedded_sim[];

static const char warnings_key = 0;

static void require(lua_State *L, const char *name) {
  lua_getglobal(L, "require");
  lua_pushstring(L, name);
  lua_call(L, 1, 1);
}

// Lua's own `type` finds its answer by its text at every call, and rules check the type of most of
// what they are given. The upvalues are the names, by type.
static int quick_type(lua_State *L) {
  const int type = lua_type(L, 1);
  luaL_argcheck(L, type != LUA_TNONE, 1, "value expected");
  lua_pushvalue(L, lua_upvalueindex(type + 1));
  return 1;
}

static void replace_type(lua_State *L) {
  for (int type = 0; type < LUA_NUMTYPES; type++) lua_pushstring(L, lua_typename(L, type));
  lua_pushcclosure(L, quick_type, LUA_NUMTYPES);
  lua_setglobal(L, "type");
}

int talus_trial_open_state(lua_State *L) {
  luaL_openlibs(L);
  replace_type(L);
  talus_guard_open(L);
  talus_preload(L);
  talus_lua_preload_embedded(L, talus_embedded_sim);
  require(L, "talus");
  talus_lua_find_runtime(L)->keeps_tracebacks = true;
  require(L, "talus.sim.warnings");
  lua_getfield(L, -1, "PARAMS_METATABLE");
  talus_lua_find_runtime(L)->params_metatable = lua_topointer(L, -1);
  talus_lua_set_shared(L, TALUS_SHARED_PARAMS_METATABLE);
  lua_getfield(L, -1, "found");
  lua_rawsetp(L, LUA_REGISTRYINDEX, &warnings_key);
  require(L, "talus.sim.scenario");
  return 1;
}

void talus_trial_gather_warnings(lua_State *from, lua_State *to) {
  const int top = lua_gettop(from);
  if (lua_checkstack(from, 3) &&
      lua_rawgetp(from, LUA_REGISTRYINDEX, &warnings_key) == LUA_TTABLE) {
    for (lua_pushnil(from); lua_next(from, top + 1); lua_pop(from, 1)) {
      for (int index = -2; index < 0; index++) {
        lua_pushstring(to, lua_type(from, index) == LUA_TSTRING ? lua_tostring(from, index) : "");
        lua_rawseti(to, -2, (lua_Integer)lua_rawlen(to, -2) + 1);
      }
    }
  }
  lua_settop(from, top);
}

int talus_trial_on_error(lua_State *L) {
  talus_lua_push_traceback(L, 1);
  require(L, "talus.sim.failure");
  lua_insert(L, 1);
  lua_call(L, 2, 1);
  return 1;
}

// What is wrong with a table that a trial gave as a metric; or NULL.
static const char *find_flaw(talus_heap *heap, talus_table *table) {
  talus_table_compact(heap, table);
  const uint32_t length = talus_table_length(table);
  for (uint32_t i = 0; i < table->used; i++) {
    if (table->entries[i].value.kind != TALUS_NUMBER)
      return "a series or a breakdown holds only numbers";
  }
  for (uint32_t i = 0; length < table->count && i < table->used; i++) {
    if (talus_key_is_whole(table->entries[i].key))
      return "a table is a series, with no gaps, or a breakdown, with only strings as keys";
  }
  return length > TALUS_MOST_PARTS ? "a series has at most 1000 points; keep every tenth" : NULL;
}

// It leaves them with no cleared entries, which a table of the state's or the meter's may have.
static bool check_metrics(talus_heap *heap, talus_table *metrics) {
  talus_table_compact(heap, metrics);
  const talus_entry *first = NULL;
  for (uint32_t i = 0; i < metrics->used; i++) {
    const talus_entry *entry = &metrics->entries[i];
    const char *flaw =
        entry->value.kind == TALUS_TABLE ? find_flaw(heap, entry->value.table) : NULL;
    if (talus_key_is_whole(entry->key) || talus_metric_kind_for(entry->value) == TALUS_METRIC_KINDS)
      flaw = "a metric has a name, and is a table of numbers, a boolean, a number or a string";
    if (!flaw || (first && talus_key_compare(entry->key, first->key) > 0)) continue;
    first = entry;
    talus_error_set(&heap->error, TALUS_INVALID_VALUE, "%s", flaw);
  }
  if (first) talus_error_prepend_key(&heap->error, first->key);
  return !first;
}

// The entry that lua_next has pushed, if it is sound and its strings are remembered ones. It
// borrows them.
static bool read_usual_metric(lua_State *L, const talus_runtime *runtime, talus_entry *entry) {
  const talus_string *name = talus_lua_known_string(L, runtime, -2);
  const int type = lua_type(L, -1);
  if (!name || lua_type(L, -2) != LUA_TSTRING) return false;
  entry->key = talus_string_key(name);
  if (type == LUA_TSTRING) {
    entry->value = talus_string_value(talus_lua_known_string(L, runtime, -1));
    return entry->value.string;
  }
  double number = 0;
  if (type != LUA_TBOOLEAN && (type != LUA_TNUMBER || !talus_lua_to_storable(L, -1, &number)))
    return false;
  entry->value = type == LUA_TNUMBER ? talus_number(number) : talus_boolean(lua_toboolean(L, -1));
  return true;
}

// Most trials return what the last one did, which needs no copy. False for anything else.
static bool read_usual_metrics(lua_State *L, const talus_runtime *runtime,
                               talus_entry entries[USUAL_METRICS], size_t *count) {
  const int top = lua_gettop(L);
  bool is_usual = lua_istable(L, top) && !lua_getmetatable(L, top);
  for (lua_pushnil(L); is_usual && lua_next(L, top); lua_pop(L, 1)) {
    is_usual = *count < USUAL_METRICS && read_usual_metric(L, runtime, &entries[(*count)++]);
  }
  lua_settop(L, top);
  return is_usual;
}

static bool add_metrics(talus_tally *tally, uint64_t trial, const talus_entry *metrics,
                        size_t count, const talus_metrics_listener *on_metrics) {
  return talus_tally_add(tally, trial, metrics, count) &&
         (!on_metrics || on_metrics->hear(on_metrics->context, metrics, count));
}

// What the trial returned is on top.
static bool record(lua_State *L, talus_runtime *runtime, uint64_t trial, talus_tally *tally,
                   const talus_metrics_listener *on_metrics) {
  talus_heap *heap = &runtime->heap;
  talus_entry entries[USUAL_METRICS];
  size_t count = 0;
  if (read_usual_metrics(L, runtime, entries, &count))
    return add_metrics(tally, trial, entries, count, on_metrics);
  talus_budget budget = talus_budget_start(heap, talus_default_limits());
  const talus_view *view = talus_lua_test(L, -1, &talus_table_view_class);
  talus_value metrics = view ? talus_retain(talus_node_value(view->node)) : talus_nil();
  if (!view &&
      !talus_lua_import(L, runtime, -1,
                        &(talus_import){.budget = &budget, .levels = TALUS_MAX_DEPTH}, &metrics))
    return false;
  bool ok =
      metrics.kind == TALUS_TABLE
          ? check_metrics(heap, metrics.table) &&
                add_metrics(tally, trial, metrics.table->entries, metrics.table->used, on_metrics)
          : talus_fail(&heap->error, TALUS_INVALID_VALUE,
                       "a trial must return a table of metrics, such as { won = true }, not %s",
                       talus_lua_describe(L, -1).text);
  talus_release(heap, metrics);
  return ok;
}

// A copy, so that what one trial writes there can't reach the next. Its metatable notices a
// misspelt name.
static void push_params(lua_State *L, int *count) {
  lua_createtable(L, 0, *count);
  *count = 0;
  for (lua_pushnil(L); lua_next(L, TALUS_TRIAL_PARAMS); ++*count) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, -4);
  }
  talus_lua_push_shared(L, TALUS_SHARED_PARAMS_METATABLE);
  lua_setmetatable(L, -2);
}

bool talus_trial_run(lua_State *L, talus_runtime *runtime, talus_guard *guard, uint64_t seed,
                     talus_tally *tally, talus_answer_listener *listener,
                     const talus_metrics_listener *on_metrics) {
  talus_lua_store *store = lua_touserdata(L, TALUS_TRIAL_STORE);
  talus_lua_start_trial(L, TALUS_TRIAL_STORE, seed, guard->trial);
  lua_pushvalue(L, TALUS_TRIAL_FUNCTION);
  lua_pushvalue(L, TALUS_TRIAL_STORE);
  push_params(L, &guard->param_count);
  store->core.transcript.listener = listener;
  const bool has_ended = talus_guard_call(L, guard, 2, 1, TALUS_TRIAL_HANDLER);
  store->core.transcript.listener = NULL;
  if (!has_ended || guard->is_in_doubt) return false;
  if (record(L, runtime, guard->trial, tally, on_metrics)) return true;
  talus_error error = runtime->heap.error;
  lua_pop(L, 1);
  lua_pushfstring(L, error.path[0] ? "%s (at metrics%s)" : "%s", error.message, error.path);
  return false;
}

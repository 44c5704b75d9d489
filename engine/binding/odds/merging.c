#include "binding/odds/merging.h"

#include <string.h>

#include "binding/dispatch/dice.h"
#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "core/hash.h"
#include "odds/explorer.h"

static talus_source open_source(lua_State *L, talus_budget *spare) {
  return talus_lua_open_source(L, talus_lua_check_source(L), spare);
}

// Lua has no unsigned word, so one travels as a string.
static void push_word(lua_State *L, uint64_t word) {
  char bytes[sizeof word];
  for (size_t i = 0; i < sizeof word; i++) bytes[i] = (char)(word >> 8 * i);
  lua_pushlstring(L, bytes, sizeof bytes);
}

static uint64_t to_word(lua_State *L, int index) {
  size_t length;
  const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, index, &length);
  uint64_t word = 0;
  while (length) word = word << 8 | bytes[--length];
  return word;
}

static uint64_t hash_argument(lua_State *L, int index) {
  size_t length;
  const char *bytes = luaL_checklstring(L, index, &length);
  return talus_seed_of_text(bytes, length);
}

// startMerge(source): its path, or nothing if it has none; and while odds are found, the number of
// the exploration and its most runs.
static int native_start_merge(lua_State *L) {
  talus_budget spare;
  const talus_source source = open_source(L, &spare);
  if (!source.path) return 0;
  push_word(L, *source.path);
  if (!source.oracle) return 1;
  lua_pushnumber(L, (double)source.oracle->exploration);
  lua_pushnumber(L, (double)source.oracle->most_runs);
  return 3;
}

// endMerge(source, path, result): the rule sees only the result, so its path (core/transcript.h)
// must be the same however that came about.
static int native_end_merge(lua_State *L) {
  const uint64_t path = to_word(L, 2), result = hash_argument(L, 3);
  talus_budget spare;
  const talus_source source = open_source(L, &spare);
  if (source.path) *source.path = talus_path_extend(path, result);
  return 0;
}

// listed(source, key, probabilities, residual, isOnAnyStream): a position, while odds are found.
static int native_listed(lua_State *L) {
  enum { KEY = 2, LIST, RESIDUAL, IS_ON_ANY_STREAM };
  const uint64_t key = hash_argument(L, KEY);
  luaL_checktype(L, LIST, LUA_TTABLE);
  lua_settop(L, IS_ON_ANY_STREAM);
  const size_t count = lua_rawlen(L, LIST);
  double *p = NULL;
  for (int64_t index;;) {
    talus_budget spare;
    talus_oracle *oracle = open_source(L, &spare).oracle;
    if (!oracle || !count) return luaL_argerror(L, LIST, "nothing to explore");
    if (lua_toboolean(L, IS_ON_ANY_STREAM)) oracle->stream = TALUS_ANY_STREAM;
    if (!oracle->listed(oracle, key, p, count, lua_tonumber(L, RESIDUAL), &index))
      talus_lua_raise(L);
    if (index >= 0) {
      lua_pushinteger(L, (lua_Integer)index + 1);
      return 1;
    }
    p = talus_lua_new_userdata(L, count * sizeof *p, false);
    for (size_t i = 0; i < count; i++) {
      (void)lua_rawgeti(L, LIST, (lua_Integer)i + 1);
      p[i] = lua_tonumber(L, -1);
      lua_pop(L, 1);
    }
  }
}

// storable(value, name): a plain copy, and a digest. It raises unless a store could hold the value.
static int native_storable(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const char *name = luaL_checkstring(L, 2);
  talus_lua_release_leftovers(L, runtime);
  const size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  const talus_value value = talus_lua_import_held(L, runtime, 1, &budget, TALUS_MAX_DEPTH, name);
  talus_lua_push_copy(L, runtime, value);
  push_word(L, talus_checksum(value));
  talus_lua_release_held(runtime, mark);
  return 2;
}

enum { NEXT = 1, RUN, COUNT };

typedef struct {
  talus_visitor visitor;
  talus_explorer explorer;
  lua_State *L;
  talus_budget budget, query; // The running rule's. Each run has what was left of those.
  uint32_t oracle_draws;
  bool has_raised;
} enumeration;

// `number` is its argument. It gives whether the result is true; an error stays on the stack.
static bool call(enumeration *x, int function, double number) {
  lua_pushvalue(x->L, function);
  lua_pushnumber(x->L, number);
  x->has_raised = lua_pcall(x->L, 1, 1, 0) != LUA_OK;
  if (x->has_raised) return false;
  const bool result = lua_toboolean(x->L, -1);
  lua_pop(x->L, 1);
  return result;
}

static bool run_function(talus_visitor *visitor, bool *rolls_on) {
  enumeration *x = (enumeration *)visitor;
  *rolls_on = false;
  (void)call(x, RUN, 0);
  return !x->has_raised;
}

static bool count_run(talus_visitor *visitor, double p, bool *wants_more) {
  enumeration *x = (enumeration *)visitor;
  talus_store *store = x->explorer.store;
  *wants_more = call(x, COUNT, p);
  store->totals.oracle_draws = x->oracle_draws;
  if (x->has_raised) return false;
  store->budget = x->budget;
  *talus_lua_runtime(x->L)->activity.query = x->query;
  return true;
}

// enumerate(next, run, count): for as long as `next(residual)` is true, calls `run` once for each
// way that its dice can fall, and then `count(p)`, which says whether to go on. The residual is
// that of the last time. They may not write to the store.
static int native_enumerate(lua_State *L) {
  static const double least_p = 1e-20;
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_store *store = runtime->activity.store;
  lua_settop(L, COUNT);
  luaL_argcheck(L, runtime->activity.isolated && runtime->activity.query && store->oracle, 1,
                "not exploring");
  enumeration x = {.visitor = {run_function, count_run},
                   .L = L,
                   .budget = store->budget,
                   .query = *runtime->activity.query,
                   .oracle_draws = store->totals.oracle_draws};
  bool ok = talus_explorer_init(&x.explorer, store, least_p);
  while (ok && call(&x, NEXT, talus_explorer_residual(&x.explorer))) {
    store->budget = x.budget;
    ok = talus_explore(&x.explorer, &x.visitor, 0);
  }
  talus_explorer_free(&x.explorer);
  store->totals.oracle_draws = x.oracle_draws;
  if (x.has_raised) talus_lua_raise_again(L, runtime);
  if (!ok) talus_lua_raise(L);
  return 0;
}

void talus_lua_open_merging(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"startMerge", native_start_merge}, {"endMerge", native_end_merge},
      {"listed", native_listed},          {"storable", native_storable},
      {"enumerate", native_enumerate},    {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

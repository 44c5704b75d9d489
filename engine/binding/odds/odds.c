#include "binding/odds/odds.h"

#include "binding/dispatch/ask.h"
#include "binding/odds/lookahead.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/mirror.h"
#include "odds/survey.h"

// preview(script, seed): what the judge returns.
static int preview(lua_State *L) {
  const bool reseeds = !lua_isnil(L, 2);
  const uint64_t seed = reseeds ? talus_lua_check_seed(L, 2) : 0;
  talus_lookahead a;
  talus_lookahead_start(L, &a, "(preview)");
  a.game.reseeds = reseeds;
  a.game.seed = seed;
  return talus_lookahead_finish(&a, talus_lookahead_preview(&a));
}

static void push_survey_result(lua_State *L, talus_transaction *t) {
  const talus_survey_result *result = t->step_arg;
  talus_lua_push_copy(L, t->store->runtime, talus_table_value(result->p));
  talus_lua_push_number(L, result->residual);
  talus_lua_push_number(L, (double)result->runs);
  static const char *const caps[] = {NULL, "runs", "memory", "work", "defined"};
  lua_pushstring(L, caps[result->cap]);
  lua_createtable(L, (int)result->rounds.count, 0);
  for (size_t i = 0; i < result->rounds.count; i++) {
    talus_lua_push_number(L, result->rounds.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  talus_lua_push_number(L, result->mean_rounds);
  t->result_count = 6;
}

// survey(script, repeats, tolerance, maxRuns): the probabilities by outcome, the residual, the
// runs, any cap that stopped it, the chance of its ending in each round, and the mean number of
// rounds.
static int survey(lua_State *L) {
  const talus_survey_options options = {lua_tonumber(L, 3), (uint64_t)lua_tonumber(L, 4)};
  talus_lookahead a;
  talus_lookahead_start(L, &a, "(odds)");
  talus_store *store = &a.t.store->core;
  a.game.repeats = lua_toboolean(L, 2);
  a.tolerance = options.tolerance;
  // The clock is about to be watched, and a read of a mirror can't be seen.
  if (a.game.repeats) talus_lua_disable_mirrors(a.t.store->runtime);
  talus_survey_result result;
  bool ok = talus_survey(store, &a.game, options, &result);
  if (ok) {
    a.t.step_arg = &result;
    ok = talus_lua_protect(L, &a.t, push_survey_result);
    a.has_raised = !ok;
    talus_node_release(store->heap, &result.p->node);
    talus_vector_free(store->heap, &result.rounds);
  }
  return talus_lookahead_finish(&a, ok);
}

static int native_preview(lua_State *L) {
  return talus_lua_call_lookahead(L, preview, 2);
}

static int native_survey(lua_State *L) {
  return talus_lua_call_lookahead(L, survey, 4);
}

// Always true.
static bool push_store(lua_State *L, const talus_store *store) {
  talus_lua_push_dispatch(L, store);
  talus_lua_push_upvalue(L, -1, TALUS_STORE_UPVALUE);
  return true;
}

// The store whose thunk is running; or nothing.
static int native_running_store(lua_State *L) {
  const talus_activity *activity = &talus_lua_runtime(L)->activity;
  return activity->mode == TALUS_IN_THUNK && push_store(L, activity->store);
}

// The store whose policy is running, and may look ahead; or nothing.
static int native_asking_store(lua_State *L) {
  const talus_activity *activity = &talus_lua_runtime(L)->activity;
  return activity->asking && !activity->reads && push_store(L, &activity->asking->store->core);
}

void talus_lua_open_odds(lua_State *L) {
  static const luaL_Reg functions[] = {{"preview", native_preview},
                                       {"survey", native_survey},
                                       {"runningStore", native_running_store},
                                       {"askingStore", native_asking_store},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

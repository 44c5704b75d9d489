// What lua/talus/odds.lua is built on.
#include <math.h>

#include "binding/odds/preview.h"
#include "binding/runtime/held.h"
#include "binding/time/time.h"
#include "binding/values/arguments.h"
#include "binding/values/mirror.h"
#include "core/rounding.h"
#include "odds/survey.h"

// The script is the step's first argument: a list of these. The functions are observers.
enum { SCRIPT_ACTION = 1, SCRIPT_MEASURE, SCRIPT_UNTIL };

enum { MOST_OVERRUNS = 2 };

typedef struct {
  talus_transaction t;
  bool is_outermost;
  size_t next_job, traced;
  talus_survey survey;
  uint64_t overruns; // Runs that have passed a limit,
  double overrun;    // and how likely they are together.
} rehearsal;

static void start_run(rehearsal *r) {
  talus_store *store = &r->t.store->core;
  r->t.savepoint = r->is_outermost ? talus_store_begin(store) : talus_store_savepoint(store);
  store->next_job = store->jobs.count; // What was waiting already is not for this to run.
}

static void take_back_run(rehearsal *r) {
  talus_lua_roll_back(r->t.store, &r->t.savepoint, r->traced);
  r->t.store->core.next_job = r->next_job;
}

// Returns the action's results.
static void play(lua_State *L, talus_transaction *t) {
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_rawgeti(L, TALUS_ACTION_INDEX, SCRIPT_ACTION);
  lua_call(L, 1, LUA_MULTRET);
  const int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, "an action's results");
  t->store->runtime->activity.frame = &t->deferred;
  talus_lua_drain(L, t);
  if (!talus_store_check(&t->store->core, &t->savepoint)) talus_lua_raise(L);
  lua_settop(L, top);
  t->result_count = top - TALUS_ACTION_INDEX;
}

// Within a step: pushes the results, or else the error.
static bool try_to_play(lua_State *L, rehearsal *r) {
  talus_activity *activity = &r->t.store->runtime->activity;
  const talus_activity outer = *activity;
  r->t.deferred = talus_lua_deferred_frame(&r->t);
  bool ok = talus_lua_protect_within(L, &r->t, play);
  *activity = outer;
  return ok;
}

// Calls a function of the script's with the results, which are above `base`, and leaves its own.
static void observe(lua_State *L, int which, int base, int wanted) {
  const int count = lua_gettop(L) - base;
  luaL_checkstack(L, count + LUA_MINSTACK, "an action's results");
  (void)lua_rawgeti(L, TALUS_ACTION_INDEX, which);
  for (int i = 1; i <= count; i++) lua_pushvalue(L, base + i);
  lua_call(L, count, wanted);
}

static void preview(lua_State *L, talus_transaction *t) {
  if (!try_to_play(L, (rehearsal *)t)) talus_lua_raise_again(L, t->store->runtime);
  const int top = lua_gettop(L);
  observe(L, SCRIPT_MEASURE, TALUS_ACTION_INDEX, LUA_MULTRET);
  t->result_count = lua_gettop(L) - top;
}

// Of a survey's step: its endings' numbers, by what the measure gave.
enum { ENDINGS = TALUS_ACTION_INDEX + 1 };

// The measure is on top.
static size_t ending_for(lua_State *L, talus_survey *survey) {
  const int type = lua_type(L, -1);
  if (type != LUA_TBOOLEAN && type != LUA_TSTRING &&
      (type != LUA_TNUMBER || !isfinite(lua_tonumber(L, -1))))
    talus_lua_refuse(L, -1, TALUS_INVALID_VALUE,
                     "what the measure returns (or, with no measure, the action)",
                     "a boolean, a number or a string");
  lua_pushvalue(L, -1);
  if (lua_rawget(L, ENDINGS) != LUA_TNIL) return (size_t)lua_tointeger(L, -1);
  lua_pop(L, 1);
  size_t ending = talus_survey_add_ending(survey);
  if (!ending) talus_lua_raise(L);
  lua_pushinteger(L, (lua_Integer)ending);
  lua_rawset(L, ENDINGS);
  return ending;
}

static bool is_over(lua_State *L, const rehearsal *r) {
  if (!r->survey.options.repeats) return true;
  observe(L, SCRIPT_UNTIL, ENDINGS, 1);
  bool is = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is;
}

// The explorer goes further down unlikely paths than real dice ever would, so a limit that is
// passed there only leaves the path out. But every path of a rule that runs away is unlikely, so
// there can't be many; and but for nesting, each takes a whole budget's work.
static bool may_leave_out(rehearsal *r) {
  const talus_limit passed = r->t.store->core.budget.passed;
  const uint64_t most = MOST_OVERRUNS + (passed == TALUS_LIMIT_NESTING ? r->survey.runs / 2 : 0);
  r->overrun += r->survey.explorer.reach;
  return r->is_outermost && passed && r->overrun < r->survey.options.tolerance &&
         ++r->overruns <= most;
}

// Returns its ending, or 0.
static size_t survey_one(lua_State *L, rehearsal *r) {
  talus_explorer *explorer = &r->survey.explorer;
  if (!try_to_play(L, r)) {
    if (!may_leave_out(r)) talus_lua_raise_again(L, r->t.store->runtime);
    talus_explorer_abandon_run(explorer);
  }
  if (explorer->reach == 0 || !is_over(L, r)) return 0;
  observe(L, SCRIPT_MEASURE, ENDINGS, 1);
  return ending_for(L, &r->survey);
}

// Returns the probabilities by value, the residual and the runs.
static void survey_all(lua_State *L, talus_transaction *t) {
  rehearsal *r = (rehearsal *)t;
  talus_survey *survey = &r->survey;
  lua_newtable(L);
  for (bool has_run = true; has_run; lua_settop(L, ENDINGS)) {
    bool has_restarted;
    bool ok =
        talus_survey_reconsider(survey, &has_restarted) && talus_survey_start_run(survey, &has_run);
    start_run(r);
    if (ok && has_restarted) {
      lua_newtable(L);
      lua_replace(L, ENDINGS);
    }
    if (!ok || (has_run && !talus_survey_end_run(survey, &t->savepoint, survey_one(L, r))))
      talus_lua_raise(L);
    take_back_run(r);
  }
  const double residual = talus_survey_residual(survey);
  for (lua_pushnil(L); lua_next(L, ENDINGS);) {
    double p = talus_survey_odds_of(survey, (size_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    talus_lua_push_number(L, residual == 0 ? talus_snap_sum(p, p) : p);
    lua_rawset(L, ENDINGS);
  }
  talus_lua_push_number(L, residual);
  talus_lua_push_number(L, (double)survey->runs);
  t->result_count = 3;
}

static bool run_preview(lua_State *L, rehearsal *r) {
  bool ok = talus_lua_protect(L, &r->t, preview);
  take_back_run(r);
  return ok;
}

static bool run_survey(lua_State *L, rehearsal *r, talus_survey_options options) {
  talus_store *store = &r->t.store->core;
  talus_oracle *outer = store->oracle;
  store->oracle = &r->survey.explorer.oracle;
  // The clock is about to be watched.
  if (options.repeats) talus_lua_disable_mirrors(r->t.store->runtime);
  bool ok = talus_survey_init(&r->survey, store, options) ? talus_lua_protect(L, &r->t, survey_all)
                                                          : talus_lua_report(L, &r->t);
  take_back_run(r);
  talus_survey_free(&r->survey);
  store->oracle = outer;
  return ok;
}

// rehearse(script, tolerance, maxRuns), with the store's upvalues. With no tolerance it is a
// preview.
static int rehearse(lua_State *L) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  talus_runtime *runtime = self->runtime;
  const talus_activity outer = runtime->activity;
  const bool is_preview = lua_isnil(L, 2), was_notifying = self->is_notifying;
  const talus_survey_options options = {
      .tolerance = lua_tonumber(L, 2),
      .most_runs = (uint64_t)lua_tonumber(L, 3),
      .repeats = lua_rawgeti(L, TALUS_ACTION_INDEX, SCRIPT_UNTIL) != LUA_TNIL};
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  rehearsal r = {
      .t = {.frame = {.outer = outer.frame, .format = is_preview ? "(preview)" : "(odds)"},
            .store = self,
            .handler = lua_gettop(L)},
      .is_outermost = !self->is_dispatching,
      .next_job = self->core.next_job,
      .traced = self->traced};
  const size_t held = runtime->held.count;
  runtime->activity = (talus_activity){.store = &self->core,
                                       .frame = &r.t.frame,
                                       .mode = TALUS_IN_THUNK,
                                       .nesting = outer.nesting + !r.is_outermost};
  self->is_dispatching = true;
  self->is_notifying = false;
  talus_table *notes = self->core.notes;
  self->core.notes = NULL;
  start_run(&r);
  bool ok = is_preview ? run_preview(L, &r) : run_survey(L, &r, options);
  if (notes) self->core.notes = notes;
  self->is_dispatching = !r.is_outermost;
  self->is_notifying = was_notifying;
  runtime->activity = outer;
  talus_lua_release_held(runtime, held);
  if (r.is_outermost) talus_lua_drop_callbacks(L, self);
  if (r.is_outermost && !was_notifying) talus_store_end(&self->core);
  if (!ok) talus_lua_raise_again(L, runtime);
  return lua_gettop(L) - r.t.handler;
}

// rehearse(store, script, tolerance, maxRuns): the library has checked that it may.
static int native_rehearse(lua_State *L) {
  talus_lua_check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 4);
  talus_lua_push_store_function(L, 1, rehearse);
  lua_insert(L, 2);
  lua_call(L, 3, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

// The store whose thunk is running; or nothing.
static int native_running_store(lua_State *L) {
  const talus_activity *activity = &talus_lua_runtime(L)->activity;
  if (activity->mode != TALUS_IN_THUNK) return 0;
  talus_lua_push_dispatch(L, activity->store);
  return lua_getupvalue(L, -1, lua_upvalueindex(0) - TALUS_STORE_UPVALUE) != NULL;
}

void talus_lua_open_previews(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"rehearse", native_rehearse}, {"runningStore", native_running_store}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

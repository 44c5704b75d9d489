#include "sim/module.h"

#include <math.h>

#include "lua/arguments.h"
#include "lua/harness.h"
#include "sim/run.h"

// The arguments of `run`.
enum { RUN_ARGUMENTS = 1, RUN_SEED, RUN_TRIALS, RUN_THREADS, RUN_INSTRUCTIONS, RUN_PROGRESS };

static void set_number(lua_State *L, const char *name, double number) {
  talus_lua_push_number(L, number);
  lua_setfield(L, -2, name);
}

static void set_quantile(lua_State *L, const char *name, const talus_metric *metric, uint64_t count,
                         unsigned percent) {
  // Rounding may have carried it past the numbers that really came up.
  double quantile = talus_histogram_quantile(&metric->histogram, count, percent);
  set_number(L, name, fmin(fmax(quantile, metric->least.number), metric->most.number));
}

static void set_number_figures(lua_State *L, talus_metric *metric, uint64_t count) {
  set_number(L, "mean", talus_moments_mean(&metric->moments, count));
  if (count > 1) set_number(L, "stddev", talus_moments_deviation(&metric->moments, count));
  set_number(L, "min", metric->least.number);
  set_number(L, "max", metric->most.number);
  set_number(L, "minTrial", (double)metric->least.trial);
  set_number(L, "maxTrial", (double)metric->most.trial);
  talus_histogram_finish(&metric->histogram);
  set_quantile(L, "p50", metric, count, 50);
  set_quantile(L, "p90", metric, count, 90);
  set_quantile(L, "p99", metric, count, 99);
}

static void set_category_counts(lua_State *L, const talus_counts *categories) {
  lua_newtable(L);
  for (size_t i = 0; i < categories->list.count; i++) {
    talus_count category = categories->list.items[i];
    lua_pushlstring(L, category.name->bytes, category.name->length);
    lua_pushinteger(L, (lua_Integer)category.count);
    lua_rawset(L, -3);
  }
  lua_setfield(L, -2, "counts");
}

static void push_metrics(lua_State *L, talus_tally *tally) {
  lua_newtable(L);
  for (size_t i = 0; i < tally->metrics.count; i++) {
    talus_count named = tally->names.list.items[i];
    talus_metric *metric = &tally->metrics.items[i];
    talus_metric_kind kind = talus_metric_kind_of(metric);
    lua_pushlstring(L, named.name->bytes, named.name->length);
    lua_newtable(L);
    lua_pushstring(L, talus_metric_kind_name(kind));
    lua_setfield(L, -2, "kind");
    set_number(L, "count", (double)named.count);
    if (kind == TALUS_BOOLEAN_METRIC)
      set_number(L, "mean", (double)metric->true_count / (double)named.count);
    if (kind == TALUS_NUMBER_METRIC) set_number_figures(L, metric, named.count);
    if (kind == TALUS_CATEGORY_METRIC) set_category_counts(L, &metric->categories);
    lua_rawset(L, -3);
  }
}

static void push_outcome(lua_State *L, talus_run *run) {
  lua_newtable(L);
  if (run->failed_trial != TALUS_NO_TRIAL) {
    set_number(L, "failedTrial", (double)run->failed_trial);
    lua_pushlstring(L, run->failure.bytes, run->failure.length);
    lua_setfield(L, -2, "failure");
    return;
  }
  set_number(L, "trials", (double)run->tally.trials);
  push_metrics(L, &run->tally);
  lua_setfield(L, -2, "metrics");
}

// An error can't be let through libuv, and a run is worth more than its progress bar.
static void show_progress(void *context, uint64_t done, double seconds) {
  lua_State *L = context;
  lua_pushvalue(L, RUN_PROGRESS);
  lua_pushinteger(L, (lua_Integer)done);
  lua_pushnumber(L, seconds);
  if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static int free_run(lua_State *L) {
  talus_run_free(lua_touserdata(L, 1));
  return 0;
}

// Pushes a run that is freed when the calling function ends.
static talus_run *push_run(lua_State *L) {
  talus_run *run = lua_newuserdatauv(L, sizeof *run, 0);
  *run = (talus_run){.tally.heap = &talus_lua_runtime(L)->heap};
  lua_newtable(L);
  lua_pushcfunction(L, free_run);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
  return run;
}

static uint64_t check_count(lua_State *L, int index) {
  return (uint64_t)talus_lua_check_whole(L, index, "a count", 1, TALUS_MAX_WHOLE);
}

// run(arguments, seed, trials, threads, instructions, progress)
static int runner_run(lua_State *L) {
  luaL_checktype(L, RUN_ARGUMENTS, LUA_TTABLE);
  lua_settop(L, RUN_PROGRESS);
  int count = (int)lua_rawlen(L, RUN_ARGUMENTS);
  talus_text *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, RUN_ARGUMENTS, i + 1);
    arguments[i].bytes = talus_lua_check_text(L, -1, "an argument", &arguments[i].length);
    lua_pop(L, 1);
  }
  talus_run *run = push_run(L);
  run->plan = (talus_plan){.arguments = arguments,
                           .argument_count = count,
                           .seed = talus_lua_check_seed(L, RUN_SEED),
                           .trials = check_count(L, RUN_TRIALS),
                           .threads = check_count(L, RUN_THREADS),
                           .most_instructions = check_count(L, RUN_INSTRUCTIONS),
                           .progress = show_progress,
                           .context = L};
  talus_run_start(run);
  push_outcome(L, run);
  return 1;
}

// trial(store, trial, params, seed, number, instructions): whether it succeeded, and its metrics or
// the reason. It runs in this Lua state, so that the store can be read afterwards.
static int runner_trial(lua_State *L) {
  uint64_t seed = talus_lua_check_seed(L, 4);
  talus_guard guard = {.trial = check_count(L, 5), .most_instructions = check_count(L, 6)};
  lua_pushcfunction(L, talus_trial_on_error);
  lua_insert(L, TALUS_TRIAL_HANDLER);
  talus_lua_take_checkpoint(L, TALUS_TRIAL_STORE);
  talus_run *run = push_run(L);
  lua_pushboolean(L, talus_trial_run(L, talus_lua_runtime(L), &guard, seed, &run->tally));
  lua_insert(L, -2);
  return 2;
}

// call(instructions, fn, ...): as pcall, with the error as text. False sets no limit.
static int runner_call(lua_State *L) {
  bool is_guarded = lua_toboolean(L, 1);
  talus_guard guard = {.most_instructions = is_guarded ? check_count(L, 1) : 0};
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushcfunction(L, talus_trial_on_error);
  lua_replace(L, 1);
  int count = lua_gettop(L) - 2;
  bool ok = is_guarded ? talus_guard_call(L, &guard, count, LUA_MULTRET, 1)
                       : lua_pcall(L, count, LUA_MULTRET, 1) == LUA_OK;
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, ok);
  lua_replace(L, 1);
  return lua_gettop(L);
}

int luaopen_talus_sim_runner(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"run", runner_run}, {"trial", runner_trial}, {"call", runner_call}, {NULL, NULL}};
  lua_newtable(L);
  lua_pushlightuserdata(L, talus_lua_find_runtime(L)); // The first upvalue, as in the binding.
  luaL_setfuncs(L, functions, 1);
  return 1;
}

#include "sim/module.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "binding/dispatch/store.h"
#include "binding/time/harness.h"
#include "binding/values/arguments.h"
#include "core/digest.h"
#include "odds/explorer.h"
#include "sim/ledger.h"
#include "sim/run.h"

#define RUN_CLASS "talus.Run"
#define LOOP_UPVALUE lua_upvalueindex(2)

// Pushes zeroed memory, which `release` is called with when it is closed or collected.
static void *push_owner(lua_State *L, size_t size, lua_CFunction release, const char *event) {
  void *memory = memset(lua_newuserdatauv(L, size, 1), 0, size);
  lua_newtable(L);
  lua_pushcfunction(L, release);
  lua_setfield(L, -2, event);
  lua_setmetatable(L, -2);
  return memory;
}

// The same, released when the calling function ends.
static void *push_local(lua_State *L, size_t size, lua_CFunction release) {
  void *memory = push_owner(L, size, release, "__close");
  lua_toclose(L, -1);
  return memory;
}

static int free_tally(lua_State *L) {
  talus_tally_free(lua_touserdata(L, 1));
  return 0;
}

static talus_tally *push_tally(lua_State *L) {
  talus_tally *tally = push_local(L, sizeof *tally, free_tally);
  tally->heap = &talus_lua_runtime(L)->heap;
  return tally;
}

static int close_loop(lua_State *L) {
  talus_event_loop **loop = lua_touserdata(L, 1);
  if (*loop) talus_event_loop_close(*loop);
  *loop = NULL;
  return 0;
}

// It opens on first use, so that Ctrl-C ends the other commands at once.
static talus_event_loop *loop_of(lua_State *L) {
  talus_event_loop **loop = lua_touserdata(L, LOOP_UPVALUE);
  const char *refusal = *loop ? NULL : talus_event_loop_open(loop);
  if (refusal) luaL_error(L, "can't start a run: %s", refusal);
  return *loop;
}

static uint64_t check_count(lua_State *L, int index) {
  return (uint64_t)talus_lua_check_whole(L, index, "a count", 1, TALUS_MAX_WHOLE);
}

static int runner_close(lua_State *L) {
  talus_run_free(luaL_checkudata(L, 1, RUN_CLASS));
  return 0;
}

// open(arguments, points, seed, threads, instructions): a run, which borrows the list's strings.
// The list has as many for each point.
static int runner_open(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  const size_t count = lua_rawlen(L, 1);
  talus_plan plan = {.points = check_count(L, 2),
                     .seed = talus_lua_check_seed(L, 3),
                     .threads = check_count(L, 4),
                     .most_instructions = check_count(L, 5)};
  plan.argument_count = (int)(count / plan.points);
  const size_t size = sizeof(talus_run) + count * sizeof(talus_text);
  talus_run *run = memset(lua_newuserdatauv(L, size, 1), 0, size);
  luaL_setmetatable(L, RUN_CLASS);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  talus_text *arguments = (talus_text *)(run + 1);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, 1, (lua_Integer)i + 1);
    arguments[i].bytes = talus_lua_check_text(L, -1, "an argument", &arguments[i].length);
    lua_pop(L, 1);
  }
  plan.arguments = arguments;
  if (!talus_run_init(run, &talus_lua_runtime(L)->heap, plan)) luaL_error(L, "out of memory");
  return 1;
}

// The arguments of `play`.
enum { PLAY_RUN = 1, PLAY_FIRST, PLAY_LAST, PLAY_SAMPLES, PLAY_PROGRESS, PLAY_KEEPS_ROWS };

// An error can't be let through libuv, and a run is worth more than its progress bar.
static void show_progress(void *context, uint64_t done) {
  lua_State *L = context;
  lua_pushvalue(L, PLAY_PROGRESS);
  lua_pushinteger(L, (lua_Integer)done);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
}

static const uint64_t *push_sampled_trials(lua_State *L) {
  luaL_checktype(L, PLAY_SAMPLES, LUA_TTABLE);
  const size_t count = lua_rawlen(L, PLAY_SAMPLES);
  uint64_t *trials = lua_newuserdatauv(L, (count + 1) * sizeof *trials, 0);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, PLAY_SAMPLES, (lua_Integer)i + 1);
    trials[i] = check_count(L, lua_gettop(L));
    lua_pop(L, 1);
  }
  trials[count] = TALUS_NO_TRIAL;
  return trials;
}

static int push_failure(lua_State *L, size_t point, uint64_t trial, const char *reason) {
  lua_pushnil(L);
  lua_newtable(L);
  lua_pushinteger(L, (lua_Integer)point + 1);
  lua_setfield(L, -2, "point");
  lua_pushinteger(L, (lua_Integer)trial);
  lua_setfield(L, -2, "trial");
  lua_pushstring(L, reason);
  lua_setfield(L, -2, "reason");
  return 2;
}

static void set_ledger(lua_State *L, const char *name, talus_tally *tally) {
  talus_ledger_push(L, tally);
  lua_setfield(L, -2, name);
}

static void set_texts(lua_State *L, const talus_run *run, size_t point) {
  lua_newtable(L);
  for (const uint64_t *trial = run->stretch.samples; *trial != TALUS_NO_TRIAL; trial++) {
    lua_pushstring(L, talus_run_text(run, point, TALUS_SAMPLE_TEXT, *trial));
    lua_rawseti(L, -2, (lua_Integer)*trial);
  }
  lua_setfield(L, -2, "samples");
  lua_newtable(L);
  const char *row;
  for (uint64_t i = 0;
       (row = talus_run_text(run, point, TALUS_ROW_TEXT, run->stretch.first + i));) {
    lua_pushstring(L, row);
    lua_rawseti(L, -2, (lua_Integer)++i);
  }
  lua_setfield(L, -2, "rows");
}

static void push_outcome(lua_State *L, talus_run *run, size_t point) {
  static const char *const pairings[TALUS_PAIRING_COUNT] = {"paired", "onlyFirst", "onlyOwn"};
  talus_result *result = &run->results[point];
  lua_newtable(L);
  set_ledger(L, "ledger", &result->tally);
  lua_pushinteger(L, (lua_Integer)result->tally.trials);
  lua_setfield(L, -2, "trials");
  set_texts(L, run, point);
  lua_newtable(L);
  for (size_t i = 0; i < run->plan.threads; i++) {
    talus_option_counts_push(L, talus_run_option_counts(run, point, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "counts");
  if (!point) return;
  lua_newtable(L);
  for (int i = 0; i < TALUS_PAIRING_COUNT; i++)
    set_ledger(L, pairings[i], &result->pairs.tallies[i]);
  lua_setfield(L, -2, "pairs");
}

// play(run, first, last, samples, progress, keepsRows): an outcome for each point; or nil and a
// failure.
static int runner_play(lua_State *L) {
  talus_run *run = luaL_checkudata(L, PLAY_RUN, RUN_CLASS);
  luaL_argcheck(L, run->workers, PLAY_RUN, "the run is closed");
  lua_settop(L, PLAY_KEEPS_ROWS);
  const talus_stretch stretch = {
      .first = check_count(L, PLAY_FIRST),
      .last = (uint64_t)talus_lua_check_whole(L, PLAY_LAST, "the last trial", 0, TALUS_MAX_WHOLE),
      .samples = push_sampled_trials(L),
      .keeps_rows = lua_toboolean(L, PLAY_KEEPS_ROWS),
      .progress = show_progress,
      .context = L};
  talus_run_play(run, loop_of(L), stretch);
  if (run->failed_trial != TALUS_NO_TRIAL)
    return push_failure(L, run->failed_point, run->failed_trial, run->failure);
  lua_newtable(L);
  for (size_t point = 0; point < run->plan.points; point++) {
    push_outcome(L, run, point);
    lua_rawseti(L, -2, (lua_Integer)point + 1);
  }
  return 1;
}

// warnings(run): a list, for `gather` in warnings.lua.
static int runner_warnings(lua_State *L) {
  const talus_run *run = luaL_checkudata(L, 1, RUN_CLASS);
  lua_newtable(L);
  talus_run_gather_warnings(run, L);
  return 1;
}

// merge(ledger, ledger, arePairs): their sum; or nil and a failure. Pairs have the names of two
// points, and so are not held to the limits of one.
static int runner_merge(lua_State *L) {
  lua_settop(L, 3);
  talus_tally *tally = push_tally(L);
  talus_ledger_add(L, 1, tally);
  talus_ledger_add(L, 2, tally);
  const uint64_t trial = lua_toboolean(L, 3) ? TALUS_NO_TRIAL : talus_tally_fault(tally);
  const talus_error fault = tally->heap->error;
  if (trial != TALUS_NO_TRIAL) return push_failure(L, 0, trial, fault.message);
  talus_ledger_push(L, tally);
  return 1;
}

// figures(ledger): the metrics, but for their intervals.
static int runner_figures(lua_State *L) {
  lua_settop(L, 1);
  talus_tally *tally = push_tally(L);
  talus_ledger_add(L, 1, tally);
  talus_ledger_push_figures(L, tally);
  return 1;
}

// Makes way for the message handler, and takes the store's checkpoint if it has none.
static void prepare_for_trials(lua_State *L) {
  lua_pushcfunction(L, talus_trial_on_error);
  lua_insert(L, TALUS_TRIAL_HANDLER);
  const talus_lua_store *store = talus_lua_test(L, TALUS_TRIAL_STORE, &talus_store_class);
  if (!store || !store->core.has_checkpoint) talus_lua_take_checkpoint(L, TALUS_TRIAL_STORE);
}

static int free_answer_list(lua_State *L) {
  talus_answer_list_free(lua_touserdata(L, 1));
  return 0;
}

// trial(store, trial, params, seed, number, instructions): whether it succeeded, its metrics or the
// reason, and its answers as JSON. It runs in this Lua state, so that the store can be read
// afterwards.
static int runner_trial(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_store *store = &talus_lua_check_store(L)->core;
  uint64_t seed = talus_lua_check_seed(L, 4);
  talus_guard guard = {.trial = check_count(L, 5), .most_instructions = check_count(L, 6)};
  prepare_for_trials(L);
  talus_answer_list *answers = push_local(L, sizeof *answers, free_answer_list);
  talus_answer_listener *listener = talus_answer_list_listener(answers, store);
  lua_pushboolean(L, talus_trial_run(L, runtime, &guard, seed, push_tally(L), listener, NULL));
  lua_insert(L, -2);
  talus_answer_list_push(L, runtime, answers);
  return 3;
}

// The place of `explore`'s own argument, once the message handler is below it.
enum { EXPLORE_VISIT = TALUS_TRIAL_PARAMS + 1 };

typedef struct {
  talus_visitor visitor;
  lua_State *L;
  talus_explorer explorer;
  talus_guard guard;
  talus_option_counts options;
  talus_tally *tally; // It is only for its checks.
  bool has_reason;    // The reason for a failure is on the stack, and not in the heap's error.
} exploration;

static int free_exploration(lua_State *L) {
  exploration *x = lua_touserdata(L, 1);
  talus_explorer_free(&x->explorer);
  talus_option_counts_free(&x->options);
  return 0;
}

static bool run_trial(talus_visitor *visitor, bool *rolls_on) {
  exploration *x = (exploration *)visitor;
  *rolls_on = false;
  x->guard.trial++;
  lua_pushvalue(x->L, EXPLORE_VISIT);
  x->has_reason = !talus_trial_run(x->L, talus_lua_runtime(x->L), &x->guard, 0, x->tally,
                                   talus_option_counts_listener(&x->options), NULL);
  return !x->has_reason;
}

// The metrics are on top, with `visit` below them.
static bool count_trial(talus_visitor *visitor, double p, bool *wants_more) {
  exploration *x = (exploration *)visitor;
  if (x->tally->has_fault) return talus_tally_fault(x->tally) == TALUS_NO_TRIAL;
  talus_option_counts_end_trial(&x->options, p);
  lua_pushnumber(x->L, p);
  lua_call(x->L, 2, 1); // The explorer is a to-be-closed value, so this may raise.
  *wants_more = lua_toboolean(x->L, -1);
  lua_pop(x->L, 1);
  talus_lua_start_trial(x->L, TALUS_TRIAL_STORE, 0, x->guard.trial);
  return true;
}

// explore(store, trial, params, visit, tolerance, instructions): plays the trial for each way that
// its dice can fall, likeliest first, while `visit(metrics, p)` says to go on. Gives the residual
// and the mean counts of options, or nil and the reason.
static int runner_explore(lua_State *L) {
  enum { MOST_RUNS_TO_REACH_THE_TOLERANCE = 16000000 };
  talus_store *store = &talus_lua_check_store(L)->core;
  const double tolerance = luaL_checknumber(L, 5);
  const talus_guard guard = {.most_instructions = check_count(L, 6)};
  if (store->totals.next_forced < store->totals.forced_end)
    luaL_error(L, "setup has forced dice, so they can't be enumerated");
  prepare_for_trials(L);
  talus_lua_start_trial(L, TALUS_TRIAL_STORE, 0, 0);
  talus_tally *tally = push_tally(L);
  exploration *x = push_local(L, sizeof *x, free_exploration);
  *x = (exploration){.visitor = {run_trial, count_trial},
                     .L = L,
                     .guard = guard,
                     .options.heap = store->heap,
                     .tally = tally};
  if (talus_explorer_init(&x->explorer, store, tolerance / MOST_RUNS_TO_REACH_THE_TOLERANCE) &&
      talus_explore(&x->explorer, &x->visitor, tolerance)) {
    talus_lua_push_number(L, talus_explorer_residual(&x->explorer));
    talus_option_counts_push(L, &x->options);
    return 2;
  }
  const talus_error fault = store->heap->error;
  if (!x->has_reason) lua_pushstring(L, fault.message);
  lua_pushnil(L);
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

static int runner_is_interrupted(lua_State *L) {
  lua_pushboolean(L, talus_event_loop_is_interrupted(loop_of(L)));
  return 1;
}

// digest(text): sixteen hex digits.
static int runner_digest(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, (uint64_t)XXH3_64bits(text, length));
  lua_pushstring(L, digits);
  return 1;
}

int luaopen_talus_sim_runner(lua_State *L) {
  static const luaL_Reg functions[] = {{"open", runner_open},
                                       {"play", runner_play},
                                       {"warnings", runner_warnings},
                                       {"close", runner_close},
                                       {"merge", runner_merge},
                                       {"figures", runner_figures},
                                       {"trial", runner_trial},
                                       {"explore", runner_explore},
                                       {"call", runner_call},
                                       {"digest", runner_digest},
                                       {"isInterrupted", runner_is_interrupted},
                                       {NULL, NULL}};
  luaL_newmetatable(L, RUN_CLASS);
  lua_pushcfunction(L, runner_close);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  lua_pushlightuserdata(L, talus_lua_find_runtime(L)); // The first upvalue, as in the binding.
  push_owner(L, sizeof(talus_event_loop *), close_loop, "__gc");
  luaL_setfuncs(L, functions, 2);
  return 1;
}

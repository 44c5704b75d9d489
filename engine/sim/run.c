#include "sim/run.h"

#include <stdlib.h>

#include "binding/time/harness.h"
#include "sim/nursery.h"

enum { LARGEST_BATCH = 256, BATCHES_PER_THREAD = 64, CACHE_LINE = 128 };

// Sampled trials can show a leak only if some follow each other in one Lua state.
enum { SMALLEST_SAMPLED_BATCH = 16 };

// What stays on a worker's stack, above the places that talus_trial_run reads.
enum { SAMPLER = TALUS_TRIAL_PARAMS + 1, SAMPLES };

struct talus_worker {
  talus_run *run;
  lua_State *L;      // After a failure, the reason is on top.
  talus_heap blocks; // For Lua.
  talus_guard guard;
  talus_tally tally;
  talus_option_counts options;
  bool is_ready, has_failed;
  char padding[CACHE_LINE]; // Each thread writes to its own worker in every trial.
};

static uint64_t last_wanted(talus_run *run) {
  return atomic_load_explicit(&run->last_wanted, memory_order_relaxed);
}

// The trials below a failed one still run, so that the lowest failure is found on any schedule.
static void stop_after(talus_run *run, uint64_t trial) {
  uint64_t last = last_wanted(run);
  while (trial < last && !atomic_compare_exchange_weak(&run->last_wanted, &last, trial)) {
  }
}

static uint64_t batch_size(const talus_run *run) {
  const talus_stretch *stretch = &run->stretch;
  uint64_t size = (stretch->last - stretch->first) / run->plan.threads / BATCHES_PER_THREAD;
  uint64_t smallest = *stretch->samples == TALUS_NO_TRIAL ? 1 : SMALLEST_SAMPLED_BATCH;
  return size < smallest ? smallest : size > LARGEST_BATCH ? LARGEST_BATCH : size;
}

// The trial's metrics are on top.
static void keep_sample(lua_State *L, uint64_t trial) {
  lua_pushvalue(L, SAMPLER);
  lua_pushvalue(L, TALUS_TRIAL_STORE);
  lua_pushvalue(L, -3);
  if (lua_pcall(L, 2, 1, TALUS_TRIAL_HANDLER) != LUA_OK) lua_error(L);
  lua_rawseti(L, SAMPLES, (lua_Integer)trial);
}

static talus_worker *take_worker(lua_State *L) {
  talus_worker *worker = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return worker;
}

// Pushes what talus_trial_run does. A trial that is left in doubt is played again, with no grace.
static bool play_trial(lua_State *L, talus_runtime *runtime, talus_worker *worker) {
  talus_answer_listener *listener = talus_option_counts_listener(&worker->options);
  talus_guard *guard = &worker->guard;
  const uint64_t seed = worker->run->plan.seed;
  bool ok = talus_trial_run(L, runtime, guard, seed, &worker->tally, listener);
  if (guard->is_in_doubt) {
    const bool was_stopped = guard->has_stopped;
    talus_option_counts_end_trial(&worker->options, 0);
    ok = talus_trial_run(L, runtime, guard, seed, &worker->tally, listener) && !was_stopped;
    // Being stopped may have broken something of the scenario's, and then the first reason is the
    // true one.
    lua_remove(L, was_stopped && !guard->has_stopped ? -1 : -2);
  }
  talus_option_counts_end_trial(&worker->options, ok);
  return ok;
}

// Takes and returns what stays on the stack.
static int play_trials(lua_State *L) {
  talus_worker *worker = take_worker(L);
  talus_run *run = worker->run;
  talus_runtime *runtime = talus_lua_find_runtime(L);
  worker->guard.grace = talus_grace_start(run->plan.most_instructions);
  const uint64_t batch = batch_size(run), *sample = run->stretch.samples;
  for (uint64_t *trial = &worker->guard.trial;;) {
    uint64_t first = atomic_fetch_add(&run->next_trial, batch), unreported = batch;
    for (*trial = first; *trial < first + batch; ++*trial) {
      if (*trial > last_wanted(run)) return SAMPLES;
      if (!play_trial(L, runtime, worker)) return lua_error(L);
      while (*sample < *trial) sample++;
      if (*sample == *trial) keep_sample(L, *trial);
      lua_pop(L, 1);
      if (worker->tally.has_fault) stop_after(run, *trial);
      // With a bot, a batch may take minutes, and the progress bar should move meanwhile.
      if (runtime->bot_rounds) {
        atomic_fetch_add(&run->done, 1);
        unreported--;
      }
    }
    atomic_fetch_add(&run->done, unreported);
  }
}

// Returns what stays on the stack.
static int prepare(lua_State *L) {
  talus_worker *worker = take_worker(L);
  const talus_plan *plan = &worker->run->plan;
  lua_pushcfunction(L, talus_trial_on_error);
  lua_pushcfunction(L, talus_trial_open_state);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "prepare");
  lua_replace(L, -2);
  luaL_checkstack(L, plan->argument_count, "too many settings");
  for (int i = 0; i < plan->argument_count; i++) {
    lua_pushlstring(L, plan->arguments[i].bytes, plan->arguments[i].length);
  }
  worker->tally.heap = worker->options.heap = &talus_lua_find_runtime(L)->heap;

  worker->guard.trial = 1; // So that setup is given up on Ctrl-C.
  bool is_ready = talus_guard_call(L, &worker->guard, plan->argument_count,
                                   SAMPLER - TALUS_TRIAL_HANDLER, TALUS_TRIAL_HANDLER);
  worker->guard.trial = 0;
  if (!is_ready) return lua_error(L);
  talus_lua_take_checkpoint(L, TALUS_TRIAL_STORE);
  talus_nursery_start(L);
  lua_newtable(L);
  return SAMPLES;
}

static bool call(talus_worker *worker, lua_CFunction function) {
  lua_State *L = worker->L;
  lua_pushcfunction(L, function);
  lua_insert(L, 1);
  lua_pushlightuserdata(L, worker);
  return lua_pcall(L, lua_gettop(L) - 1, SAMPLES, 0) == LUA_OK;
}

static void work(void *context, size_t member) {
  talus_run *run = context;
  talus_worker *worker = &run->workers[member];
  worker->is_ready = (worker->is_ready || call(worker, prepare)) && call(worker, play_trials);
  if (worker->is_ready) return;
  // A trial that is no longer wanted may only have been cancelled, which is no failure.
  worker->has_failed = worker->guard.trial <= last_wanted(run) && last_wanted(run) > 0;
  stop_after(run, worker->guard.trial);
}

static void preempt(void *context, size_t member) {
  talus_run *run = context;
  talus_guard_watch(&run->workers[member].guard);
}

static void tick(void *context) {
  talus_run *run = context;
  run->stretch.progress(run->stretch.context, atomic_load(&run->done));
}

static void interrupt(void *context) {
  stop_after(context, 0);
}

static void fail(talus_run *run, uint64_t trial, const char *reason) {
  if (trial >= run->failed_trial) return;
  run->failed_trial = trial;
  run->failure = reason;
}

static void gather(talus_run *run) {
  talus_tally_free(&run->tally);
  bool is_merged = true;
  for (size_t i = 0; i < run->plan.threads; i++) {
    const talus_worker *worker = &run->workers[i];
    is_merged = is_merged && talus_tally_merge(&run->tally, &worker->tally);
    if (!worker->has_failed) continue;
    const char *reason = lua_tostring(worker->L, -1);
    fail(run, worker->guard.trial, reason ? reason : "out of memory");
  }
  uint64_t trial = is_merged ? talus_tally_fault(&run->tally) : 0;
  run->fault = run->tally.heap->error;
  fail(run, trial, run->fault.message);
}

static bool open_worker(talus_worker *worker, talus_run *run) {
  *worker = (talus_worker){.run = run,
                           .guard = {.most_instructions = run->plan.most_instructions,
                                     .last_wanted = &run->last_wanted}};
  worker->L = talus_nursery_new_state(&worker->blocks);
  return worker->L;
}

// The states are made now, though they are filled later: Lua orders `pairs` by a state's address,
// and states that are all open at once can't share one.
bool talus_run_init(talus_run *run, talus_heap *heap, talus_plan plan) {
  *run = (talus_run){.plan = plan,
                     .workers = calloc(plan.threads, sizeof *run->workers),
                     .tally.heap = heap,
                     .failed_trial = TALUS_NO_TRIAL};
  for (size_t i = 0; run->workers && i < plan.threads; i++) {
    if (!open_worker(&run->workers[i], run)) return false;
  }
  return run->workers;
}

void talus_run_play(talus_run *run, talus_event_loop *loop, talus_stretch stretch) {
  if (run->failed_trial != TALUS_NO_TRIAL || stretch.last < stretch.first) return;
  run->stretch = stretch;
  atomic_init(&run->next_trial, stretch.first);
  atomic_init(&run->last_wanted, stretch.last);
  atomic_init(&run->done, 0);
  const char *refusal = talus_thread_pool_run(
      loop, &(talus_thread_pool){run->plan.threads, run, work, preempt, tick, interrupt});
  if (refusal) {
    talus_error_set(&run->fault, TALUS_OUT_OF_MEMORY,
                    "can't start %zu threads (%s); ask for fewer with --threads", run->plan.threads,
                    refusal);
    fail(run, 0, run->fault.message);
  } else {
    gather(run);
  }
}

const char *talus_run_sample(const talus_run *run, uint64_t trial) {
  const char *sample = NULL;
  for (size_t i = 0; !sample && i < run->plan.threads; i++) {
    lua_State *L = run->workers[i].L;
    if (!run->workers[i].is_ready) continue;
    (void)lua_rawgeti(L, SAMPLES, (lua_Integer)trial);
    sample = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  return sample;
}

const talus_option_counts *talus_run_option_counts(const talus_run *run, size_t thread) {
  return &run->workers[thread].options;
}

void talus_run_free(talus_run *run) {
  talus_tally_free(&run->tally);
  for (size_t i = 0; run->workers && i < run->plan.threads; i++) {
    talus_tally_free(&run->workers[i].tally);
    talus_option_counts_free(&run->workers[i].options);
    if (run->workers[i].L) lua_close(run->workers[i].L);
    talus_heap_close(&run->workers[i].blocks);
  }
  free(run->workers);
  run->workers = NULL;
}

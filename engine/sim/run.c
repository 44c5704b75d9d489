#include "sim/run.h"

#include <stdlib.h>
#include <string.h>

#include "lua/harness.h"
#include "os/crew.h"

enum { LARGEST_BATCH = 256, BATCHES_PER_THREAD = 64, CACHE_LINE = 128 };

struct talus_worker {
  talus_run *run;
  lua_State *L; // After a failure, the reason is on top.
  talus_guard guard;
  talus_tally tally;
  bool has_failed;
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

static uint64_t batch_size(const talus_plan *plan) {
  uint64_t size = plan->trials / plan->threads / BATCHES_PER_THREAD;
  return size < 1 ? 1 : size > LARGEST_BATCH ? LARGEST_BATCH : size;
}

// Returns false, with the reason on top, if a trial fails.
static bool run_trials(lua_State *L, talus_worker *worker, talus_runtime *runtime) {
  talus_run *run = worker->run;
  uint64_t batch = batch_size(&run->plan), *trial = &worker->guard.trial;
  for (;;) {
    uint64_t first = atomic_fetch_add(&run->next_trial, batch);
    for (*trial = first; *trial < first + batch; ++*trial) {
      if (*trial > last_wanted(run)) return true;
      if (!talus_trial_run(L, runtime, &worker->guard, run->plan.seed, &worker->tally))
        return false;
      lua_pop(L, 1);
      if (worker->tally.has_fault) stop_after(run, *trial);
    }
    atomic_fetch_add(&run->done, batch);
  }
}

static int work_in_lua(lua_State *L) {
  talus_worker *worker = lua_touserdata(L, 1);
  const talus_plan *plan = &worker->run->plan;
  lua_settop(L, 0);
  lua_pushcfunction(L, talus_trial_on_error);
  lua_pushcfunction(L, talus_trial_open_state);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "prepare");
  lua_replace(L, -2);
  luaL_checkstack(L, plan->argument_count, "too many settings");
  for (int i = 0; i < plan->argument_count; i++) {
    lua_pushlstring(L, plan->arguments[i].bytes, plan->arguments[i].length);
  }
  talus_runtime *runtime = talus_lua_find_runtime(L);
  worker->tally.heap = &runtime->heap;

  worker->guard.trial = 1; // So that setup is given up on Ctrl-C.
  bool is_ready = talus_guard_call(L, &worker->guard, plan->argument_count, 3, TALUS_TRIAL_HANDLER);
  worker->guard.trial = 0;
  if (!is_ready) return lua_error(L);
  talus_lua_take_checkpoint(L, TALUS_TRIAL_STORE);
  return run_trials(L, worker, runtime) ? 0 : lua_error(L);
}

static void work(void *context, size_t member) {
  talus_run *run = context;
  talus_worker *worker = &run->workers[member];
  *worker = (talus_worker){.run = run,
                           .L = luaL_newstate(),
                           .guard = {.most_instructions = run->plan.most_instructions,
                                     .last_wanted = &run->last_wanted}};
  if (worker->L) {
    lua_pushcfunction(worker->L, work_in_lua);
    lua_pushlightuserdata(worker->L, worker);
    if (lua_pcall(worker->L, 1, 0, 0) == LUA_OK) return;
  }
  // If it is no longer wanted, it may only have been given up.
  worker->has_failed = worker->guard.trial <= last_wanted(run) && last_wanted(run) > 0;
  stop_after(run, worker->guard.trial);
}

static void tick(void *context, double seconds) {
  talus_run *run = context;
  run->plan.progress(run->plan.context, atomic_load(&run->done), seconds);
}

static void interrupt(void *context) {
  stop_after(context, 0);
}

static void fail(talus_run *run, uint64_t trial, const char *reason) {
  if (trial >= run->failed_trial) return;
  run->failed_trial = trial;
  run->failure = (talus_text){reason, strlen(reason)};
}

static void gather(talus_run *run) {
  bool is_merged = true;
  for (size_t i = 0; i < run->plan.threads; i++) {
    const talus_worker *worker = &run->workers[i];
    is_merged = is_merged && talus_tally_merge(&run->tally, &worker->tally);
    if (!worker->has_failed) continue;
    const char *reason = worker->L ? lua_tostring(worker->L, -1) : NULL;
    fail(run, worker->guard.trial, reason ? reason : "out of memory");
  }
  uint64_t trial = is_merged ? talus_tally_fault(&run->tally) : 0;
  run->fault = run->tally.heap->error;
  fail(run, trial, run->fault.message);
}

void talus_run_start(talus_run *run) {
  run->failed_trial = TALUS_NO_TRIAL;
  atomic_init(&run->next_trial, 1);
  atomic_init(&run->last_wanted, run->plan.trials);
  atomic_init(&run->done, 0);
  run->workers = calloc(run->plan.threads, sizeof *run->workers);
  const char *refusal = "out of memory";
  if (run->workers)
    refusal = talus_crew_run(&(talus_crew){run->plan.threads, run, work, tick, interrupt});
  if (refusal) {
    talus_error_set(&run->fault, TALUS_OUT_OF_MEMORY,
                    "can't start %zu threads (%s); ask for fewer with --threads", run->plan.threads,
                    refusal);
    fail(run, 0, run->fault.message);
  } else {
    gather(run);
  }
}

void talus_run_free(talus_run *run) {
  talus_tally_free(&run->tally);
  for (size_t i = 0; run->workers && i < run->plan.threads; i++) {
    talus_tally_free(&run->workers[i].tally);
    if (run->workers[i].L) lua_close(run->workers[i].L);
  }
  free(run->workers);
  run->workers = NULL;
}

#include "sim/run.h"

#include <stdlib.h>

#include "binding/time/harness.h"
#include "sim/nursery.h"

enum { LARGEST_BATCH = 256, BATCHES_PER_THREAD = 64, CACHE_LINE = 128 };

// Points that are compared start with batches of one trial, which double while they take fewer
// nanoseconds than this. So whenever Ctrl-C comes, the points have played about the same trials.
enum { QUICK_BATCH = 50 * 1000 * 1000 };

// Sampled trials can show a leak only if some follow each other in one Lua state.
enum { SMALLEST_SAMPLED_BATCH = 16 };

// What stays on a worker's stack, above the places that talus_trial_run reads: for each
// talus_text_kind, the function that makes such a text.
enum {
  TEXT_MAKERS = TALUS_TRIAL_PARAMS + 1,
  TEXT_KINDS = 2,
  KEPT_ON_STACK = TEXT_MAKERS + TEXT_KINDS - 1
};

// Under their addresses the registry has the texts by trial, where they outlast a cancelled trial.
static const char text_keys[TEXT_KINDS];

// The trials that a thread plays in each of its Lua states in turn.
typedef struct {
  uint64_t first, size;
  talus_table *first_metrics[LARGEST_BATCH]; // Owned; NULL for a trial that it did not play.
  uint64_t paired;                           // How many of those the current worker has paired.
} batch;

struct talus_worker {
  talus_run *run;
  size_t point;
  lua_State *L; // After a failure, the reason is on top.
  talus_nursery nursery;
  talus_guard guard;
  talus_result result;
  talus_option_counts options;
  batch *batch;
  const uint64_t *next_sample;
  bool is_ready, has_failed;
  char padding[CACHE_LINE]; // Each thread writes to its own worker in every trial.
};

static talus_worker *worker_at(const talus_run *run, size_t point, size_t thread) {
  return &run->workers[thread * run->plan.points + point];
}

static uint64_t last_wanted(talus_run *run) {
  return atomic_load_explicit(&run->last_wanted, memory_order_relaxed);
}

// The trials below a failed one still run, so that the lowest failure is found on any schedule.
static void stop_after(talus_run *run, uint64_t trial) {
  uint64_t last = last_wanted(run);
  while (trial < last && !atomic_compare_exchange_weak(&run->last_wanted, &last, trial)) {
  }
}

static uint64_t batch_size(const talus_run *run, uint64_t most) {
  const talus_stretch *stretch = &run->stretch;
  uint64_t size = (stretch->last - stretch->first) / run->plan.threads / BATCHES_PER_THREAD;
  uint64_t smallest = *stretch->samples == TALUS_NO_TRIAL ? 1 : SMALLEST_SAMPLED_BATCH;
  if (size > most) size = most;
  return size < smallest ? smallest : size;
}

// The trial's metrics are on top.
static void keep_text(lua_State *L, talus_text_kind kind, uint64_t trial) {
  lua_pushvalue(L, TEXT_MAKERS + (int)kind);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, TALUS_TRIAL_STORE);
  if (lua_pcall(L, 2, 1, TALUS_TRIAL_HANDLER) != LUA_OK) lua_error(L);
  (void)lua_rawgetp(L, LUA_REGISTRYINDEX, &text_keys[kind]);
  lua_insert(L, -2);
  lua_rawseti(L, -2, (lua_Integer)trial);
  lua_pop(L, 1);
}

static talus_worker *take_worker(lua_State *L) {
  talus_worker *worker = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return worker;
}

static bool keep_first_metrics(void *context, const talus_entry *metrics, size_t count) {
  talus_worker *worker = context;
  talus_heap *heap = worker->result.tally.heap;
  talus_table *table = talus_table_new(heap, count);
  worker->batch->first_metrics[worker->guard.trial - worker->batch->first] = table;
  bool ok = table;
  for (size_t i = 0; ok && i < count; i++)
    ok = talus_table_share(heap, table, metrics[i].key, metrics[i].value);
  return ok;
}

// Pairs the batch's next trial. There are no metrics if the worker did not play it.
static bool pair_next(void *context, const talus_entry *metrics, size_t count) {
  talus_worker *worker = context;
  batch *b = worker->batch;
  const talus_table *first = b->first_metrics[b->paired++];
  const talus_own_metrics own = {worker->result.tally.heap, metrics, count};
  return !first || talus_pairs_add(&worker->result.pairs, b->first + b->paired - 1, first, own) ||
         talus_heap_exhausted(worker->result.tally.heap);
}

// Pushes what talus_trial_run does. A trial that is left in doubt is played again, with no grace.
static bool play_trial(lua_State *L, talus_runtime *runtime, talus_worker *worker) {
  const talus_metrics_listener pairing = {worker->point ? pair_next : keep_first_metrics, worker};
  const talus_metrics_listener *on_metrics = worker->run->plan.points > 1 ? &pairing : NULL;
  talus_answer_listener *listener = talus_option_counts_listener(&worker->options);
  talus_guard *guard = &worker->guard;
  talus_tally *tally = &worker->result.tally;
  const uint64_t seed = worker->run->plan.seed;
  bool ok = talus_trial_run(L, runtime, guard, seed, tally, listener, on_metrics);
  if (guard->is_in_doubt) {
    const bool was_stopped = guard->has_stopped;
    talus_option_counts_end_trial(&worker->options, 0);
    ok = talus_trial_run(L, runtime, guard, seed, tally, listener,
                         was_stopped ? NULL : on_metrics) &&
         !was_stopped;
    // Being stopped may have broken something of the scenario's, and then the first reason is the
    // true one.
    lua_remove(L, was_stopped && !guard->has_stopped ? -1 : -2);
  }
  talus_option_counts_end_trial(&worker->options, ok);
  return ok;
}

// This and the next two return what stays on the stack.
static int play_batch(lua_State *L) {
  talus_worker *worker = take_worker(L);
  talus_run *run = worker->run;
  talus_runtime *runtime = talus_lua_find_runtime(L);
  const batch *b = worker->batch;
  uint64_t *trial = &worker->guard.trial, unreported = 0;
  for (*trial = b->first; *trial < b->first + b->size && *trial <= last_wanted(run); ++*trial) {
    if (!play_trial(L, runtime, worker)) return lua_error(L);
    while (*worker->next_sample < *trial) worker->next_sample++;
    if (*worker->next_sample == *trial) keep_text(L, TALUS_SAMPLE_TEXT, *trial);
    if (run->stretch.keeps_rows) keep_text(L, TALUS_ROW_TEXT, *trial);
    lua_pop(L, 1);
    if (worker->result.tally.has_fault) stop_after(run, *trial);
    // With a bot, a batch may take minutes, and the progress bar should move meanwhile.
    if (runtime->bot_rounds) atomic_fetch_add(&run->done, 1);
    unreported += !runtime->bot_rounds;
  }
  atomic_fetch_add(&run->done, unreported);
  return KEPT_ON_STACK;
}

static int start_stretch(lua_State *L) {
  talus_worker *worker = take_worker(L);
  worker->guard.grace = talus_grace_start(worker->run->plan.most_instructions);
  worker->next_sample = worker->run->stretch.samples;
  for (int kind = 0; kind < TEXT_KINDS; kind++) {
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &text_keys[kind]);
  }
  return KEPT_ON_STACK;
}

static int prepare(lua_State *L) {
  talus_worker *worker = take_worker(L);
  const talus_plan *plan = &worker->run->plan;
  const talus_text *arguments = plan->arguments + worker->point * (size_t)plan->argument_count;
  lua_pushcfunction(L, talus_trial_on_error);
  lua_pushcfunction(L, talus_trial_open_state);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "prepare");
  lua_replace(L, -2);
  luaL_checkstack(L, plan->argument_count, "too many settings");
  for (int i = 0; i < plan->argument_count; i++)
    lua_pushlstring(L, arguments[i].bytes, arguments[i].length);
  worker->result.tally.heap = worker->options.heap = &talus_lua_find_runtime(L)->heap;

  worker->guard.trial = 1; // So that setup is given up on Ctrl-C.
  bool is_ready = talus_guard_call(L, &worker->guard, plan->argument_count,
                                   KEPT_ON_STACK - TALUS_TRIAL_HANDLER, TALUS_TRIAL_HANDLER);
  worker->guard.trial = 0;
  if (!is_ready) return lua_error(L);
  talus_lua_take_checkpoint(L, TALUS_TRIAL_STORE);
  talus_nursery_start(L);
  return KEPT_ON_STACK;
}

// After a failure the worker plays no more.
static void call(talus_worker *worker, lua_CFunction function) {
  lua_State *L = worker->L;
  talus_run *run = worker->run;
  lua_pushcfunction(L, function);
  lua_insert(L, 1);
  lua_pushlightuserdata(L, worker);
  worker->is_ready = lua_pcall(L, lua_gettop(L) - 1, KEPT_ON_STACK, 0) == LUA_OK;
  if (worker->is_ready) return;
  // A trial that is no longer wanted may only have been cancelled, which is no failure.
  worker->has_failed = worker->guard.trial <= last_wanted(run) && last_wanted(run) > 0;
  stop_after(run, worker->guard.trial);
}

static void play_at_each_point(talus_run *run, talus_worker *workers, batch *b) {
  for (talus_worker *worker = workers; worker < workers + run->plan.points; worker++) {
    worker->batch = b;
    b->paired = 0;
    // The time that the thread has spent in its other states is no part of this one's next trial.
    if (run->plan.points > 1) (void)talus_grace_end_trial(&worker->guard.grace);
    if (worker->is_ready) call(worker, play_batch);
    // After Ctrl-C the first point may have played more, and those trials have no partner.
    while (worker->point && b->paired < b->size) (void)pair_next(worker, NULL, 0);
    worker->batch = NULL;
  }
  for (uint64_t i = 0; run->plan.points > 1 && i < b->size; i++) {
    if (b->first_metrics[i])
      talus_node_release(workers->result.tally.heap, &b->first_metrics[i]->node);
    b->first_metrics[i] = NULL;
  }
}

static void work(void *context, size_t thread) {
  talus_run *run = context;
  talus_worker *workers = worker_at(run, 0, thread);
  batch b = {.size = batch_size(run, run->plan.points > 1 ? 1 : LARGEST_BATCH)};
  for (talus_worker *worker = workers; worker < workers + run->plan.points; worker++) {
    if (!worker->is_ready) call(worker, prepare);
    if (worker->is_ready) call(worker, start_stretch);
    if (!worker->is_ready) return;
    for (int i = 0; i < TALUS_PAIRING_COUNT; i++)
      worker->result.pairs.tallies[i].heap = workers->result.tally.heap;
  }
  while ((b.first = atomic_fetch_add(&run->next_trial, b.size)) <= last_wanted(run)) {
    const uint64_t start = 2 * b.size <= LARGEST_BATCH ? talus_thread_time() : 0;
    play_at_each_point(run, workers, &b);
    if (start && talus_thread_time() - start < QUICK_BATCH) b.size = batch_size(run, 2 * b.size);
  }
}

static void preempt(void *context, size_t thread) {
  talus_run *run = context;
  for (size_t point = 0; point < run->plan.points; point++)
    talus_guard_watch(&worker_at(run, point, thread)->guard);
}

static void tick(void *context) {
  talus_run *run = context;
  run->stretch.progress(run->stretch.context, atomic_load(&run->done));
}

static void interrupt(void *context) {
  stop_after(context, 0);
}

static bool fail(talus_run *run, size_t point, uint64_t trial, const char *reason) {
  if (trial >= run->failed_trial) return false;
  run->failed_trial = trial;
  run->failed_point = point;
  run->failure = reason;
  return true;
}

static void free_result(talus_result *result) {
  talus_tally_free(&result->tally);
  for (int i = 0; i < TALUS_PAIRING_COUNT; i++) talus_tally_free(&result->pairs.tallies[i]);
}

static bool merge_result(talus_result *into, const talus_result *from) {
  bool ok = talus_tally_merge(&into->tally, &from->tally);
  for (int i = 0; ok && i < TALUS_PAIRING_COUNT; i++)
    ok = talus_tally_merge(&into->pairs.tallies[i], &from->pairs.tallies[i]);
  return ok;
}

static void gather(talus_run *run, size_t point) {
  talus_result *result = &run->results[point];
  free_result(result);
  bool is_merged = true;
  for (size_t thread = 0; thread < run->plan.threads; thread++) {
    const talus_worker *worker = worker_at(run, point, thread);
    is_merged = is_merged && merge_result(result, &worker->result);
    if (!worker->has_failed) continue;
    const char *reason = lua_tostring(worker->L, -1);
    fail(run, point, worker->guard.trial, reason ? reason : "out of memory");
  }
  const uint64_t trial = is_merged ? talus_tally_fault(&result->tally) : 0;
  if (fail(run, point, trial, run->fault.message)) run->fault = result->tally.heap->error;
}

static bool open_worker(talus_run *run, size_t point, size_t thread) {
  talus_worker *worker = worker_at(run, point, thread);
  *worker = (talus_worker){.run = run,
                           .point = point,
                           .guard = {.most_instructions = run->plan.most_instructions,
                                     .last_wanted = &run->last_wanted}};
  worker->L = talus_nursery_new_state(&worker->nursery);
  return worker->L;
}

// The states are made now, though they are filled later: Lua orders `pairs` by a state's address,
// and states that are all open at once can't share one.
bool talus_run_init(talus_run *run, talus_heap *heap, talus_plan plan) {
  *run = (talus_run){.plan = plan,
                     .workers = calloc(plan.threads * plan.points, sizeof *run->workers),
                     .results = calloc(plan.points, sizeof *run->results),
                     .failed_trial = TALUS_NO_TRIAL};
  if (!run->workers || !run->results) return false;
  for (size_t point = 0; point < plan.points; point++) {
    run->results[point].tally.heap = heap;
    for (int i = 0; i < TALUS_PAIRING_COUNT; i++) run->results[point].pairs.tallies[i].heap = heap;
    for (size_t thread = 0; thread < plan.threads; thread++) {
      if (!open_worker(run, point, thread)) return false;
    }
  }
  return true;
}

void talus_run_play(talus_run *run, talus_event_loop *loop, talus_stretch stretch) {
  run->stretch = stretch;
  if (run->failed_trial != TALUS_NO_TRIAL || stretch.last < stretch.first) return;
  atomic_init(&run->next_trial, stretch.first);
  atomic_init(&run->last_wanted, stretch.last);
  atomic_init(&run->done, 0);
  const char *refusal = talus_thread_pool_run(
      loop, &(talus_thread_pool){run->plan.threads, run, work, preempt, tick, interrupt});
  if (refusal) {
    talus_error_set(&run->fault, TALUS_OUT_OF_MEMORY,
                    "can't start %zu threads (%s); ask for fewer with --threads", run->plan.threads,
                    refusal);
    fail(run, 0, 0, run->fault.message);
  }
  for (size_t point = 0; !refusal && point < run->plan.points; point++) gather(run, point);
}

const char *talus_run_text(const talus_run *run, size_t point, talus_text_kind kind,
                           uint64_t trial) {
  const char *text = NULL;
  for (size_t thread = 0; !text && thread < run->plan.threads; thread++) {
    lua_State *L = worker_at(run, point, thread)->L;
    const int top = lua_gettop(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &text_keys[kind]) == LUA_TTABLE) {
      (void)lua_rawgeti(L, -1, (lua_Integer)trial);
      text = lua_tostring(L, -1);
    }
    lua_settop(L, top);
  }
  return text;
}

const talus_option_counts *talus_run_option_counts(const talus_run *run, size_t point,
                                                   size_t thread) {
  return &worker_at(run, point, thread)->options;
}

void talus_run_gather_warnings(const talus_run *run, lua_State *to) {
  for (size_t i = 0; run->workers && i < run->plan.threads * run->plan.points; i++) {
    if (run->workers[i].L) talus_trial_gather_warnings(run->workers[i].L, to);
  }
}

// The first point's state closes last, since its heap holds the others' pairs.
void talus_run_free(talus_run *run) {
  for (size_t point = 0; run->results && point < run->plan.points; point++)
    free_result(&run->results[point]);
  for (size_t i = run->workers ? run->plan.threads * run->plan.points : 0; i--;) {
    talus_worker *worker = &run->workers[i];
    free_result(&worker->result);
    talus_option_counts_free(&worker->options);
    if (worker->L) lua_close(worker->L);
    talus_nursery_free(&worker->nursery);
  }
  free(run->workers);
  free(run->results);
  run->workers = NULL;
  run->results = NULL;
}

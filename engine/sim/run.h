// A run: the trials of a scenario at one point, shared out among threads that each have their own
// Lua state. It is played in stretches, and the states last from one to the next.
#ifndef TALUS_SIM_RUN_H
#define TALUS_SIM_RUN_H

#include "os/thread_pool.h"
#include "sim/trial.h"

typedef struct talus_worker talus_worker;

typedef struct {
  const char *bytes;
  size_t length;
} talus_text;

typedef struct {
  // For `prepare` in scenario.lua. All is borrowed until the run is freed.
  const talus_text *arguments;
  int argument_count;
  uint64_t seed, most_instructions;
  size_t threads;
} talus_plan;

typedef struct {
  uint64_t first, last;    // After those of any earlier stretch.
  const uint64_t *samples; // Trials whose ends are to be kept, in order, up to a TALUS_NO_TRIAL.
  void (*progress)(void *context, uint64_t done);
  void *context;
} talus_stretch;

typedef struct {
  talus_plan plan;
  talus_worker *workers;
  talus_stretch stretch;
  atomic_uint_least64_t next_trial, last_wanted, done;

  // What has come of all stretches. The failure is the one in the lowest trial, where 0 is `setup`.
  talus_tally tally;
  uint64_t failed_trial; // TALUS_NO_TRIAL if none failed.
  const char *failure;   // Valid until the run is freed.
  talus_error fault;
} talus_run;

// False for want of memory. Free it either way; that may be done twice.
bool talus_run_init(talus_run *run, talus_heap *heap, talus_plan plan);
void talus_run_free(talus_run *run);

// Returns when all the stretch's trials have run, or one has failed, or on Ctrl-C. A run that has
// failed plays no more.
void talus_run_play(talus_run *run, talus_event_loop *loop, talus_stretch stretch);

// What `sample` in scenario.lua said of the trial, until the run is freed; or NULL.
const char *talus_run_sample(const talus_run *run, uint64_t trial);

// What one thread, from 0, has counted in all stretches. It is valid until the run is freed.
const talus_option_counts *talus_run_option_counts(const talus_run *run, size_t thread);

#endif

// A run: the trials of a scenario, shared out among threads that each have their own Lua state.
#ifndef TALUS_RUN_H
#define TALUS_RUN_H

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
  uint64_t seed, trials, most_instructions;
  size_t threads;
  void (*progress)(void *context, uint64_t done, double seconds);
  void *context;
} talus_plan;

// All zeros but for the plan and the tally's heap is ready to start.
typedef struct {
  talus_plan plan;
  talus_worker *workers;
  atomic_uint_least64_t next_trial, last_wanted, done;

  // What came of it. The failure is the one in the lowest trial, where 0 is `setup`.
  talus_tally tally;
  uint64_t failed_trial; // TALUS_NO_TRIAL if none failed.
  talus_text failure;    // Valid until the run is freed.
  talus_error fault;
} talus_run;

// Returns when all trials have run, or one has failed, or on Ctrl-C.
void talus_run_start(talus_run *run);
void talus_run_free(talus_run *run);

#endif

// A run: the trials of a scenario at one point, or at several that are compared with the first.
// They are shared out among threads. A thread has a Lua state for each point, and plays each batch
// of trials in all of them, so that it can pair the trials (pairs.h) in little memory. A run is
// played in stretches, and the states last from one to the next.
#ifndef TALUS_SIM_RUN_H
#define TALUS_SIM_RUN_H

#include "os/thread_pool.h"
#include "sim/pairs.h"
#include "sim/trial.h"

typedef struct talus_worker talus_worker;

typedef struct {
  const char *bytes;
  size_t length;
} talus_text;

typedef struct {
  // For `prepare` in scenario.lua: so many for each point. All is borrowed until the run is freed.
  const talus_text *arguments;
  int argument_count;
  uint64_t seed, most_instructions;
  size_t points, threads;
} talus_plan;

typedef struct {
  uint64_t first, last;    // After those of any earlier stretch.
  const uint64_t *samples; // Trials whose ends are to be kept, in order, up to a TALUS_NO_TRIAL.
  bool keeps_rows;
  void (*progress)(void *context, uint64_t done);
  void *context;
} talus_stretch;

// What has come of all stretches at one point. The first point has no pairs.
typedef struct {
  talus_tally tally;
  talus_pairs pairs;
} talus_result;

typedef struct {
  talus_plan plan;
  talus_worker *workers; // Those of each thread, by point.
  talus_stretch stretch;
  atomic_uint_least64_t next_trial, last_wanted, done;

  talus_result *results; // By point.
  // The failure is the one in the lowest trial, where 0 is `setup`; and then at the first point.
  uint64_t failed_trial; // TALUS_NO_TRIAL if none failed.
  size_t failed_point;
  const char *failure; // Valid until the run is freed.
  talus_error fault;
} talus_run;

// False for want of memory. Free it either way; that may be done twice.
bool talus_run_init(talus_run *run, talus_heap *heap, talus_plan plan);
void talus_run_free(talus_run *run);

// Returns when all the stretch's trials have run, or one has failed, or on Ctrl-C. A run that has
// failed plays no more.
void talus_run_play(talus_run *run, talus_event_loop *loop, talus_stretch stretch);

// What `sample` in scenario.lua or `encode` in rows.lua made of a trial of the latest stretch.
typedef enum { TALUS_SAMPLE_TEXT, TALUS_ROW_TEXT } talus_text_kind;

// It is valid until the run is played again or freed. NULL if there is none.
const char *talus_run_text(const talus_run *run, size_t point, talus_text_kind kind,
                           uint64_t trial);

// What one thread, from 0, has counted in all stretches. It is valid until the run is freed.
const talus_option_counts *talus_run_option_counts(const talus_run *run, size_t point,
                                                   size_t thread);

// As talus_trial_gather_warnings, from each of its Lua states.
void talus_run_gather_warnings(const talus_run *run, lua_State *to);

#endif

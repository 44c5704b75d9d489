// Running a scenario's code in one Lua state, so that it can fail or run away without harm.
#ifndef TALUS_SIM_TRIAL_H
#define TALUS_SIM_TRIAL_H

#include "binding/runtime/runtime.h"
#include "sim/answers.h"
#include "sim/guard.h"
#include "sim/tally.h"

// A state with the standard libraries, Talus and the scenario loader. It is ready when the function
// returns, which is to be called in protected mode.
int talus_trial_open_state(lua_State *L);

// A message handler: any error, as text with a traceback from where it was first raised.
int talus_trial_on_error(lua_State *L);

// The places on the stack that talus_trial_run reads.
enum { TALUS_TRIAL_HANDLER = 1, TALUS_TRIAL_STORE, TALUS_TRIAL_FUNCTION, TALUS_TRIAL_PARAMS };

// Hears the metrics of a trial that has succeeded, which it borrows. False with `heap->error` set.
typedef struct {
  bool (*hear)(void *context, const talus_entry *metrics, size_t count);
  void *context;
} talus_metrics_listener;

// Resets the store, which has a checkpoint; runs `guard->trial`; and adds its metrics to the tally,
// whose heap is the runtime's. The listener hears the trial's answers. Pushes what the trial
// returned, or on failure the reason. If the guard is left in doubt, it fails and adds nothing.
// `on_metrics` may be NULL.
bool talus_trial_run(lua_State *L, talus_runtime *runtime, talus_guard *guard, uint64_t seed,
                     talus_tally *tally, talus_answer_listener *listener,
                     const talus_metrics_listener *on_metrics);

// Appends each key and value of `found` in warnings.lua to the list on top of another state.
void talus_trial_gather_warnings(lua_State *from, lua_State *to);

#endif

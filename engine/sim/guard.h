// A guard: it counts the Lua instructions of a call, and stops one that runs away.
//
// A solver or a search plays as many rounds as it needs, and has limits of its own. So those rounds
// don't count towards the call, and each has the whole allowance to itself.
//
// It counts with a hook, and Lua runs no hook in a finalizer, nor in the message handler of an
// error that a hook has raised. So a scenario gets an `xpcall` that skips its handler once the
// guard has stopped the call, and a `setmetatable` that has each finalizer run in a coroutine,
// where hooks work. A call may have a period of grace (grace.h), which making a coroutine ends,
// since a coroutine has the hook that its maker had.
#ifndef TALUS_SIM_GUARD_H
#define TALUS_SIM_GUARD_H

#include <stdatomic.h>

#include "binding/runtime/compat.h"
#include "sim/grace.h"

typedef struct {
  uint64_t most_instructions; // For each call.
  // The call is given up if this falls below `trial`. NULL if it never is.
  const atomic_uint_least64_t *last_wanted;
  uint64_t trial;
  uint64_t instructions;
  uint64_t bot_round, bot_instructions; // The last such round that was seen, and its count.
  uint64_t highest_count;               // Of the call's and the rounds'.
  talus_grace grace;
  _Atomic(lua_State *) uncounted; // The state that is running with no hook; or NULL.
  atomic_uint_least64_t uncounted_time;
  bool is_in_doubt; // The last call may have passed the limit unseen. Make it again.
  bool has_stopped;
  int param_count; // In the last trial, to size the next one's copy.
} talus_guard;

// Prepares a new state, and preloads `talus.sim.guard`: a function that installs its own `xpcall`,
// `setmetatable`, and makers of coroutines. It may raise.
void talus_guard_open(lua_State *L);

// For a hook: raises at the running line, unless that is in the message handler of trials.
void talus_guard_stop(lua_State *L, const char *reason);

// For a signal handler on the guard's thread: starts the count if the grace is over, or if the call
// is to be given up.
void talus_guard_watch(talus_guard *guard);

// As lua_pcall with a message handler at `handler`, under the guard. Returns whether it succeeded.
// What the call has dropped is finalized before it returns, so that the blame falls on this call.
bool talus_guard_call(lua_State *L, talus_guard *guard, int arguments, int results, int handler);

#endif

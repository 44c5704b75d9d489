// A guard: it counts the Lua instructions of a call, and stops one that runs away.
//
// A solver or a search plays as many rounds as it needs, and has limits of its own. So those rounds
// don't count towards the call, and each has the whole allowance to itself.
//
// It counts with a hook, and Lua runs no hook in a finalizer, nor in the message handler of an
// error that a hook has raised. So a scenario gets an `xpcall` that skips its handler once the
// guard has stopped the call, and a `setmetatable` that has each finalizer run in a coroutine,
// where hooks work.
#ifndef TALUS_SIM_GUARD_H
#define TALUS_SIM_GUARD_H

#include <stdatomic.h>

#include "binding/runtime/compat.h"

typedef struct {
  uint64_t most_instructions; // For each call.
  // The call is given up if this falls below `trial`. NULL if it never is.
  const atomic_uint_least64_t *last_wanted;
  uint64_t trial;
  uint64_t instructions;
  uint64_t bot_round, bot_instructions; // The last such round that was seen, and its count.
  bool has_stopped;
  int param_count; // In the last trial, to size the next one's copy.
} talus_guard;

// Prepares a new state, and preloads `talus.sim.guard`: a function that installs the `xpcall` and
// the `setmetatable`. It may raise.
void talus_guard_open(lua_State *L);

// For a hook: raises at the running line, unless that is in the message handler of trials.
void talus_guard_stop(lua_State *L, const char *reason);

// As lua_pcall with a message handler at `handler`, under the guard. Returns whether it succeeded.
// What the call has dropped is finalized before it returns, so that the blame falls on this call.
bool talus_guard_call(lua_State *L, talus_guard *guard, int arguments, int results, int handler);

#endif

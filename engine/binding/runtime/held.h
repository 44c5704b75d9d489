// Held values: references that C code needs across a Lua call which may raise. If it does, they are
// released later, and so don't leak.
#ifndef TALUS_BINDING_RUNTIME_HELD_H
#define TALUS_BINDING_RUNTIME_HELD_H

#include "binding/runtime/runtime.h"

// Takes over a reference until talus_lua_release_held, or until the dispatch ends. Returns the mark
// to release to.
size_t talus_lua_hold(lua_State *L, talus_runtime *runtime, talus_value value);

// The same, but it sets the heap's error and doesn't raise.
static inline bool talus_lua_try_to_hold(talus_runtime *runtime, talus_value value) {
  if (!talus_vector_reserve(&runtime->heap, &runtime->held, 1)) {
    talus_release(&runtime->heap, value);
    return false;
  }
  runtime->held.items[runtime->held.count++] = value;
  return true;
}

static inline void talus_lua_release_held(talus_runtime *runtime, size_t mark) {
  while (runtime->held.count > mark) {
    talus_release(&runtime->heap, runtime->held.items[--runtime->held.count]);
  }
}

// An error outside a dispatch jumps past talus_lua_release_held. This releases what such errors
// have left, if no function of the binding is running but the caller, which holds nothing.
void talus_lua_release_leftovers(lua_State *L, talus_runtime *runtime);

#endif

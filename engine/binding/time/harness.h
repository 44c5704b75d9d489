// What specs and simulations do to a store, and games don't: tracing, forcing dice, and resetting.
#ifndef TALUS_BINDING_TIME_HARNESS_H
#define TALUS_BINDING_TIME_HARNESS_H

#include "binding/runtime/runtime.h"

// The store is at `index`, and at rest. These need no upvalues.
void talus_lua_take_checkpoint(lua_State *L, int index);
void talus_lua_start_trial(lua_State *L, int index, uint64_t run_seed, uint64_t trial);

void talus_lua_open_harness(lua_State *L);
void talus_lua_open_meter(lua_State *L); // In measure.c.

#endif

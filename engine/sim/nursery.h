// The memory of a Lua state that runs trials, which make many small things that die young.
#ifndef TALUS_SIM_NURSERY_H
#define TALUS_SIM_NURSERY_H

#include "binding/runtime/compat.h"
#include "core/heap.h"

// A state that reuses its small blocks; NULL for want of memory. It initialises `blocks`, which is
// to be closed after the state.
lua_State *talus_nursery_new_state(talus_heap *blocks);

// Once setup is over: tunes the collector for trials.
void talus_nursery_start(lua_State *L);

#endif

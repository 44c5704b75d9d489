// The memory of a Lua state that runs trials, which make many small things that die young.
//
// The first small blocks are cut from one region, in a slab for each size, so that those in use lie
// close together. Later ones come from malloc. Each small size has a list of its free blocks.
#ifndef TALUS_SIM_NURSERY_H
#define TALUS_SIM_NURSERY_H

#include "binding/runtime/compat.h"
#include "core/heap.h"

enum { TALUS_NURSERY_SIZES = 32 };

// All zeros is an empty one.
typedef struct {
  talus_spares spares[TALUS_NURSERY_SIZES];
  char *region;
  size_t region_used;
  struct {
    char *next;
    size_t left;
  } slabs[TALUS_NURSERY_SIZES]; // The newest of each size.
} talus_nursery;

// NULL for want of memory. The nursery is to be freed after the state is closed.
lua_State *talus_nursery_new_state(talus_nursery *nursery);
void talus_nursery_free(talus_nursery *nursery);

// Once setup is over: tunes the collector for trials.
void talus_nursery_start(lua_State *L);

#endif

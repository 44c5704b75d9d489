// The memory of a Lua state that runs trials, which make many small things that die young.
//
// Each small size has a list of free blocks, which are cut from slabs. The slabs are kept until the
// end, since each trial will ask for about as much as the last one freed.
#ifndef TALUS_SIM_NURSERY_H
#define TALUS_SIM_NURSERY_H

#include "binding/runtime/compat.h"

enum { TALUS_NURSERY_SIZES = 32 };

// What is left of the newest slab for one size.
typedef struct {
  char *start;
  size_t size;
} talus_slab_rest;

// All zeros is an empty one. Each free block and each slab begins with a pointer to the next.
typedef struct {
  void *free_blocks[TALUS_NURSERY_SIZES];
  talus_slab_rest rests[TALUS_NURSERY_SIZES];
  void *slabs;
} talus_nursery;

// NULL for want of memory. The nursery is to be freed after the state is closed.
lua_State *talus_nursery_new_state(talus_nursery *nursery);
void talus_nursery_free(talus_nursery *nursery);

// Once setup is over: tunes the collector for trials.
void talus_nursery_start(lua_State *L);

#endif

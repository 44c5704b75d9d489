#include "sim/nursery.h"

#include <stdlib.h>
#include <string.h>

enum { NURSERY_KILOBYTES = 64 };

// A block is aligned as malloc's would be. The region is about what a state with a small world
// needs.
enum { GRAIN = 16, SLAB_SIZE = 8192, REGION_SIZE = 512 * SLAB_SIZE };

// Each collection of the young frees as many small blocks as the next trials will ask for. Past
// this many of a size, they go back to malloc, which can use them for other sizes.
enum { MOST_SPARES = 2048 };

static size_t size_class(size_t size) {
  return (size - 1) / GRAIN;
}

static bool is_small(size_t size) {
  return TALUS_REUSES_BLOCKS && size_class(size) < TALUS_NURSERY_SIZES;
}

static void *take_spare(talus_spares *spares) {
  void *block = spares->first;
  *spares = (talus_spares){*(void **)block, spares->count - 1};
  TALUS_PREFETCH(spares->first); // A spare has mostly left the cache by the time that it is taken.
  return block;
}

static bool has_room(const talus_nursery *nursery) {
  return nursery->region && nursery->region_used < REGION_SIZE;
}

static void *take(talus_nursery *nursery, size_t size) {
  if (!is_small(size)) return malloc(size);
  const size_t class = size_class(size), whole = (class + 1) * GRAIN;
  if (nursery->spares[class].first) return take_spare(&nursery->spares[class]);
  if (nursery->slabs[class].left < whole) {
    if (!has_room(nursery)) return malloc(whole);
    nursery->slabs[class].next = nursery->region + nursery->region_used;
    nursery->slabs[class].left = SLAB_SIZE;
    nursery->region_used += SLAB_SIZE;
  }
  nursery->slabs[class].left -= whole;
  return (nursery->slabs[class].next += whole) - whole;
}

static bool is_in_region(const talus_nursery *nursery, const void *block) {
  return (uintptr_t)block - (uintptr_t)nursery->region < nursery->region_used;
}

TALUS_INLINE void give_back(talus_nursery *nursery, void *block, size_t size) {
  talus_spares *spares = is_small(size) ? &nursery->spares[size_class(size)] : NULL;
  if (spares && (spares->count < MOST_SPARES || is_in_region(nursery, block))) {
    *(void **)block = spares->first;
    *spares = (talus_spares){block, spares->count + 1};
  } else {
    free(block);
  }
}

// It is apart from `allocate`, so that the usual calls of that need no frame.
TALUS_NOINLINE static void *resize(talus_nursery *nursery, void *block, size_t old_size,
                                   size_t new_size) {
  if (!block) return take(nursery, new_size);
  if (!is_small(old_size) && !is_small(new_size)) return realloc(block, new_size);
  void *moved = take(nursery, new_size);
  if (!moved) return NULL;
  memcpy(moved, block, old_size < new_size ? old_size : new_size);
  give_back(nursery, block, old_size);
  return moved;
}

static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
  talus_nursery *nursery = data;
  if (!new_size) {
    if (block) give_back(nursery, block, old_size);
    return NULL;
  }
  if (!block && is_small(new_size) && nursery->spares[size_class(new_size)].first)
    return take_spare(&nursery->spares[size_class(new_size)]);
  return resize(nursery, block, old_size, new_size);
}

lua_State *talus_nursery_new_state(talus_nursery *nursery) {
  nursery->region = malloc(REGION_SIZE); // If this fails, malloc serves for all.
  return lua_newstate(allocate, nursery);
}

void talus_nursery_free(talus_nursery *nursery) {
  // No small block comes from malloc until the region is full.
  for (size_t i = 0; !has_room(nursery) && i < TALUS_NURSERY_SIZES; i++) {
    while (nursery->spares[i].first) {
      void *block = take_spare(&nursery->spares[i]);
      if (!is_in_region(nursery, block)) free(block);
    }
  }
  free(nursery->region);
}

// What setup made lasts, and what a trial makes does not. Collecting the young in small lots keeps
// their memory in the cache, however large the world is.
void talus_nursery_start(lua_State *L) {
  lua_gc(L, LUA_GCGEN, 0, 0); // This collects, so that only what lasts is counted.
  const int percent = 100 * NURSERY_KILOBYTES / (lua_gc(L, LUA_GCCOUNT) + 1);
  lua_gc(L, LUA_GCGEN, percent < 1 ? 1 : percent > 100 ? 100 : percent, 0);
}

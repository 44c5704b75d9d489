#include "sim/nursery.h"

#include <stdlib.h>
#include <string.h>

enum { NURSERY_KILOBYTES = 64 };

// A block is aligned as malloc's would be.
enum { GRAIN = 16, SLAB_SIZE = 32768 };

static size_t size_class(size_t size) {
  return (size - 1) / GRAIN;
}

static bool is_small(size_t size) {
  return TALUS_REUSES_BLOCKS && size_class(size) < TALUS_NURSERY_SIZES;
}

static void push(void **list, void *block) {
  *(void **)block = *list;
  *list = block;
}

static void *pop(void **list) {
  void *block = *list;
  *list = *(void **)block;
  TALUS_PREFETCH(*list); // A free block has mostly left the cache by the time that it is taken.
  return block;
}

// A slab is cut up only as it is needed, so that its memory is not touched before then.
static void *cut_block(talus_nursery *nursery, size_t class) {
  const size_t size = (class + 1) * GRAIN;
  talus_slab_rest *rest = &nursery->rests[class];
  if (rest->size < size) {
    char *slab = malloc(SLAB_SIZE);
    if (!slab) return NULL;
    push(&nursery->slabs, slab);
    *rest = (talus_slab_rest){slab + GRAIN, SLAB_SIZE - GRAIN};
  }
  *rest = (talus_slab_rest){rest->start + size, rest->size - size};
  return rest->start - size;
}

static void *take(talus_nursery *nursery, size_t size) {
  if (!is_small(size)) return malloc(size);
  void **list = &nursery->free_blocks[size_class(size)];
  return *list ? pop(list) : cut_block(nursery, size_class(size));
}

static void give_back(talus_nursery *nursery, void *block, size_t size) {
  if (is_small(size)) {
    push(&nursery->free_blocks[size_class(size)], block);
  } else {
    free(block);
  }
}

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
  if (!block && is_small(new_size) && nursery->free_blocks[size_class(new_size)])
    return pop(&nursery->free_blocks[size_class(new_size)]);
  return resize(nursery, block, old_size, new_size);
}

lua_State *talus_nursery_new_state(talus_nursery *nursery) {
  return lua_newstate(allocate, nursery);
}

void talus_nursery_free(talus_nursery *nursery) {
  while (nursery->slabs) free(pop(&nursery->slabs));
}

// What setup made lasts, and what a trial makes does not. Collecting the young in small lots keeps
// their memory in the cache, however large the world is.
void talus_nursery_start(lua_State *L) {
  lua_gc(L, LUA_GCGEN, 0, 0); // This collects, so that only what lasts is counted.
  const int percent = 100 * NURSERY_KILOBYTES / (lua_gc(L, LUA_GCCOUNT) + 1);
  lua_gc(L, LUA_GCGEN, percent < 1 ? 1 : percent > 100 ? 100 : percent, 0);
}

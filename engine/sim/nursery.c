#include "sim/nursery.h"

#include <stdlib.h>

enum { NURSERY_KILOBYTES = 64 };

enum { SPARES_FOR_LUA = 8 }; // Times as many as the core keeps.

// Each collection of the young frees as many small blocks as the next trials will ask for.
static void *allocate(void *blocks, void *block, size_t old_size, size_t new_size) {
  if (new_size) return talus_heap_try(blocks, block, block ? old_size : 0, new_size);
  talus_heap_free(blocks, block, old_size);
  return NULL;
}

static void *ask_system(void *unused, void *block, size_t old_size, size_t new_size) {
  (void)unused;
  (void)old_size;
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

lua_State *talus_nursery_new_state(talus_heap *blocks) {
  talus_heap_init(blocks, ask_system, NULL);
  blocks->most_spares *= SPARES_FOR_LUA;
  return lua_newstate(allocate, blocks);
}

// What setup made lasts, and what a trial makes does not. Collecting the young in small lots keeps
// their memory in the cache, however large the world is.
void talus_nursery_start(lua_State *L) {
  lua_gc(L, LUA_GCCOLLECT);
  const int percent = 100 * NURSERY_KILOBYTES / (lua_gc(L, LUA_GCCOUNT) + 1);
  lua_gc(L, LUA_GCGEN, percent < 1 ? 1 : percent > 100 ? 100 : percent, 0);
}

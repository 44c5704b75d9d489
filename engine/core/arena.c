#include "core/arena.h"

#include <string.h>

// Chunks double, so that one small program costs little and a large pack takes few.
enum { SMALLEST_CHUNK = 512, LARGEST_CHUNK = 64 * 1024, ALIGNMENT = 8 };

struct talus_chunk {
  talus_chunk *older;
  size_t size;
  char bytes[];
};

static bool add_chunk(talus_arena *arena, size_t needed) {
  size_t size = arena->newest ? arena->newest->size * 2 : SMALLEST_CHUNK;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  if (size < needed) size = needed;
  talus_chunk *chunk = talus_heap_allocate(arena->heap, sizeof *chunk + size);
  if (!chunk) return false;
  *chunk = (talus_chunk){arena->newest, size};
  memset(chunk->bytes, 0, size);
  arena->newest = chunk;
  arena->room = size;
  return true;
}

void *talus_arena_allocate(talus_arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if ((!arena->newest || size > arena->room) && !add_chunk(arena, size)) return NULL;
  void *block = arena->newest->bytes + (arena->newest->size - arena->room);
  arena->room -= size;
  return block;
}

bool talus_arena_keep(talus_arena *arena, talus_value value) {
  if (!talus_vector_reserve(arena->heap, &arena->kept, 1)) {
    talus_release(arena->heap, value);
    return false;
  }
  arena->kept.items[arena->kept.count++] = value;
  return true;
}

talus_string *talus_arena_intern(talus_arena *arena, const char *bytes, size_t length) {
  talus_string *string = talus_string_intern(arena->heap, bytes, length);
  return string && talus_arena_keep(arena, talus_string_value(string)) ? string : NULL;
}

bool talus_arena_intern_all(talus_arena *arena, const char *const *texts, size_t count,
                            talus_string **strings) {
  for (size_t i = 0; i < count; i++) {
    strings[i] = talus_arena_intern(arena, texts[i], strlen(texts[i]));
    if (!strings[i]) return false;
  }
  return true;
}

talus_table *talus_arena_table(talus_arena *arena) {
  talus_table *table = talus_table_new(arena->heap, 0);
  return table && talus_arena_keep(arena, talus_table_value(table)) ? table : NULL;
}

void talus_arena_free(talus_arena *arena) {
  for (size_t i = 0; i < arena->kept.count; i++) talus_release(arena->heap, arena->kept.items[i]);
  talus_vector_free(arena->heap, &arena->kept);
  while (arena->newest) {
    talus_chunk *chunk = arena->newest;
    arena->newest = chunk->older;
    talus_heap_free(arena->heap, chunk, sizeof *chunk + chunk->size);
  }
}

// An arena: many small things that are made together and freed together.
#ifndef TALUS_CORE_ARENA_H
#define TALUS_CORE_ARENA_H

#include "core/table.h"

typedef struct talus_chunk talus_chunk;

// All zeros but for the heap is an empty one.
typedef struct {
  talus_heap *heap;
  talus_chunk *newest;
  size_t room; // Left in the newest chunk.
  TALUS_VECTOR(talus_value) kept;
} talus_arena;

// What these give lasts as long as the arena. They fail with `heap->error` set.

// Zeroed, and aligned for pointers and doubles.
void *talus_arena_allocate(talus_arena *arena, size_t size);
talus_string *talus_arena_intern(talus_arena *arena, const char *bytes, size_t length);
talus_table *talus_arena_table(talus_arena *arena);
bool talus_arena_intern_all(talus_arena *arena, const char *const *texts, size_t count,
                            talus_string **strings);

// Takes over `value`, also on failure.
bool talus_arena_keep(talus_arena *arena, talus_value value);

void talus_arena_free(talus_arena *arena);

#endif

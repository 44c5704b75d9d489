// The heap: the host's allocator, the pool of strings, and the last error.
//
// One heap serves every store of one thread, so a string is the same pointer in all of them and
// keys compare by address.
#ifndef TALUS_CORE_HEAP_H
#define TALUS_CORE_HEAP_H

#include <stdint.h>

#include "core/error.h"

// The contract of lua_Alloc: a new size of 0 frees, and NULL means that nothing changed.
typedef void *(*talus_allocator)(void *host, void *block, size_t old_size, size_t new_size);

typedef struct talus_string talus_string;

// A sanitizer can catch a use after free only if the block really is freed.
#if defined(__SANITIZE_ADDRESS__) || defined(TALUS_NO_SPARES)
enum { TALUS_REUSES_BLOCKS = 0 };
#else
enum { TALUS_REUSES_BLOCKS = 1 };
#endif

// Rules free and make small blocks at the same pace, so a few of each size are kept for reuse.
enum { TALUS_BLOCK_GRAIN = 8, TALUS_SMALL_SIZES = 64 };

typedef struct {
  void *first; // Each block begins with a pointer to the next.
  size_t count;
} talus_spares;

typedef struct talus_heap {
  talus_allocator allocator;
  void *host;
  size_t bytes;    // Allocated and not yet freed.
  uint64_t writes; // Rises with every change to anything, by rollback too.
  // While odds are worked out, a clock's table, and a count that rises if its turn may have
  // mattered.
  const void *watched_clock;
  uint64_t clock_looks;
  uint64_t explorations; // See talus_oracle.
  // Given the handle of a table that `is_mirrored`, as it is written. It must not touch the core.
  void (*on_mirrored_write)(struct talus_heap *heap, uint32_t handle);
  struct talus_hash_cache *hash_cache; // NULL while it is empty.
  struct talus_watch *watches;         // A list; see watch.h.
  talus_string **buckets;
  size_t bucket_count, string_count;
  size_t most_spares;
  talus_spares spares[TALUS_SMALL_SIZES];
  talus_error error; // Of the last call that failed.
} talus_heap;

void talus_heap_init(talus_heap *heap, talus_allocator allocator, void *host);

// Frees the spare blocks. What is freed afterwards goes straight back to the host.
void talus_heap_close(talus_heap *heap);

#define talus_heap_exhausted(heap) talus_fail(&(heap)->error, TALUS_OUT_OF_MEMORY, "out of memory")

// For the functions below. A size is small if its class is below TALUS_SMALL_SIZES.
static inline size_t talus_size_class(size_t size) {
  return (size - 1) / TALUS_BLOCK_GRAIN;
}
void *talus_heap_ask_host(talus_heap *heap, void *block, size_t old_size, size_t new_size);

// NULL on failure, with `heap->error` left alone: for callers that can do without.
static inline void *talus_heap_try(talus_heap *heap, void *block, size_t old_size,
                                   size_t new_size) {
  const size_t size_class = talus_size_class(new_size);
  if (block || size_class >= TALUS_SMALL_SIZES || !heap->spares[size_class].first)
    return talus_heap_ask_host(heap, block, old_size, new_size);
  talus_spares *spares = &heap->spares[size_class];
  block = spares->first;
  *spares = (talus_spares){*(void **)block, spares->count - 1};
  // A spare has mostly left the cache by the time that it is taken. Prefetching NULL is slow.
  TALUS_PREFETCH(spares->first ? spares->first : block);
  heap->bytes += new_size;
  return block;
}

// Uninitialised memory, or NULL with `heap->error` set.
static inline void *talus_heap_allocate(talus_heap *heap, size_t size) {
  void *block = talus_heap_try(heap, NULL, 0, size);
  if (!block) (void)talus_heap_exhausted(heap);
  return block;
}

static inline void talus_heap_free(talus_heap *heap, void *block, size_t size) {
  if (!block) return;
  const size_t size_class = talus_size_class(size);
  if (size_class >= TALUS_SMALL_SIZES || heap->spares[size_class].count >= heap->most_spares) {
    talus_heap_ask_host(heap, block, size, 0);
    return;
  }
  talus_spares *spares = &heap->spares[size_class];
  *(void **)block = spares->first;
  *spares = (talus_spares){block, spares->count + 1};
  heap->bytes -= size;
}

// A growing array; all zeros is an empty one. Reserve, then write `items[count++]`.
#define TALUS_VECTOR(type)                                                                         \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define talus_vector_fits(vector, extra) ((vector)->capacity - (vector)->count >= (size_t)(extra))

// True once `extra` more items fit; false with `heap->error` set.
#define talus_vector_reserve(heap, vector, extra)                                                  \
  (TALUS_LIKELY(talus_vector_fits(vector, extra)) ||                                               \
   ((vector)->items = talus_heap_grow(heap, (vector)->items, &(vector)->capacity,                  \
                                      (vector)->count + (extra), sizeof *(vector)->items),         \
    talus_vector_fits(vector, extra)))

#define talus_vector_free(heap, vector)                                                            \
  (talus_heap_free(heap, (vector)->items, (vector)->capacity * sizeof *(vector)->items),           \
   (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

// Frees an empty vector that one burst of work made large.
#define talus_vector_trim(heap, vector)                                                            \
  ((vector)->capacity > 16384 && !(vector)->count ? (void)talus_vector_free(heap, vector) : (void)0)

// For talus_vector_reserve. On failure returns `items`, with `capacity` as it was.
void *talus_heap_grow(talus_heap *heap, void *items, size_t *capacity, size_t needed, size_t size);

#endif

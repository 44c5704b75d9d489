#include "core/heap.h"

#include <string.h>

enum { MOST_SPARES = TALUS_REUSES_BLOCKS ? 256 : 0 };

// What is asked of the host.
static size_t real_size(size_t size) {
  const size_t size_class = talus_size_class(size);
  return MOST_SPARES > 0 && size_class < TALUS_SMALL_SIZES ? (size_class + 1) * TALUS_BLOCK_GRAIN
                                                           : size;
}

static void *take_spare(talus_spares *spares) {
  void *block = spares->first;
  spares->first = *(void **)block;
  spares->count--;
  return block;
}

void talus_heap_init(talus_heap *heap, talus_allocator allocator, void *host) {
  *heap = (talus_heap){.allocator = allocator, .host = host, .most_spares = MOST_SPARES};
}

void talus_heap_close(talus_heap *heap) {
  heap->most_spares = 0;
  for (size_t i = 0; i < TALUS_SMALL_SIZES; i++) {
    while (heap->spares[i].count) {
      heap->allocator(heap->host, take_spare(&heap->spares[i]), (i + 1) * TALUS_BLOCK_GRAIN, 0);
    }
  }
}

void *talus_heap_ask_host(talus_heap *heap, void *block, size_t old_size, size_t new_size) {
  const size_t size_class = talus_size_class(new_size);
  // A small block that is resized moves to a spare, as a new one would come from there.
  if (block && size_class < TALUS_SMALL_SIZES && heap->spares[size_class].first) {
    void *spare = take_spare(&heap->spares[size_class]);
    memcpy(spare, block, old_size < new_size ? old_size : new_size);
    heap->bytes += new_size;
    talus_heap_free(heap, block, old_size);
    return spare;
  }
  void *resized = heap->allocator(heap->host, block, real_size(old_size), real_size(new_size));
  if (resized || !new_size) heap->bytes += new_size - old_size;
  return resized;
}

void *talus_heap_grow(talus_heap *heap, void *items, size_t *capacity, size_t needed, size_t size) {
  size_t wanted = *capacity ? *capacity * 2 : 8;
  if (wanted < needed) wanted = needed;
  void *grown = NULL;
  if (wanted <= SIZE_MAX / 2 / size) {
    grown = talus_heap_try(heap, items, *capacity * size, wanted * size);
  }
  if (!grown) {
    (void)talus_heap_exhausted(heap);
    return items;
  }
  *capacity = wanted;
  return grown;
}

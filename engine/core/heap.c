#include "core/heap.h"

#include <stdlib.h>

static void *standard_allocator(void *host, void *block, size_t old_size, size_t new_size) {
  (void)host;
  (void)old_size;
  if (new_size) return realloc(block, new_size);
  free(block);
  return NULL;
}

void talus_heap_init(talus_heap *heap, talus_allocator allocator, void *host) {
  *heap = (talus_heap){.allocator = allocator ? allocator : standard_allocator, .host = host};
}

void *talus_heap_try(talus_heap *heap, void *block, size_t old_size, size_t new_size) {
  void *resized = heap->allocator(heap->host, block, old_size, new_size);
  if (resized) heap->bytes += new_size - old_size;
  return resized;
}

void *talus_heap_allocate(talus_heap *heap, size_t size) {
  void *block = talus_heap_try(heap, NULL, 0, size);
  if (!block) (void)talus_heap_exhausted(heap);
  return block;
}

void talus_heap_free(talus_heap *heap, void *block, size_t size) {
  if (!block) return;
  heap->allocator(heap->host, block, size, 0);
  heap->bytes -= size;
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

#include "core/hash_cache.h"

#include "core/table.h"

struct talus_hash_cache {
  talus_table *numbers; // Each entry's position, by its node's address.
  TALUS_VECTOR(talus_hash_sum) sums;
};

static talus_key key_of(const talus_node *node) {
  return (uintptr_t)node | 1;
}

talus_hash_sum *talus_hash_cache_find(talus_heap *heap, const talus_node *node) {
  const struct talus_hash_cache *cache = heap->hash_cache;
  return &cache->sums.items[(size_t)talus_table_get(cache->numbers, key_of(node)).number];
}

static void free_if_empty(talus_heap *heap) {
  struct talus_hash_cache *cache = heap->hash_cache;
  if (cache->sums.count) return;
  if (cache->numbers) talus_node_release(heap, &cache->numbers->node);
  talus_vector_free(heap, &cache->sums);
  talus_heap_free(heap, cache, sizeof *cache);
  heap->hash_cache = NULL;
}

void talus_hash_cache_add(talus_heap *heap, talus_node *node, talus_hash sum) {
  if (!heap->hash_cache) {
    heap->hash_cache = talus_heap_allocate(heap, sizeof *heap->hash_cache);
    if (!heap->hash_cache) return;
    *heap->hash_cache = (struct talus_hash_cache){.numbers = talus_table_new(heap, 0)};
  }
  struct talus_hash_cache *cache = heap->hash_cache;
  node->has_hash_sum =
      cache->numbers && talus_vector_reserve(heap, &cache->sums, 1) &&
      talus_table_put(heap, cache->numbers, key_of(node), talus_number((double)cache->sums.count));
  if (node->has_hash_sum)
    cache->sums.items[cache->sums.count++] = (talus_hash_sum){node, sum, NULL};
  free_if_empty(heap);
}

// The last entry moves into the gap.
void talus_hash_cache_drop(talus_heap *heap, talus_node *node) {
  struct talus_hash_cache *cache = heap->hash_cache;
  talus_hash_sum *entry = talus_hash_cache_find(heap, node);
  if (entry->pending) talus_node_release(heap, &entry->pending->node);
  *entry = cache->sums.items[--cache->sums.count];
  talus_table_find(cache->numbers, key_of(entry->node))->value.number =
      (double)(entry - cache->sums.items);
  talus_table_put(heap, cache->numbers, key_of(node), talus_nil());
  node->has_hash_sum = false;
  free_if_empty(heap);
}

// The hash cache: it lets the hash of a large state cost only what has changed since the last one.
//
// A node's hash is made from the sum of a term for each of its slots. The cache keeps that sum for
// nodes that are costly to hash. Just before a slot is first written, its term is taken out of the
// sum and its key is listed as pending; the same is done for the slot that holds the node, and so
// on up to the root. The next hash adds the terms of the pending keys back.
//
// An entry can be dropped at any time, so nothing here fails: without memory, hashing is only slow.
#ifndef TALUS_CORE_HASH_CACHE_H
#define TALUS_CORE_HASH_CACHE_H

#include "core/value.h"

typedef struct {
  uint64_t low, high;
} talus_hash;

typedef struct {
  talus_node *node; // Borrowed: a node drops its entry as it is freed.
  talus_hash sum;
  talus_table *pending; // Its keys are those whose terms are missing from the sum; or NULL.
} talus_hash_sum;

// The node `has_hash_sum`. The entry is valid until another is added or dropped.
talus_hash_sum *talus_hash_cache_find(talus_heap *heap, const talus_node *node);
void talus_hash_cache_add(talus_heap *heap, talus_node *node, talus_hash sum);
void talus_hash_cache_drop(talus_heap *heap, talus_node *node);

// For talus_hash_before_write.
void talus_hash_invalidate(talus_heap *heap, talus_node *node, talus_key key);

// A grid's key is its cell's position. It leaves `heap->error` as it is.
static inline void talus_hash_before_write(talus_heap *heap, talus_node *node, talus_key key) {
  if (node->is_hashed || node->has_hash_sum) talus_hash_invalidate(heap, node, key);
}

#endif

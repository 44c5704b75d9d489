// Digests that depend on values alone: not on history, addresses, byte order or the Lua VM.
#ifndef TALUS_HASH_H
#define TALUS_HASH_H

#include "core/store.h"

typedef struct {
  uint64_t low, high;
} talus_hash;

// A table's digest is made from the sum of its entries' digests, so it needs no sorting.
// No draft is open on the value.
talus_hash talus_hash_value(talus_value value);

// A quicker digest, of 64 bits: enough to notice damage. It too is frozen, since saves hold it.
uint64_t talus_checksum(talus_value value);
uint64_t talus_checksum_without(const talus_table *table, talus_key key);

// Of the state and the dice.
talus_hash talus_hash_store(const talus_store *store);

#endif

// Digests that depend on values alone: not on history, addresses, byte order or the Lua VM.
#ifndef TALUS_CORE_HASH_H
#define TALUS_CORE_HASH_H

#include "core/hash_cache.h"
#include "core/store.h"

// Of the state and the dice. No draft is open.
talus_hash talus_hash_store(const talus_store *store);

// A quicker digest, of 64 bits: enough to notice damage. It too is frozen, since saves hold it.
uint64_t talus_checksum(talus_value value);
uint64_t talus_checksum_without(const talus_table *table, talus_key key);

#endif

// Digests that depend on values alone: not on history, addresses, byte order or the Lua VM.
#ifndef TALUS_CORE_HASH_H
#define TALUS_CORE_HASH_H

#include "core/hash_cache.h"
#include "core/store.h"

// Of the state, the dice and any pause. No draft is open.
talus_hash talus_hash_store(const talus_store *store);

// Of the state alone, and of its turn only if that counts. It is not frozen.
uint64_t talus_hash_state(const talus_store *store, bool counts_turn);

// A quicker digest, of 64 bits: enough to notice damage. It too is frozen, since saves hold it.
uint64_t talus_checksum(talus_value value);
uint64_t talus_checksum_without(const talus_table *table, talus_key key);

#endif

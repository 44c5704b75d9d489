// A snapshot: a store's `state`, `dice` and `log` as values. docs/saves.md has their form.
//
// No draft is open. Calls that return false have set `heap->error`.
#ifndef TALUS_CORE_SNAPSHOT_H
#define TALUS_CORE_SNAPSHOT_H

#include "core/store.h"

// Adds the three to a table that is only ever read, and shares the state.
bool talus_snapshot_take(talus_store *store, talus_table *snapshot);

// Within a transaction, makes the store as the snapshot says; on failure, roll back. It trusts
// nothing in it. The snapshot is fit only to be released afterwards.
bool talus_snapshot_restore(talus_store *store, talus_table *snapshot);

// Gives a new store the dice and the log of another with the same options.
bool talus_snapshot_copy_dice_and_log(talus_store *to, const talus_store *from);

// Says that a part of a snapshot is not of its form. Always false.
static inline bool talus_snapshot_refuse(talus_heap *heap, const char *part) {
  return talus_fail(&heap->error, TALUS_INVALID_SAVE, "%s is not as Talus writes it", part);
}

#endif

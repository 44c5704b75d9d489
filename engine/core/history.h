// History: the latest transactions, kept as edits so that they can be undone and redone.
// The store is at rest for these calls.
#ifndef TALUS_CORE_HISTORY_H
#define TALUS_CORE_HISTORY_H

#include "core/edit.h"

// For talus_store_commit. Without the memory to keep the transaction, it forgets the earlier ones.
void talus_history_add(talus_store *store, const talus_savepoint *start);

// Says whether there was a step to take. On failure, sets `heap->error` and changes nothing.
bool talus_history_step(talus_store *store, bool is_forward, bool *has_moved);

void talus_history_set_limit(talus_store *store, size_t limit);
void talus_history_clear(talus_store *store);

#endif

// History: the latest transactions, kept so that they can be undone and redone.
//
// Undoing exchanges what a transaction replaced with what it wrote, and so does redoing. Either
// costs what the transaction changed. The store is at rest for the talus_history_ calls.
#ifndef TALUS_HISTORY_H
#define TALUS_HISTORY_H

#include "core/store.h"

// Some changes, apart from the journal. It holds what is on their other side.
struct talus_edit {
  talus_change *changes;
  size_t count;
  talus_totals totals;
  uint64_t weight;
  bool is_undone;
};

// Of all that has changed since `start`, which the journal keeps too. On failure, sets
// `heap->error`.
bool talus_edit_make(talus_store *store, const talus_savepoint *start, talus_edit *edit);
void talus_edit_free(talus_heap *heap, talus_edit *edit);

// Undoes or redoes it. The store is just as the last of those left it. Can't fail.
void talus_edit_flip(talus_store *store, talus_edit *edit);

// For talus_store_commit. Without the memory to keep the transaction, it forgets the earlier ones.
void talus_history_add(talus_store *store, const talus_savepoint *start);

// Says whether there was a step to take. On failure, sets `heap->error` and changes nothing.
bool talus_history_travel(talus_store *store, bool is_forward, bool *has_moved);

void talus_history_set_limit(talus_store *store, size_t limit);
void talus_history_clear(talus_store *store);

#endif

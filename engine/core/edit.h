// An edit: some changes, kept apart from the journal so that they can be undone and redone.
//
// Undoing exchanges what they replaced with what they wrote, and so does redoing. Either costs what
// was changed.
#ifndef TALUS_CORE_EDIT_H
#define TALUS_CORE_EDIT_H

#include "core/store.h"

// It holds what is on the other side of its changes.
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

#endif

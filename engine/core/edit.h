// An edit: some changes, kept apart from the journal so that they can be undone and redone.
//
// Undoing exchanges what they replaced with what they wrote, and so does redoing. Either costs what
// was changed.
#ifndef TALUS_CORE_EDIT_H
#define TALUS_CORE_EDIT_H

#include "core/store.h"

// It holds what the store would have if the edit were flipped.
struct talus_edit {
  talus_change *changes;
  size_t count;
  talus_totals totals;
  uint64_t weight;
  bool is_undone;
};

// An edit of all that has changed since `start`. Its changes are the journal's own, until
// talus_edit_own copies them; that sets `heap->error` on failure. Only then is it to be freed.
talus_edit talus_edit_borrow(talus_store *store, const talus_savepoint *start);
bool talus_edit_own(talus_heap *heap, talus_edit *edit);
void talus_edit_free(talus_heap *heap, talus_edit *edit);

// Undoes it if it is done, and otherwise redoes it. The store must be in the state that the edit
// leads to or from. Can't fail.
void talus_edit_flip(talus_store *store, talus_edit *edit);

// Undoes an edit that is done by making the opposite changes through the journal, and leaves the
// edit as it is. Forced faces are dropped. On failure, sets `heap->error` and changes nothing.
bool talus_edit_revert(talus_store *store, const talus_edit *edit);

#endif

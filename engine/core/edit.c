#include "core/edit.h"

#include "core/dice.h"
#include "core/journal.h"

enum { EDIT_WEIGHT = 96 };

talus_edit talus_edit_borrow(talus_store *store, const talus_savepoint *start) {
  // It weighs what it built, and what it removed.
  const uint64_t before = talus_held_weight(&start->totals);
  const uint64_t after = talus_held_weight(&store->totals);
  const size_t count = store->journal.count - start->changes;
  return (talus_edit){.changes = count ? store->journal.items + start->changes : NULL,
                      .count = count,
                      .totals = start->totals,
                      .weight = EDIT_WEIGHT + store->budget.built - start->built +
                                (before > after ? before - after : 0)};
}

bool talus_edit_own(talus_heap *heap, talus_edit *edit) {
  if (!edit->count) return true;
  talus_change *own = talus_heap_allocate(heap, edit->count * sizeof *own);
  if (!own) return false;
  for (size_t i = 0; i < edit->count; i++) own[i] = talus_change_retain(&edit->changes[i]);
  edit->changes = own;
  return true;
}

void talus_edit_free(talus_heap *heap, talus_edit *edit) {
  for (size_t i = 0; i < edit->count; i++) talus_change_release(heap, &edit->changes[i]);
  talus_heap_free(heap, edit->changes, edit->count * sizeof *edit->changes);
}

void talus_edit_flip(talus_store *store, talus_edit *edit) {
  talus_changes_exchange(store, edit->changes, edit->count, edit->is_undone);
  talus_totals other = edit->totals;
  // Faces that were forced in between are still to come.
  if (other.forced_end != store->totals.forced_end) {
    other.next_forced = store->totals.next_forced;
    other.forced_end = store->totals.forced_end;
  }
  edit->totals = store->totals;
  store->totals = other;
  edit->is_undone = !edit->is_undone;
  talus_dice_recount_streams(store);
  store->span++;
}

bool talus_edit_revert(talus_store *store, const talus_edit *edit) {
  if (!talus_vector_reserve(store->heap, &store->journal, edit->count + 1) ||
      !talus_changes_make_room(store->heap, edit->changes, edit->count))
    return false;
  talus_edit copy = *edit;
  copy.changes = store->journal.items + store->journal.count;
  copy.totals.next_forced = copy.totals.forced_end = store->totals.forced_end;
  for (size_t i = 0; i < edit->count; i++) copy.changes[i] = talus_change_retain(&edit->changes[i]);
  talus_edit_flip(store, &copy);
  // The journal lists changes in the order they were made, and these were made last first.
  for (size_t low = 0, high = edit->count; low + 1 < high; low++, high--) {
    const talus_change change = copy.changes[low];
    copy.changes[low] = copy.changes[high - 1];
    copy.changes[high - 1] = change;
  }
  store->journal.count += edit->count;
  return true;
}

#include "core/history.h"

#include <string.h>

#include "core/dice.h"
#include "core/journal.h"

static void drop_newest(talus_history *history, talus_heap *heap) {
  talus_edit *edit = &history->edits.items[--history->edits.count];
  history->weight -= edit->weight;
  talus_edit_free(heap, edit);
}

static void drop_oldest(talus_history *history, talus_heap *heap) {
  talus_edit *edits = history->edits.items;
  history->weight -= edits[history->first].weight;
  talus_edit_free(heap, &edits[history->first++]);
  if (history->first * 2 < history->edits.count) return;
  history->edits.count -= history->first;
  history->next -= history->first;
  memmove(edits, edits + history->first, history->edits.count * sizeof *edits);
  history->first = 0;
}

static void trim(talus_store *store) {
  talus_history *history = &store->history;
  while (history->first < history->edits.count &&
         (history->edits.count - history->first > history->limit ||
          history->weight + talus_held_weight(&store->totals) > store->budget.limits.memory)) {
    (history->first < history->next ? drop_oldest : drop_newest)(history, store->heap);
  }
}

static bool has_changed(const talus_store *store, const talus_savepoint *start) {
  const talus_totals *before = &start->totals, *after = &store->totals;
  bool has = before->state_writes != after->state_writes ||
             before->message_count != after->message_count || before->seed != after->seed ||
             before->questions != after->questions;
  for (size_t i = start->changes; !has && i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    has = change->kind == TALUS_CHANGE_PAUSE ||
          (change->kind == TALUS_CHANGE_STREAM &&
           memcmp(&change->generator, &store->streams.items[change->position].generator,
                  sizeof change->generator) != 0);
  }
  return has;
}

void talus_history_add(talus_store *store, const talus_savepoint *start) {
  talus_history *history = &store->history;
  if (!has_changed(store, start)) {
    // The transaction may still have added a stream. That is undone, since the edits before and
    // after it know nothing of the stream.
    talus_journal_undo(store, start->changes);
    talus_dice_recount_streams(store);
    return;
  }
  while (history->edits.count > history->next) drop_newest(history, store->heap);
  talus_edit edit = talus_edit_borrow(store, start);
  if (!talus_vector_reserve(store->heap, &history->edits, 1) ||
      !talus_edit_own(store->heap, &edit)) {
    talus_history_clear(store);
    return;
  }
  history->weight += edit.weight;
  history->edits.items[history->next] = edit;
  history->edits.count = ++history->next;
  trim(store);
}

bool talus_history_step(talus_store *store, bool is_forward, bool *has_moved) {
  talus_history *history = &store->history;
  *has_moved = history->next != (is_forward ? history->edits.count : history->first);
  if (!*has_moved) return true;
  talus_edit *edit = &history->edits.items[history->next - !is_forward];
  // With a checkpoint, the journal must record this step too, so that the next trial can undo it.
  size_t journaled = store->has_checkpoint ? edit->count : 0;
  if (!talus_vector_reserve(store->heap, &store->journal, journaled) ||
      !talus_changes_make_room(store->heap, edit->changes, edit->count))
    return false;
  talus_edit_flip(store, edit);
  for (size_t i = 0; i < journaled; i++)
    store->journal.items[store->journal.count++] =
        talus_change_retain(&edit->changes[is_forward ? i : journaled - 1 - i]);
  history->next = is_forward ? history->next + 1 : history->next - 1;
  return true;
}

void talus_history_set_limit(talus_store *store, size_t limit) {
  store->history.limit = limit;
  trim(store);
}

void talus_history_clear(talus_store *store) {
  talus_history *history = &store->history;
  while (history->edits.count > history->first) drop_newest(history, store->heap);
  history->edits.count = history->first = history->next = 0;
}

// The undo journal records what each write replaced.
//
// Rules write the state in place, so that a write costs the same in a world of any size. To make
// that safe, every change to a table, a grid, the log or a stream of dice goes through this module,
// which appends a talus_change that holds the old contents.
//
// A change is undone by exchanging its contents with those of the place that it names. That needs
// no memory, so a rollback can't fail. And since the change then holds the newer contents,
// exchanging again redoes it.
//
// A savepoint is only the journal's length, with a copy of a few totals. A commit forgets the
// changes, or hands them to the history (history.h), or keeps them for the reset between trials
// (checkpoint.h). Previews and odds always roll back. So all of these are one mechanism, and each
// costs what was changed.
#ifndef TALUS_CORE_JOURNAL_H
#define TALUS_CORE_JOURNAL_H

#include "core/store.h"

typedef enum {
  TALUS_CHANGE_FIELD,
  TALUS_CHANGE_CELL,
  TALUS_CHANGE_ITEM, // An item has left a list of scalars, and those after it have moved up.
  TALUS_CHANGE_MESSAGE,
  TALUS_CHANGE_STREAM,
  TALUS_CHANGE_PAUSE,
} talus_change_kind;

// It owns all that it refers to. Undoing exchanges its contents with those of the place it names.
struct talus_change {
  talus_change_kind kind : 4;
  unsigned capacity : 28; // That the table had, if a key may have come or gone; otherwise 0.
  // Of the cell, the item, the log slot or the stream. For a field, where its entry was.
  uint32_t position;
  union {
    struct {
      talus_value container; // The table or grid.
      talus_key key;
      talus_value value;
    };
    talus_message *message;
    talus_generator generator;
    talus_continuation *pause;
  };
};

// For the functions below. Each pays for one more change, and makes room for it. The second does
// nothing, and sets no error, if that would pass a limit or need memory.
enum { TALUS_CHANGE_WEIGHT = 48 };
bool talus_journal_reserve(talus_store *store, uint64_t extra_weight);
TALUS_INLINE bool talus_journal_try_reserve(talus_store *store, uint64_t extra_weight) {
  if (store->journal.count == store->journal.capacity ||
      !talus_budget_try_build(&store->budget, TALUS_CHANGE_WEIGHT + extra_weight))
    return false;
  store->heap->writes++;
  return true;
}

// Each of these charges the budget, and on failure sets `heap->error` and changes nothing. The
// caller keeps the state's weight and the nodes' parents up to date.

// `value` is borrowed.
bool talus_journal_set_field(talus_store *store, talus_table *table, talus_key key,
                             talus_value value);
bool talus_journal_set_entry(talus_store *store, talus_table *table, talus_entry *entry,
                             talus_value value);
bool talus_journal_set_cell(talus_store *store, talus_grid *grid, uint32_t cell, talus_value value);

// For a name's number that the journal has saved in this span already, in a table that nothing
// observes. It costs the same as saving it again, so that spans can't change where a limit is
// passed.
static inline bool talus_journal_overwrite(talus_store *store, talus_entry *entry, double number) {
  if (!talus_budget_build(&store->budget,
                          TALUS_CHANGE_WEIGHT + talus_key_string(entry->key)->length))
    return false;
  store->heap->writes++;
  entry->value.number = number;
  return true;
}

// The commonest write to the state, which needs no draft (draft.h), and keeps the weight itself.
// The entry is the table's, cleared or not, and neither its value nor the new one is a node.
bool talus_journal_set_scalar(talus_store *store, talus_table *table, talus_entry *entry,
                              talus_value value);

// The list holds only scalars, and never leaves its place in the state. The position counts from 0.
bool talus_journal_remove_item(talus_store *store, talus_table *list, uint32_t position);
// Takes over `message` on success.
TALUS_INLINE bool talus_journal_set_message(talus_store *store, uint32_t slot,
                                            talus_message *message, uint64_t weight) {
  if (!talus_journal_try_reserve(store, weight) && !talus_journal_reserve(store, weight))
    return false;
  talus_change *change = &store->journal.items[store->journal.count++];
  change->kind = TALUS_CHANGE_MESSAGE;
  change->capacity = 0;
  change->position = slot;
  change->message = store->log.items[slot].message;
  store->log.items[slot].message = message;
  return true;
}

// `pause` is borrowed, and may be NULL. This is free of charge.
bool talus_journal_set_pause(talus_store *store, talus_continuation *pause);

// For talus_journal_save_stream.
bool talus_journal_add_stream(talus_store *store, uint32_t stream);

// To be called before the stream's generator is changed.
static inline bool talus_journal_save_stream(talus_store *store, uint32_t stream) {
  store->heap->writes++;
  return store->streams.items[stream].saved_in_span == store->span ||
         talus_journal_add_stream(store, stream);
}

// Takes back all but the first `count` changes, and restores the nodes' parents. Can't fail.
void talus_journal_undo(talus_store *store, size_t count);

// Makes all but the first `count` changes permanent.
void talus_journal_forget(talus_store *store, size_t count);

// Undoes some changes, or redoes those that this has undone, and restores the nodes' parents. Can't
// fail.
void talus_changes_exchange(talus_store *store, talus_change *changes, size_t count,
                            bool is_forward);

// Gives the changes' tables the capacity that they had, which a commit may have taken away. False
// with `heap->error` set.
bool talus_changes_make_room(talus_heap *heap, const talus_change *changes, size_t count);
talus_change talus_change_retain(const talus_change *change);
void talus_change_release(talus_heap *heap, const talus_change *change);

#endif

#include "core/journal.h"

#include "core/continuation.h"
#include "core/log.h"

bool talus_journal_reserve(talus_store *store, uint64_t extra_weight) {
  if (!talus_budget_build(&store->budget, TALUS_CHANGE_WEIGHT + extra_weight) ||
      !talus_vector_reserve(store->heap, &store->journal, 1))
    return false;
  store->heap->writes++;
  return true;
}

// The place for the next change, which counts once the caller has raised `journal.count`.
static talus_change *reserve(talus_store *store, uint64_t extra_weight) {
  return talus_journal_reserve(store, extra_weight) ? &store->journal.items[store->journal.count]
                                                    : NULL;
}

static inline uint64_t weight_of_field(talus_key key, talus_value value) {
  return talus_text_weight(talus_key_value(key)) + talus_text_weight(value);
}

// The change has been reserved, and the table's observers have been told.
TALUS_INLINE void record_and_set(talus_store *store, talus_table *table, talus_entry *entry,
                                 talus_value value) {
  talus_change *change = &store->journal.items[store->journal.count++];
  // Set together, the bit fields are one store. Apart, the old word would first be read from
  // memory.
  const uint32_t capacity = entry->value.kind && value.kind ? 0 : table->capacity;
  const uint32_t position = (uint32_t)(entry - table->entries);
  change->kind = TALUS_CHANGE_FIELD;
  change->capacity = capacity;
  change->position = position;
  table->node.references++;
  change->container = talus_table_value(table);
  change->key = talus_key_retain(entry->key);
  talus_assign(&change->value, &entry->value);
  talus_table_set_entry(table, entry, talus_retain(value));
}

TALUS_INLINE bool reserve_and_set(talus_store *store, talus_table *table, talus_entry *entry,
                                  talus_value value) {
  const uint64_t weight = weight_of_field(entry->key, value);
  if (!talus_journal_try_reserve(store, weight) && !talus_journal_reserve(store, weight))
    return false;
  talus_table_before_write(store->heap, table, entry->key);
  record_and_set(store, table, entry, value);
  return true;
}

TALUS_NOINLINE static bool set_entry_in_any_case(talus_store *store, talus_table *table,
                                                 talus_entry *entry, talus_value value) {
  return reserve_and_set(store, table, entry, value);
}

// The usual write makes no call, and so needs no frame. False, with nothing done, for any other.
TALUS_INLINE bool try_to_set(talus_store *store, talus_table *table, talus_entry *entry,
                             talus_value value) {
  if (!TALUS_LIKELY(talus_table_is_unobserved(table) &&
                    table->capacity <= TALUS_LARGEST_UNINDEXED &&
                    talus_journal_try_reserve(store, weight_of_field(entry->key, value))))
    return false;
  record_and_set(store, table, entry, value);
  return true;
}

bool talus_journal_set_entry(talus_store *store, talus_table *table, talus_entry *entry,
                             talus_value value) {
  return try_to_set(store, table, entry, value) ||
         set_entry_in_any_case(store, table, entry, value);
}

bool talus_journal_set_field(talus_store *store, talus_table *table, talus_key key,
                             talus_value value) {
  talus_entry *entry = talus_table_find(table, key);
  if (!entry && !value.kind) return true;
  if (!entry) entry = talus_table_add_entry(store->heap, table, key);
  return entry && talus_journal_set_entry(store, table, entry, value);
}

// Always true. `gain` may have wrapped around.
TALUS_INLINE bool count_write(talus_store *store, uint64_t gain) {
  store->totals.state_writes++;
  store->totals.state_weight += gain;
  return true;
}

TALUS_INLINE uint64_t gain_from(const talus_entry *entry, talus_value value) {
  return talus_entry_weight(entry->key, value) - talus_entry_weight(entry->key, entry->value);
}

TALUS_NOINLINE static bool set_scalar_in_any_case(talus_store *store, talus_table *table,
                                                  talus_entry *entry, talus_value value) {
  const uint64_t gain = gain_from(entry, value);
  return reserve_and_set(store, table, entry, value) && count_write(store, gain);
}

TALUS_NOINLINE static bool set_other_scalar(talus_store *store, talus_table *table,
                                            talus_entry *entry, talus_value value) {
  const uint64_t gain = gain_from(entry, value);
  return try_to_set(store, table, entry, value)
             ? count_write(store, gain)
             : set_scalar_in_any_case(store, table, entry, value);
}

// It replaces another.
TALUS_NOINLINE static bool set_number(talus_store *store, talus_table *table, talus_entry *entry,
                                      double number) {
  const talus_value value = {.kind = TALUS_NUMBER, .number = number};
  if (!talus_table_is_unobserved(table) ||
      !talus_journal_try_reserve(store, weight_of_field(entry->key, value)))
    return set_scalar_in_any_case(store, table, entry, value);
  store->totals.state_writes++;
  record_and_set(store, table, entry, value);
  return true;
}

bool talus_journal_set_scalar(talus_store *store, talus_table *table, talus_entry *entry,
                              talus_value value) {
  if (talus_same(entry->value, value)) return true;
  return value.kind == TALUS_NUMBER && entry->value.kind == TALUS_NUMBER
             ? set_number(store, table, entry, value.number)
             : set_other_scalar(store, table, entry, value);
}

bool talus_journal_set_cell(talus_store *store, talus_grid *grid, uint32_t cell,
                            talus_value value) {
  talus_change *change = reserve(store, talus_text_weight(value));
  if (!change) return false;
  change->kind = TALUS_CHANGE_CELL;
  change->capacity = 0;
  change->position = cell;
  change->container = talus_retain(talus_node_value(&grid->node));
  change->key = TALUS_NO_KEY;
  change->value = talus_grid_swap(store->heap, grid, cell, talus_retain(value));
  store->journal.count++;
  return true;
}

bool talus_journal_remove_item(talus_store *store, talus_table *list, uint32_t position) {
  talus_change *change = reserve(store, list->count - position);
  if (!change) return false;
  *change = (talus_change){.kind = TALUS_CHANGE_ITEM,
                           .capacity = list->capacity,
                           .position = position,
                           .container = talus_retain(talus_table_value(list))};
  talus_table_shift(store->heap, list, position, &change->value);
  store->journal.count++;
  return true;
}

bool talus_journal_set_pause(talus_store *store, talus_continuation *pause) {
  if (!talus_vector_reserve(store->heap, &store->journal, 1)) return false;
  store->journal.items[store->journal.count++] =
      (talus_change){.kind = TALUS_CHANGE_PAUSE, .pause = store->pause};
  store->pause = talus_continuation_retain(pause);
  store->heap->writes++;
  return true;
}

bool talus_journal_add_stream(talus_store *store, uint32_t stream) {
  // This is not charged, since it is part of the step that a draw costs.
  if (!talus_vector_reserve(store->heap, &store->journal, 1)) return false;
  talus_change *change = &store->journal.items[store->journal.count++];
  change->kind = TALUS_CHANGE_STREAM;
  change->capacity = 0;
  change->position = stream;
  change->generator = store->streams.items[stream].generator;
  store->streams.items[stream].saved_in_span = store->span;
  return true;
}

// Returns whether a node came or went.
static bool exchange(talus_store *store, talus_change *change) {
  switch (change->kind) {
  case TALUS_CHANGE_FIELD: {
    bool node_returns = talus_is_node(change->value);
    talus_table *table = change->container.table;
    talus_entry *entry = talus_table_find_from(table, change->key, change->position);
    // There is room, since the table has held as much before.
    if (!entry && change->value.kind)
      entry = talus_table_add_entry(store->heap, table, change->key);
    if (entry) talus_table_swap_entry(store->heap, table, entry, &change->value);
    return node_returns || talus_is_node(change->value);
  }
  case TALUS_CHANGE_CELL:
    change->value =
        talus_grid_swap(store->heap, change->container.grid, change->position, change->value);
    break;
  case TALUS_CHANGE_ITEM:
    talus_table_shift(store->heap, change->container.table, change->position, &change->value);
    break;
  case TALUS_CHANGE_MESSAGE: {
    talus_message *newer = store->log.items[change->position].message;
    store->log.items[change->position].message = change->message;
    change->message = newer;
    break;
  }
  case TALUS_CHANGE_STREAM: {
    talus_generator newer = store->streams.items[change->position].generator;
    store->streams.items[change->position].generator = change->generator;
    change->generator = newer;
    break;
  }
  case TALUS_CHANGE_PAUSE: {
    talus_continuation *newer = store->pause;
    store->pause = change->pause;
    change->pause = newer;
    break;
  }
  }
  return false;
}

// The state is a tree again, so a slot that holds a node is its parent slot.
static void restore_parents(const talus_change *change) {
  talus_table *table = change->container.table;
  talus_value present = talus_table_get(table, change->key), gone = change->value;
  if (talus_is_parent_slot(gone, table, change->key))
    talus_set_parent_slot(gone.node, NULL, TALUS_NO_KEY);
  if (talus_is_node(present)) talus_set_parent_slot(present.node, table, change->key);
}

// While the change was undone, another stream may have taken this one's number.
static void name_stream_again(talus_store *store, const talus_change *change) {
  const talus_string *name = talus_key_string(change->key);
  size_t stream = (size_t)talus_table_get(store->stream_numbers, change->key).number;
  store->streams.items[stream].name_hash = talus_seed_of_text(name->bytes, name->length);
}

static bool exchange_and_rename(talus_store *store, talus_change *change) {
  const bool moved_nodes = exchange(store, change);
  if (change->kind == TALUS_CHANGE_FIELD && change->container.table == store->stream_numbers &&
      !change->value.kind)
    name_stream_again(store, change);
  return moved_nodes;
}

// The oldest changes go last, so that they decide. A compacted journal (checkpoint.h) has forgotten
// that a node was put in a table that is now being discarded.
static void restore_all_parents(const talus_change *changes, size_t count) {
  for (size_t i = count; i > 0; i--) {
    if (changes[i - 1].kind == TALUS_CHANGE_FIELD) restore_parents(&changes[i - 1]);
  }
}

void talus_changes_exchange(talus_store *store, talus_change *changes, size_t count,
                            bool is_forward) {
  bool moved_nodes = false;
  for (size_t i = 0; i < count; i++)
    moved_nodes |= exchange_and_rename(store, &changes[is_forward ? i : count - 1 - i]);
  if (moved_nodes) restore_all_parents(changes, count);
  store->heap->writes++;
}

// Most changes have replaced a message or a scalar, and can be released as soon as they are undone.
// False, with nothing done, for one that may move a node, name a stream or leave a table sparse.
static inline bool undo_and_release(talus_store *store, talus_change *change) {
  talus_heap *heap = store->heap;
  if (change->kind == TALUS_CHANGE_MESSAGE) {
    talus_message **slot = &store->log.items[change->position].message;
    talus_message_release(heap, *slot);
    *slot = change->message;
    return true;
  }
  if (change->kind != TALUS_CHANGE_FIELD) return false;
  talus_table *table = change->container.table;
  if (!TALUS_LIKELY(change->position < table->used)) return false;
  talus_entry *entry = &table->entries[change->position];
  const talus_value newer = entry->value, older = change->value;
  if (entry->key != change->key || talus_is_node(newer) || talus_is_node(older) ||
      (change->capacity &&
       (table->capacity > TALUS_LARGEST_UNINDEXED || table == store->stream_numbers)))
    return false;
  talus_table_before_write(heap, table, entry->key);
  talus_table_set_entry(table, entry, older);
  if (newer.kind == TALUS_STRING) talus_string_release(heap, newer.string);
  // The entry has the key too, so this is not the last reference.
  if (!talus_key_is_whole(entry->key)) talus_key_string(entry->key)->references--;
  talus_node_release(heap, &table->node);
  return true;
}

void talus_journal_undo(talus_store *store, size_t count) {
  talus_change *const changes = store->journal.items;
  const size_t end = store->journal.count;
  size_t kept = end; // Those that are still to be released gather from here to the end.
  bool moved_nodes = false;
  for (size_t i = end; i-- > count;) {
    if (undo_and_release(store, &changes[i])) continue;
    moved_nodes |= exchange_and_rename(store, &changes[i]);
    changes[--kept] = changes[i];
  }
  if (kept < end) memmove(changes + count, changes + kept, (end - kept) * sizeof *changes);
  store->journal.count = count + (end - kept);
  if (moved_nodes) restore_all_parents(changes + count, end - kept);
  talus_journal_forget(store, count);
  store->heap->writes++;
}

void talus_journal_forget(talus_store *store, size_t count) {
  // A table keeps its capacity while anything may still be undone without a chance to allocate.
  const bool may_shrink = !count && !store->has_checkpoint && !store->oracle;
  for (size_t i = count; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->capacity && may_shrink && talus_table_is_sparse(change->container.table))
      talus_table_shrink(store->heap, change->container.table);
    talus_change_release(store->heap, change);
  }
  store->journal.count = count;
}

bool talus_changes_make_room(talus_heap *heap, const talus_change *changes, size_t count) {
  for (const talus_change *change = changes; count; change++, count--) {
    if (change->capacity && !talus_table_reserve(heap, change->container.table, change->capacity))
      return false;
  }
  return true;
}

talus_change talus_change_retain(const talus_change *change) {
  if (change->kind == TALUS_CHANGE_MESSAGE) {
    talus_message_retain(change->message);
  } else if (change->kind == TALUS_CHANGE_PAUSE) {
    talus_continuation_retain(change->pause);
  } else if (change->kind != TALUS_CHANGE_STREAM) {
    talus_retain(change->value);
    talus_key_retain(change->key);
    talus_retain(change->container);
  }
  return *change;
}

void talus_change_release(talus_heap *heap, const talus_change *change) {
  if (change->kind == TALUS_CHANGE_MESSAGE) {
    talus_message_release(heap, change->message);
  } else if (change->kind == TALUS_CHANGE_PAUSE) {
    talus_continuation_release(heap, change->pause);
  } else if (change->kind != TALUS_CHANGE_STREAM) {
    talus_release(heap, change->value);
    talus_key_release(heap, change->key);
    talus_release(heap, change->container);
  }
}

#include "core/checkpoint.h"

#include <string.h>

#include "core/dice.h"
#include "core/history.h"
#include "core/journal.h"

// The journal holds all that a trial has replaced. It is first compacted when the trial has built
// this much.
enum { LIGHT_JOURNAL = 1 << 18 };

static void mark_tree(talus_value value) {
  if (!talus_is_node(value)) return;
  value.node->in_checkpoint = true;
  for (uint32_t i = 0; value.kind == TALUS_TABLE && i < value.table->used; i++) {
    mark_tree(value.table->entries[i].value);
  }
}

void talus_checkpoint_take(talus_store *store) {
  mark_tree(talus_node_value(&store->state->node));
  mark_tree(talus_node_value(&store->stream_numbers->node));
  mark_tree(talus_node_value(&store->forced_answers->node));
  talus_history_clear(store);
  store->has_checkpoint = store->is_in_trial = true;
  store->checkpoint = talus_store_savepoint(store);
}

bool talus_checkpoint_start_trial(talus_store *store, uint64_t run_seed, uint64_t trial) {
  talus_history_clear(store);
  talus_store_rollback(store, &store->checkpoint);
  store->built_since_compaction = store->changes_after_compaction = 0;
  store->trial_seed = talus_seed_derive(run_seed, trial);
  return talus_dice_reseed(store, 0);
}

static bool is_in_node(const talus_change *change) {
  return change->kind <= TALUS_CHANGE_ITEM;
}

// Removing an item moves the others, so every change to such a list matters, and so does their
// order. `is_reached` flags those lists while the journal is compacted.
static void flag_shifted_lists(const talus_store *store, bool flag) {
  for (size_t i = 0; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind == TALUS_CHANGE_ITEM && change->container.node->in_checkpoint)
      change->container.node->is_reached = flag;
  }
}

// A field is known by its key, wherever its entry has been.
static uint32_t position_of(const talus_change *change) {
  return change->kind == TALUS_CHANGE_FIELD ? 0 : change->position;
}

static bool same_place(const talus_change *a, const talus_change *b) {
  return a->kind == b->kind && position_of(a) == position_of(b) &&
         (!is_in_node(a) || (a->container.node == b->container.node && a->key == b->key));
}

// A hash set of the changes kept so far: each slot has a position in the journal plus one, or 0.
// Returns the slot for this change's place.
static size_t *slot_for(const talus_store *store, size_t *set, size_t size,
                        const talus_change *change) {
  uint64_t hash = talus_seed_derive(change->kind, position_of(change));
  if (is_in_node(change))
    hash = talus_seed_derive(hash ^ (uintptr_t)change->container.node, change->key);
  size_t slot = hash % size;
  while (set[slot] && !same_place(&store->journal.items[set[slot] - 1], change)) {
    slot = (slot + 1) % size;
  }
  return &set[slot];
}

// Only the first change to each place matters, and only to nodes that the checkpoint knows.
static void keep_first_changes(talus_store *store, size_t *set, size_t size) {
  size_t kept = 0;
  for (size_t i = 0; i < store->journal.count; i++) {
    talus_change change = store->journal.items[i];
    bool is_to_new_node = is_in_node(&change) && !change.container.node->in_checkpoint;
    size_t *slot = is_to_new_node ? NULL : slot_for(store, set, size, &change);
    if (slot && (!*slot || (is_in_node(&change) && change.container.node->is_reached))) {
      store->journal.items[kept++] = change;
      *slot = kept;
    } else {
      talus_change_release(store->heap, &change);
    }
  }
  store->journal.count = kept;
}

static bool added_a_key(const talus_change *change) {
  return change->kind == TALUS_CHANGE_FIELD && change->value.kind == TALUS_NIL &&
         !change->container.node->is_reached;
}

static void drop_keys_that_came_and_went(talus_store *store) {
  size_t kept = 0;
  for (size_t i = 0; i < store->journal.count; i++) {
    talus_change change = store->journal.items[i];
    if (added_a_key(&change) &&
        talus_table_get(change.container.table, change.key).kind == TALUS_NIL) {
      talus_change_release(store->heap, &change);
    } else {
      store->journal.items[kept++] = change;
    }
  }
  store->journal.count = kept;
}

// Added keys go last, to be undone first: a table then never has to hold more than it once did.
static void put_added_keys_last(talus_store *store) {
  talus_change *changes = store->journal.items;
  for (size_t i = 0, front = 0; i < store->journal.count; i++) {
    if (added_a_key(&changes[i])) continue;
    talus_change change = changes[i];
    changes[i] = changes[front];
    changes[front++] = change;
  }
}

void talus_checkpoint_compact(talus_store *store) {
  // Streams are saved free of charge, so the changes are counted as well.
  store->built_since_compaction += store->budget.built;
  size_t kept = store->changes_after_compaction, added = store->journal.count - kept;
  uint64_t grown = store->built_since_compaction + added * sizeof(talus_change);
  if (grown < LIGHT_JOURNAL + 2 * kept * sizeof(talus_change)) return;
  size_t size = store->journal.count * 2 + 1;
  size_t *set = talus_heap_try(store->heap, NULL, 0, size * sizeof *set);
  if (!set) return;
  memset(set, 0, size * sizeof *set);
  flag_shifted_lists(store, true);
  keep_first_changes(store, set, size);
  talus_heap_free(store->heap, set, size * sizeof *set);
  drop_keys_that_came_and_went(store);
  put_added_keys_last(store);
  flag_shifted_lists(store, false);
  store->built_since_compaction = 0;
  store->changes_after_compaction = store->journal.count;
}

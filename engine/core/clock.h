// The clock: `state.clock = { turn = 0, scheduled = { [turn] = { action, ... } } }`.
//
// It is ordinary state, so it rolls back and hashes with the rest. Calls that return false have set
// `heap->error`; roll back.
#ifndef TALUS_CORE_CLOCK_H
#define TALUS_CORE_CLOCK_H

#include "core/store.h"

// How deep a scheduled action may be: the state, the clock and two tables are above it.
enum { TALUS_SCHEDULED_LEVELS = TALUS_MAX_DEPTH - 3 };

bool talus_clock_init(talus_store *store);

static inline int64_t talus_clock_turn(const talus_store *store) {
  return (int64_t)talus_table_get(store->clock, store->turn_key).number;
}

// For whatever lets a rule learn what a table holds, in case that is the watched clock (heap.h).
static inline void talus_clock_note_look(talus_heap *heap, const void *table) {
  if (table == heap->watched_clock) heap->clock_looks++;
}

// `action` is a new tree, borrowed, and `turns` is at least 1.
bool talus_clock_schedule(talus_store *store, int64_t turns, talus_value action);

// A scheduled action that can be cancelled has its name under this key.
#define TALUS_SCHEDULED_NAME "talus/name"

// Drops every action that has that name, and counts them.
bool talus_clock_cancel(talus_store *store, const talus_string *name, size_t *count);

#define TALUS_TICK_TYPE "talus/tick"

// Starts the next turn, and takes its list of actions out of the state. `due` is nil if there are
// none, and otherwise valid until the transaction ends or this is rolled back.
bool talus_clock_tick(talus_store *store, talus_value *due);

#endif

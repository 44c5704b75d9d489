// The states that a game has been seen to reach, and a way to put the store in any of them.
//
// Copying the store for each state would cost the size of the world. So a state is kept as the edit
// (core/edit.h) that first led to it, which makes the states a tree. The store gets from one to
// another by undoing edits up to their common ancestor, and redoing those that lead down.
//
// Equal states are found by a hash that costs what the round changed (difference.h).
//
// A round that ticks the clock would never meet an earlier state again. So the turn is left out of
// the hash, and the clock is watched. If a rule looks at it, the caller must start again, with
// `counts_turn`.
#ifndef TALUS_ODDS_STATES_H
#define TALUS_ODDS_STATES_H

#include "odds/difference.h"

typedef struct talus_state {
  talus_edit edit;            // From its parent.
  struct talus_state *parent; // NULL at the root.
  size_t depth;
  uint64_t hash;
} talus_state;

typedef struct {
  talus_store *store;
  talus_state root, *current;
  talus_table *numbers; // That the caller has given the states, by their hashes. The root's is 1.
  talus_difference difference;
  bool counts_turn;
  const void *outer_clock; // What was watched before.
  uint64_t clock_looks;    // At the start.
} talus_states;

// The root is the store's present state. Free it even if this fails, with `heap->error` set.
bool talus_states_init(talus_states *states, talus_store *store, bool counts_turn);

// Puts the store back at the root. The other states are the caller's to free, after this.
void talus_states_free(talus_states *states);
void talus_state_free(talus_heap *heap, talus_state *state);

// No round may be open. Returns how many edits lay on the way.
size_t talus_states_go_to(talus_states *states, talus_state *state);

// Takes back the round that began at `start`, and returns the number of the state that it led to.
// A state that was not seen before gets the number `fresh`, and `*added` is set to it. Returns 0
// with `heap->error` set on failure.
size_t talus_states_find(talus_states *states, const talus_savepoint *start, size_t fresh,
                         talus_state **added);

static inline bool talus_states_need_turn(const talus_states *states) {
  return !states->counts_turn && states->store->heap->clock_looks != states->clock_looks;
}

#endif

#include "odds/states.h"

#include "core/journal.h"

bool talus_states_init(talus_states *states, talus_store *store, bool counts_turn) {
  talus_heap *heap = store->heap;
  *states = (talus_states){.store = store,
                           .current = &states->root,
                           .numbers = talus_table_new(heap, 0),
                           .counts_turn = counts_turn,
                           .outer_clock = heap->watched_clock};
  if (!counts_turn) {
    // Only one clock can be watched, so whoever was watching another must assume the worst.
    heap->clock_looks += states->outer_clock && states->outer_clock != store->clock;
    heap->watched_clock = store->clock;
  }
  states->clock_looks = heap->clock_looks;
  // A paused store is in the middle of a round, so no round can lead back to it.
  return states->numbers &&
         (store->pause || talus_table_put(heap, states->numbers, 1, talus_number(1)));
}

void talus_states_free(talus_states *states) {
  talus_heap *heap = states->store->heap;
  heap->watched_clock = states->outer_clock;
  talus_states_go_to(states, &states->root);
  if (states->numbers) talus_node_release(heap, &states->numbers->node);
  talus_vector_free(heap, &states->difference);
}

void talus_state_free(talus_heap *heap, talus_state *state) {
  talus_edit_free(heap, &state->edit);
  talus_heap_free(heap, state, sizeof *state);
}

// The way down is kept by turning the links to parents round, and they are turned back on the way.
size_t talus_states_go_to(talus_states *states, talus_state *state) {
  talus_state *below = NULL;
  size_t length = 0;
  for (; state != states->current; length++) {
    if (states->current->depth > state->depth) {
      talus_edit_flip(states->store, &states->current->edit);
      states->current = states->current->parent;
      continue;
    }
    talus_state *parent = state->parent;
    state->parent = below;
    below = state;
    state = parent;
  }
  while (below) {
    talus_state *next = below->parent;
    below->parent = states->current;
    talus_edit_flip(states->store, &below->edit);
    states->current = below;
    below = next;
  }
  return length;
}

// The state's edit still borrows its changes from the journal.
static talus_state *add_state(talus_states *states, talus_state state, size_t number) {
  talus_heap *heap = states->store->heap;
  talus_state *added = talus_heap_allocate(heap, sizeof state);
  if (added &&
      talus_table_put(heap, states->numbers, state.hash | 1, talus_number((double)number)) &&
      talus_edit_own(heap, &state.edit)) {
    *added = state;
    return added;
  }
  if (added) talus_heap_free(heap, added, sizeof state);
  return NULL;
}

size_t talus_states_find(talus_states *states, const talus_savepoint *start, size_t fresh,
                         talus_state **added) {
  talus_store *store = states->store;
  talus_state *from = states->current;
  talus_state state = {talus_edit_borrow(store, start), from, from->depth + 1, from->hash};
  const talus_table *ignored = states->counts_turn ? NULL : store->clock;
  if (!talus_difference_find(store, &state.edit, ignored, &states->difference)) return 0;
  state.hash += talus_difference_hash(&states->difference);
  talus_edit_flip(store, &state.edit);
  state.hash -= talus_difference_hash(&states->difference);
  size_t number = (size_t)talus_table_get(states->numbers, state.hash | 1).number;
  *added = number ? NULL : add_state(states, state, fresh);
  talus_journal_forget(store, start->changes);
  return *added ? fresh : number;
}

// Whole trees of values: their weight, their depth, their paths and copies of them.
#ifndef TALUS_CORE_TREE_H
#define TALUS_CORE_TREE_H

#include "core/budget.h"
#include "core/grid.h"
#include "core/table.h"

// Weight is what limits.memory counts: close to the real bytes, but a function of the value alone.
// A string counts in every place that holds it.
enum { TALUS_NODE_WEIGHT = 64, TALUS_ENTRY_WEIGHT = 32, TALUS_CELL_WEIGHT = 16 };

static inline uint64_t talus_text_weight(talus_value value) {
  return value.kind == TALUS_STRING ? value.string->length : 0;
}

// Without the node that it may hold.
static inline uint64_t talus_entry_weight(talus_key key, talus_value value) {
  if (value.kind == TALUS_NIL) return 0;
  return TALUS_ENTRY_WEIGHT + talus_text_weight(talus_key_value(key)) + talus_text_weight(value);
}

// Of the value and all its descendants.
uint64_t talus_tree_weight(talus_value value);

// Deep equality. Neither is in an open draft.
bool talus_tree_equal(talus_value a, talus_value b);

// The number of its ancestors: 0 for the state, 1 for a slice.
int talus_tree_depth(const talus_node *node);

talus_node *talus_tree_root(talus_node *node);

// Puts the keys that lead from the node's root to the node in front of the error's path.
void talus_error_prepend_path_to(talus_error *error, const talus_node *node);

// The rest return false with `heap->error` set, its path leading from `value` to the fault.
// `levels` is how many nodes deep the value may be.

// A deep copy that the caller owns.
bool talus_tree_copy(talus_budget *budget, talus_value value, int levels, talus_value *copy);

// Fails if the value is too deep, or if it holds `container`, into which it is about to be put.
bool talus_tree_check_fit(talus_budget *budget, talus_value value, int levels,
                          const talus_table *container);

#define talus_fail_cycle(error)                                                                    \
  talus_fail(error, TALUS_INVALID_VALUE,                                                           \
             "a table that contains itself (a cycle) can't be stored; refer to things by id")

#endif

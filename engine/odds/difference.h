// Telling equal states apart from unequal ones, at a cost that follows what has changed.
//
// A state's hash is a sum, with a term for each of its values and the path to it. So the hashes of
// two states differ only by what the topmost changed slots hold in each.
#ifndef TALUS_ODDS_DIFFERENCE_H
#define TALUS_ODDS_DIFFERENCE_H

#include "core/edit.h"

typedef struct {
  uint64_t path;
  const talus_change *change;
} talus_slot_change;

// All zeros is empty; free it with talus_vector_free.
typedef TALUS_VECTOR(talus_slot_change) talus_difference;

// Finds the slots of an edit that is done, but for those of `ignored`, which may be NULL. On
// failure, sets `heap->error`.
bool talus_difference_find(talus_store *store, const talus_edit *edit, const talus_table *ignored,
                           talus_difference *difference);

// What those slots add to the hash now, whether the edit is done or undone.
uint64_t talus_difference_hash(const talus_difference *difference);

#endif

// Pairs: how the trials of one point differ from the same trials of the first point.
//
// Trial n has the same dice at both, so the two mostly go up and down together, and their
// difference is known far better than either. lua/talus/report/differences.lua has the formula.
//
// Here every metric is kept as a series or a breakdown, since only counts and sums are needed. A
// number or a boolean is a series of one point, and a category is a breakdown with a 1 for its
// name.
#ifndef TALUS_SIM_PAIRS_H
#define TALUS_SIM_PAIRS_H

#include "sim/tally.h"

typedef enum {
  TALUS_PAIRED,     // Where both gave a value: this point's less the first's.
  TALUS_ONLY_FIRST, // The values that have no partner.
  TALUS_ONLY_OWN,
  TALUS_PAIRING_COUNT,
} talus_pairing;

// Their heap is that of the first point's metrics.
typedef struct {
  talus_tally tallies[TALUS_PAIRING_COUNT];
} talus_pairs;

// Those of a later point, which has another heap.
typedef struct {
  const talus_heap *heap;
  const talus_entry *entries;
  size_t count;
} talus_own_metrics;

// Adds the metrics of one trial. False for want of memory.
bool talus_pairs_add(talus_pairs *pairs, uint64_t trial, const talus_table *first,
                     talus_own_metrics own);

#endif

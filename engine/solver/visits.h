// How often best play comes to each position of a solved graph.
#ifndef TALUS_SOLVER_VISITS_H
#define TALUS_SOLVER_VISITS_H

#include "solver/graph.h"

typedef struct {
  double mean;    // In a game.
  double arrived; // What is still to be passed on.
} talus_visits;

// `visits` has one for each position. Play is counted only while it can still end. On failure, sets
// `heap->error`.
bool talus_count_visits(talus_heap *heap, const talus_graph *graph, uint32_t start,
                        talus_visits *visits);

#endif

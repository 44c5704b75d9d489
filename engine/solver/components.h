// Solves a graph a strongly connected component at a time, from the end of the game backwards.
//
// Most of a game has no cycles, so most components are single positions, which one look solves.
#ifndef TALUS_SOLVER_COMPONENTS_H
#define TALUS_SOLVER_COMPONENTS_H

#include "core/budget.h"
#include "solver/graph.h"

// The positions before `first` are solved, and it leads to all those after it. On failure, sets
// `heap->error`.
bool talus_solve_graph(talus_graph *graph, const talus_budget *budget, uint32_t first);

#endif

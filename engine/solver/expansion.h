// Finding a game's graph, by playing every round in every way.
//
// The explorer (odds/explorer.h) runs a round once for each way that its dice can fall and its
// questions can be answered. Each question of a side becomes a position, and all the draws between
// two positions become one arc. States are merged between rounds (odds/states.h).
//
// States are explored depth first. So the store is always near the next one, and the edit that
// leads to a state can be freed as soon as all below it is done.
#ifndef TALUS_SOLVER_EXPANSION_H
#define TALUS_SOLVER_EXPANSION_H

#include "solver/solution.h"

// The keys of the store's position, and of the round that it is in.
typedef struct {
  uint64_t key, round_key;
} talus_root;

// Adds that position, and then all that follow from it and are new. If a rule looks at the turn
// when that does not count, it stops and sets `*needs_turn`. After that or a failure, the solution
// is to be cleared.
bool talus_expand(talus_solution *solution, talus_store *store, const talus_goal *goal,
                  talus_root root, bool *needs_turn);

#endif

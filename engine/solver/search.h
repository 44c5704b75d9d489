// Monte Carlo tree search, for games that are too large to solve.
//
// An iteration plays the game from the store's question to its end, on dice of its own. At each
// question of a side that it has met before, it takes the option with the best upper confidence
// bound (UCB1). The first question that is new joins the tree, and from there the sides play at
// random. The score is then credited to each option that was taken in the tree.
//
// A question is known by the state, so ways that lead to the same state share what they learn. But
// where part of the state is dealt again for each iteration, that would let the bot act on what it
// can't see. There a question is known only by the sides' questions and answers before it.
#ifndef TALUS_SOLVER_SEARCH_H
#define TALUS_SOLVER_SEARCH_H

#include "solver/goal.h"

typedef struct {
  uint32_t iterations;
  uint32_t rounds; // In an iteration, at most.
  uint64_t seed;
  bool has_hidden_state;
} talus_search_options;

// The store is paused at a question of one of the sides. False with `heap->error` set, unless the
// game failed in a way of its own.
bool talus_search(talus_store *store, const talus_goal *goal, talus_search_options options,
                  size_t *choice);

#endif

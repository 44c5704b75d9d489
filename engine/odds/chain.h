// The Markov chain that a survey builds.
#ifndef TALUS_ODDS_CHAIN_H
#define TALUS_ODDS_CHAIN_H

#include "odds/states.h"

typedef struct {
  size_t to;
  double p;
} talus_transition;

// Where one round leads from a state.
typedef struct {
  size_t first_transition, transition_count;
} talus_round_transitions;

typedef struct {
  talus_state *state;            // NULL for an outcome.
  talus_round_transitions found; // Elimination leaves these as they were.
  double rounds;                 // The mean number that its transitions take.
  uint64_t last_sweep;           // In which it was visited.
  size_t first_transition, transition_count;
  size_t last_arrival; // The latest transition to it, from 1. The runs of one state share that.
  double residual;     // The chance that it is left by a run that was not explored.
  double mass;         // What has arrived, and has not been passed on.
  bool is_explored;
} talus_chain_node;

// Nodes are numbered from 1, and the first is the state at the start.
typedef struct {
  TALUS_VECTOR(talus_chain_node) nodes;
  TALUS_VECTOR(talus_transition) transitions;
} talus_chain;

static inline talus_chain_node *talus_chain_at(const talus_chain *chain, size_t number) {
  return &chain->nodes.items[number - 1];
}

// Replaces transitions back to explored states with where those lead in the end, so that mass stops
// going round. It does as many as the work allows, and the odds stay the same however many that is.
// Fails only for want of memory.
bool talus_chain_eliminate_cycles(talus_chain *chain, const talus_budget *budget,
                                  uint64_t most_work);

// rounds.c: adds to an empty list the chance that the game ends in its first round, its second and
// so on, until less than the tolerance is still moving or the work is too much. It uses the nodes'
// mass. Fails only for want of memory.
typedef TALUS_VECTOR(double) talus_round_odds;
bool talus_chain_count_rounds(talus_heap *heap, talus_chain *chain, double tolerance,
                              talus_round_odds *odds);

#endif

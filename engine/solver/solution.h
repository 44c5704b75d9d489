// A solution: the value and the best option of every position that it has been led to.
//
// It grows. Asked about a position that it lacks, it finds all that follow from there and are new
// (expansion.h), and solves those (components.h). So its policy has an answer everywhere, even
// after a move that the model of another player would never make.
//
// A rule may keep anything in its own variables, so a question is known by how it came about: its
// `key` is a hash of the state at the start of the round, and of the draws and answers since. That
// needs the round to be a run of its own. For a question that is asked deep in some other action,
// there is the `question_key`, a hash of just the question and the state at that moment. It is used
// only if all the positions that have it agree.
//
// Calls that return false have set `heap->error`, unless the game failed in a way of its own.
#ifndef TALUS_SOLVER_SOLUTION_H
#define TALUS_SOLVER_SOLUTION_H

#include "solver/goal.h"
#include "solver/graph.h"

// Set the first three; for the rest, all zeros is empty.
typedef struct {
  double tolerance;
  uint64_t most_positions;
  bool keeps_questions;

  talus_graph graph;
  talus_table *by_key, *by_question_key; // The positions. The second is filled only on demand.
  size_t listed_by_question;
  talus_table *questions, *question_numbers; // Without their data: a list, and by their checksums.
  bool counts_turn;                          // See odds/states.h.
  uint64_t runs;
} talus_solution;

// How the action that the store is paused in compares with the game's own.
typedef struct {
  uint64_t hash;     // 0 if it is that action, or there is no pause.
  bool may_hold_own; // If so, the question may have been asked by the game's action within it.
} talus_paused_action;

// Gives the position that the store is in, which it solves if it must. That is the question, if the
// store is paused. After a failure the solution is still sound.
bool talus_solution_find(talus_solution *solution, talus_store *store, const talus_goal *goal,
                         talus_paused_action action, uint32_t *position);

// The mean score if that option is taken once, and play is best from then on.
double talus_solution_option_value(const talus_solution *solution, uint32_t position,
                                   uint32_t option);

// Leaves it empty.
void talus_solution_clear(talus_heap *heap, talus_solution *solution);

// The key of a question. `start` is that of its round, and `path` that of its transcript.
static inline uint64_t talus_position_key(uint64_t start, uint64_t path, uint64_t question) {
  return path ? talus_seed_derive(talus_seed_derive(start, path), question) : start;
}

#endif

// What the solver and the search are to play for.
#ifndef TALUS_SOLVER_GOAL_H
#define TALUS_SOLVER_GOAL_H

#include "odds/game.h"

typedef struct {
  talus_game *game;   // Its outcomes are scores.
  talus_table *sides; // By who is asked: 1 to maximise, or -1 to minimise.
} talus_goal;

// 0 for anyone else.
static inline int talus_side_of(const talus_goal *goal, const talus_question *question) {
  return (int)talus_number_or(talus_table_field(goal->sides, question->who.string), 0);
}

#endif

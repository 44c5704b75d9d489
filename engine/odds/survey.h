// A survey works out the exact odds of a game's outcomes.
//
// The game is a Markov chain. Its nodes are the states that a round can start from, and the
// outcomes. Each state is explored once (explorer.h), which gives its transitions: its chance of
// leading to each other node.
//
// The chain may be endless, so it is built only as far as it matters. All the probability mass
// starts at the first state. Each sweep passes the mass of every explored state along its
// transitions, and explores the states that have gathered enough to be worth it. Mass that reaches
// an outcome stays there, and the survey ends when hardly any is still moving. If it goes round a
// cycle many times, the cycle is solved directly (elimination.c).
//
// What is left out, for being unlikely or for want of runs or memory, is the residual. The odds are
// never rescaled to hide it.
#ifndef TALUS_ODDS_SURVEY_H
#define TALUS_ODDS_SURVEY_H

#include "odds/chain.h"
#include "odds/game.h"

typedef struct {
  double tolerance;
  uint64_t most_runs;
} talus_survey_options;

// Which limit, if any, has kept it from going on.
typedef enum {
  TALUS_CAP_NONE,
  TALUS_CAP_RUNS,
  TALUS_CAP_MEMORY,
  TALUS_CAP_WORK,
  TALUS_CAP_DEFINED, // That on the runs of a function of random.define.
} talus_survey_cap;

typedef struct {
  // The probability of each outcome that was reached, which the game gives as a whole number. The
  // caller releases it.
  talus_table *p;
  double residual;
  uint64_t runs;
  talus_survey_cap cap;
  // Only if the game repeats. The caller frees the list.
  talus_round_odds rounds;
  double mean_rounds;
} talus_survey_result;

// Leaves the store as it was. Fails as the game's `play` does, or with `heap->error` set.
bool talus_survey(talus_store *store, talus_game *game, talus_survey_options options,
                  talus_survey_result *result);

#endif

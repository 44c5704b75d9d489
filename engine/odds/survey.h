// A survey: the exact odds of an action, perhaps repeated until something holds.
//
// Each state that a round can start from is explored once, which gives its chance of leading to
// each other state and to each ending. Probability is then passed along those ways until hardly any
// is still under way; cycles that make that slow are cut (stops.h). A state is kept as the edit
// that first led to it, so the store gets from one to another by undoing and redoing.
//
// A round that ticks would never meet an earlier state again. So the turn is left out of what makes
// states equal, until it turns out that the rule looks at it.
//
// The host does each run: ask for it, dispatch, and say how it ended. Calls that return false have
// set `heap->error`.
#ifndef TALUS_ODDS_SURVEY_H
#define TALUS_ODDS_SURVEY_H

#include "odds/difference.h"
#include "odds/explorer.h"

// A state or an ending. They are numbered from 1, and the first is the state at the start.
typedef struct talus_stop talus_stop;
typedef struct talus_way talus_way;

typedef struct {
  double tolerance;
  uint64_t most_runs;
  bool repeats, counts_turn;
} talus_survey_options;

typedef struct {
  talus_explorer explorer;
  talus_survey_options options;
  TALUS_VECTOR(talus_stop) stops;
  TALUS_VECTOR(talus_way) ways;
  talus_table *stop_numbers; // Of states, by their marks.
  talus_difference difference;
  TALUS_VECTOR(size_t) lap, next_lap; // The states that have probability waiting.
  size_t position;                    // In the lap.
  size_t here, exploring;             // The state that the store is in; and again, or 0.
  double threshold;                   // No state with less waiting is explored in this lap.
  double lost;
  bool first_reseeds; // The first round does, and more rounds follow.
  uint64_t runs, work, work_at_last_cut, weight;
  const void *outer_clock; // What was watched before.
  uint64_t clock_looks;    // At the start.
} talus_survey;

// Free it even if this fails. Freeing brings the store back to the start, if no run is open.
bool talus_survey_init(talus_survey *s, talus_store *store, talus_survey_options options);
void talus_survey_free(talus_survey *s);

// Puts the store in the state for the next run, if there is one.
bool talus_survey_start_run(talus_survey *s, bool *has_run);

// Returns the number of a new one, or 0.
size_t talus_survey_add_ending(talus_survey *s);

// `ending` is 0 if there are more rounds to come. Either way, roll back to `start` afterwards.
bool talus_survey_end_run(talus_survey *s, const talus_savepoint *start, size_t ending);

// Between runs. If the turn has come to matter, it starts again, with no endings.
bool talus_survey_reconsider(talus_survey *s, bool *has_restarted);

// Once there are no more runs.
double talus_survey_odds_of(const talus_survey *s, size_t ending);
double talus_survey_residual(const talus_survey *s);

#endif

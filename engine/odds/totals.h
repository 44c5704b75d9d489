// The odds of dice notation, by convolution and order statistics.
#ifndef TALUS_ODDS_TOTALS_H
#define TALUS_ODDS_TOTALS_H

#include "core/budget.h"
#include "core/notation.h"

typedef struct {
  int64_t value;
  double p;
} talus_share;

// All zeros is empty; free its list with talus_vector_free.
typedef struct {
  TALUS_VECTOR(talus_share) shares; // From the lowest value up. None has a probability of 0.
  double residual;                  // What endless explosions leave out.
} talus_totals_odds;

// On failure, sets `heap->error` and leaves nothing to free. Work is paid for before it is done.
bool talus_notation_odds(talus_budget *budget, const talus_notation *notation,
                         talus_totals_odds *odds);

#endif

// The odds of one term of dice notation:
//
//   term.c   follows single dice through the suffixes that neither keep nor drop
//   pool.c   follows a term's dice together, as far as its last selection
//   ranks.c  sums the dice of certain ranks, by order statistics
#ifndef TALUS_ODDS_TERM_H
#define TALUS_ODDS_TERM_H

#include "core/notation.h"
#include "odds/distribution.h"

typedef struct {
  talus_calculation *r;
  talus_distribution faces; // Of a fresh die.
  int depth;                // Of recursion over its suffixes.
} talus_term_odds;

// Dice that are independent, and alike.
typedef struct {
  int64_t count;
  talus_distribution values; // They add up to 1.
} talus_batch;

// Ranks count from 0, at the lowest die. The second is past the last.
typedef struct {
  int64_t first, end;
} talus_ranks;

// Those that are left by a suffix that keeps or drops.
talus_ranks talus_ranks_narrow(talus_ranks ranks, const talus_op *op);

// False, with the calculation halted, if it has recurred too deep. Otherwise lower `depth`
// afterwards.
bool talus_term_descend(talus_term_odds *t);

// These give a distribution that the caller owns.

// `dice` is the term's first operation.
talus_distribution talus_term_total(talus_calculation *r, const talus_op *dice);

// What a die with those values shows after a reroll, a compounding or a clamp.
talus_distribution talus_term_change(talus_term_odds *t, const talus_op *op,
                                     const talus_distribution *values);

// What a die with those values adds to the total, with `op` still to come and no selection.
talus_distribution talus_term_score(talus_term_odds *t, const talus_op *op,
                                    const talus_distribution *values);

// These add `weight` times the distribution of the total of some dice.

// There is a selection from `op` on.
void talus_pool_add(talus_term_odds *t, const talus_op *op, const talus_batch *pool, size_t count,
                    double weight, talus_distribution *total);

// Each of the group's rolls is a batch of one.
void talus_pool_add_group(talus_calculation *r, const talus_op *group, talus_batch *rolls,
                          talus_distribution *total);

// Only those of the ranks stand, and there is no selection from `op` on.
void talus_ranks_add(talus_term_odds *t, const talus_op *op, const talus_batch *pool, size_t count,
                     talus_ranks ranks, double weight, talus_distribution *total);

#endif

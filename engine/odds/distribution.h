// Distributions: a probability for each of a run of whole numbers, and the arithmetic of them.
//
// Nothing here returns a failure. Running out of memory or steps halts the calculation, and from
// then on every result is empty.
#ifndef TALUS_ODDS_DISTRIBUTION_H
#define TALUS_ODDS_DISTRIBUTION_H

#include "core/budget.h"
#include "core/notation.h"

// An endless chain of explosions is followed until what is left is less likely than this.
#define TALUS_NEGLIGIBLE 1e-15

typedef struct {
  talus_budget *budget;
  bool is_halted; // `heap->error` says why.
  bool is_cut;    // Something negligible has been left out.
} talus_calculation;

// All zeros is empty. The probabilities need not add up to 1.
typedef struct {
  int64_t low;
  size_t count;
  double *p;
} talus_distribution;

// Pays for so many multiplications, before they are done. Returns whether to go on.
bool talus_calculation_spend(talus_calculation *r, double operations);

// Zeroed; NULL once it is halted.
void *talus_calculation_allocate(talus_calculation *r, size_t count, size_t size);

static inline int64_t talus_distribution_high(const talus_distribution *s) {
  return s->low + (int64_t)s->count - 1;
}

void talus_distribution_free(talus_calculation *r, talus_distribution *s);
double talus_distribution_mass(const talus_distribution *s);

// Makes room for those values. Growing copies it, so it is quicker to do this once.
bool talus_distribution_cover(talus_calculation *r, talus_distribution *s, int64_t low,
                              int64_t high);

void talus_distribution_add_point(talus_calculation *r, talus_distribution *to, int64_t value,
                                  double p);

// Adds `weight` times a distribution, or times that of the sum of two.
void talus_distribution_add(talus_calculation *r, talus_distribution *to,
                            const talus_distribution *a, double weight);
void talus_distribution_add_sum(talus_calculation *r, talus_distribution *to,
                                const talus_distribution *a, const talus_distribution *b,
                                double weight);

// The rest give a distribution that the caller owns.

talus_distribution talus_distribution_even(talus_calculation *r, int64_t low, int64_t high);

// What the operation matches, or what it doesn't.
talus_distribution talus_distribution_part(talus_calculation *r, const talus_distribution *s,
                                           const talus_op *op, bool matches);

// Of the sum of so many.
talus_distribution talus_distribution_times(talus_calculation *r, const talus_distribution *s,
                                            int64_t times);

// Of the sum of draws that go on while they are from `again`, and end with one from `last`.
talus_distribution talus_distribution_chain(talus_calculation *r, const talus_distribution *again,
                                            const talus_distribution *last);

// Of how many of `n` tries succeed.
talus_distribution talus_distribution_binomial(talus_calculation *r, int64_t n, double chance);

#endif

// Spreads: a probability for each of a run of whole numbers, and the arithmetic of them.
//
// Nothing here returns a failure. Running out of memory or steps halts the reckoning, and from then
// on every result is empty.
#ifndef TALUS_ODDS_SPREAD_H
#define TALUS_ODDS_SPREAD_H

#include "core/budget.h"
#include "core/notation.h"

// An endless chain of explosions is followed until what is left is less likely than this.
#define TALUS_NEGLIGIBLE 1e-15

typedef struct {
  talus_budget *budget;
  bool is_halted; // `heap->error` says why.
  bool is_cut;    // Something negligible has been left out.
} talus_reckoning;

// All zeros is empty. The probabilities need not add up to 1.
typedef struct {
  int64_t low;
  size_t count;
  double *p;
} talus_spread;

// Pays for so many multiplications, before they are done. Returns whether to go on.
bool talus_reckon(talus_reckoning *r, double operations);

// Zeroed; NULL once it is halted.
void *talus_reckon_allocate(talus_reckoning *r, size_t count, size_t size);

static inline int64_t talus_spread_high(const talus_spread *s) {
  return s->low + (int64_t)s->count - 1;
}

void talus_spread_free(talus_reckoning *r, talus_spread *s);
double talus_spread_mass(const talus_spread *s);

void talus_spread_add_point(talus_reckoning *r, talus_spread *to, int64_t value, double p);

// Adds `weight` times a spread, or times that of the sum of two.
void talus_spread_add(talus_reckoning *r, talus_spread *to, const talus_spread *a, double weight);
void talus_spread_add_sum(talus_reckoning *r, talus_spread *to, const talus_spread *a,
                          const talus_spread *b, double weight);

// The rest give a spread that the caller owns.

talus_spread talus_spread_even(talus_reckoning *r, int64_t low, int64_t high);

// What the operation matches, or what it doesn't.
talus_spread talus_spread_part(talus_reckoning *r, const talus_spread *s, const talus_op *op,
                               bool matches);

// Of the sum of so many.
talus_spread talus_spread_times(talus_reckoning *r, const talus_spread *s, int64_t times);

// Of the sum of draws that go on while they are from `again`, and end with one from `last`.
talus_spread talus_spread_chain(talus_reckoning *r, const talus_spread *again,
                                const talus_spread *last);

// Of how many of `n` tries succeed.
talus_spread talus_spread_binomial(talus_reckoning *r, int64_t n, double chance);

#endif

#include "odds/distribution.h"

#include <string.h>

enum { OPERATIONS_PER_STEP = 32, OPERATIONS_PER_CELL = 16 };

// The product of two that are smaller would not be a normal number, and those are slow.
static const double least_kept = 1e-290;

bool talus_calculation_spend(talus_calculation *r, double operations) {
  double steps = 1 + operations / OPERATIONS_PER_STEP;
  r->is_halted =
      r->is_halted || !talus_budget_step(r->budget, (uint64_t)(steps < 1e16 ? steps : 1e16));
  return !r->is_halted;
}

void *talus_calculation_allocate(talus_calculation *r, size_t count, size_t size) {
  if (!talus_calculation_spend(r,
                               (double)count * (double)size / sizeof(double) * OPERATIONS_PER_CELL))
    return NULL;
  void *block = talus_heap_allocate(r->budget->heap, count * size);
  r->is_halted = !block;
  return block ? memset(block, 0, count * size) : NULL;
}

void talus_distribution_free(talus_calculation *r, talus_distribution *s) {
  talus_heap_free(r->budget->heap, s->p, s->count * sizeof *s->p);
  *s = (talus_distribution){0};
}

double talus_distribution_mass(const talus_distribution *s) {
  double mass = 0;
  for (size_t i = 0; i < s->count; i++) mass += s->p[i];
  return mass;
}

bool talus_distribution_cover(talus_calculation *r, talus_distribution *s, int64_t low,
                              int64_t high) {
  if (s->count && low >= s->low && high <= talus_distribution_high(s)) return !r->is_halted;
  if (s->count && s->low < low) low = s->low;
  if (s->count && talus_distribution_high(s) > high) high = talus_distribution_high(s);
  talus_distribution wider = {low, (size_t)(high - low + 1), NULL};
  wider.p = talus_calculation_allocate(r, wider.count, sizeof *wider.p);
  if (!wider.p) return false;
  if (s->count) memcpy(wider.p + (s->low - low), s->p, s->count * sizeof *s->p);
  talus_distribution_free(r, s);
  *s = wider;
  return true;
}

// A view of it, without the ends that have nothing.
static talus_distribution trimmed(const talus_distribution *s, double weight) {
  talus_distribution view = *s;
  while (view.count && view.p[view.count - 1] * weight < least_kept) view.count--;
  for (; view.count && view.p[0] * weight < least_kept; view.count--) {
    view.p++;
    view.low++;
  }
  return view;
}

void talus_distribution_add_point(talus_calculation *r, talus_distribution *to, int64_t value,
                                  double p) {
  if (p > 0 && talus_distribution_cover(r, to, value, value)) to->p[value - to->low] += p;
}

void talus_distribution_add_sum(talus_calculation *r, talus_distribution *to,
                                const talus_distribution *a, const talus_distribution *b,
                                double weight) {
  const talus_distribution outer = trimmed(a->count < b->count ? a : b, weight);
  const talus_distribution inner = trimmed(a->count < b->count ? b : a, weight);
  if (!outer.count || !inner.count ||
      !talus_calculation_spend(r, (double)outer.count * (double)inner.count +
                                      (double)(a->count + b->count - inner.count)) ||
      !talus_distribution_cover(r, to, outer.low + inner.low,
                                talus_distribution_high(&outer) +
                                    talus_distribution_high(&inner))) {
    return;
  }
  for (size_t i = 0; i < outer.count; i++) {
    const double factor = outer.p[i] * weight;
    double *sums = to->p + (outer.low + inner.low - to->low) + i;
    for (size_t j = 0; factor > 0 && j < inner.count; j++) sums[j] += factor * inner.p[j];
  }
}

void talus_distribution_add(talus_calculation *r, talus_distribution *to,
                            const talus_distribution *a, double weight) {
  talus_distribution_add_sum(r, to, a, &(talus_distribution){0, 1, &(double){1}}, weight);
}

// Makes `*to` that of its sum with `a`.
static void convolve(talus_calculation *r, talus_distribution *to, const talus_distribution *a) {
  talus_distribution sum = {0};
  talus_distribution_add_sum(r, &sum, to, a, 1);
  talus_distribution_free(r, to);
  *to = sum;
}

talus_distribution talus_distribution_even(talus_calculation *r, int64_t low, int64_t high) {
  talus_distribution s = {0};
  talus_distribution_cover(r, &s, low, high);
  for (size_t i = 0; i < s.count; i++) s.p[i] = 1 / (double)s.count;
  return s;
}

talus_distribution talus_distribution_part(talus_calculation *r, const talus_distribution *s,
                                           const talus_op *op, bool matches) {
  talus_distribution whole = {0}, part = {0};
  talus_distribution_add(r, &whole, s, 1);
  for (size_t i = 0; i < whole.count; i++) {
    if (talus_op_matches(op, whole.low + (int64_t)i) != matches) whole.p[i] = 0;
  }
  talus_distribution_add(r, &part, &whole, 1);
  talus_distribution_free(r, &whole);
  return part;
}

talus_distribution talus_distribution_times(talus_calculation *r, const talus_distribution *s,
                                            int64_t times) {
  if (!times) return talus_distribution_even(r, 0, 0);
  talus_distribution sum = talus_distribution_times(r, s, times / 2);
  convolve(r, &sum, &sum);
  if (times % 2) convolve(r, &sum, s);
  return sum;
}

talus_distribution talus_distribution_chain(talus_calculation *r, const talus_distribution *again,
                                            const talus_distribution *last) {
  const double chance = talus_distribution_mass(again);
  talus_distribution sum = {0}, link = {0};
  talus_distribution_add(r, &link, last, 1);
  r->is_cut |= chance > 0;
  double left = 1;
  while (left > TALUS_NEGLIGIBLE && talus_calculation_spend(r, 0)) {
    talus_distribution_add(r, &sum, &link, 1);
    convolve(r, &link, again);
    left *= chance;
  }
  talus_distribution_free(r, &link);
  return sum;
}

// From the likeliest count outwards, since the chance of none or all may be too small for a double.
// No library function is used: their last digits differ from one system to the next.
talus_distribution talus_distribution_binomial(talus_calculation *r, int64_t n, double chance) {
  if (chance <= 0 || chance >= 1)
    return talus_distribution_even(r, chance > 0 ? n : 0, chance > 0 ? n : 0);
  talus_distribution s = {0};
  if (!talus_distribution_cover(r, &s, 0, n)) return s;
  const int64_t mode = (int64_t)((double)n * chance);
  const double odds = chance / (1 - chance);
  s.p[mode] = 1;
  for (int64_t k = mode; k < n && s.p[k] > least_kept; k++)
    s.p[k + 1] = s.p[k] * odds * (double)(n - k) / (double)(k + 1);
  for (int64_t k = mode; k > 0 && s.p[k] > least_kept; k--)
    s.p[k - 1] = s.p[k] / odds * (double)k / (double)(n - k + 1);
  const double mass = talus_distribution_mass(&s);
  for (size_t i = 0; i < s.count; i++) s.p[i] /= mass;
  return s;
}

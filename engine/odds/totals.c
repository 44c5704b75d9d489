// Products and large numbers leave gaps, so whole terms are combined as lists of their values.
#include "odds/totals.h"

#include <stdlib.h>

#include "odds/term.h"

enum { OPERATIONS_TO_SORT_A_PAIR = 128, OPERATIONS_TO_ADD_A_PAIR = 4 };

static bool reserve(talus_calculation *r, talus_totals_odds *odds, size_t count) {
  r->is_halted = r->is_halted || !talus_vector_reserve(r->budget->heap, &odds->shares, count);
  return !r->is_halted;
}

// It frees the distribution.
static talus_totals_odds list_of(talus_calculation *r, talus_distribution s) {
  talus_totals_odds odds = {0};
  for (size_t i = 0, count = reserve(r, &odds, s.count) ? s.count : 0; i < count; i++) {
    if (s.p[i] > 0)
      odds.shares.items[odds.shares.count++] = (talus_share){s.low + (int64_t)i, s.p[i]};
  }
  talus_distribution_free(r, &s);
  return odds;
}

static void negate(talus_totals_odds *odds) {
  talus_share *shares = odds->shares.items;
  for (size_t i = 0, end = odds->shares.count; i < end; i++, end--) {
    talus_share low = shares[i], high = shares[end - 1];
    shares[i] = (talus_share){-high.value, high.p};
    shares[end - 1] = (talus_share){-low.value, low.p};
  }
}

// Equal values are ordered too, so that they are added in the same order on every system.
static int compare_shares(const void *first, const void *second) {
  const talus_share *a = first, *b = second;
  return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                              : (a->p > b->p) - (a->p < b->p);
}

static void join_equal_values(talus_totals_odds *odds) {
  talus_share *shares = odds->shares.items;
  if (!shares) return;
  qsort(shares, odds->shares.count, sizeof *shares, compare_shares);
  size_t kept = 0;
  for (size_t i = 0; i < odds->shares.count; i++) {
    if (kept && shares[kept - 1].value == shares[i].value) {
      shares[kept - 1].p += shares[i].p;
    } else if (shares[i].p > 0) {
      shares[kept++] = shares[i];
    }
  }
  odds->shares.count = kept;
}

// The least and the greatest result. The parser has bounded them for all but exploding dice.
static bool find_range(talus_calculation *r, talus_opcode code, const talus_totals_odds *a,
                       const talus_totals_odds *b, int64_t range[2]) {
  range[0] = INT64_MAX;
  range[1] = INT64_MIN;
  if (!a->shares.items || !b->shares.items) return false; // The calculation has halted.
  for (size_t corner = 0; corner < 4 && !r->is_halted; corner++) {
    int64_t value = 0;
    r->is_halted = !talus_notation_combine(
                       code, a->shares.items[corner % 2 * (a->shares.count - 1)].value,
                       b->shares.items[corner / 2 * (b->shares.count - 1)].value, &value) &&
                   !talus_fail(&r->budget->heap->error, TALUS_LIMIT_EXCEEDED,
                               "a total could pass 2^53; use smaller numbers");
    if (value < range[0]) range[0] = value;
    if (value > range[1]) range[1] = value;
  }
  return !r->is_halted;
}

static talus_totals_odds combine(talus_calculation *r, talus_opcode code,
                                 const talus_totals_odds *a, const talus_totals_odds *b) {
  talus_totals_odds odds = {0};
  int64_t range[2];
  if (!find_range(r, code, a, b, range)) return odds;
  const double pairs = (double)a->shares.count * (double)b->shares.count;
  const bool is_dense = (double)(range[1] - range[0]) < 4 * pairs;
  if (!talus_calculation_spend(
          r, pairs * (is_dense ? OPERATIONS_TO_ADD_A_PAIR : OPERATIONS_TO_SORT_A_PAIR)))
    return odds;
  talus_distribution dense = {range[0], is_dense ? (size_t)(range[1] - range[0] + 1) : 0, NULL};
  if (is_dense) dense.p = talus_calculation_allocate(r, dense.count, sizeof *dense.p);
  if (!reserve(r, &odds, is_dense ? 0 : (size_t)pairs) || !(dense.p || odds.shares.items))
    return odds;
  for (const talus_share *x = a->shares.items; x < a->shares.items + a->shares.count; x++) {
    for (const talus_share *y = b->shares.items; y < b->shares.items + b->shares.count; y++) {
      int64_t value = code == TALUS_OP_MULTIPLY ? x->value * y->value
                      : code == TALUS_OP_ADD    ? x->value + y->value
                                                : x->value - y->value;
      if (dense.p) {
        dense.p[value - dense.low] += x->p * y->p;
      } else {
        odds.shares.items[odds.shares.count++] = (talus_share){value, x->p * y->p};
      }
    }
  }
  if (is_dense) return list_of(r, dense);
  join_equal_values(&odds);
  return odds;
}

bool talus_notation_odds(talus_budget *budget, const talus_notation *notation,
                         talus_totals_odds *odds) {
  talus_calculation r = {.budget = budget};
  talus_totals_odds stack[TALUS_NOTATION_STACK + 1] = {0}, *top = stack;
  const talus_op *ops = notation->ops.items;
  for (const talus_op *op = ops; op < ops + notation->ops.count && !r.is_halted; op++) {
    if (op->code == TALUS_OP_NUMBER) {
      *++top = list_of(&r, talus_distribution_even(&r, op->amount, op->amount));
    } else if (op->code == TALUS_OP_NEGATE) {
      negate(top);
    } else if (op->code == TALUS_OP_PLAIN_DICE || op->code == TALUS_OP_DICE) {
      *++top = list_of(&r, talus_term_total(&r, op));
    } else if (op->code < TALUS_OP_NEGATE && top > stack + 1) {
      talus_totals_odds result = combine(&r, op->code, top - 1, top);
      talus_vector_free(budget->heap, &top->shares);
      top--;
      talus_vector_free(budget->heap, &top->shares);
      *top = result;
    }
  }
  for (; r.is_halted && top > stack; top--) talus_vector_free(budget->heap, &top->shares);
  *odds = *top;
  double found = 0;
  for (size_t i = 0; i < odds->shares.count; i++) found += odds->shares.items[i].p;
  odds->residual = r.is_cut && found < 1 ? 1 - found : 0;
  return !r.is_halted;
}

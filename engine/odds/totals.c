// Products and large numbers leave gaps, so whole terms are combined as lists of their values.
#include "odds/totals.h"

#include <stdlib.h>

#include "odds/term.h"

enum {
  OPERATIONS_TO_SORT_A_PAIR = 128,
  OPERATIONS_TO_DIVIDE_A_PAIR = 32,
  OPERATIONS_TO_ADD_A_PAIR = 4
};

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

static bool combine_values(talus_calculation *r, const talus_op *op, int64_t a, int64_t b,
                           int64_t *value) {
  r->is_halted = r->is_halted || !(talus_notation_combine(op->code, a, b, value) ||
                                   talus_notation_refuse_result(r->budget->heap, op));
  return !r->is_halted;
}

// The least and the greatest result. A divisor that is near zero may give one beyond these.
static bool find_range(talus_calculation *r, const talus_op *op, const talus_totals_odds *a,
                       const talus_totals_odds *b, int64_t range[2]) {
  range[0] = INT64_MAX;
  range[1] = INT64_MIN;
  if (!a->shares.items || !b->shares.items) return false; // The calculation has halted.
  for (size_t corner = 0; corner < 4; corner++) {
    int64_t value = 0;
    if (!combine_values(r, op, a->shares.items[corner % 2 * (a->shares.count - 1)].value,
                        b->shares.items[corner / 2 * (b->shares.count - 1)].value, &value))
      return false;
    if (value < range[0]) range[0] = value;
    if (value > range[1]) range[1] = value;
  }
  return true;
}

static talus_totals_odds combine(talus_calculation *r, const talus_op *op,
                                 const talus_totals_odds *a, const talus_totals_odds *b) {
  talus_totals_odds odds = {0};
  int64_t range[2];
  if (!find_range(r, op, a, b, range)) return odds;
  const double pairs = (double)a->shares.count * (double)b->shares.count;
  const bool is_dense = (double)(range[1] - range[0]) < 4 * pairs;
  const double for_a_pair = !is_dense                          ? OPERATIONS_TO_SORT_A_PAIR
                            : op->code >= TALUS_OP_DIVIDE_DOWN ? OPERATIONS_TO_DIVIDE_A_PAIR
                                                               : OPERATIONS_TO_ADD_A_PAIR;
  talus_distribution dense = {0};
  if (!talus_calculation_spend(r, pairs * for_a_pair) ||
      !(is_dense ? talus_distribution_cover(r, &dense, range[0], range[1])
                 : reserve(r, &odds, (size_t)pairs)))
    return odds;
  for (const talus_share *x = a->shares.items; x < a->shares.items + a->shares.count; x++) {
    for (const talus_share *y = b->shares.items; y < b->shares.items + b->shares.count; y++) {
      int64_t value = op->code == TALUS_OP_MULTIPLY ? x->value * y->value
                      : op->code == TALUS_OP_ADD    ? x->value + y->value
                                                    : x->value - y->value;
      if (op->code > TALUS_OP_MULTIPLY && !combine_values(r, op, x->value, y->value, &value)) break;
      if (odds.shares.items) {
        odds.shares.items[odds.shares.count++] = (talus_share){value, x->p * y->p};
      } else if ((uint64_t)(value - dense.low) < dense.count) {
        dense.p[value - dense.low] += x->p * y->p;
      } else {
        talus_distribution_add_point(r, &dense, value, x->p * y->p);
      }
    }
  }
  if (is_dense) return list_of(r, dense);
  join_equal_values(&odds);
  return odds;
}

static void take_absolute(talus_calculation *r, talus_totals_odds *odds) {
  if (!talus_calculation_spend(r, (double)odds->shares.count * OPERATIONS_TO_SORT_A_PAIR)) return;
  for (size_t i = 0; i < odds->shares.count; i++)
    odds->shares.items[i].value = llabs(odds->shares.items[i].value);
  join_equal_values(odds);
}

static talus_totals_odds keep_rolls(talus_calculation *r, const talus_op *group,
                                    const talus_totals_odds *rolls) {
  talus_batch batches[TALUS_MAX_GROUP] = {0};
  talus_distribution total = {0};
  for (int64_t i = 0; i < group->amount && rolls[i].shares.items; i++) {
    const talus_share *share = rolls[i].shares.items, *end = share + rolls[i].shares.count;
    batches[i].count = 1;
    (void)talus_distribution_cover(r, &batches[i].values, share->value, end[-1].value);
    for (; share < end; share++)
      talus_distribution_add_point(r, &batches[i].values, share->value, share->p);
  }
  talus_pool_add_group(r, group, batches, &total);
  for (int64_t i = 0; i < group->amount; i++) talus_distribution_free(r, &batches[i].values);
  return list_of(r, total);
}

bool talus_notation_odds(talus_budget *budget, const talus_notation *notation,
                         talus_totals_odds *odds) {
  talus_calculation r = {.budget = budget};
  talus_totals_odds stack[TALUS_NOTATION_STACK + 1] = {0}, *top = stack;
  const talus_op *op = notation->ops.items, *end = op + notation->ops.count;
  for (; op < end && !r.is_halted; op = talus_op_next(op)) {
    const int64_t operands = op->code == TALUS_OP_GROUP ? op->amount : 2;
    if (op->code <= TALUS_OP_VARIABLE) {
      *++top = list_of(&r, talus_distribution_even(&r, op->amount, op->amount));
    } else if (op->code == TALUS_OP_NEGATE) {
      negate(top);
    } else if (op->code == TALUS_OP_ABS) {
      take_absolute(&r, top);
    } else if (op->code == TALUS_OP_PLAIN_DICE || op->code == TALUS_OP_DICE) {
      *++top = list_of(&r, talus_term_total(&r, op));
    } else if (op->code <= TALUS_OP_GROUP && top - stack >= operands) {
      talus_totals_odds *first = top + 1 - operands;
      const talus_totals_odds result =
          op->code == TALUS_OP_GROUP ? keep_rolls(&r, op, first) : combine(&r, op, first, top);
      for (; top >= first; top--) talus_vector_free(budget->heap, &top->shares);
      *++top = result;
    }
  }
  for (; r.is_halted && top > stack; top--) talus_vector_free(budget->heap, &top->shares);
  *odds = *top;
  double found = 0;
  for (size_t i = 0; i < odds->shares.count; i++) found += odds->shares.items[i].p;
  odds->residual = r.is_cut && found < 1 ? 1 - found : 0;
  return !r.is_halted;
}

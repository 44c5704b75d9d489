#include "odds/term.h"

bool talus_term_descend(talus_term_odds *t) {
  enum { DEEPEST = 200 };
  if (!talus_calculation_spend(t->r, 0)) return false;
  if (t->depth == DEEPEST) {
    t->r->is_halted = true;
    return talus_fail(&t->r->budget->heap->error, TALUS_LIMIT_EXCEEDED,
                      "the steps of one term's odds would go more than %d levels deep; use fewer "
                      "suffixes, or keep fewer dice between them, or simulate them",
                      DEEPEST);
  }
  t->depth++;
  return true;
}

// The two parts of a distribution: what a suffix matches, and what it doesn't.
typedef struct {
  talus_distribution hit, miss;
} parts;

static parts split(talus_calculation *r, const talus_distribution *s, const talus_op *op) {
  return (parts){talus_distribution_part(r, s, op, true), talus_distribution_part(r, s, op, false)};
}

static void free_parts(talus_calculation *r, parts *p) {
  talus_distribution_free(r, &p->hit);
  talus_distribution_free(r, &p->miss);
}

// A value that does not match stays as it is, and one that does has a chain of rolls added to it.
// It frees both parts.
static talus_distribution extend(talus_calculation *r, parts die, parts fresh) {
  talus_distribution chain = talus_distribution_chain(r, &fresh.hit, &fresh.miss);
  talus_distribution_add_sum(r, &die.miss, &die.hit, &chain, 1);
  talus_distribution_free(r, &chain);
  talus_distribution_free(r, &die.hit);
  free_parts(r, &fresh);
  return die.miss;
}

static talus_distribution open_ended(talus_term_odds *t, const talus_op *op) {
  talus_calculation *r = t->r;
  parts fresh = split(r, &t->faces, &(talus_op){.low = TALUS_OPEN_END, .high = INT64_MAX});
  parts usual = split(r, &fresh.miss, op);
  talus_distribution chain = talus_distribution_chain(r, &fresh.hit, &fresh.miss), less = {0};
  for (size_t i = chain.count; i > 0; i--) {
    if (!less.count)
      less = talus_distribution_even(r, -talus_distribution_high(&chain), -chain.low);
    if (less.count) less.p[chain.count - i] = chain.p[i - 1];
  }
  talus_distribution total = {0};
  talus_distribution_add(r, &total, &usual.miss, 1);
  talus_distribution_add_sum(r, &total, &fresh.hit, &chain, 1);
  talus_distribution_add_sum(r, &total, &usual.hit, &less, 1);
  talus_distribution_free(r, &chain);
  talus_distribution_free(r, &less);
  free_parts(r, &fresh);
  free_parts(r, &usual);
  return total;
}

// The distribution of `map(op, value)`.
static talus_distribution mapped(talus_calculation *r, const talus_distribution *values,
                                 const talus_op *op, int64_t (*map)(const talus_op *, int64_t)) {
  int64_t low = INT64_MAX, high = INT64_MIN;
  talus_distribution result = {0};
  if (!talus_calculation_spend(r, (double)values->count * (1 + op->joined))) return result;
  for (size_t i = 0; i < values->count; i++) {
    const int64_t value = map(op, values->low + (int64_t)i);
    if (values->p[i] > 0 && value < low) low = value;
    if (values->p[i] > 0 && value > high) high = value;
  }
  if (low > high || !talus_distribution_cover(r, &result, low, high)) return result;
  for (size_t i = 0; i < values->count; i++)
    talus_distribution_add_point(r, &result, map(op, values->low + (int64_t)i), values->p[i]);
  return result;
}

talus_distribution talus_term_change(talus_term_odds *t, const talus_op *op,
                                     const talus_distribution *values) {
  talus_calculation *r = t->r;
  if (op->code == TALUS_OP_OPEN_ENDED) return open_ended(t, op);
  if (op->code == TALUS_OP_CLAMP) return mapped(r, values, op, talus_op_clamp);
  parts die = split(r, values, op), fresh = split(r, &t->faces, op);
  if (op->code == TALUS_OP_COMPOUND) return extend(r, die, fresh);
  const talus_distribution *again = op->code == TALUS_OP_REROLL ? &fresh.miss : &t->faces;
  if (again->count)
    talus_distribution_add(r, &die.miss, again,
                           talus_distribution_mass(&die.hit) / talus_distribution_mass(again));
  talus_distribution_free(r, &die.hit);
  free_parts(r, &fresh);
  return die.miss;
}

// Each die loses `penalty` once it has been matched.
static parts score_parts(talus_term_odds *t, const talus_op *op, const talus_distribution *values,
                         int penalty) {
  parts before = split(t->r, values, op);
  before.hit.low -= penalty;
  before.miss.low -= penalty;
  parts scores = {talus_term_score(t, talus_op_next(op), &before.hit),
                  talus_term_score(t, talus_op_next(op), &before.miss)};
  free_parts(t->r, &before);
  return scores;
}

talus_distribution talus_term_score(talus_term_odds *t, const talus_op *op,
                                    const talus_distribution *values) {
  talus_distribution score = {0};
  if (!values->count || !talus_term_descend(t)) return score;
  if (op->code == TALUS_OP_SUM) {
    talus_distribution_add(t->r, &score, values, 1);
  } else if (op->code == TALUS_OP_COUNT) {
    score = mapped(t->r, values, op, talus_op_score);
  } else if (talus_op_adds_dice(op)) {
    const parts die = score_parts(t, op, values, 0);
    score = extend(t->r, die,
                   op->code == TALUS_OP_EXPLODE_ONCE
                       ? (parts){.miss = talus_term_score(t, talus_op_next(op), &t->faces)}
                       : score_parts(t, op, &t->faces, op->code == TALUS_OP_PENETRATE));
  } else {
    talus_distribution changed = talus_term_change(t, op, values);
    score = talus_term_score(t, talus_op_next(op), &changed);
    talus_distribution_free(t->r, &changed);
  }
  t->depth--;
  return score;
}

static talus_distribution faces_of(talus_calculation *r, const talus_op *dice) {
  if (!dice->joined) return talus_distribution_even(r, dice->low, dice->high);
  talus_distribution faces = {0};
  (void)talus_distribution_cover(r, &faces, dice->low, dice->high);
  for (uint32_t i = 1; i <= dice->joined; i++)
    talus_distribution_add_point(r, &faces, dice[i].amount, 1.0 / dice->joined);
  return faces;
}

talus_distribution talus_term_total(talus_calculation *r, const talus_op *dice) {
  if (!dice->amount) return talus_distribution_even(r, 0, 0);
  talus_term_odds t = {r, faces_of(r, dice), 0};
  const bool is_plain = dice->code == TALUS_OP_PLAIN_DICE;
  bool selects = false;
  for (const talus_op *op = dice; !is_plain && op->code < TALUS_OP_SUM; op++)
    selects |= talus_op_selects(op);
  talus_distribution total = {0};
  if (selects) {
    talus_pool_add(&t, talus_op_next(dice), &(talus_batch){dice->amount, t.faces}, 1, 1, &total);
  } else {
    talus_distribution one = talus_term_score(
        &t, is_plain ? &(talus_op){.code = TALUS_OP_SUM} : talus_op_next(dice), &t.faces);
    total = talus_distribution_times(r, &one, dice->amount);
    talus_distribution_free(r, &one);
  }
  talus_distribution_free(r, &t.faces);
  return total;
}

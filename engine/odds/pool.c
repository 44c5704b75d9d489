// The odds of a term that keeps or drops dice.
//
// Its dice are a pool: a few batches, each of dice that are independent and alike. An explosion
// turns a pool into a mixture of pools, one for each number of dice that it may add. The dice's
// actual values are listed only if a selection is followed by a change and then by another
// selection.
#include "odds/term.h"

// One of the cases that a suffix splits a pool into. Its batches borrow their values.
typedef struct {
  talus_term_odds *t;
  const talus_op *op;
  talus_distribution *total;
  talus_batch *batches;
  size_t count;
} outcome;

static bool are_alike(const talus_distribution *a, const talus_distribution *b) {
  if (a->low != b->low || a->count != b->count) return false;
  for (size_t i = 0; i < a->count; i++) {
    if (a->p[i] - b->p[i] > TALUS_NEGLIGIBLE || b->p[i] - a->p[i] > TALUS_NEGLIGIBLE) return false;
  }
  return true;
}

// Goes on from `op`, with batches that are alike joined and empty ones left out.
static void go_on(const outcome *o, const talus_op *op, double weight) {
  talus_calculation *r = o->t->r;
  talus_batch *pool = talus_calculation_allocate(r, o->count + 1, sizeof *pool);
  size_t count = 0;
  for (size_t i = 0; pool && i < o->count; i++) {
    size_t at = 0;
    while (at < count && !are_alike(&pool[at].values, &o->batches[i].values)) at++;
    pool[at] = (talus_batch){pool[at].count + o->batches[i].count, o->batches[i].values};
    count += at == count && pool[at].count;
  }
  if (pool) talus_pool_add(o->t, op, pool, count, weight, o->total);
  talus_heap_free(r->budget->heap, pool, (o->count + 1) * sizeof *pool);
}

static void change_each(outcome *o, const talus_batch *pool, size_t count, double weight) {
  for (o->count = 0; o->count < count; o->count++) {
    o->batches[o->count] =
        (talus_batch){pool[o->count].count, talus_term_change(o->t, o->op, &pool[o->count].values)};
  }
  go_on(o, talus_op_next(o->op), weight);
  for (size_t i = 0; i < count; i++) talus_distribution_free(o->t->r, &o->batches[i].values);
}

// The distribution of a die, given that it does or doesn't match; and the chance of that.
static talus_distribution given(const outcome *o, const talus_distribution *values, bool matches,
                                double *chance) {
  talus_distribution part = talus_distribution_part(o->t->r, values, o->op, matches);
  *chance = talus_distribution_mass(&part);
  for (size_t i = 0; i < part.count; i++) part.p[i] /= *chance;
  return part;
}

// Adds so many chains of fresh dice. A chain has any number of dice that match, and then one that
// doesn't.
static void add_chains(outcome o, int64_t chains, double weight) {
  talus_calculation *r = o.t->r;
  if (o.op->code == TALUS_OP_EXPLODE_ONCE) {
    o.batches[o.count++] = (talus_batch){chains, o.t->faces};
    go_on(&o, talus_op_next(o.op), weight);
    return;
  }
  double again, stop;
  talus_batch *hits = &o.batches[o.count++], *misses = &o.batches[o.count++];
  *hits = (talus_batch){0, given(&o, &o.t->faces, true, &again)};
  *misses = (talus_batch){chains, given(&o, &o.t->faces, false, &stop)};
  hits->values.low -= o.op->code == TALUS_OP_PENETRATE;
  misses->values.low -= o.op->code == TALUS_OP_PENETRATE;
  talus_distribution one = talus_distribution_chain(r, &(talus_distribution){1, 1, &again},
                                                    &(talus_distribution){0, 1, &stop});
  talus_distribution counts = talus_distribution_times(r, &one, chains);
  for (size_t i = 0; i < counts.count; i++) {
    hits->count = counts.low + (int64_t)i;
    if (weight * counts.p[i] > TALUS_NEGLIGIBLE / 16)
      go_on(&o, talus_op_next(o.op), weight * counts.p[i]);
  }
  talus_distribution_free(r, &one);
  talus_distribution_free(r, &counts);
  talus_distribution_free(r, &hits->values);
  talus_distribution_free(r, &misses->values);
}

static void explode_each(outcome o, const talus_batch *pool, size_t left, int64_t chains,
                         double weight) {
  talus_calculation *r = o.t->r;
  if (!left) {
    add_chains(o, chains, weight);
  } else if (o.op->code == TALUS_OP_EXPLODE && are_alike(&pool->values, &o.t->faces)) {
    explode_each(o, pool + 1, left - 1, chains + pool->count, weight);
  } else if (talus_term_descend(o.t)) {
    double hit, miss;
    talus_batch *hits = &o.batches[o.count++], *misses = &o.batches[o.count++];
    hits->values = given(&o, &pool->values, true, &hit);
    misses->values = given(&o, &pool->values, false, &miss);
    talus_distribution counts = talus_distribution_binomial(r, pool->count, hit / (hit + miss));
    for (size_t i = 0; i < counts.count; i++) {
      hits->count = counts.low + (int64_t)i;
      misses->count = pool->count - hits->count;
      if (counts.p[i] > 0)
        explode_each(o, pool + 1, left - 1, chains + hits->count, weight * counts.p[i]);
    }
    talus_distribution_free(r, &counts);
    talus_distribution_free(r, &hits->values);
    talus_distribution_free(r, &misses->values);
    o.t->depth--;
  }
}

talus_ranks talus_ranks_narrow(talus_ranks ranks, const talus_op *op) {
  int64_t standing = ranks.end - ranks.first,
          amount = op->amount < standing ? op->amount : standing;
  switch (op->code) {
  case TALUS_OP_KEEP_HIGHEST: return (talus_ranks){ranks.end - amount, ranks.end};
  case TALUS_OP_KEEP_LOWEST: return (talus_ranks){ranks.first, ranks.first + amount};
  case TALUS_OP_DROP_HIGHEST: return (talus_ranks){ranks.first, ranks.end - amount};
  default: return (talus_ranks){ranks.first + amount, ranks.end};
  }
}

// Where the listing of a pool's values has got to: each value from the lowest up, and for it each
// batch.
typedef struct {
  const talus_batch *pool;
  size_t count, batch;
  int64_t *left; // Of each batch, the dice that have no value yet.
  int64_t value, placed;
  talus_ranks ranks;
} listing;

// The chance of a die's showing the listing's value, given that it shows no less.
static double chance_here(const listing *l) {
  const talus_distribution *s = &l->pool[l->batch].values;
  if (!l->left[l->batch] || l->value < s->low || l->value > talus_distribution_high(s)) return 0;
  size_t at = (size_t)(l->value - s->low);
  return s->p[at] > 0
             ? s->p[at] /
                   talus_distribution_mass(&(talus_distribution){0, s->count - at, s->p + at})
             : 0;
}

static void step_on(listing *l) {
  l->batch = l->batch + 1 < l->count ? l->batch + 1 : 0;
  l->value += !l->batch;
}

static void list_values(outcome o, listing l, double weight) {
  static const double certain = 1;
  if (l.placed >= l.ranks.end) {
    go_on(&o, o.op, weight);
    return;
  }
  if (!talus_term_descend(o.t)) return;
  // This loop follows the cases that give no die this value, so the recursion is only as deep as
  // the pool.
  for (; weight > 0 && talus_calculation_spend(o.t->r, (double)l.pool[l.batch].values.count);
       step_on(&l)) {
    const int64_t left = l.left[l.batch];
    talus_distribution counts = talus_distribution_binomial(o.t->r, left, chance_here(&l));
    for (size_t i = !counts.low; i < counts.count; i++) {
      listing next = l;
      outcome more = o;
      next.placed += counts.low + (int64_t)i;
      int64_t kept = (next.placed < l.ranks.end ? next.placed : l.ranks.end) -
                     (l.placed > l.ranks.first ? l.placed : l.ranks.first);
      if (kept > 0)
        more.batches[more.count++] = (talus_batch){kept, {l.value, 1, (double *)&certain}};
      l.left[l.batch] = left - (next.placed - l.placed);
      step_on(&next);
      if (counts.p[i] > 0) list_values(more, next, weight * counts.p[i]);
    }
    l.left[l.batch] = left;
    weight *= counts.count && !counts.low ? counts.p[0] : 0;
    talus_distribution_free(o.t->r, &counts);
  }
  o.t->depth--;
}

static void select_dice(outcome o, const talus_batch *pool, size_t count, int64_t dice,
                        double weight) {
  listing l = {.pool = pool, .count = count, .value = INT64_MAX, .ranks = {0, dice}};
  for (; talus_op_selects(o.op); o.op++) l.ranks = talus_ranks_narrow(l.ranks, o.op);
  const talus_op *later = o.op;
  while (later->code < TALUS_OP_SUM && !talus_op_selects(later)) later++;
  if (l.ranks.first == l.ranks.end || later->code >= TALUS_OP_SUM) {
    talus_ranks_add(o.t, o.op, pool, count, l.ranks, weight, o.total);
    return;
  }
  l.left = talus_calculation_allocate(o.t->r, count, sizeof *l.left);
  for (size_t i = 0; l.left && i < count; i++) {
    l.left[i] = pool[i].count;
    if (pool[i].values.low < l.value) l.value = pool[i].values.low;
  }
  if (l.left) list_values(o, l, weight);
  talus_heap_free(o.t->r->budget->heap, l.left, count * sizeof *l.left);
}

void talus_pool_add(talus_term_odds *t, const talus_op *op, const talus_batch *pool, size_t count,
                    double weight, talus_distribution *total) {
  if (!talus_term_descend(t)) return;
  int64_t dice = 0;
  for (size_t i = 0; i < count; i++) dice += pool[i].count;
  const size_t room = 2 * count + 2 + (talus_op_selects(op) ? (size_t)dice : 0);
  outcome o = {t, op, total, talus_calculation_allocate(t->r, room, sizeof *o.batches), 0};
  if (o.batches && talus_op_selects(op)) {
    select_dice(o, pool, count, dice, weight);
  } else if (o.batches && talus_op_adds_dice(op)) {
    explode_each(o, pool, count, 0, weight);
  } else if (o.batches) {
    change_each(&o, pool, count, weight);
  }
  talus_heap_free(t->r->budget->heap, o.batches, room * sizeof *o.batches);
  t->depth--;
}

void talus_pool_add_group(talus_calculation *r, const talus_op *group, talus_batch *rolls,
                          talus_distribution *total) {
  const talus_op suffixes[] = {{.code = TALUS_OP_DROP_LOWEST, .amount = group->low},
                               {.code = TALUS_OP_KEEP_LOWEST, .amount = group->high - group->low},
                               {.code = TALUS_OP_SUM}};
  talus_term_odds t = {.r = r};
  go_on(&(outcome){&t, suffixes, total, rolls, (size_t)group->amount}, suffixes, 1);
}

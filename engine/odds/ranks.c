// The values are swept in order, from whichever end is nearer the ranks. For each, some number of
// the dice that are left show it, which is a binomial. A state is how many of each batch have been
// placed, and has the distribution of what those among the ranks have scored.
#include "odds/term.h"

typedef struct {
  talus_term_odds *t;
  const talus_batch *pool;
  size_t count;
  talus_ranks ranks;          // From the end that the sweep starts at.
  talus_distribution *states; // By a number whose digits are the dice placed from each batch.
  size_t state_count;
  talus_distribution
      *scores; // Of 0, 1, 2... dice that show the value. They are made as they are needed.
  talus_distribution one, *total;
  int64_t least, most; // That one die has scored so far.
} sweep;

// Once so many have been placed, the rest don't matter.
static size_t digit_base(const sweep *s, size_t batch) {
  return (size_t)(s->pool[batch].count < s->ranks.end ? s->pool[batch].count + 1 : s->ranks.end);
}

static const talus_distribution *score_of(sweep *s, int64_t dice) {
  talus_calculation *r = s->t->r;
  int64_t made = dice;
  while (made > 0 && !s->scores[made].count) made--;
  for (; made < dice; made++)
    talus_distribution_add_sum(r, &s->scores[made + 1], &s->scores[made], &s->one, 1);
  return &s->scores[dice];
}

static int64_t placed_in(const sweep *s, size_t state) {
  int64_t placed = 0;
  for (size_t batch = 0; batch < s->count; batch++) {
    placed += (int64_t)(state % digit_base(s, batch));
    state /= digit_base(s, batch);
  }
  return placed;
}

static void place_from(sweep *s, size_t state, size_t batch, size_t stride, double chance) {
  talus_calculation *r = s->t->r;
  talus_distribution from = s->states[state];
  s->states[state] = (talus_distribution){0};
  const int64_t placed = placed_in(s, state), needed = s->ranks.end - placed;
  const int64_t skipped = s->ranks.first > placed ? s->ranks.first - placed : 0;
  const int64_t left = s->pool[batch].count - (int64_t)(state / stride % digit_base(s, batch));
  talus_distribution counts = talus_distribution_binomial(r, left, chance);
  // A state then comes to have every total in its range, and would be copied for each that is
  // added.
  const bool is_dense = s->count == 1 && s->one.count == 1;
  double enough = 0;
  for (size_t i = 0; i < counts.count; i++) {
    int64_t dice = counts.low + (int64_t)i;
    if (dice >= needed) {
      enough += counts.p[i];
    } else if (counts.p[i] > 0) {
      talus_distribution *to = &s->states[state + (size_t)dice * stride];
      const int64_t scored = placed + dice > s->ranks.first ? placed + dice - s->ranks.first : 0;
      if (is_dense) (void)talus_distribution_cover(r, to, scored * s->least, scored * s->most);
      talus_distribution_add_sum(r, to, &from, score_of(s, dice > skipped ? dice - skipped : 0),
                                 counts.p[i]);
    }
  }
  const int64_t kept = s->ranks.end - s->ranks.first;
  if (is_dense && enough > 0)
    (void)talus_distribution_cover(r, s->total, kept * s->least, kept * s->most);
  if (enough > 0)
    talus_distribution_add_sum(r, s->total, &from, score_of(s, needed - skipped), enough);
  talus_distribution_free(r, &counts);
  talus_distribution_free(r, &from);
}

// Later states first, since dice only ever move a state on.
static void place(sweep *s, size_t batch, double chance) {
  size_t stride = 1;
  for (size_t i = 0; i < batch; i++) stride *= digit_base(s, i);
  for (size_t state = talus_calculation_spend(s->t->r, (double)s->state_count) ? s->state_count : 0;
       state > 0; state--) {
    if (s->states[state - 1].count) place_from(s, state - 1, batch, stride, chance);
  }
}

// For each value, the chance of it given that a die shows none of those that the sweep has passed.
static talus_distribution hazards_of(talus_calculation *r, const talus_distribution *values,
                                     bool is_rising) {
  talus_distribution hazards = {0};
  talus_distribution_add(r, &hazards, values, 1);
  double rest = 0;
  for (size_t i = 0; i < hazards.count; i++) {
    double *p = &hazards.p[is_rising ? hazards.count - 1 - i : i];
    rest += *p;
    *p /= rest;
  }
  return hazards;
}

static void run(sweep *s, const talus_op *op, talus_distribution *hazards, bool is_rising) {
  talus_calculation *r = s->t->r;
  int64_t low = INT64_MAX, high = INT64_MIN;
  for (size_t i = 0; i < s->count; i++) {
    hazards[i] = hazards_of(r, &s->pool[i].values, is_rising);
    if (hazards[i].low < low) low = hazards[i].low;
    if (talus_distribution_high(&hazards[i]) > high) high = talus_distribution_high(&hazards[i]);
  }
  s->scores[0] = talus_distribution_even(r, 0, 0);
  for (int64_t swept = 0; !r->is_halted && swept <= high - low; swept++) {
    const int64_t value = is_rising ? low + swept : high - swept;
    s->one = talus_term_score(s->t, op, &(talus_distribution){value, 1, &(double){1}});
    if (!swept || s->one.low < s->least) s->least = s->one.low;
    if (!swept || s->one.low > s->most) s->most = s->one.low;
    for (size_t i = 0; i < s->count; i++) {
      size_t at = (size_t)(value - hazards[i].low);
      if (at < hazards[i].count && hazards[i].p[at] > 0) place(s, i, hazards[i].p[at]);
    }
    talus_distribution_free(r, &s->one);
    for (int64_t dice = 1; dice <= s->ranks.end && s->scores[dice].count; dice++)
      talus_distribution_free(r, &s->scores[dice]);
  }
}

void talus_ranks_add(talus_term_odds *t, const talus_op *op, const talus_batch *pool, size_t count,
                     talus_ranks ranks, double weight, talus_distribution *total) {
  talus_calculation *r = t->r;
  if (ranks.first == ranks.end) {
    talus_distribution_add_point(r, total, 0, weight);
    return;
  }
  int64_t dice = 0;
  for (size_t i = 0; i < count; i++) dice += pool[i].count;
  const bool is_rising = ranks.end <= dice - ranks.first;
  sweep s = {.t = t, .pool = pool, .count = count, .state_count = 1, .total = total};
  s.ranks = is_rising ? ranks : (talus_ranks){dice - ranks.end, dice - ranks.first};
  for (size_t i = 0; i < count && talus_calculation_spend(r, (double)s.state_count); i++)
    s.state_count *= digit_base(&s, i);

  const size_t room = s.state_count + (size_t)s.ranks.end + 1 + count;
  talus_distribution *spreads = talus_calculation_allocate(r, room, sizeof *spreads);
  if (!spreads) return;
  s.states = spreads + count;
  s.scores = s.states + s.state_count;
  talus_distribution_add_point(r, &s.states[0], 0, weight);
  run(&s, op, spreads, is_rising);
  for (size_t i = 0; i < room; i++) talus_distribution_free(r, &spreads[i]);
  talus_heap_free(r->budget->heap, spreads, room * sizeof *spreads);
}

#include "odds/explorer.h"

#include <stdlib.h>
#include <string.h>

#include "core/dice.h"

struct talus_draw {
  uint64_t seed, stream;
  uint64_t kind; // DECISION if it was rolled back, and a question has come since.
  uint64_t branch;
};

enum { FACE_DRAW = 1, CHANCE_DRAW, WEIGHTED_DRAW, TOTAL_DRAW, DECISION, LISTED_DRAW };
enum { MOST_OVERRUNS = 2, USUAL_MOST_RUNS = 1000000 };

static talus_heap *heap_of(const talus_explorer *e) {
  return e->store->heap;
}

static const talus_totals_odds *distribution_at(const talus_explorer *e, size_t number) {
  return &e->distributions.items[number - 1];
}

static talus_branch branch_of(const talus_explorer *e, size_t number, uint64_t index) {
  const talus_branch_point *point = &e->points.items[number - 1];
  if (point->is_decision) return (talus_branch){point->p, number, index};
  const double p = point->distribution
                       ? point->p * distribution_at(e, point->distribution)->shares.items[index].p
                       : point->p / (double)point->branch_count;
  return (talus_branch){p, number, index};
}

// The caller has made room in the frontier. It does nothing if the point has no such branch.
static void push_branch(talus_explorer *e, size_t point, uint64_t index) {
  if (index == e->points.items[point - 1].branch_count) return;
  const talus_branch branch = branch_of(e, point, index);
  talus_branch *heap = e->frontier.items;
  size_t at = e->frontier.count++;
  for (; at && heap[(at - 1) / 2].p < branch.p; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = branch;
}

static talus_branch pop_likeliest(talus_explorer *e) {
  talus_branch *heap = e->frontier.items;
  const talus_branch first = heap[0], last = heap[--e->frontier.count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < e->frontier.count; at = child) {
    child += child + 1 < e->frontier.count && heap[child + 1].p > heap[child].p;
    if (heap[child].p <= last.p) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return first;
}

static void skip_run(talus_explorer *e) {
  e->skipped += e->taken.p;
  e->taken.p = 0;
  e->path.count = 0;
}

static bool fail_diverged(talus_explorer *e) {
  e->has_diverged = true;
  return talus_fail(&heap_of(e)->error, TALUS_UNREPEATABLE,
                    "the rule took a different path on the same dice; look for math.random, a "
                    "talus.generator, the order of pairs, or a Lua variable that it changes");
}

static bool fail_foreseen(talus_explorer *e) {
  e->has_foreseen = true;
  return talus_fail(
      &heap_of(e)->error, TALUS_NOT_ALLOWED,
      "the rule sees the dice to come, so it has no odds: a roll was previewed or "
      "rolled back, and then came another roll or a question; use talus.odds in place of "
      "the preview, or check for the error before rolling");
}

static uint64_t roll_fallback(talus_explorer *e, size_t distribution, uint64_t count) {
  if (!distribution) return talus_generator_below(&e->fallback_dice, count);
  const talus_share *shares = distribution_at(e, distribution)->shares.items;
  double left = talus_generator_fraction(&e->fallback_dice);
  uint64_t index = 0;
  while (index + 1 < count && (left -= shares[index].p) >= 0) index++;
  return index;
}

static bool add_point(talus_explorer *e, talus_branch_point point) {
  if (!talus_vector_reserve(heap_of(e), &e->points, 1) ||
      !talus_vector_reserve(heap_of(e), &e->frontier, 1))
    return false;
  e->points.items[e->points.count++] = point;
  if (point.distribution) e->skipped += point.p * distribution_at(e, point.distribution)->residual;
  push_branch(e, e->points.count, 1);
  return true;
}

// Follows the path, or past its end takes the first branch of a new point.
static bool take_branch(talus_explorer *e, uint64_t kind, talus_branch_point point) {
  const talus_totals *totals = &e->store->totals;
  point.signature = talus_seed_derive(kind + totals->state_writes, totals->message_count);
  point.parent = e->taken.point;
  point.parent_branch = e->taken.index;
  point.p = e->taken.p;
  talus_branch next = {0, e->points.count + 1, 0};
  if (e->path.count) {
    next = e->path.items[--e->path.count];
    if (e->points.items[next.point - 1].signature != point.signature) return fail_diverged(e);
  } else if (!add_point(e, point)) {
    return false;
  }
  e->taken = branch_of(e, next.point, next.index);
  return true;
}

static size_t standing_draws(const talus_explorer *e) {
  return (uint32_t)(e->store->totals.oracle_draws - e->first_draw);
}

static bool draw_afresh(talus_explorer *e, uint64_t kind, size_t distribution, uint64_t count,
                        uint64_t *branch) {
  if (!e->path.count && e->taken.p < e->least_p) skip_run(e);
  if (e->taken.p == 0) {
    *branch = roll_fallback(e, distribution, count);
    return true;
  }
  const bool ok = take_branch(
      e, kind, (talus_branch_point){.branch_count = count, .distribution = distribution});
  *branch = e->taken.index;
  return ok;
}

static bool may_share_dice(const talus_draw *a, const talus_draw *b) {
  return a->seed == b->seed &&
         (a->stream == b->stream || a->stream == TALUS_ANY_STREAM || b->stream == TALUS_ANY_STREAM);
}

// Gives the branch of a draw. A stream's next draw after a rollback falls as it did before.
static bool draw_branch(talus_explorer *e, uint64_t kind, size_t distribution, uint64_t count,
                        uint64_t *branch) {
  const size_t next = standing_draws(e);
  if (!talus_budget_step(&e->store->budget, 1 + (e->draws.count - next) / TALUS_BYTES_PER_STEP))
    return false;
  if (e->oracle.stream == TALUS_POLICY_STREAM)
    return draw_afresh(e, kind, distribution, count, branch);
  // Real dice have been rolled back before the pause, and this draw would repeat one of those.
  if (e->store->transcript.most_real_draws &&
      e->store->transcript.most_real_draws > talus_dice_draws(e->store))
    return fail_foreseen(e);
  talus_draw draw = {e->store->totals.seed, e->oracle.stream, kind, 0};
  size_t at = next;
  while (at < e->draws.count && !may_share_dice(&e->draws.items[at], &draw)) at++;
  const bool is_repeat = at < e->draws.count;
  if (is_repeat && e->draws.items[at].kind == kind) {
    draw = e->draws.items[at];
  } else if (is_repeat && e->taken.p > 0 && (e->path.count || e->taken.p >= e->least_p)) {
    return fail_foreseen(e);
  } else if (!talus_vector_reserve(heap_of(e), &e->draws, 1) ||
             !draw_afresh(e, kind, distribution, count, &draw.branch)) {
    return false;
  }
  e->draws.count += !is_repeat;
  memmove(&e->draws.items[next + 1], &e->draws.items[next], (at - next) * sizeof draw);
  e->draws.items[next] = draw;
  e->store->totals.oracle_draws++;
  *branch = draw.branch;
  return true;
}

bool talus_explorer_decide(talus_explorer *e, const talus_question *question, size_t *index,
                           talus_branch_point **point) {
  const uint64_t count = question->options->count;
  *point = NULL;
  if (e->taken.p == 0) {
    *index = (size_t)roll_fallback(e, 0, count);
    return true;
  }
  // The solver would choose knowing how those dice fall, so they may not be drawn again.
  for (size_t i = standing_draws(e); i < e->draws.count; i++) e->draws.items[i].kind = DECISION;
  if (!take_branch(e, DECISION + talus_question_checksum(question),
                   (talus_branch_point){.branch_count = count, .is_decision = true}))
    return false;
  *index = (size_t)e->taken.index;
  *point = &e->points.items[e->taken.point - 1];
  return true;
}

static bool draw_face(talus_oracle *oracle, int64_t low, int64_t high, int64_t *face) {
  uint64_t branch = 0, count = (uint64_t)(high - low) + 1;
  bool ok = draw_branch((talus_explorer *)oracle,
                        talus_seed_derive(FACE_DRAW + (uint64_t)low, count), 0, count, &branch);
  *face = low + (int64_t)branch;
  return ok;
}

static int compare_likelihoods(const void *first, const void *second) {
  const talus_share *a = first, *b = second;
  return a->p != b->p ? (a->p < b->p) - (a->p > b->p)
                      : (a->value > b->value) - (a->value < b->value);
}

static size_t find_distribution(const talus_explorer *e, uint64_t draw) {
  return (size_t)talus_table_get(e->distribution_numbers, draw | 1).number;
}

// Takes over the odds. Returns the distribution's number, or 0.
static size_t add_distribution(talus_explorer *e, uint64_t draw, talus_totals_odds odds) {
  if (!talus_vector_reserve(heap_of(e), &e->distributions, 1) ||
      !talus_table_put(heap_of(e), e->distribution_numbers, draw | 1,
                       talus_number((double)e->distributions.count + 1))) {
    talus_vector_free(heap_of(e), &odds.shares);
    return 0;
  }
  if (odds.shares.count)
    qsort(odds.shares.items, odds.shares.count, sizeof(talus_share), compare_likelihoods);
  e->distributions_weight += odds.shares.capacity * sizeof(talus_share);
  e->distributions.items[e->distributions.count++] = odds;
  return e->distributions.count;
}

static bool draw_from(talus_explorer *e, uint64_t draw, size_t distribution, int64_t *value) {
  uint64_t branch;
  if (!distribution ||
      !draw_branch(e, draw, distribution, distribution_at(e, distribution)->shares.count, &branch))
    return false;
  *value = distribution_at(e, distribution)->shares.items[branch].value;
  return true;
}

static size_t add_weighted_distribution(talus_explorer *e, uint64_t draw, const double *weights,
                                        size_t count) {
  talus_totals_odds odds = {0};
  if (!talus_vector_reserve(heap_of(e), &odds.shares, count)) return 0;
  double total = 0;
  for (size_t i = 0; i < count; i++) total += weights[i];
  for (size_t i = 0; i < count; i++) {
    if (weights[i] > 0)
      odds.shares.items[odds.shares.count++] = (talus_share){(int64_t)i, weights[i] / total};
  }
  return add_distribution(e, draw, odds);
}

static bool draw_by_weight(talus_explorer *e, uint64_t draw, const double *weights, size_t count,
                           int64_t *index) {
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &weights[i], sizeof bits);
    draw = talus_seed_derive(draw, bits);
  }
  size_t number = find_distribution(e, draw);
  return draw_from(e, draw, number ? number : add_weighted_distribution(e, draw, weights, count),
                   index);
}

static bool draw_weighted(talus_oracle *oracle, const double *weights, size_t count,
                          int64_t *index) {
  return draw_by_weight((talus_explorer *)oracle, WEIGHTED_DRAW, weights, count, index);
}

static bool draw_listed(talus_oracle *oracle, uint64_t key, const double *p, size_t count,
                        double residual, int64_t *index) {
  talus_explorer *e = (talus_explorer *)oracle;
  const uint64_t draw = talus_seed_derive(LISTED_DRAW, key);
  size_t number = find_distribution(e, draw);
  *index = -1;
  if (!number && !p) return true;
  if (!number) {
    talus_totals_odds odds = {.residual = residual};
    if (!talus_vector_reserve(heap_of(e), &odds.shares, count)) return false;
    for (size_t i = 0; i < count; i++)
      odds.shares.items[odds.shares.count++] = (talus_share){(int64_t)i, p[i]};
    if (residual > e->most_listed_residual) e->most_listed_residual = residual;
    number = add_distribution(e, draw, odds);
  }
  return draw_from(e, draw, number, index);
}

// It is a kind of its own, since real dice turn one word into a chance and a weighted draw
// differently.
static bool draw_chance(talus_oracle *oracle, double probability, bool *happened) {
  int64_t index = 0;
  const double weights[] = {1 - probability, probability};
  bool ok = draw_by_weight((talus_explorer *)oracle, CHANCE_DRAW, weights, 2, &index);
  *happened = index;
  return ok;
}

bool talus_explorer_refuse_reseed(talus_explorer *e) {
  e->has_reused_seed = true;
  return talus_fail(&heap_of(e)->error, TALUS_NOT_ALLOWED,
                    "the rule reseeds with a seed that it may have rolled with before, so its "
                    "rolls would repeat and have no odds; reseed once, at the start");
}

// Going back to a seed would repeat every draw that was made with it.
static bool reseed(talus_oracle *oracle) {
  talus_explorer *e = (talus_explorer *)oracle;
  if (!e->is_running || e->taken.p == 0) return true;
  e->has_reseeded = true;
  if (!talus_budget_step(&e->store->budget, standing_draws(e) / TALUS_BYTES_PER_STEP)) return false;
  for (size_t i = 0; i < standing_draws(e); i++) {
    if (e->draws.items[i].seed == e->store->totals.seed) return talus_explorer_refuse_reseed(e);
  }
  return true;
}

static bool draw_total(talus_oracle *oracle, const talus_notation *notation, int64_t *total,
                       bool *is_known) {
  talus_explorer *e = (talus_explorer *)oracle;
  uint64_t draw = TOTAL_DRAW;
  for (const talus_op *op = notation->ops.items; op < notation->ops.items + notation->ops.count;
       op++) {
    draw = talus_seed_derive(talus_seed_derive(draw + op->code, (uint64_t)op->amount) +
                                 (uint64_t)op->low,
                             (uint64_t)op->high);
  }
  size_t number = find_distribution(e, draw);
  if (!number) {
    talus_budget budget = talus_budget_start(heap_of(e), talus_default_limits());
    talus_totals_odds odds;
    if (!talus_notation_odds(&budget, notation, &odds) &&
        heap_of(e)->error.code == TALUS_OUT_OF_MEMORY)
      return false;
    number = add_distribution(e, draw, odds);
  }
  *is_known = number && distribution_at(e, number)->shares.count;
  return *is_known ? draw_from(e, draw, number, total) : number != 0;
}

static double *find_memo(talus_oracle *oracle, uint64_t key) {
  talus_explorer *e = (talus_explorer *)oracle;
  key = talus_seed_derive(talus_seed_derive(key, e->taken.point), e->taken.index) | 1;
  if (!e->memos) e->memos = talus_table_new(heap_of(e), 0);
  if (!e->memos || (!talus_table_get(e->memos, key).kind &&
                    !talus_table_put(heap_of(e), e->memos, key, talus_number(0))))
    return NULL;
  return &talus_table_find(e->memos, key)->value.number;
}

static void forget_memos(talus_explorer *e) {
  if (e->memos) talus_node_release(heap_of(e), &e->memos->node);
  e->memos = NULL;
}

bool talus_explorer_init(talus_explorer *e, talus_store *store, double least_p) {
  *e = (talus_explorer){.oracle = {draw_face, draw_chance, draw_weighted, draw_total, draw_listed,
                                   reseed, find_memo,
                                   .exploration = store->oracle ? store->oracle->exploration
                                                                : ++store->heap->explorations,
                                   .most_runs = USUAL_MOST_RUNS},
                        .outer_oracle = store->oracle,
                        .store = store,
                        .least_p = least_p,
                        .distribution_numbers = talus_table_new(store->heap, 0),
                        .fallback_dice = talus_generator_seeded(0)};
  store->oracle = &e->oracle;
  return e->distribution_numbers;
}

void talus_explorer_free(talus_explorer *e) {
  talus_heap *heap = heap_of(e);
  e->store->oracle = e->outer_oracle;
  forget_memos(e);
  for (size_t i = 0; i < e->distributions.count; i++)
    talus_vector_free(heap, &e->distributions.items[i].shares);
  if (e->distribution_numbers) talus_node_release(heap, &e->distribution_numbers->node);
  talus_vector_free(heap, &e->distributions);
  talus_vector_free(heap, &e->points);
  talus_vector_free(heap, &e->frontier);
  talus_vector_free(heap, &e->path);
  talus_vector_free(heap, &e->draws);
}

bool talus_explorer_is_done(const talus_explorer *e) {
  return !e->frontier.count || e->frontier.items[0].p < e->least_p;
}

static bool has_more(talus_explorer *e, double tolerance) {
  const uint64_t weight = e->distributions_weight +
                          e->points.count * (sizeof(talus_branch_point) + sizeof(talus_branch));
  if (talus_explorer_is_done(e) || (1 - e->explored < tolerance && tolerance > 0)) return false;
  const bool is_full = weight >= e->store->budget.limits.memory / 4;
  e->has_been_full |= is_full;
  return !is_full;
}

// Sets the path that leads to the likeliest branch in the frontier.
static bool plan_run(talus_explorer *e) {
  talus_branch step = pop_likeliest(e);
  push_branch(e, step.point, step.index + 1);
  while (step.point) {
    if (!talus_vector_reserve(heap_of(e), &e->path, 1)) return false;
    e->path.items[e->path.count++] = step;
    const talus_branch_point *point = &e->points.items[step.point - 1];
    step = (talus_branch){0, point->parent, point->parent_branch};
  }
  return true;
}

static bool check_run(talus_explorer *e, bool rolls_on) {
  if (e->has_reused_seed) return talus_explorer_refuse_reseed(e);
  if (e->has_foreseen || (rolls_on && e->taken.p > 0 && standing_draws(e) < e->draws.count))
    return fail_foreseen(e);
  return (!e->has_diverged && !e->path.count) || fail_diverged(e);
}

static bool run_once(talus_explorer *e, talus_visitor *visitor, bool *wants_more) {
  e->taken = (talus_branch){.p = 1};
  e->draws.count = 0;
  e->first_draw = e->store->totals.oracle_draws;
  e->has_reseeded = false;
  e->runs++;
  bool rolls_on = false;
  e->is_running = true;
  const bool ok = visitor->run(visitor, &rolls_on);
  e->is_running = false;
  e->explored += e->taken.p;
  return ok && check_run(e, rolls_on) && visitor->count(visitor, e->taken.p, wants_more);
}

bool talus_explore(talus_explorer *e, talus_visitor *visitor, double tolerance) {
  e->points.count = e->frontier.count = e->path.count = 0;
  e->explored = e->skipped = 0;
  forget_memos(e);
  for (bool wants_more = true; run_once(e, visitor, &wants_more);) {
    if (!wants_more || !has_more(e, tolerance)) return true;
    if (!plan_run(e)) break;
  }
  return false;
}

double talus_explorer_residual(const talus_explorer *e) {
  double residual = e->skipped;
  for (size_t i = 0; i < e->frontier.count; i++) {
    const talus_branch *branch = &e->frontier.items[i];
    const talus_branch_point *point = &e->points.items[branch->point - 1];
    if (!point->distribution) residual += branch->p * (double)(point->branch_count - branch->index);
    for (uint64_t end = point->branch_count; point->distribution && end > branch->index; end--)
      residual += branch_of(e, branch->point, end - 1).p;
  }
  return residual;
}

// The explorer goes further down unlikely paths than real dice ever would, so a limit may be passed
// there by a sound rule. But every path of a rule that runs away is unlikely too, and unless it
// nests too deep, each takes a whole budget's work. So only a few may be skipped.
bool talus_explorer_skip_overrun(talus_explorer *e, double tolerance) {
  const talus_limit passed = e->store->budget.passed;
  if (passed == TALUS_HALTED) return false;
  const uint64_t most = MOST_OVERRUNS + (passed == TALUS_LIMIT_NESTING ? e->runs / 2 : 0);
  e->overrun_p += e->taken.p;
  if (!passed || e->overrun_p >= tolerance || ++e->overruns > most) return false;
  skip_run(e);
  return true;
}

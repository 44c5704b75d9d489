#include "odds/explorer.h"

#include <stdlib.h>
#include <string.h>

// The ways that an uneven draw can go, likeliest first. One that is empty could not be worked out.
struct talus_menu {
  talus_totals_odds odds;
};

// A draw that some run has come to. Its turns count from 0, likeliest first.
struct talus_fork {
  size_t parent; // From 1; or 0.
  uint64_t parent_turn, turn_count;
  uint64_t signature; // Of the draw, and of what the rule had done by then.
  size_t menu;        // From 1; 0 if the turns are equally likely.
  double reach;
};

// In the frontier, it stands for the later turns of its fork too.
struct talus_branch {
  double p;
  size_t fork;
  uint64_t turn;
};

struct talus_draw {
  uint64_t seed, stream, kind, turn;
};

enum { FACE_DRAW = 1, CHANCE_DRAW, WEIGHTED_DRAW, TOTAL_DRAW };

static talus_heap *heap_of(const talus_explorer *e) {
  return e->store->heap;
}

static const talus_share *shares_of(const talus_explorer *e, size_t menu) {
  return e->menus.items[menu - 1].odds.shares.items;
}

static double reach_of(const talus_explorer *e, const talus_fork *fork, uint64_t turn) {
  return fork->menu ? fork->reach * shares_of(e, fork->menu)[turn].p
                    : fork->reach / (double)fork->turn_count;
}

// There is room for it.
static void offer(talus_explorer *e, size_t fork, uint64_t turn) {
  if (turn == e->forks.items[fork - 1].turn_count) return;
  const talus_branch branch = {reach_of(e, &e->forks.items[fork - 1], turn), fork, turn};
  talus_branch *heap = e->frontier.items;
  size_t at = e->frontier.count++;
  for (; at && heap[(at - 1) / 2].p < branch.p; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = branch;
}

static talus_branch take_likeliest(talus_explorer *e) {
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

static bool fail_strayed(talus_explorer *e) {
  e->has_strayed = true;
  return talus_fail(&heap_of(e)->error, TALUS_UNREPEATABLE,
                    "the rule took a different path on the same dice; look for math.random, a "
                    "talus.generator, the order of pairs, or a Lua variable that it changes");
}

static bool fail_foreseen(talus_explorer *e) {
  e->has_foreseen = true;
  return talus_fail(&heap_of(e)->error, TALUS_NOT_ALLOWED,
                    "the rule sees the dice to come, so it has no odds: a roll was previewed or "
                    "rolled back, and the next is not the same roll; use talus.odds in place of "
                    "the preview, or check for the error before rolling");
}

static uint64_t stray_turn(talus_explorer *e, size_t menu, uint64_t turn_count) {
  if (!menu) return talus_generator_below(&e->stray, turn_count);
  double left = talus_generator_fraction(&e->stray);
  uint64_t turn = 0;
  while (turn + 1 < turn_count && (left -= shares_of(e, menu)[turn].p) >= 0) turn++;
  return turn;
}

static bool add_fork(talus_explorer *e, talus_fork fork) {
  if (!talus_vector_reserve(heap_of(e), &e->forks, 1) ||
      !talus_vector_reserve(heap_of(e), &e->frontier, 1))
    return false;
  e->forks.items[e->forks.count++] = fork;
  if (fork.menu) e->lost += fork.reach * e->menus.items[fork.menu - 1].odds.residual;
  offer(e, e->forks.count, 1);
  return true;
}

static bool choose_anew(talus_explorer *e, uint64_t draw, size_t menu, uint64_t turn_count,
                        uint64_t *turn) {
  const talus_totals *totals = &e->store->totals;
  const uint64_t signature = talus_seed_derive(draw + totals->state_writes, totals->message_count);
  talus_branch next = {0, e->forks.count + 1, 0};
  if (e->path.count) {
    next = e->path.items[--e->path.count];
    if (e->forks.items[next.fork - 1].signature != signature) return fail_strayed(e);
  } else if (!add_fork(e, (talus_fork){e->fork, e->turn, turn_count, signature, menu, e->reach})) {
    return false;
  }
  e->fork = next.fork;
  e->turn = *turn = next.turn;
  e->reach = reach_of(e, &e->forks.items[next.fork - 1], next.turn);
  return true;
}

static size_t standing_draws(const talus_explorer *e) {
  return (size_t)(e->store->totals.oracle_draws - e->first_draw);
}

// A rollback rewinds real dice, so a stream's next draw after one must fall as it did before.
static bool choose(talus_explorer *e, uint64_t kind, size_t menu, uint64_t turn_count,
                   uint64_t *turn) {
  const size_t next = standing_draws(e);
  if (!talus_budget_step(&e->store->budget, 1 + (e->draws.count - next) / TALUS_BYTES_PER_STEP))
    return false;
  if (!e->path.count && e->reach < e->least) talus_explorer_abandon_run(e);
  if (e->reach == 0) {
    *turn = stray_turn(e, menu, turn_count);
    return true;
  }
  talus_draw draw = {e->store->totals.seed, e->oracle.stream, kind, 0};
  size_t at = next;
  while (at < e->draws.count &&
         (e->draws.items[at].stream != draw.stream || e->draws.items[at].seed != draw.seed))
    at++;
  if (at < e->draws.count) {
    draw = e->draws.items[at];
    if (draw.kind != kind) return fail_foreseen(e);
  } else if (talus_vector_reserve(heap_of(e), &e->draws, 1) &&
             choose_anew(e, kind, menu, turn_count, &draw.turn)) {
    e->draws.count++;
  } else {
    return false;
  }
  memmove(&e->draws.items[next + 1], &e->draws.items[next], (at - next) * sizeof draw);
  e->draws.items[next] = draw;
  e->store->totals.oracle_draws++;
  *turn = draw.turn;
  return true;
}

static bool draw_face(talus_oracle *oracle, int64_t low, int64_t high, int64_t *face) {
  uint64_t turn = 0, count = (uint64_t)(high - low) + 1;
  bool ok = choose((talus_explorer *)oracle, talus_seed_derive(FACE_DRAW + (uint64_t)low, count), 0,
                   count, &turn);
  *face = low + (int64_t)turn;
  return ok;
}

static int compare_likelihoods(const void *first, const void *second) {
  const talus_share *a = first, *b = second;
  return a->p != b->p ? (a->p < b->p) - (a->p > b->p)
                      : (a->value > b->value) - (a->value < b->value);
}

static size_t find_menu(const talus_explorer *e, uint64_t draw) {
  return (size_t)talus_table_get(e->menu_numbers, draw | 1).number;
}

// Takes over the odds. Returns the menu's number, or 0.
static size_t add_menu(talus_explorer *e, uint64_t draw, talus_totals_odds odds) {
  if (!talus_vector_reserve(heap_of(e), &e->menus, 1) ||
      !talus_table_put(heap_of(e), e->menu_numbers, draw | 1,
                       talus_number((double)e->menus.count + 1))) {
    talus_vector_free(heap_of(e), &odds.shares);
    return 0;
  }
  if (odds.shares.count)
    qsort(odds.shares.items, odds.shares.count, sizeof(talus_share), compare_likelihoods);
  e->weight += odds.shares.capacity * sizeof(talus_share);
  e->menus.items[e->menus.count++].odds = odds;
  return e->menus.count;
}

static bool choose_from(talus_explorer *e, uint64_t draw, size_t menu, int64_t *value) {
  uint64_t turn;
  if (!menu || !choose(e, draw, menu, e->menus.items[menu - 1].odds.shares.count, &turn))
    return false;
  *value = shares_of(e, menu)[turn].value;
  return true;
}

static size_t add_weighted_menu(talus_explorer *e, uint64_t draw, const double *weights,
                                size_t count) {
  talus_totals_odds odds = {0};
  if (!talus_vector_reserve(heap_of(e), &odds.shares, count)) return 0;
  double total = 0;
  for (size_t i = 0; i < count; i++) total += weights[i];
  for (size_t i = 0; i < count; i++) {
    if (weights[i] > 0)
      odds.shares.items[odds.shares.count++] = (talus_share){(int64_t)i, weights[i] / total};
  }
  return add_menu(e, draw, odds);
}

static bool draw_by_weight(talus_explorer *e, uint64_t draw, const double *weights, size_t count,
                           int64_t *index) {
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &weights[i], sizeof bits);
    draw = talus_seed_derive(draw, bits);
  }
  size_t menu = find_menu(e, draw);
  return choose_from(e, draw, menu ? menu : add_weighted_menu(e, draw, weights, count), index);
}

static bool draw_weighted(talus_oracle *oracle, const double *weights, size_t count,
                          int64_t *index) {
  return draw_by_weight((talus_explorer *)oracle, WEIGHTED_DRAW, weights, count, index);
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
  if (!e->has_run) return true;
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
  size_t menu = find_menu(e, draw);
  if (!menu) {
    talus_budget budget = talus_budget_start(heap_of(e), talus_default_limits());
    talus_totals_odds odds;
    if (!talus_notation_odds(&budget, notation, &odds) &&
        heap_of(e)->error.code == TALUS_OUT_OF_MEMORY)
      return false;
    menu = add_menu(e, draw, odds);
  }
  *is_known = menu && e->menus.items[menu - 1].odds.shares.count;
  return *is_known ? choose_from(e, draw, menu, total) : menu != 0;
}

bool talus_explorer_init(talus_explorer *e, talus_store *store, double least) {
  *e = (talus_explorer){.oracle = {draw_face, draw_chance, draw_weighted, draw_total, reseed, 0},
                        .store = store,
                        .least = least,
                        .menu_numbers = talus_table_new(store->heap, 0),
                        .stray = talus_generator_seeded(0)};
  return e->menu_numbers;
}

void talus_explorer_free(talus_explorer *e) {
  talus_heap *heap = heap_of(e);
  for (size_t i = 0; i < e->menus.count; i++)
    talus_vector_free(heap, &e->menus.items[i].odds.shares);
  if (e->menu_numbers) talus_node_release(heap, &e->menu_numbers->node);
  talus_vector_free(heap, &e->menus);
  talus_vector_free(heap, &e->forks);
  talus_vector_free(heap, &e->frontier);
  talus_vector_free(heap, &e->path);
  talus_vector_free(heap, &e->draws);
}

void talus_explorer_restart(talus_explorer *e) {
  e->forks.count = e->frontier.count = 0;
  e->explored = e->lost = 0;
  e->has_run = false;
}

bool talus_explorer_has_more(const talus_explorer *e, double tolerance) {
  uint64_t weight = e->weight + e->forks.count * (sizeof(talus_fork) + sizeof(talus_branch));
  return !e->has_run || (e->frontier.count && e->frontier.items[0].p >= e->least &&
                         (1 - e->explored >= tolerance || tolerance == 0) &&
                         weight < e->store->budget.limits.memory / 4);
}

bool talus_explorer_start_run(talus_explorer *e) {
  e->fork = e->path.count = e->draws.count = 0;
  e->first_draw = e->store->totals.oracle_draws;
  e->reach = 1;
  e->has_reseeded = false;
  if (!e->has_run) {
    e->has_run = true;
    return true;
  }
  talus_branch step = take_likeliest(e);
  offer(e, step.fork, step.turn + 1);
  while (step.fork) {
    if (!talus_vector_reserve(heap_of(e), &e->path, 1)) return false;
    e->path.items[e->path.count++] = step;
    const talus_fork *fork = &e->forks.items[step.fork - 1];
    step = (talus_branch){0, fork->parent, fork->parent_turn};
  }
  return true;
}

bool talus_explorer_end_run(talus_explorer *e, bool goes_on, double *p) {
  *p = e->reach;
  e->explored += e->reach;
  if (e->has_reused_seed) return talus_explorer_refuse_reseed(e);
  if (e->has_foreseen || (goes_on && e->reach > 0 && standing_draws(e) < e->draws.count))
    return fail_foreseen(e);
  return (!e->has_strayed && !e->path.count) || fail_strayed(e);
}

double talus_explorer_residual(const talus_explorer *e) {
  double residual = e->lost;
  for (size_t i = 0; i < e->frontier.count; i++) {
    const talus_branch *branch = &e->frontier.items[i];
    const talus_fork *fork = &e->forks.items[branch->fork - 1];
    if (!fork->menu) residual += branch->p * (double)(fork->turn_count - branch->turn);
    for (uint64_t turn = fork->turn_count; fork->menu && turn > branch->turn; turn--)
      residual += reach_of(e, fork, turn - 1);
  }
  return residual;
}

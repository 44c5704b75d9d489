#include "solver/search.h"

#include <math.h>

#include "core/hash.h"
#include "core/rounding.h"

typedef struct {
  uint32_t tries;       // It is counted as it is taken, so that a cycle does not take it for ever.
  uint32_t scored;      // Of those, the ones whose iteration has ended.
  double total, rounds; // Sums over those.
} option;

typedef struct {
  talus_chooser chooser;
  talus_store *store;
  const talus_goal *goal;
  talus_search_options options;
  talus_generator generator;
  TALUS_VECTOR(option) tree;  // The options of each question in turn. The first is the store's.
  talus_table *first_options; // By the key of their question.
  size_t root_count;
  int root_side;
  double lowest, highest; // Of the scores so far.

  // The iteration in progress.
  TALUS_VECTOR(size_t) trail;
  uint64_t history;
  bool has_left_tree;
} search;

// Within 6%. The C library's would differ in its last digit from one platform to another.
static double rough_log(double number) {
  int exponent;
  const double fraction = frexp(number, &exponent);
  return (exponent + 2 * fraction - 2) * 0.6931471805599453;
}

static size_t pick_untried(search *s, const option *options, size_t untried) {
  size_t index = 0;
  for (uint64_t skip = talus_generator_below(&s->generator, untried);; index++) {
    if (!options[index].tries && !skip--) return index;
  }
}

static size_t pick(search *s, const option *options, size_t count, int side) {
  size_t untried = 0, best = 0;
  double tries = 0, best_bound = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    untried += !options[i].tries;
    tries += options[i].tries;
  }
  if (untried) return pick_untried(s, options, untried);
  const double range = s->highest > s->lowest ? s->highest - s->lowest : 1;
  const double doubt = range * sqrt(2 * rough_log(tries));
  for (size_t i = 0; i < count; i++) {
    // The bound knows only the scores so far, and would give up on an option with a rare prize.
    if (options == s->tree.items && options[i].tries < sqrt(tries) &&
        (double)(count * count) <= tries)
      return i;
    const double mean = options[i].scored ? options[i].total / options[i].scored
                        : side > 0        ? s->lowest
                                          : s->highest;
    const double bound = side * mean + doubt / sqrt(options[i].tries);
    if (bound <= best_bound) continue;
    best = i;
    best_bound = bound;
  }
  return best;
}

static talus_key key_of(const search *s, const talus_question *question) {
  if (!s->trail.count) return 1;
  const uint64_t situation =
      s->options.has_hidden_state
          ? s->history
          : talus_seed_derive(talus_hash_state(s->store, true), s->store->transcript.path);
  return talus_seed_derive(situation, talus_question_checksum(question)) | 1;
}

static bool add_question(search *s, talus_key key, size_t count) {
  talus_heap *heap = s->store->heap;
  if (!talus_vector_reserve(heap, &s->tree, count) ||
      !talus_table_put(heap, s->first_options, key, talus_number((double)s->tree.count)))
    return false;
  while (count--) s->tree.items[s->tree.count++] = (option){0};
  return true;
}

static bool is_full(const search *s) {
  return s->tree.count * (sizeof(option) + sizeof(talus_entry)) >
         s->store->budget.limits.memory / 4;
}

static bool choose(talus_chooser *chooser, const talus_question *question, size_t *index) {
  search *s = (search *)chooser;
  const int side = talus_side_of(s->goal, question);
  const size_t count = question->options->count;
  if (!side) return true;
  const talus_key key = s->has_left_tree ? 0 : key_of(s, question);
  const talus_value known = key ? talus_table_get(s->first_options, key) : talus_nil();
  s->has_left_tree = !known.kind;
  if (!key || (!known.kind && is_full(s))) {
    *index = (size_t)talus_generator_below(&s->generator, count);
    return true;
  }
  const size_t first = (size_t)talus_number_or(known, (double)s->tree.count);
  if ((!known.kind && !add_question(s, key, count)) ||
      !talus_vector_reserve(s->store->heap, &s->trail, 1))
    return false;
  if (!first) {
    s->root_count = count;
    s->root_side = side;
  }
  *index = pick(s, s->tree.items + first, count, side);
  s->tree.items[first + *index].tries++;
  s->trail.items[s->trail.count++] = first + *index;
  s->history = talus_seed_derive(key, *index);
  return true;
}

static void credit(search *s, double score, uint32_t rounds, bool is_first) {
  s->lowest = is_first ? score : fmin(s->lowest, score);
  s->highest = is_first ? score : fmax(s->highest, score);
  for (size_t i = 0; i < s->trail.count; i++) {
    option *taken = &s->tree.items[s->trail.items[i]];
    taken->scored++;
    taken->total += score;
    taken->rounds += rounds;
  }
}

static bool iterate(search *s, bool is_first) {
  talus_game *game = s->goal->game;
  s->trail.count = 0;
  s->has_left_tree = false;
  game->reseeds = true;
  game->seed = talus_generator_below(&s->generator, UINT64_MAX);
  talus_round round = {0};
  bool ok = true;
  uint32_t count = 0;
  while (ok && !round.is_over) {
    game->is_cut_short = ++count >= s->options.rounds;
    ok = game->play(game, NULL, &round);
  }
  game->take_back(game);
  if (ok) credit(s, round.outcome, count, is_first);
  return ok;
}

// Of two with the same mean, the one that ends the game sooner, or a bot that is sure to win might
// wait for ever. Otherwise the one that was tried more, which is less swayed by luck than the mean.
static bool is_better(const search *s, const option *one, const option *other) {
  if (!one->scored || !other->scored) return one->scored;
  const int order = talus_compare_numbers(one->total / one->scored, other->total / other->scored);
  if (!order) return one->rounds / one->scored < other->rounds / other->scored;
  return one->tries != other->tries ? one->tries > other->tries : order == s->root_side;
}

// It starts anywhere, so that no option is favoured where nothing tells them apart.
static size_t best_option(search *s) {
  if (!s->root_count) return 0;
  const size_t first = (size_t)talus_generator_below(&s->generator, s->root_count);
  size_t best = first;
  for (size_t i = 1; i < s->root_count; i++) {
    const size_t index = (first + i) % s->root_count;
    if (is_better(s, &s->tree.items[index], &s->tree.items[best])) best = index;
  }
  return best;
}

bool talus_search(talus_store *store, const talus_goal *goal, talus_search_options options,
                  size_t *choice) {
  search s = {.chooser = {choose},
              .store = store,
              .goal = goal,
              .options = options,
              .generator = talus_generator_seeded(options.seed),
              .first_options = talus_table_new(store->heap, 0)};
  if (!s.first_options) return false;
  // An oracle may have made the draws before the question, but the seed makes those after it.
  talus_oracle *oracle = store->oracle;
  store->oracle = NULL;
  store->transcript.chooser = &s.chooser;
  store->transcript.is_playout = true;
  bool ok = true;
  for (uint32_t i = 0; ok && i < options.iterations; i++) ok = iterate(&s, !i);
  store->transcript.chooser = NULL;
  store->oracle = oracle;
  if (ok) *choice = best_option(&s);
  talus_node_release(store->heap, &s.first_options->node);
  talus_vector_free(store->heap, &s.tree);
  talus_vector_free(store->heap, &s.trail);
  return ok;
}

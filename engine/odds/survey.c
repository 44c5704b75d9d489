#include "odds/survey.h"

#include <math.h>

#include "core/rounding.h"

// Passing mass on is quick, but a fight that can't end would do it for ever.
enum { WORK_FOR_A_RUN = 200, LEAST_WORK = 1000000 };
enum { SWEEPS_BEFORE_ELIMINATION = 32, NODE_WEIGHT = 256 };
// Exploring a state costs at least as much as following this many edits.
enum { LONG_WAY = 32, LONG_GAME = 100 };

typedef TALUS_VECTOR(size_t) node_list;

typedef struct {
  talus_visitor visitor;
  talus_game *game;
  talus_round round; // Of the run that is open.
  talus_survey_options options;
  talus_explorer explorer;
  talus_states states;
  talus_chain chain;
  talus_table *outcome_nodes;  // By outcome.
  size_t exploring;            // The node whose state the store is in.
  node_list sweep, next_sweep; // The states that have mass to pass on.
  double threshold;            // No state with less mass is explored in this sweep.
  double lost;                 // The mass that will never reach an outcome.
  double rounds;               // Their mean number, so far.
  uint64_t sweeps;
  double moving;            // The mass that was, at the start of this sweep.
  bool first_round_reseeds; // And more rounds follow it.
  uint64_t work, work_at_last_elimination, weight;
} survey;

static talus_store *store_of(const survey *s) {
  return s->states.store;
}

static talus_chain_node *node_at(const survey *s, size_t number) {
  return talus_chain_at(&s->chain, number);
}

// The caller has made room for it.
static void add_node(survey *s, talus_state *state) {
  s->chain.nodes.items[s->chain.nodes.count++] = (talus_chain_node){.state = state};
  s->weight += NODE_WEIGHT + (state ? state->edit.weight : 0);
}

static bool is_long(const survey *s) {
  return s->sweeps > LONG_GAME;
}

static bool add_mass(survey *s, size_t to, double mass) {
  talus_chain_node *node = node_at(s, to);
  if (mass > 0 && node->mass == 0 && node->state) {
    // In a long game, mass goes as far as it can in one sweep, or it would trail over all the
    // states.
    const bool goes_on = is_long(s) && node->is_explored && node->last_sweep != s->sweeps;
    node_list *list = goes_on ? &s->sweep : &s->next_sweep;
    if (!talus_vector_reserve(store_of(s)->heap, list, 1)) return false;
    list->items[list->count++] = to;
  }
  node->mass += mass;
  return true;
}

// A round that changes nothing is simply played again, so it only scales the other transitions. A
// long game leaves a trail of ever smaller masses, which is given up.
static bool pass_mass_on(survey *s, size_t number) {
  talus_chain_node *node = node_at(s, number);
  const talus_transition *first = s->chain.transitions.items + node->first_transition;
  const talus_transition *end = first + node->transition_count;
  double leaving = node->residual, mass = node->mass;
  bool returns = false;
  for (const talus_transition *next = first; next < end; next++) {
    returns |= next->to == number;
    if (next->to != number) leaving += next->p;
  }
  node->mass = 0;
  s->work += node->transition_count;
  if (leaving == 0 || (is_long(s) && mass < s->options.tolerance / 1e15)) {
    s->lost += mass;
    return true;
  }
  if (returns) mass /= leaving;
  s->lost += mass * node->residual;
  s->rounds += mass * node->rounds;
  for (const talus_transition *next = first; next < end; next++) {
    if (next->to != number && !add_mass(s, next->to, mass * next->p)) return false;
  }
  return true;
}

static bool may_run(const survey *s) {
  const uint64_t runs = s->explorer.runs;
  return runs < s->options.most_runs &&
         (!runs || s->weight < store_of(s)->budget.limits.memory / 2);
}

// The node that the open round has led to, which may be new; or 0 on failure.
static size_t find_node(survey *s) {
  talus_heap *heap = store_of(s)->heap;
  const size_t fresh = s->chain.nodes.count + 1;
  if (!talus_vector_reserve(heap, &s->chain.nodes, 1)) return 0;
  talus_state *added = NULL;
  size_t number;
  if (s->round.is_over) {
    const talus_key key = talus_whole_key((int64_t)s->round.outcome);
    number = (size_t)talus_number_or(talus_table_get(s->outcome_nodes, key), (double)fresh);
    if (number == fresh &&
        !talus_table_put(heap, s->outcome_nodes, key, talus_number((double)fresh)))
      return 0;
  } else {
    number = talus_states_find(&s->states, s->round.start, fresh, &added);
  }
  if (number == fresh) add_node(s, added);
  return number;
}

static bool add_transition(survey *s, double p) {
  const size_t to = find_node(s);
  if (!to || !talus_vector_reserve(store_of(s)->heap, &s->chain.transitions, 1)) return false;
  // A round that can come again must not reseed, since it would roll the same dice each time.
  s->first_round_reseeds |= s->explorer.has_reseeded && !s->round.is_over;
  if ((s->explorer.has_reseeded && s->exploring != 1) || (s->first_round_reseeds && to == 1))
    return talus_explorer_refuse_reseed(&s->explorer);
  talus_chain_node *node = node_at(s, to);
  if (node->last_arrival <= node_at(s, s->exploring)->first_transition) {
    s->chain.transitions.items[s->chain.transitions.count++] = (talus_transition){to, 0};
    node->last_arrival = s->chain.transitions.count;
  }
  s->chain.transitions.items[node->last_arrival - 1].p += p;
  return true;
}

static bool run_round(talus_visitor *visitor, bool *rolls_on) {
  survey *s = (survey *)visitor;
  const bool ok = s->game->play(s->game, &s->explorer, &s->round);
  *rolls_on = !s->round.is_over;
  return ok;
}

static bool count_round(talus_visitor *visitor, double p, bool *wants_more) {
  survey *s = (survey *)visitor;
  if (p > 0 && !add_transition(s, p)) return false;
  s->game->take_back(s->game);
  *wants_more = may_run(s) && !talus_states_need_turn(&s->states);
  return true;
}

// The store is in that state.
static bool explore_state(survey *s, size_t number) {
  s->exploring = number;
  node_at(s, number)->first_transition = s->chain.transitions.count;
  // A state's residual is lost at each visit, and a fight has many.
  const double tolerance = s->options.tolerance / (s->game->repeats ? 1000 : 1);
  if (!talus_explore(&s->explorer, &s->visitor, tolerance)) return false;
  talus_chain_node *node = node_at(s, number);
  node->transition_count = s->chain.transitions.count - node->first_transition;
  node->residual = talus_explorer_residual(&s->explorer);
  node->found = (talus_round_transitions){node->first_transition, node->transition_count};
  node->rounds = 1;
  node->is_explored = true;
  return true;
}

// In a long game the states that matter next can lie on branches of the tree that parted long ago,
// and going to and fro would take the square of their number. So after a long way, the states
// beyond are explored too, in proportion to it.
static bool explore_from(survey *s, size_t number) {
  for (size_t extra = 0, next = 0;; extra--, number = next++) {
    const size_t way = talus_states_go_to(&s->states, node_at(s, number)->state);
    if (way >= LONG_WAY) next = s->chain.nodes.count + 1;
    if (way / LONG_WAY > extra) extra = way / LONG_WAY;
    if (!explore_state(s, number)) return false;
    if (!extra || !may_run(s) || talus_states_need_turn(&s->states)) return true;
    while (next <= s->chain.nodes.count && !node_at(s, next)->state) next++;
    if (next > s->chain.nodes.count) return true;
  }
}

static bool visit_node(survey *s, size_t number) {
  talus_chain_node *node = node_at(s, number);
  const double mass = node->mass;
  node->last_sweep = s->sweeps;
  if (node->is_explored) return pass_mass_on(s, number);
  if (may_run(s) && mass >= s->threshold) return explore_from(s, number) && pass_mass_on(s, number);
  node->mass = 0;
  if (may_run(s)) return add_mass(s, number, mass);
  s->lost += mass;
  return true;
}

static bool may_work(const survey *s) {
  return s->work < LEAST_WORK + WORK_FOR_A_RUN * s->options.most_runs;
}

// False once the mass that is still moving no longer matters.
static bool start_sweep(survey *s) {
  const node_list last = s->sweep;
  s->sweep = s->next_sweep;
  s->next_sweep = last;
  s->next_sweep.count = 0;
  s->sweeps++;

  double moving = 0, most = 0;
  for (size_t i = 0; i < s->sweep.count; i++) {
    const double mass = node_at(s, s->sweep.items[i])->mass;
    moving += mass;
    if (mass > most) most = mass;
  }
  s->work += s->sweep.count;
  // The threshold always falls, or mass that goes round for ever would keep the rest unexplored.
  s->threshold = most / 16 < s->threshold * 0.95 ? most / 16 : s->threshold * 0.95;
  const double tolerance = s->options.tolerance;
  if (s->threshold < tolerance / 1e6 && tolerance / 1e6 < most) s->threshold = tolerance / 1e6;
  const bool matters = moving > tolerance / 1000 && moving + s->lost >= tolerance;
  // What has lagged behind in a long game soon arrives, so it is worth the wait.
  const bool is_draining = is_long(s) && moving > tolerance / 1e9 && moving < s->moving * 0.9;
  s->moving = moving;
  return (matters || is_draining || !s->explorer.runs) && may_work(s);
}

// Elimination waits until mass has gone round many times, so that it at most doubles the work.
static bool eliminate_if_slow(survey *s) {
  if (s->work < 2 * s->work_at_last_elimination + LEAST_WORK / 10 +
                    SWEEPS_BEFORE_ELIMINATION * s->chain.transitions.count)
    return true;
  s->work_at_last_elimination = s->work;
  return talus_chain_eliminate_cycles(&s->chain, &store_of(s)->budget, s->work);
}

// It stops early if the turn comes to matter.
static bool sweep_all(survey *s) {
  while (start_sweep(s)) {
    if (!eliminate_if_slow(s)) return false;
    for (size_t i = 0; i < s->sweep.count; i++) {
      if (!visit_node(s, s->sweep.items[i])) return false;
      if (talus_states_need_turn(&s->states)) return true;
    }
  }
  return true;
}

static talus_survey_cap cap_of(const survey *s) {
  if (s->explorer.runs >= s->options.most_runs) return TALUS_CAP_RUNS;
  if (!may_run(s) || s->explorer.has_been_full) return TALUS_CAP_MEMORY;
  if (s->explorer.most_listed_residual > s->options.tolerance / 1000) return TALUS_CAP_DEFINED;
  return may_work(s) ? TALUS_CAP_NONE : TALUS_CAP_WORK;
}

// The table of the outcomes' nodes becomes that of their probabilities.
static bool give_result(survey *s, talus_survey_result *result) {
  *result = (talus_survey_result){s->outcome_nodes, s->lost, s->explorer.runs, cap_of(s),
                                  .mean_rounds = talus_snap_sum(s->rounds, s->rounds)};
  for (size_t i = 0; i < s->sweep.count; i++)
    result->residual += node_at(s, s->sweep.items[i])->mass;
  for (uint32_t i = 0; i < result->p->used; i++) {
    talus_value *value = &result->p->entries[i].value;
    const double p = node_at(s, (size_t)value->number)->mass;
    value->number = result->residual == 0 ? talus_snap_sum(p, p) : p;
  }
  talus_heap *heap = store_of(s)->heap;
  if (s->game->repeats &&
      !talus_chain_count_rounds(heap, &s->chain, s->options.tolerance, &result->rounds)) {
    talus_vector_free(heap, &result->rounds);
    return false;
  }
  s->outcome_nodes = NULL;
  return true;
}

static bool start(survey *s, talus_store *store, bool counts_turn) {
  // All the paths that are skipped as too unlikely stay well within the tolerance.
  const double least_p = s->options.tolerance / fmax((double)s->options.most_runs, 1e6) /
                         (s->game->repeats ? 16000 : 16);
  bool ok = talus_explorer_init(&s->explorer, store, fmax(least_p, 1e-300));
  if (s->options.most_runs > s->explorer.oracle.most_runs)
    s->explorer.oracle.most_runs = s->options.most_runs;
  ok &= talus_states_init(&s->states, store, counts_turn);
  s->outcome_nodes = talus_table_new(store->heap, 0);
  if (!ok || !s->outcome_nodes || !talus_vector_reserve(store->heap, &s->chain.nodes, 1))
    return false;
  add_node(s, &s->states.root);
  return add_mass(s, 1, 1);
}

static void finish(survey *s) {
  talus_heap *heap = store_of(s)->heap;
  s->game->take_back(s->game);
  talus_states_free(&s->states);
  for (size_t number = 2; number <= s->chain.nodes.count; number++) {
    if (node_at(s, number)->state) talus_state_free(heap, node_at(s, number)->state);
  }
  if (s->outcome_nodes) talus_node_release(heap, &s->outcome_nodes->node);
  talus_vector_free(heap, &s->chain.nodes);
  talus_vector_free(heap, &s->chain.transitions);
  talus_vector_free(heap, &s->sweep);
  talus_vector_free(heap, &s->next_sweep);
  talus_explorer_free(&s->explorer);
}

bool talus_survey(talus_store *store, talus_game *game, talus_survey_options options,
                  talus_survey_result *result) {
  result->p = NULL;
  // A single round leads to no other state, so there the clock need not be watched.
  for (bool counts_turn = !game->repeats; !result->p; counts_turn = true) {
    survey s = {
        .visitor = {run_round, count_round}, .game = game, .options = options, .threshold = 1};
    const bool ok = start(&s, store, counts_turn) && sweep_all(&s) &&
                    (talus_states_need_turn(&s.states) || give_result(&s, result));
    finish(&s);
    if (!ok) return false;
  }
  return true;
}

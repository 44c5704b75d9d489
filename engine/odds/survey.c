#include "odds/survey.h"

#include <math.h>

#include "core/journal.h"
#include "odds/chain.h"

// Passing probability on is quick, but a fight that can't end would do it for ever.
enum { WORK_FOR_A_RUN = 200, LEAST_WORK = 1000000, LAPS_BEFORE_A_CUT = 32, STOP_WEIGHT = 256 };

static talus_store *store_of(const talus_survey *s) {
  return s->explorer.store;
}

static talus_stop *stop_at(const talus_survey *s, size_t number) {
  return &s->stops.items[number - 1];
}

static size_t add_stop(talus_survey *s, talus_stop stop) {
  if (!talus_vector_reserve(store_of(s)->heap, &s->stops, 1)) return 0;
  s->stops.items[s->stops.count++] = stop;
  s->weight += STOP_WEIGHT + stop.edit.weight;
  return s->stops.count;
}

size_t talus_survey_add_ending(talus_survey *s) {
  return add_stop(s, (talus_stop){.is_ending = true});
}

static void go_up(talus_survey *s) {
  talus_edit_flip(store_of(s), &stop_at(s, s->here)->edit);
  s->here = stop_at(s, s->here)->parent;
}

// The way down is found by turning the links to parents round, and they are turned back on the way.
static void go_to(talus_survey *s, size_t number) {
  size_t below = 0;
  while (number != s->here) {
    talus_stop *stop = stop_at(s, number);
    if (stop_at(s, s->here)->depth > stop->depth) {
      go_up(s);
      continue;
    }
    size_t parent = stop->parent;
    stop->parent = below;
    below = number;
    number = parent;
  }
  while (below) {
    talus_stop *stop = stop_at(s, below);
    size_t next = stop->parent;
    stop->parent = s->here;
    talus_edit_flip(store_of(s), &stop->edit);
    s->here = below;
    below = next;
  }
}

static bool send(talus_survey *s, size_t to, double p) {
  talus_stop *stop = stop_at(s, to);
  if (p > 0 && stop->waiting == 0 && !stop->is_ending) {
    if (!talus_vector_reserve(store_of(s)->heap, &s->next_lap, 1)) return false;
    s->next_lap.items[s->next_lap.count++] = to;
  }
  stop->waiting += p;
  return true;
}

// A round that changes nothing is simply played again, so it only scales the other ways.
static bool pass_on(talus_survey *s, size_t number) {
  talus_stop *stop = stop_at(s, number);
  const talus_way *first = s->ways.items + stop->first_way, *end = first + stop->way_count;
  double leaving = stop->leak, waiting = stop->waiting;
  bool returns = false;
  for (const talus_way *way = first; way < end; way++) {
    returns |= way->to == number;
    if (way->to != number) leaving += way->p;
  }
  stop->waiting = 0;
  s->work += stop->way_count;
  if (leaving == 0) {
    s->lost += waiting;
    return true;
  }
  if (returns) waiting /= leaving;
  s->lost += waiting * stop->leak;
  for (const talus_way *way = first; way < end; way++) {
    if (way->to != number && !send(s, way->to, waiting * way->p)) return false;
  }
  return true;
}

// False once what is still under way no longer matters.
static bool start_lap(talus_survey *s) {
  size_t *items = s->lap.items;
  const size_t capacity = s->lap.capacity;
  s->lap.items = s->next_lap.items;
  s->lap.count = s->next_lap.count;
  s->lap.capacity = s->next_lap.capacity;
  s->next_lap.items = items;
  s->next_lap.capacity = capacity;
  s->next_lap.count = s->position = 0;

  double waiting = 0, most = 0;
  for (size_t i = 0; i < s->lap.count; i++) {
    double p = stop_at(s, s->lap.items[i])->waiting;
    waiting += p;
    if (p > most) most = p;
  }
  s->work += s->lap.count;
  // It always falls, or what goes round for ever would keep the rest from being explored.
  s->threshold = most / 16 < s->threshold * 0.95 ? most / 16 : s->threshold * 0.95;
  const double tolerance = s->options.tolerance;
  if (s->threshold < tolerance / 1e6 && tolerance / 1e6 < most) s->threshold = tolerance / 1e6;
  bool matters = waiting > tolerance / 1000 && waiting + s->lost >= tolerance;
  return (matters || !s->runs) && s->work < LEAST_WORK + WORK_FOR_A_RUN * s->options.most_runs;
}

static bool may_run(const talus_survey *s) {
  return s->runs < s->options.most_runs &&
         (!s->runs || s->weight < store_of(s)->budget.limits.memory / 2);
}

// Once probability has gone round many times. It at most doubles the work.
static bool hasten(talus_survey *s) {
  if (s->work < 2 * s->work_at_last_cut + LEAST_WORK / 10 + LAPS_BEFORE_A_CUT * s->ways.count)
    return true;
  s->work_at_last_cut = s->work;
  return talus_survey_cut_cycles(s, s->work);
}

// Sets `exploring` to the next state that needs it, if any does.
static bool advance(talus_survey *s) {
  while (s->position < s->lap.count || start_lap(s)) {
    if (!s->position && !hasten(s)) return false;
    const size_t number = s->lap.items[s->position++];
    talus_stop *stop = stop_at(s, number);
    const double waiting = stop->waiting;
    if (stop->is_explored) {
      if (!pass_on(s, number)) return false;
    } else if (!may_run(s) || waiting < s->threshold) {
      stop->waiting = 0;
      if (!may_run(s)) s->lost += waiting;
      if (may_run(s) && !send(s, number, waiting)) return false;
    } else {
      go_to(s, number);
      stop->first_way = s->ways.count;
      s->exploring = number;
      talus_explorer_restart(&s->explorer);
      break;
    }
  }
  return true;
}

bool talus_survey_start_run(talus_survey *s, bool *has_run) {
  // A state's leak is paid at each visit, and a fight has many.
  const double tolerance = s->options.tolerance / (s->options.repeats ? 1000 : 1);
  if (s->exploring && !(may_run(s) && talus_explorer_has_more(&s->explorer, tolerance))) {
    talus_stop *stop = stop_at(s, s->exploring);
    stop->way_count = s->ways.count - stop->first_way;
    stop->leak = talus_explorer_residual(&s->explorer);
    stop->is_explored = true;
    if (!pass_on(s, s->exploring)) return false;
    s->exploring = 0;
  }
  if (!s->exploring && !advance(s)) return false;
  *has_run = s->exploring;
  s->runs += *has_run;
  return !*has_run || talus_explorer_start_run(&s->explorer);
}

// The state that the run has led to, which it leaves undone and out of the journal. 0 on failure.
static size_t find_state(talus_survey *s, const talus_savepoint *start) {
  talus_store *store = store_of(s);
  talus_stop stop = {.parent = s->here,
                     .depth = stop_at(s, s->here)->depth + 1,
                     .mark = stop_at(s, s->here)->mark};
  if (!talus_edit_make(store, start, &stop.edit)) return 0;
  size_t number = 0;
  if (talus_difference_find(store, &stop.edit, s->options.counts_turn ? NULL : store->clock,
                            &s->difference)) {
    stop.mark += talus_difference_mark(&s->difference);
    talus_journal_forget(store, start->changes);
    talus_edit_flip(store, &stop.edit);
    stop.mark -= talus_difference_mark(&s->difference);
    number = (size_t)talus_table_get(s->stop_numbers, stop.mark | 1).number;
    if (!number && talus_table_put(store->heap, s->stop_numbers, stop.mark | 1,
                                   talus_number((double)s->stops.count + 1))) {
      number = add_stop(s, stop);
      if (number) return number;
    }
  }
  talus_edit_free(store->heap, &stop.edit);
  return number;
}

bool talus_survey_end_run(talus_survey *s, const talus_savepoint *start, size_t ending) {
  double p;
  if (!talus_explorer_end_run(&s->explorer, !ending, &p)) return false;
  if (p == 0) return true;
  size_t to = ending ? ending : find_state(s, start);
  if (!to || !talus_vector_reserve(store_of(s)->heap, &s->ways, 1)) return false;
  // A round that can come again must not reseed, since it would roll the same dice each time.
  s->first_reseeds |= s->explorer.has_reseeded && !ending;
  if ((s->explorer.has_reseeded && s->here != 1) || (s->first_reseeds && to == 1))
    return talus_explorer_refuse_reseed(&s->explorer);
  talus_stop *stop = stop_at(s, to);
  if (stop->last_way_in <= stop_at(s, s->here)->first_way) {
    s->ways.items[s->ways.count++] = (talus_way){to, 0};
    stop->last_way_in = s->ways.count;
  }
  s->ways.items[stop->last_way_in - 1].p += p;
  return true;
}

bool talus_survey_init(talus_survey *s, talus_store *store, talus_survey_options options) {
  *s = (talus_survey){.options = options,
                      .here = 1,
                      .threshold = 1,
                      .stop_numbers = talus_table_new(store->heap, 0)};
  talus_heap *heap = store->heap;
  s->outer_clock = heap->watched_clock;
  if (options.repeats && !options.counts_turn) {
    // Only one can be watched, so a survey of another store must assume the worst.
    heap->clock_looks += s->outer_clock && s->outer_clock != store->clock;
    heap->watched_clock = store->clock;
  }
  s->clock_looks = heap->clock_looks;
  // All the paths that are left out as too unlikely stay well within the tolerance.
  double least =
      options.tolerance / fmax((double)options.most_runs, 1e6) / (options.repeats ? 16000 : 16);
  return talus_explorer_init(&s->explorer, store, fmax(least, 1e-300)) && s->stop_numbers &&
         talus_table_put(store->heap, s->stop_numbers, 1, talus_number(1)) &&
         add_stop(s, (talus_stop){.depth = 0}) && send(s, 1, 1);
}

void talus_survey_free(talus_survey *s) {
  talus_heap *heap = store_of(s)->heap;
  heap->watched_clock = s->outer_clock;
  while (s->here != 1) go_up(s);
  for (size_t i = 0; i < s->stops.count; i++) talus_edit_free(heap, &s->stops.items[i].edit);
  if (s->stop_numbers) talus_node_release(heap, &s->stop_numbers->node);
  talus_vector_free(heap, &s->stops);
  talus_vector_free(heap, &s->ways);
  talus_vector_free(heap, &s->difference);
  talus_vector_free(heap, &s->lap);
  talus_vector_free(heap, &s->next_lap);
  talus_explorer_free(&s->explorer);
}

bool talus_survey_reconsider(talus_survey *s, bool *has_restarted) {
  talus_store *store = store_of(s);
  talus_survey_options options = s->options;
  *has_restarted =
      options.repeats && !options.counts_turn && store->heap->clock_looks != s->clock_looks;
  if (!*has_restarted) return true;
  options.counts_turn = true;
  talus_survey_free(s);
  return talus_survey_init(s, store, options);
}

double talus_survey_odds_of(const talus_survey *s, size_t ending) {
  return stop_at(s, ending)->waiting;
}

double talus_survey_residual(const talus_survey *s) {
  double residual = s->lost;
  for (size_t i = 0; i < s->lap.count; i++) residual += stop_at(s, s->lap.items[i])->waiting;
  return residual;
}

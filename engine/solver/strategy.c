#include "solver/strategy.h"

#include <math.h>

enum { MOST_EVALUATIONS = 10000, MOST_PASSES = 4 };

typedef struct {
  const talus_component *component;
  talus_graph *graph;
  double noise; // The most that rounding may have added to a value of the component.
} solver;

static talus_position *member(const solver *s, unsigned pass, size_t step) {
  const talus_component *c = s->component;
  return &s->graph->positions.items[c->members[talus_sweep_index(c->count, pass, step)]];
}

// The position's value if that option were always taken there.
static double worth(const solver *s, const talus_position *position, uint32_t option) {
  const talus_row *row = talus_row_of(s->graph, position, option);
  double sum = row->score, leaving = row->ending;
  bool returns = false;
  for (uint32_t i = 0; i < row->arc_count; i++) {
    const talus_arc *arc = talus_arc_of(s->graph, row, i);
    const talus_position *next = &s->graph->positions.items[arc->to];
    returns |= next == position;
    if (next == position) continue;
    sum += arc->p * next->value;
    leaving += arc->p;
  }
  return returns && leaving > 0 ? sum / leaving : sum;
}

// By more than rounding could account for.
static bool is_better(const solver *s, const talus_position *position, double one, double other) {
  return position->side * (one - other) > s->noise + (fabs(one) + fabs(other)) * 0x1p-42;
}

// Returns whether the choice has changed.
static bool choose_best(const solver *s, talus_position *position) {
  const uint32_t before = position->choice;
  for (uint32_t option = 0; option < position->row_count; option++) {
    const double value = option == before ? position->value : worth(s, position, option);
    if (!is_better(s, position, value, position->value)) continue;
    position->value = value;
    position->choice = option;
  }
  return position->choice != before;
}

// Returns whether that side has changed a choice. The minimiser always replies to the maximiser.
// Values are updated on the way, so that one evaluation can serve for a long chain of changes.
static bool improve(const solver *s, int side) {
  unsigned pass = 0;
  for (; pass < MOST_PASSES; pass++) {
    bool has_changed = false;
    for (size_t step = 0; step < s->component->count; step++) {
      talus_position *position = member(s, pass, step);
      position->value = worth(s, position, position->choice);
      if (position->side < 0 || position->side == side)
        has_changed |= choose_best(s, position) && position->side == side;
    }
    if (!has_changed) break;
  }
  return pass > 0;
}

static bool is_behind(const solver *s, const talus_position *position) {
  return is_better(s, position, 0, position->value);
}

static bool is_as_good(const solver *s, const talus_position *position, uint32_t option) {
  return option == position->choice ||
         !is_better(s, position, position->value, worth(s, position, option));
}

static uint32_t distance_by(const solver *s, const talus_position *position, uint32_t option) {
  const talus_row *row = talus_row_of(s->graph, position, option);
  uint32_t least = row->ending > 0 ? 0 : TALUS_NEVER;
  for (uint32_t i = 0; least && i < row->arc_count; i++) {
    const talus_position *next = &s->graph->positions.items[talus_arc_of(s->graph, row, i)->to];
    if (next != position && next->distance < least) least = next->distance;
  }
  return least + (least != TALUS_NEVER);
}

// The first of the best options that is nearest to an end, or else farthest.
static uint32_t by_distance(const solver *s, const talus_position *position, bool is_farthest) {
  uint32_t best = position->choice, distance = distance_by(s, position, best);
  for (uint32_t option = 0; option < position->row_count; option++) {
    if (option == position->choice || !is_as_good(s, position, option)) continue;
    const uint32_t other = distance_by(s, position, option);
    if (other == distance ? option > best : (other > distance) != is_farthest) continue;
    best = option;
    distance = other;
  }
  return best;
}

// How near an end each member is, if a side that is behind puts it off and a side that is not
// hastens it, each by its best options alone. A side that is held keeps its choices.
static void measure_distances(const solver *s, int held_side) {
  for (size_t step = 0; step < s->component->count; step++)
    member(s, 0, step)->distance = TALUS_NEVER;
  bool has_changed = true;
  for (unsigned pass = 0; has_changed; pass++) {
    has_changed = false;
    for (size_t step = 0; step < s->component->count; step++) {
      talus_position *position = member(s, pass, step);
      const uint32_t option = position->side == held_side
                                  ? position->choice
                                  : by_distance(s, position, is_behind(s, position));
      const uint32_t distance = distance_by(s, position, option);
      has_changed |= distance != position->distance && s->component->count > 1;
      position->distance = distance;
    }
  }
}

// Where that side is behind, and can keep the game from ending, it does. Returns whether that has
// changed a choice.
static bool stall(const solver *s, int side) {
  bool may_gain = false, has_changed = false;
  for (size_t step = 0; !may_gain && step < s->component->count; step++)
    may_gain = member(s, 0, step)->side == side && is_behind(s, member(s, 0, step));
  if (!may_gain) return false;
  measure_distances(s, side < 0);
  for (size_t step = 0; step < s->component->count; step++) {
    talus_position *position = member(s, 0, step);
    if (position->side != side || position->distance != TALUS_NEVER || !is_behind(s, position) ||
        distance_by(s, position, position->choice) == TALUS_NEVER)
      continue;
    position->choice = by_distance(s, position, true);
    has_changed = true;
  }
  return has_changed;
}

// The members' values are still 0, so this finds the largest that can come from outside.
static double scale_of(const solver *s) {
  double scale = 0;
  for (size_t step = 0; step < s->component->count; step++) {
    const talus_position *position = member(s, 0, step);
    for (uint32_t option = 0; option < position->row_count; option++)
      scale = fmax(scale, fabs(worth(s, position, option)));
  }
  return scale;
}

static bool iterate_strategies(solver *s, talus_evaluator *evaluator, const talus_budget *budget) {
  s->noise = scale_of(s) * 0x1p-44;
  (void)improve(s, 1);
  for (int i = 0; i < MOST_EVALUATIONS; i++) {
    if (!talus_evaluate_component(evaluator, budget, s->component)) return false;
    if (!improve(s, -1) && !stall(s, -1) && !improve(s, 1) && !stall(s, 1)) return true;
  }
  return talus_refuse_cycles(budget->heap, s->component->count);
}

bool talus_solve_component(talus_evaluator *evaluator, const talus_budget *budget,
                           const talus_component *component) {
  solver s = {component, component->graph, 0};
  if (component->count == 1) {
    talus_position *position = member(&s, 0, 0);
    position->value = worth(&s, position, 0);
    (void)choose_best(&s, position);
  } else if (!iterate_strategies(&s, evaluator, budget)) {
    return false;
  }
  measure_distances(&s, 0);
  for (size_t step = 0; step < component->count; step++) {
    talus_position *position = member(&s, 0, step);
    position->choice = by_distance(&s, position, false);
  }
  return true;
}

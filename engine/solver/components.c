// Tarjan's algorithm, with a stack of its own, since a game may be millions of positions deep.
#include "solver/components.h"

#include "solver/strategy.h"

// What a position's link is, unless it is waiting for its component to be complete.
static const uint32_t UNSEEN = 0, UNORDERED = UINT32_MAX - 1, SOLVED = UINT32_MAX;

typedef struct {
  uint32_t position, next_arc, end_arc;
  uint32_t place; // In `waiting`, from 1.
} visit;

typedef struct {
  talus_graph *graph;
  const talus_budget *budget;
  uint32_t first;
  TALUS_VECTOR(uint32_t) links; // For each position from `first`: the lowest place it leads to.
  TALUS_VECTOR(uint32_t) waiting;
  TALUS_VECTOR(visit) visits;
  talus_evaluator evaluator;
} walk;

static uint32_t link_of(const walk *w, uint32_t position) {
  return position < w->first ? SOLVED : w->links.items[position - w->first];
}

static void set_link(walk *w, uint32_t position, uint32_t link) {
  w->links.items[position - w->first] = link;
}

static bool enter(walk *w, uint32_t number, uint32_t link) {
  if (!talus_vector_reserve(w->budget->heap, &w->visits, 1)) return false;
  const talus_position *position = &w->graph->positions.items[number];
  const talus_row *last = talus_row_of(w->graph, position, position->row_count - 1);
  w->visits.items[w->visits.count++] =
      (visit){number, talus_row_of(w->graph, position, 0)->first_arc,
              last->first_arc + last->arc_count, link};
  set_link(w, number, link);
  return true;
}

// Appends a component to the graph's order, in post-order from its least key. So its rounding, and
// with that its choices, don't depend on where the game was first entered.
static bool add_to_order(walk *w, const uint32_t *members, size_t count) {
  talus_graph *graph = w->graph;
  uint32_t start = members[0];
  for (size_t i = 0; i < count; i++) {
    set_link(w, members[i], UNORDERED);
    if (graph->positions.items[members[i]].key < graph->positions.items[start].key)
      start = members[i];
  }
  const size_t depth = w->visits.count;
  if (!enter(w, start, SOLVED)) return false;
  while (w->visits.count > depth) {
    visit *top = &w->visits.items[w->visits.count - 1];
    if (top->next_arc == top->end_arc) {
      graph->order.items[graph->order.count++] = top->position;
      w->visits.count--;
      continue;
    }
    const uint32_t next = graph->arcs.items[top->next_arc++].to;
    if (link_of(w, next) == UNORDERED && !enter(w, next, SOLVED)) return false;
  }
  return true;
}

// It is all that are waiting from that place on.
static bool solve_component(walk *w, uint32_t place) {
  talus_graph *graph = w->graph;
  const talus_component component = {graph, graph->order.items + graph->order.count,
                                     w->waiting.count - (place - 1)};
  w->waiting.count = place - 1;
  if (!add_to_order(w, w->waiting.items + w->waiting.count, component.count)) return false;
  talus_position *positions = graph->positions.items;
  positions[component.members[0]].starts_component = true;
  for (uint32_t i = 0; i < component.count; i++) positions[component.members[i]].slot = i + 1;
  const bool ok = talus_solve_component(&w->evaluator, w->budget, &component);
  for (uint32_t i = 0; i < component.count; i++) positions[component.members[i]].slot = 0;
  return ok;
}

static bool discover(walk *w, uint32_t position) {
  if (!talus_vector_reserve(w->budget->heap, &w->waiting, 1)) return false;
  w->waiting.items[w->waiting.count++] = position;
  return enter(w, position, (uint32_t)w->waiting.count);
}

static bool walk_all(walk *w) {
  if (!discover(w, w->first)) return false;
  while (w->visits.count) {
    visit *top = &w->visits.items[w->visits.count - 1];
    const uint32_t link = link_of(w, top->position);
    if (top->next_arc == top->end_arc) {
      w->visits.count--;
      if (link == top->place && !solve_component(w, link)) return false;
      continue;
    }
    // An arc to a new position is looked at again once that has been walked.
    const uint32_t next = w->graph->arcs.items[top->next_arc].to;
    if (link_of(w, next) == UNSEEN) {
      if (!discover(w, next)) return false;
      continue;
    }
    if (link_of(w, next) < link) set_link(w, top->position, link_of(w, next));
    top->next_arc++;
  }
  return true;
}

bool talus_solve_graph(talus_graph *graph, const talus_budget *budget, uint32_t first) {
  talus_heap *heap = budget->heap;
  const size_t count = graph->positions.count - first;
  walk w = {.graph = graph, .budget = budget, .first = first};
  bool ok = talus_vector_reserve(heap, &w.links, count) &&
            talus_vector_reserve(heap, &graph->order, count);
  for (size_t i = 0; ok && i < count; i++) w.links.items[i] = UNSEEN;
  ok = ok && walk_all(&w);
  talus_vector_free(heap, &w.links);
  talus_vector_free(heap, &w.waiting);
  talus_vector_free(heap, &w.visits);
  talus_evaluator_free(heap, &w.evaluator);
  return ok;
}

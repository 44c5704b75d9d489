#include "solver/visits.h"

#include "solver/evaluation.h"

static const uint64_t MOST_WORK = UINT64_C(1) << 32;

static void pass_on(const talus_graph *graph, uint32_t number, talus_visits *visits) {
  const talus_position *position = &graph->positions.items[number];
  const double arrived = visits[number].arrived;
  visits[number].arrived = 0;
  if (arrived == 0 || position->distance == TALUS_NEVER) return;
  visits[number].mean += arrived;
  const talus_row *row = talus_row_of(graph, position, position->choice);
  for (uint32_t i = 0; i < row->arc_count; i++) {
    const talus_arc *arc = talus_arc_of(graph, row, i);
    visits[arc->to].arrived += arrived * arc->p;
  }
}

static double sum_arrived(const uint32_t *members, size_t count, const talus_visits *visits) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += visits[members[i]].arrived;
  return sum;
}

static bool pass_through(talus_heap *heap, const talus_graph *graph, const uint32_t *members,
                         size_t count, talus_visits *visits) {
  const double negligible = sum_arrived(members, count, visits) * 0x1p-44;
  for (uint64_t work = 0; sum_arrived(members, count, visits) > negligible; work += count) {
    if (work > MOST_WORK) return talus_refuse_cycles(heap, count);
    for (size_t i = count; i--;) pass_on(graph, members[i], visits);
  }
  return true;
}

bool talus_count_visits(talus_heap *heap, const talus_graph *graph, uint32_t start,
                        talus_visits *visits) {
  for (size_t i = 0; i < graph->positions.count; i++) visits[i] = (talus_visits){0, i == start};
  const uint32_t *order = graph->order.items;
  for (size_t first = graph->order.count, end = first; first--;) {
    if (!graph->positions.items[order[first]].starts_component) continue;
    if (!pass_through(heap, graph, order + first, end - first, visits)) return false;
    end = first;
  }
  return true;
}

// What the searches of distances.h share.
#ifndef TALUS_SPACE_SEARCH_H
#define TALUS_SPACE_SEARCH_H

#include "space/distances.h"

// Sets all but the nodes.
void talus_distances_init(talus_distances *map, talus_box box, talus_movement movement);

// Makes those rows of nodes unreached, with their costs. Row 0 is the border.
void talus_distances_prepare_rows(talus_distances *map, const talus_terrain *terrain, int32_t first,
                                  int32_t last);

// The same for all rows. Only this one heeds the cells that are avoided.
void talus_distances_prepare(talus_distances *map, const talus_terrain *terrain);

static inline bool talus_may_step(const talus_distances *map, uint32_t node, int direction) {
  const talus_point step = TALUS_STEPS[direction];
  return map->movement.cuts_corners || direction < TALUS_STRAIGHT_STEPS ||
         (map->costs[(int32_t)node + step.x] && map->costs[(int32_t)node + step.y * map->stride]);
}

// Always false.
bool talus_refuse_distance(talus_heap *heap);

// The nodes that wait to be expanded: a binary heap, with the least priority first.
typedef struct {
  uint64_t priority;
  uint32_t node;
} talus_open_node;

typedef TALUS_VECTOR(talus_open_node) talus_frontier;

static inline bool talus_frontier_push(talus_heap *heap, talus_frontier *frontier,
                                       talus_open_node item) {
  if (!talus_vector_reserve(heap, frontier, 1)) return false;
  size_t at = frontier->count++;
  for (; at && frontier->items[(at - 1) / 2].priority > item.priority; at = (at - 1) / 2)
    frontier->items[at] = frontier->items[(at - 1) / 2];
  frontier->items[at] = item;
  return true;
}

// It is not empty.
static inline talus_open_node talus_frontier_pop(talus_frontier *frontier) {
  talus_open_node *items = frontier->items;
  const talus_open_node least = items[0], last = items[--frontier->count];
  size_t at = 0;
  for (size_t child = 1; child < frontier->count; at = child, child = 2 * at + 1) {
    child += items[child + 1].priority < items[child].priority;
    if (last.priority <= items[child].priority) break;
    items[at] = items[child];
  }
  items[at] = last;
  return least;
}

#endif

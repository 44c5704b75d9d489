// Dijkstra's search, outwards from the goals.
//
// A step costs what the cell that it enters does. So nodes are expanded in the order of their
// distance plus their own cost, and the first distance that a node is given is its last. Nodes of
// the least cost are then due in the order that they were reached, and only the others need a heap.
#include "space/search.h"

// Gives the node's unreached neighbours that distance.
TALUS_INLINE void reach_neighbours(talus_distances *map, uint32_t node, uint32_t distance,
                                   int directions, bool cuts_corners) {
  uint32_t *const distances = map->distances, *const order = map->order;
  uint32_t reached = map->reached;
  const int32_t stride = map->stride;
  const int32_t offsets[] = {1,          -1,          stride,     -stride,
                             1 + stride, -1 - stride, 1 - stride, stride - 1};
#pragma GCC unroll 8
  for (int i = 0; i < directions; i++) {
    const uint32_t next = node + (uint32_t)offsets[i];
    if (distances[next] != TALUS_UNREACHED || !(cuts_corners || talus_may_step(map, node, i)))
      continue;
    distances[next] = distance;
    order[reached++] = next;
  }
  map->reached = reached;
}

// The usual movement gets code of its own, with no loop and no test of corners.
TALUS_INLINE void expand(talus_distances *map, uint32_t node, uint32_t distance) {
  if (map->movement.directions == TALUS_ALL_STEPS && map->movement.cuts_corners) {
    reach_neighbours(map, node, distance, TALUS_ALL_STEPS, true);
  } else {
    reach_neighbours(map, node, distance, map->movement.directions, false);
  }
}

static void start_from(talus_distances *map, uint32_t node, uint32_t distance) {
  if (map->distances[node] != TALUS_UNREACHED) return;
  map->distances[node] = distance;
  map->order[map->reached++] = node;
}

static bool spread(talus_heap *heap, talus_distances *map, uint32_t least_cost, uint64_t limit,
                   talus_frontier *costly) {
  for (uint32_t next = 0; next < map->reached || costly->count;) {
    talus_open_node due = {UINT64_MAX, 0};
    if (next < map->reached) {
      const uint32_t node = map->order[next];
      due = (talus_open_node){(uint64_t)map->distances[node] + least_cost, node};
    }
    if (costly->count && costly->items[0].priority < due.priority) {
      due = talus_frontier_pop(costly);
    } else if (next++, map->costs[due.node] > least_cost) {
      due.priority += map->costs[due.node] - least_cost;
      if (!talus_frontier_push(heap, costly, due)) return false;
      continue;
    }
    if (due.priority > limit) break;
    if (due.priority >= TALUS_UNREACHED) return talus_refuse_distance(heap);
    expand(map, due.node, (uint32_t)due.priority);
  }
  return true;
}

bool talus_distances_fill(talus_heap *heap, talus_distances *map, talus_box box,
                          const talus_terrain *terrain, const talus_point *goals, size_t count,
                          uint64_t limit) {
  talus_distances_init(map, box, terrain->movement);
  talus_distances_prepare(map, terrain);
  for (size_t i = 0; terrain->costs.least && i < count; i++)
    start_from(map, talus_distances_node(map, goals[i]), 0);
  talus_frontier costly = {0};
  const bool ok = spread(heap, map, terrain->costs.least, limit, &costly);
  talus_vector_free(heap, &costly);
  return ok;
}

uint32_t talus_distances_fill_regions(talus_distances *map, const talus_terrain *terrain) {
  talus_distances_init(map, talus_grid_box(terrain->grid), terrain->movement);
  talus_distances_prepare(map, terrain);
  const uint32_t last = talus_distances_node(map, map->box.last);
  uint32_t regions = 0;
  for (uint32_t node = 0, next = 0; node <= last; node++) {
    if (map->distances[node] == TALUS_UNREACHED) start_from(map, node, ++regions);
    while (next < map->reached) expand(map, map->order[next++], regions);
  }
  return regions;
}

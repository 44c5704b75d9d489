// A* search. It goes from the end of the path to its start, so that it leaves a distance map.
//
// A node's estimate is the least that a path through it can cost. Most steps raise that by 0, 1 or
// 2, so the nodes with the next few estimates wait on a stack for each. That is quicker than the
// heap, and among equal nodes it leads straight on towards the start.
#include <stdlib.h>

#include "space/search.h"

enum { STACK_COUNT = 4 };

typedef TALUS_VECTOR(uint32_t) stack;

typedef struct {
  talus_heap *heap;
  talus_distances *map;
  const talus_terrain *terrain;
  talus_point start;
  int32_t first_row, last_row; // Those that have been prepared.
  uint64_t bound;              // No node that waits has a lesser estimate.
  stack stacks[STACK_COUNT];   // By the remainder of the estimate.
  talus_frontier others;
  uint64_t work;
  bool is_found;
} search;

// A short path on a large map reads few rows of it. A walk downhill looks two rows past the last
// node that was expanded.
static void prepare_around(search *s, int32_t row) {
  const int32_t border = s->map->box.last.y + 1;
  const int32_t first = row > 2 ? row - 2 : 0, last = row + 2 < border ? row + 2 : border;
  if (first < s->first_row) {
    talus_distances_prepare_rows(s->map, s->terrain, first, s->first_row - 1);
    s->first_row = first;
  }
  if (last > s->last_row) {
    talus_distances_prepare_rows(s->map, s->terrain, s->last_row + 1, last);
    s->last_row = last;
  }
}

// What the inner loop reads. As a copy in its own frame, it is known not to change with each write.
typedef struct {
  int directions;
  bool cuts_corners;
  int32_t stride;
  uint64_t least_cost;
} constants;

// Of a node that has that distance, and is so far from the start.
TALUS_INLINE uint64_t estimate(constants c, uint32_t distance, int32_t x, int32_t y) {
  const int32_t across = abs(x), down = abs(y), longer = across > down ? across : down;
  return distance +
         c.least_cost * (uint64_t)(c.directions == TALUS_STRAIGHT_STEPS ? across + down : longer);
}

static inline bool push(search *s, talus_open_node item) {
  if (item.priority - s->bound >= STACK_COUNT)
    return talus_frontier_push(s->heap, &s->others, item);
  stack *equals = &s->stacks[item.priority % STACK_COUNT];
  if (!talus_vector_reserve(s->heap, equals, 1)) return false;
  equals->items[equals->count++] = item.node;
  return true;
}

// Takes a node of the least estimate, and raises the bound to that. False if none is left.
static inline bool pop(search *s, uint32_t *node) {
  const uint64_t least_other = s->others.count ? s->others.items[0].priority : UINT64_MAX;
  for (int i = 0; i < STACK_COUNT && s->bound <= least_other; i++, s->bound++) {
    stack *equals = &s->stacks[s->bound % STACK_COUNT];
    if (!equals->count) continue;
    *node = equals->items[--equals->count];
    return true;
  }
  if (!s->others.count) return false;
  s->bound = least_other;
  *node = talus_frontier_pop(&s->others).node;
  return true;
}

// The diagonal steps go first, so that of equal nodes a straight one is the next.
TALUS_INLINE bool expand(search *s, constants c, uint32_t node, talus_point offset) {
  uint32_t *const distances = s->map->distances;
  const uint64_t through = (uint64_t)distances[node] + s->map->costs[node];
  if (through >= TALUS_UNREACHED) return talus_refuse_distance(s->heap);
#pragma GCC unroll 8
  for (int i = c.directions - 1; i >= 0; i--) {
    const talus_point step = TALUS_STEPS[i];
    const uint32_t next = node + (uint32_t)(step.x + step.y * c.stride);
    if (distances[next] <= through || !(c.cuts_corners || talus_may_step(s->map, node, i)))
      continue;
    distances[next] = (uint32_t)through;
    const uint64_t priority = estimate(c, (uint32_t)through, offset.x + step.x, offset.y + step.y);
    if (!push(s, (talus_open_node){priority, next})) return false;
  }
  return true;
}

TALUS_INLINE bool run(search *s, int directions, bool cuts_corners, talus_point end,
                      uint64_t limit) {
  const constants c = {directions, cuts_corners, s->map->stride, s->terrain->costs.least};
  const talus_point start = s->start;
  uint32_t node = talus_distances_node(s->map, end);
  s->map->distances[node] = 0;
  s->bound = estimate(c, 0, end.x - start.x, end.y - start.y);
  for (bool has_node = true; has_node && s->bound <= limit; has_node = pop(s, &node)) {
    // The map is of the whole grid, so a node's row and column are its y and x.
    const int32_t row = (int32_t)(node / (uint32_t)c.stride);
    const talus_point offset = {(int32_t)node - row * c.stride - start.x, row - start.y};
    // A node that was reached again more cheaply has been expanded already.
    if (s->bound > estimate(c, s->map->distances[node], offset.x, offset.y)) continue;
    if (!offset.x && !offset.y) return s->is_found = true;
    s->work++;
    if (row - 2 < s->first_row || row + 2 > s->last_row) prepare_around(s, row);
    if (!expand(s, c, node, offset)) return false;
  }
  return true;
}

// The usual movement gets code of its own, with no loop and no test of corners.
static bool find(search *s, talus_point end, uint64_t limit) {
  const talus_movement movement = s->map->movement;
  return movement.directions == TALUS_ALL_STEPS && movement.cuts_corners
             ? run(s, TALUS_ALL_STEPS, true, end, limit)
             : run(s, movement.directions, false, end, limit);
}

static void list_path(talus_distances *map, talus_point at) {
  for (talus_point steps[TALUS_ALL_STEPS]; talus_distances_steps(map, at, false, steps);) {
    at = steps[0];
    map->order[map->reached++] = talus_distances_node(map, at);
  }
}

bool talus_distances_fill_path(talus_heap *heap, talus_distances *map, const talus_terrain *terrain,
                               talus_point from, talus_point to, uint64_t limit, uint64_t *work) {
  talus_distances_init(map, talus_grid_box(terrain->grid), terrain->movement);
  search s = {heap, map, terrain, from, .first_row = to.y, .last_row = to.y - 1};
  if (terrain->avoided_count) {
    talus_distances_prepare(map, terrain);
    s.first_row = 0;
    s.last_row = map->box.last.y + 1;
  }
  prepare_around(&s, to.y);
  prepare_around(&s, from.y);
  const uint32_t start = talus_distances_node(map, from), end = talus_distances_node(map, to);
  const bool ok = !map->costs[start] || !map->costs[end] || find(&s, to, limit);
  if (s.is_found) {
    list_path(map, from);
  } else {
    map->distances[start] = TALUS_UNREACHED;
  }
  for (int i = 0; i < STACK_COUNT; i++) talus_vector_free(heap, &s.stacks[i]);
  talus_vector_free(heap, &s.others);
  *work = s.work + (uint64_t)(s.last_row - s.first_row + 1) * (uint64_t)map->stride;
  return ok;
}

#include "space/search.h"

static size_t node_count(talus_box box) {
  return ((size_t)talus_box_width(box) + 2) * (talus_box_height(box) + 2);
}

size_t talus_distances_size(talus_box box) {
  return sizeof(talus_distances) + 3 * node_count(box) * sizeof(uint32_t);
}

talus_box talus_distances_box(const talus_terrain *terrain, const talus_point *goals, size_t count,
                              uint64_t limit) {
  if (!count || !terrain->costs.least) return (talus_box){{1, 1}, {1, 1}};
  talus_box box = {goals[0], goals[0]};
  for (const talus_point *goal = goals; goal < goals + count; goal++) {
    if (goal->x < box.first.x) box.first.x = goal->x;
    if (goal->y < box.first.y) box.first.y = goal->y;
    if (goal->x > box.last.x) box.last.x = goal->x;
    if (goal->y > box.last.y) box.last.y = goal->y;
  }
  // The cells just past the limit are kept too, so that a step downhill can start from them.
  const uint64_t steps = limit / terrain->costs.least;
  return talus_box_widen(box, steps < TALUS_MAX_CELLS ? (int64_t)steps + 1 : TALUS_MAX_CELLS,
                         terrain->grid);
}

void talus_distances_init(talus_distances *map, talus_box box, talus_movement movement) {
  map->box = box;
  map->movement = movement;
  map->stride = (int32_t)talus_box_width(box) + 2;
  for (int i = 0; i < TALUS_ALL_STEPS; i++)
    map->offsets[i] = TALUS_STEPS[i].x + TALUS_STEPS[i].y * map->stride;
  map->reached = 0;
  map->costs = map->words;
  map->distances = map->costs + node_count(box);
  map->order = map->distances + node_count(box);
}

static inline void set_cost(uint32_t *costs, uint32_t *distances, size_t node, uint32_t cost) {
  costs[node] = cost;
  distances[node] = cost ? TALUS_UNREACHED : 0;
}

void talus_distances_prepare_rows(talus_distances *map, const talus_terrain *terrain, int32_t first,
                                  int32_t last) {
  const size_t width = talus_box_width(map->box);
  talus_legend_reader legend = talus_legend_open(&terrain->costs);
  for (int32_t row = first; row <= last; row++) {
    uint32_t *costs = map->costs + (size_t)row * (width + 2);
    uint32_t *distances = map->distances + (size_t)row * (width + 2);
    const talus_point start = {map->box.first.x, map->box.first.y + row - 1};
    set_cost(costs, distances, 0, 0);
    set_cost(costs++, distances++, width + 1, 0);
    if (!talus_box_contains(map->box, start.x, start.y)) {
      for (size_t i = 0; i < width; i++) set_cost(costs, distances, i, 0);
      continue;
    }
    const uint32_t position = talus_grid_position(terrain->grid, start);
    const talus_value *cells = terrain->grid->cells + position;
    for (size_t i = 0; i < width; i++)
      set_cost(costs, distances, i, talus_legend_read(&legend, &cells[i]));
    for (size_t i = 0; terrain->mask && i < width; i++) {
      if (terrain->mask->cells[position + i].kind == TALUS_FALSE) set_cost(costs, distances, i, 0);
    }
  }
}

void talus_distances_prepare(talus_distances *map, const talus_terrain *terrain) {
  talus_distances_prepare_rows(map, terrain, 0, (int32_t)talus_box_height(map->box) + 1);
  for (size_t i = 0; i < terrain->avoided_count; i++) {
    const talus_point at = terrain->avoided[i];
    if (!talus_box_contains(map->box, at.x, at.y)) continue;
    const uint32_t node = talus_distances_node(map, at);
    map->costs[node] = map->distances[node] = 0;
  }
}

bool talus_refuse_distance(talus_heap *heap) {
  return talus_fail(&heap->error, TALUS_LIMIT_EXCEEDED,
                    "a walk costs more than 4,294,967,294; use smaller costs, or give a limit");
}

static uint32_t distance_of(const talus_distances *map, uint32_t node) {
  return map->costs[node] ? map->distances[node] : TALUS_UNREACHED;
}

uint32_t talus_distances_get(const talus_distances *map, int64_t x, int64_t y) {
  if (!talus_box_contains(map->box, x, y)) return TALUS_UNREACHED;
  return distance_of(map, talus_distances_node(map, (talus_point){(int32_t)x, (int32_t)y}));
}

int talus_distances_steps(const talus_distances *map, talus_point from, bool is_uphill,
                          talus_point steps[TALUS_ALL_STEPS]) {
  if (!talus_box_contains(map->box, from.x, from.y)) return 0;
  const uint32_t node = talus_distances_node(map, from), here = distance_of(map, node);
  uint64_t ranks[TALUS_ALL_STEPS];
  int count = 0;
  for (int i = 0; i < map->movement.directions; i++) {
    const uint32_t next = node + (uint32_t)map->offsets[i], there = distance_of(map, next);
    if (is_uphill ? there <= here || there == TALUS_UNREACHED : there >= here) continue;
    if (!talus_may_step(map, node, i)) continue;
    const uint64_t rank = is_uphill ? TALUS_UNREACHED - there : (uint64_t)there + map->costs[next];
    int at = count++;
    for (; at && ranks[at - 1] > rank; at--) {
      ranks[at] = ranks[at - 1];
      steps[at] = steps[at - 1];
    }
    ranks[at] = rank;
    steps[at] = (talus_point){from.x + TALUS_STEPS[i].x, from.y + TALUS_STEPS[i].y};
  }
  return count;
}

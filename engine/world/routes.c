// Many creatures hunt the same few, so the world keeps the last few distance maps that it has made.
// A step is charged as if it were always the first, so that the limits don't depend on those.
#include <math.h>
#include <stdlib.h>

#include "world/space.h"

// Terrain of mixed costs needs a heap, which is slower.
enum { KEPT_ROUTES = 4, CELLS_PER_STEP = 64, MIXED_CELLS_PER_STEP = 16 };

typedef struct {
  talus_grid *grid; // It owns this, so that no other can have its address; or NULL.
  uint64_t version;
  talus_point goal;
  talus_distances *map;
} route;

struct talus_routes {
  route kept[KEPT_ROUTES]; // The last that was used is first.
};

talus_routes *talus_routes_new(talus_heap *heap) {
  talus_routes *routes = talus_heap_allocate(heap, sizeof *routes);
  if (routes) *routes = (talus_routes){0};
  return routes;
}

static void drop(talus_heap *heap, route *r) {
  if (!r->grid) return;
  talus_heap_free(heap, r->map, talus_distances_size(talus_grid_box(r->grid)));
  talus_node_release(heap, &r->grid->node);
  r->grid = NULL;
}

void talus_routes_free(talus_heap *heap, talus_routes *routes) {
  for (int i = 0; routes && i < KEPT_ROUTES; i++) drop(heap, &routes->kept[i]);
  talus_heap_free(heap, routes, sizeof *routes);
}

static bool leads_to(const route *r, const talus_grid *grid, talus_point goal) {
  return r->grid == grid && r->version == grid->node.version && talus_same_point(r->goal, goal);
}

static bool fill(talus_world_context *ctx, route *r, talus_grid *grid, talus_point goal) {
  talus_heap *heap = ctx->ev.heap;
  const talus_box box = talus_grid_box(grid);
  if (r->grid != grid) {
    drop(heap, r);
    r->map = talus_heap_allocate(heap, talus_distances_size(box));
    if (!r->map) return false;
    r->grid = talus_retain(talus_node_value(&grid->node)).grid;
  }
  r->version = grid->node.version;
  r->goal = goal;
  const talus_terrain terrain = {
      .grid = grid, .costs = ctx->world->book->costs, .movement = ctx->world->book->movement};
  const bool ok = talus_distances_fill(heap, r->map, box, &terrain, &goal, 1, UINT64_MAX);
  if (!ok) drop(heap, r);
  return ok;
}

// NULL on failure.
static const talus_distances *distances_to(talus_world_context *ctx, talus_grid *grid,
                                           talus_point goal) {
  route *kept = ctx->world->routes->kept;
  int position = 0;
  while (position < KEPT_ROUTES - 1 && !leads_to(&kept[position], grid, goal)) position++;
  if (position) {
    const route found = kept[position];
    memmove(kept + 1, kept, (size_t)position * sizeof *kept);
    kept[0] = found;
  }
  return leads_to(kept, grid, goal) || fill(ctx, kept, grid, goal) ? kept->map : NULL;
}

static double sign(double number) {
  return (number > 0) - (number < 0);
}

// With no map there is nothing to go round. It stops beside its goal.
static bool step_in_the_open(const talus_world_context *ctx, talus_location *at,
                             const talus_location *goal, bool is_away) {
  talus_offset way = {goal->x - at->x, goal->y - at->y};
  const double steps = talus_offset_steps(way, talus_world_reach(ctx));
  if (talus_world_reach(ctx) == TALUS_DIAMOND) *(fabs(way.x) < fabs(way.y) ? &way.x : &way.y) = 0;
  at->x += is_away ? (steps ? -sign(way.x) : 1) : sign(way.x);
  at->y += is_away ? -sign(way.y) : sign(way.y);
  return is_away || steps > 1;
}

// One creature's search for its next cell.
typedef struct {
  talus_world_context *ctx;
  talus_table *mover;
  const talus_distances *map;
  talus_location at;
  talus_point start, goal;
} search;

static bool find_if_free(search *s, talus_point cell, bool *is_free) {
  talus_obstacle obstacle;
  s->at.x = cell.x;
  s->at.y = cell.y;
  if (!talus_world_find_obstacle(s->ctx, s->mover, &s->at, &obstacle)) return false;
  *is_free = !obstacle.reason;
  return true;
}

// Finds the best free neighbour from which so many more free steps lead nearer, or to the goal.
static bool find_neighbour(search *s, talus_point from, bool is_uphill, int more, talus_point *step,
                           bool *has_step) {
  talus_point steps[TALUS_ALL_STEPS];
  const int count = talus_distances_steps(s->map, from, is_uphill, steps);
  const bool is_first = talus_same_point(from, s->start);
  *has_step = false;
  for (int i = 0; !*has_step && i < count; i++) {
    const bool is_goal = talus_same_point(steps[i], s->goal);
    *step = steps[i];
    *has_step = is_goal && !is_first;
    if (*has_step || talus_same_point(*step, s->start)) continue;
    if (!find_if_free(s, *step, has_step) ||
        (*has_step && more && !is_goal &&
         !find_neighbour(s, *step, false, more - 1, &(talus_point){0}, has_step)))
      return false;
  }
  return true;
}

// With no diagonals, the way round a creature starts with a step that leads farther from the goal.
// Looking ahead keeps the next step from going straight back.
static bool find_straight_step(search *s, talus_point *step, bool *has_step) {
  if (!find_neighbour(s, s->start, false, 1, step, has_step)) return false;
  if (!*has_step && !find_neighbour(s, s->start, false, 0, step, has_step)) return false;
  return *has_step || abs(s->goal.x - s->start.x) + abs(s->goal.y - s->start.y) <= 1 ||
         find_neighbour(s, s->start, true, 2, step, has_step);
}

bool talus_world_find_step(talus_world_context *ctx, talus_table *mover, talus_location *at,
                           const talus_location *goal, bool is_away, bool *has_step) {
  talus_grid *grid = talus_world_grid(ctx, at->map);
  search s = {.ctx = ctx, .mover = mover, .at = *at};
  *has_step = !grid && step_in_the_open(ctx, at, goal, is_away);
  if (!grid || !talus_point_at(grid, at, &s.start) || !talus_point_at(grid, goal, &s.goal))
    return true;
  const uint32_t cells_per_step =
      ctx->world->book->has_mixed_costs ? MIXED_CELLS_PER_STEP : CELLS_PER_STEP;
  if (!talus_budget_step(ctx->ev.budget, talus_grid_size(grid) / cells_per_step)) return false;
  s.map = distances_to(ctx, grid, s.goal);
  talus_point step = s.start;
  const bool ok = s.map && (!is_away && talus_world_reach(ctx) == TALUS_DIAMOND
                                ? find_straight_step(&s, &step, has_step)
                                : find_neighbour(&s, s.start, is_away, 0, &step, has_step));
  at->x = step.x;
  at->y = step.y;
  return ok;
}

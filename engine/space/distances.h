// Distance maps, and the searches that fill them.
//
// A walk costs the sum of the cells that it enters, and a diagonal step costs as much as a straight
// one. A distance map holds, for each cell, the cost of the cheapest walk from there to a goal. So
// walking downhill on it follows a cheapest path. Of several steps that are as good, the first in
// TALUS_STEPS is taken, which makes paths the same everywhere.
//
//   distances.c  prepares a map, and reads it
//   dijkstra.c   fills all of it, or numbers its regions
//   astar.c      fills only what one path needs
//
// Points that are given to a search are in the grid. A call that returns false has set
// `heap->error`.
#ifndef TALUS_SPACE_DISTANCES_H
#define TALUS_SPACE_DISTANCES_H

#include "space/cells.h"
#include "space/legend.h"

enum { TALUS_MOST_COST = 1000000, TALUS_STRAIGHT_STEPS = 4, TALUS_ALL_STEPS = 8 };

#define TALUS_UNREACHED UINT32_MAX

// The straight ones come first, so that paths don't zigzag.
static const talus_point TALUS_STEPS[TALUS_ALL_STEPS] = {{1, 0}, {-1, 0},  {0, 1},  {0, -1},
                                                         {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

typedef struct {
  int directions;    // TALUS_STRAIGHT_STEPS or TALUS_ALL_STEPS.
  bool cuts_corners; // If not, a diagonal step needs both cells beside it to be passable.
} talus_movement;

// What a search walks over. It borrows its parts.
typedef struct {
  const talus_grid *grid;
  talus_legend costs; // From 1 to TALUS_MOST_COST; or 0 where it is impassable.
  talus_movement movement;
  const talus_grid *mask;     // Of the same size, and impassable where it is false; or NULL.
  const talus_point *avoided; // These are impassable too.
  size_t avoided_count;
} talus_terrain;

// Its owner allocates it. It has nodes for a box of the grid and an impassable border round that,
// so a search never has to test for the edge.
typedef struct {
  talus_box box;
  talus_movement movement;
  int32_t stride;                   // Nodes in a row.
  int32_t offsets[TALUS_ALL_STEPS]; // From a node to its neighbours.
  uint32_t reached;                 // How many nodes are in `order`.
  uint32_t *costs;                  // 0 if it is impassable.
  uint32_t *distances;              // 0 if it is impassable too, so that no search improves on it.
  uint32_t *order;                  // Those that were reached, the nearest first.
  uint32_t words[];
} talus_distances;

size_t talus_distances_size(talus_box box);

// The part of the grid that a search from those goals needs, if it stops at that cost.
talus_box talus_distances_box(const talus_terrain *terrain, const talus_point *goals, size_t count,
                              uint64_t limit);

// Fills the map, whose box is that one. A goal that is impassable is left out.
bool talus_distances_fill(talus_heap *heap, talus_distances *map, talus_box box,
                          const talus_terrain *terrain, const talus_point *goals, size_t count,
                          uint64_t limit);

// Looks for a cheapest path that costs no more than the limit, with a map of the whole grid. Only
// the distance of `from` may then be read, and `order` has the steps of the path. `*work` is the
// number of cells that it has looked at.
bool talus_distances_fill_path(talus_heap *heap, talus_distances *map, const talus_terrain *terrain,
                               talus_point from, talus_point to, uint64_t limit, uint64_t *work);

// Makes each passable cell's distance the number of its region. Those count from 1, row by row.
// Returns how many there are. `order` then has the cells of each region in turn.
uint32_t talus_distances_fill_regions(talus_distances *map, const talus_terrain *terrain);

// The point is in the box, or on its border.
static inline uint32_t talus_distances_node(const talus_distances *map, talus_point at) {
  return (uint32_t)((at.y - map->box.first.y + 1) * map->stride + at.x - map->box.first.x + 1);
}

static inline talus_point talus_distances_point(const talus_distances *map, uint32_t node) {
  return (talus_point){(int32_t)node % map->stride + map->box.first.x - 1,
                       (int32_t)node / map->stride + map->box.first.y - 1};
}

// TALUS_UNREACHED if no walk from there was found.
uint32_t talus_distances_get(const talus_distances *map, int64_t x, int64_t y);

// Gives the neighbours that are nearer to a goal, or else farther from all, with the best first.
// Returns how many there are.
int talus_distances_steps(const talus_distances *map, talus_point from, bool is_uphill,
                          talus_point steps[TALUS_ALL_STEPS]);

#endif

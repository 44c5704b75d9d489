// Points, boxes and sets of a grid's cells. Coordinates count from 1, as Lua's do.
#ifndef TALUS_SPACE_CELLS_H
#define TALUS_SPACE_CELLS_H

#include "core/grid.h"

typedef struct {
  int32_t x, y;
} talus_point;

// Both corners are in it.
typedef struct {
  talus_point first, last;
} talus_box;

// No two cells of a grid are this far apart, so a longer radius makes no difference.
enum { TALUS_LONGEST_RADIUS = 2 * TALUS_MAX_CELLS };

static inline bool talus_same_point(talus_point a, talus_point b) {
  return a.x == b.x && a.y == b.y;
}

static inline talus_box talus_grid_box(const talus_grid *grid) {
  return (talus_box){{1, 1}, {(int32_t)grid->width, (int32_t)grid->height}};
}

// The point is in the grid.
static inline uint32_t talus_grid_position(const talus_grid *grid, talus_point at) {
  return (uint32_t)(at.y - 1) * grid->width + (uint32_t)at.x - 1;
}

static inline uint32_t talus_box_width(talus_box box) {
  return (uint32_t)(box.last.x - box.first.x + 1);
}

static inline uint32_t talus_box_height(talus_box box) {
  return (uint32_t)(box.last.y - box.first.y + 1);
}

static inline uint32_t talus_box_area(talus_box box) {
  return talus_box_width(box) * talus_box_height(box);
}

static inline bool talus_box_contains(talus_box box, int64_t x, int64_t y) {
  return x >= box.first.x && x <= box.last.x && y >= box.first.y && y <= box.last.y;
}

// The box with a margin on each side, cut to the grid.
talus_box talus_box_widen(talus_box box, int64_t margin, const talus_grid *grid);

// A set of cells, with a bit for each cell of a box, row by row. Its owner allocates it.
typedef struct {
  talus_box box;
  uint8_t bits[];
} talus_cells;

static inline size_t talus_cells_size(talus_box box) {
  return sizeof(talus_cells) + talus_box_area(box) / 8 + 1;
}

// Makes it empty.
void talus_cells_init(talus_cells *cells, talus_box box);

// The point is in the box.
static inline uint32_t talus_cells_bit(const talus_cells *cells, talus_point at) {
  return (uint32_t)(at.y - cells->box.first.y) * talus_box_width(cells->box) +
         (uint32_t)(at.x - cells->box.first.x);
}

static inline void talus_cells_add(talus_cells *cells, uint32_t bit) {
  cells->bits[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static inline void talus_cells_remove(talus_cells *cells, uint32_t bit) {
  cells->bits[bit / 8] &= (uint8_t) ~(1U << bit % 8);
}

bool talus_cells_contain(const talus_cells *cells, int64_t x, int64_t y);

// Gives the next cell, row by row, and moves `*bit` past it. Start at 0. False at the end.
bool talus_cells_next(const talus_cells *cells, uint32_t *bit, talus_point *at);

#endif

// A grid: a dense rectangle of scalars, row by row.
#ifndef TALUS_CORE_GRID_H
#define TALUS_CORE_GRID_H

#include "core/hash_cache.h"
#include "core/value.h"

// 4096 by 4096. A larger one is almost surely a slip, and would take over 256 MiB.
enum { TALUS_MAX_CELLS = 1 << 24 };

struct talus_grid {
  talus_node node;
  uint32_t width, height;
  talus_value cells[];
};

// Each gives a grid that the caller owns, or NULL with `heap->error` set. The size is within the
// limit.
talus_grid *talus_grid_new(talus_heap *heap, uint32_t width, uint32_t height, talus_value fill);
talus_grid *talus_grid_copy(talus_heap *heap, const talus_grid *grid);
void talus_grid_destroy(talus_heap *heap, talus_grid *grid);

static inline uint32_t talus_grid_size(const talus_grid *grid) {
  return grid->width * grid->height;
}

// Stores `value` and returns what was there, ownership and all.
static inline talus_value talus_grid_swap(talus_heap *heap, talus_grid *grid, uint32_t cell,
                                          talus_value value) {
  talus_hash_before_write(heap, &grid->node, talus_whole_key(cell));
  talus_value old = grid->cells[cell];
  grid->cells[cell] = value;
  grid->node.version++;
  return old;
}

#endif

#include "core/grid.h"

static size_t block_size(uint32_t width, uint32_t height) {
  return sizeof(talus_grid) + (size_t)width * height * sizeof(talus_value);
}

talus_grid *talus_grid_new(talus_heap *heap, uint32_t width, uint32_t height, talus_value fill) {
  talus_grid *grid = talus_heap_allocate(heap, block_size(width, height));
  if (!grid) return NULL;
  grid->node = (talus_node){.references = 1, .kind = TALUS_GRID};
  grid->width = width;
  grid->height = height;
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) grid->cells[i] = talus_retain(fill);
  return grid;
}

talus_grid *talus_grid_copy(talus_heap *heap, const talus_grid *grid) {
  talus_grid *copy = talus_grid_new(heap, grid->width, grid->height, talus_nil());
  for (uint32_t i = 0; copy && i < talus_grid_size(grid); i++)
    copy->cells[i] = talus_retain(grid->cells[i]);
  return copy;
}

void talus_grid_destroy(talus_heap *heap, talus_grid *grid) {
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) talus_release(heap, grid->cells[i]);
  talus_heap_free(heap, grid, block_size(grid->width, grid->height));
}

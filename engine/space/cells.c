#include "space/cells.h"

#include <string.h>

static int32_t clamp(int64_t coordinate, uint32_t last) {
  return (int32_t)(coordinate < 1 ? 1 : coordinate > last ? last : coordinate);
}

talus_box talus_box_widen(talus_box box, int64_t margin, const talus_grid *grid) {
  return (talus_box){
      {clamp(box.first.x - margin, grid->width), clamp(box.first.y - margin, grid->height)},
      {clamp(box.last.x + margin, grid->width), clamp(box.last.y + margin, grid->height)}};
}

void talus_cells_init(talus_cells *cells, talus_box box) {
  memset(cells, 0, talus_cells_size(box));
  cells->box = box;
}

static bool has_bit(const talus_cells *cells, uint32_t bit) {
  return cells->bits[bit / 8] >> bit % 8 & 1;
}

bool talus_cells_contain(const talus_cells *cells, int64_t x, int64_t y) {
  return talus_box_contains(cells->box, x, y) &&
         has_bit(cells, talus_cells_bit(cells, (talus_point){(int32_t)x, (int32_t)y}));
}

bool talus_cells_next(const talus_cells *cells, uint32_t *bit, talus_point *at) {
  const uint32_t end = talus_box_area(cells->box), width = talus_box_width(cells->box);
  uint32_t next = *bit;
  while (next < end && !has_bit(cells, next)) next += cells->bits[next / 8] ? 1 : 8 - next % 8;
  *bit = next < end ? next + 1 : end;
  *at = (talus_point){cells->box.first.x + (int32_t)(next % width),
                      cells->box.first.y + (int32_t)(next / width)};
  return next < end;
}

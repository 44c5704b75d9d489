#include "space/area.h"

#include <math.h>
#include <string.h>

const char *const talus_shape_names[TALUS_SHAPE_COUNT] = {"square", "diamond", "circle", "cone",
                                                          "line"};

talus_shape_kind talus_shape_named(const char *name) {
  int shape = 0;
  while (shape < TALUS_SHAPE_COUNT && strcmp(name, talus_shape_names[shape]) != 0) shape++;
  return (talus_shape_kind)shape;
}

double talus_offset_steps(talus_offset offset, talus_shape_kind shape) {
  const double across = fabs(offset.x), down = fabs(offset.y);
  return shape == TALUS_DIAMOND ? across + down : across > down ? across : down;
}

talus_offset talus_line_step(talus_offset facing, double steps) {
  const double length = talus_offset_steps(facing, TALUS_SQUARE);
  return (talus_offset){floor((2 * steps * facing.x + length) / (2 * length)),
                        floor((2 * steps * facing.y + length) / (2 * length))};
}

bool talus_area_contains(const talus_area *area, talus_offset offset) {
  const double steps = talus_offset_steps(offset, area->shape), radius = area->radius;
  if (steps > radius) return false;
  if (area->shape < TALUS_CIRCLE) return true;
  const bool is_in_circle = offset.x * offset.x + offset.y * offset.y <= radius * (radius + 1);
  if (area->shape == TALUS_CIRCLE) return is_in_circle;
  const talus_offset facing = area->facing;
  const double ahead = offset.x * facing.x + offset.y * facing.y;
  if (ahead <= 0) return false;
  if (area->shape == TALUS_CONE)
    return is_in_circle && fabs(offset.x * facing.y - offset.y * facing.x) <= ahead;
  const talus_offset on_line = talus_line_step(facing, steps);
  return on_line.x == offset.x && on_line.y == offset.y;
}

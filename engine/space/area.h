// Shapes and lines. They take offsets from an origin, as doubles, since a position in the world may
// be any number. For the cells of a grid all their arithmetic is exact.
#ifndef TALUS_SPACE_AREA_H
#define TALUS_SPACE_AREA_H

#include <stdbool.h>

typedef enum {
  TALUS_SQUARE,  // So many steps in eight directions.
  TALUS_DIAMOND, // So many in four.
  TALUS_CIRCLE,  // Its edge is half a cell past the radius, so that no lone cell sticks out.
  TALUS_CONE,    // A quarter of that circle. From here on they face some way, and lack the origin.
  TALUS_LINE,
  TALUS_SHAPE_COUNT,
} talus_shape_kind;

extern const char *const talus_shape_names[TALUS_SHAPE_COUNT];

// TALUS_SHAPE_COUNT if there is none.
talus_shape_kind talus_shape_named(const char *name);

typedef struct {
  double x, y;
} talus_offset;

typedef struct {
  talus_shape_kind shape;
  double radius;
  talus_offset facing; // With no length, a cone or a line is empty.
} talus_area;

// The steps that it takes to go so far, with a diagonal as one; or, for a DIAMOND, as two.
double talus_offset_steps(talus_offset offset, talus_shape_kind shape);

bool talus_area_contains(const talus_area *area, talus_offset offset);

// Where the line that faces that way is after so many steps. The line back has the same cells.
talus_offset talus_line_step(talus_offset facing, double steps);

#endif

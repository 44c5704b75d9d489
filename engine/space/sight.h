// Sight, by symmetric shadowcasting.
//
// Each quarter of the view is scanned outwards, a row at a time. What is still lit is a range of
// slopes, which each opaque cell narrows or splits. An opaque cell is seen if any of it is lit, and
// a clear one only if its centre is. That makes sight symmetric: if one clear cell sees another,
// that sees it back. Slopes are fractions of whole numbers, so every machine agrees.
//
// Points are in the grid. A call that returns false has set `heap->error`.
#ifndef TALUS_SPACE_SIGHT_H
#define TALUS_SPACE_SIGHT_H

#include "space/cells.h"
#include "space/legend.h"

// Adds what is seen within the set's box, and within the circle (area.h) of that radius, which is
// at most TALUS_LONGEST_RADIUS. The box is in the grid, and the origin in the box.
bool talus_sight(talus_heap *heap, const talus_grid *grid, talus_legend opaque, talus_point origin,
                 int32_t radius, talus_cells *seen);

// Whether talus_sight, with a radius that is long enough, would add the target. It scans only the
// slopes that cross the target, so its cost follows the distance.
bool talus_can_see(talus_heap *heap, const talus_grid *grid, talus_legend opaque,
                   talus_point origin, talus_point target, bool *is_seen);

#endif

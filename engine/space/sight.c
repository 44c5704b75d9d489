#include "space/sight.h"

// Columns for each row of depth. The run is positive.
typedef struct {
  int32_t rise, run;
} slope;

// The part of one row that is lit.
typedef struct {
  int32_t depth;
  slope low, high;
} row;

// A quarter of the view, with rows that lie `across` and follow each other `ahead`.
typedef struct {
  talus_point ahead, across;
} quadrant;

enum { QUADRANT_COUNT = 4 };

static const quadrant QUADRANTS[QUADRANT_COUNT] = {
    {{1, 0}, {0, 1}}, {{-1, 0}, {0, 1}}, {{0, 1}, {1, 0}}, {{0, -1}, {1, 0}}};

typedef struct {
  talus_heap *heap;
  const talus_grid *grid;
  talus_legend_reader opaque;
  talus_point origin;
  talus_box box; // That is scanned.
  int64_t reach; // The greatest square of a distance.
  talus_cells *seen;
  int32_t first_depth; // Nearer cells are not added.
  // A grid may be millions of rows deep, which is too many to scan by recursion.
  TALUS_VECTOR(row) waiting;
} view;

// A quadrant's limits, and how far one step in it goes in the grid and in the set.
typedef struct {
  int32_t last_depth, first_column, last_column;
  int64_t cell_ahead, cell_across, bit_ahead, bit_across, origin_bit;
} frame;

static int64_t dot(talus_point a, talus_point b) {
  return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

// How many cells of the box lie beyond the origin in that direction.
static int32_t room(const view *v, talus_point direction) {
  const talus_point edge = direction.x + direction.y > 0 ? v->box.last : v->box.first;
  return (int32_t)(dot(edge, direction) - dot(v->origin, direction));
}

static frame frame_of(const view *v, quadrant q, int32_t last_depth) {
  const talus_point cells = {1, (int32_t)v->grid->width};
  const talus_point bits = {1, (int32_t)talus_box_width(v->seen->box)};
  const int32_t deepest = room(v, q.ahead);
  return (frame){.last_depth = last_depth < deepest ? last_depth : deepest,
                 .first_column = -room(v, (talus_point){-q.across.x, -q.across.y}),
                 .last_column = room(v, q.across),
                 .cell_ahead = dot(q.ahead, cells),
                 .cell_across = dot(q.across, cells),
                 .bit_ahead = dot(q.ahead, bits),
                 .bit_across = dot(q.across, bits),
                 .origin_bit = dot(v->origin, bits) - dot(v->seen->box.first, bits)};
}

// The column that the slope crosses at that depth. Between two, it is the higher.
static int32_t column_at(int32_t depth, slope s) {
  // A slope is at least -1, so adding the depth keeps the dividend from being negative.
  const uint64_t dividend = 2 * (uint64_t)depth * (uint64_t)(s.rise + s.run) + (uint64_t)s.run;
  return (int32_t)(dividend / (2 * (uint64_t)s.run)) - depth;
}

// The slope to a cell's lower edge.
static slope edge_of(int32_t depth, int32_t column) {
  return (slope){2 * column - 1, 2 * depth};
}

static bool is_centre_lit(const row *r, int64_t column) {
  return column * r->low.run >= (int64_t)r->depth * r->low.rise &&
         column * r->high.run <= (int64_t)r->depth * r->high.rise;
}

static bool scan_later(view *v, row r) {
  if (!talus_vector_reserve(v->heap, &v->waiting, 1)) return false;
  v->waiting.items[v->waiting.count++] = r;
  return true;
}

// Scans one row. `*goes_on` is set if its last cell is clear, and `r` is then the next row.
static bool scan_row(view *v, const frame *f, row *r, bool *goes_on) {
  const int32_t depth = r->depth;
  const int64_t widest = v->reach - (int64_t)depth * depth;
  int32_t first = column_at(depth, r->low),
          last = -column_at(depth, (slope){-r->high.rise, r->high.run});
  if (first < f->first_column) first = f->first_column;
  if (last > f->last_column) last = f->last_column;
  while (first <= last && (int64_t)first * first > widest) first++;
  while (first <= last && (int64_t)last * last > widest) last--;

  const talus_value *middle =
      v->grid->cells + talus_grid_position(v->grid, v->origin) + depth * f->cell_ahead;
  const int64_t middle_bit = f->origin_bit + depth * f->bit_ahead;
  const bool adds = depth >= v->first_depth;
  slope low = r->low;
  bool was_clear = false;
  for (int32_t column = first; column <= last; column++) {
    const bool is_clear = !talus_legend_read(&v->opaque, middle + column * f->cell_across);
    if (adds && (!is_clear || (column > first && column < last) || is_centre_lit(r, column)))
      talus_cells_add(v->seen, (uint32_t)(middle_bit + column * f->bit_across));
    if (is_clear == was_clear) continue;
    if (is_clear && column > first) low = edge_of(depth, column);
    if (!is_clear && !scan_later(v, (row){depth + 1, low, edge_of(depth, column)})) return false;
    was_clear = is_clear;
  }
  *r = (row){depth + 1, low, r->high};
  *goes_on = was_clear;
  return true;
}

static bool scan(view *v, quadrant q, int32_t last_depth, slope low, slope high) {
  const frame f = frame_of(v, q, last_depth);
  for (row r = {1, low, high};;) {
    bool goes_on = false;
    if (r.depth <= f.last_depth && !scan_row(v, &f, &r, &goes_on)) return false;
    if (goes_on) continue;
    if (!v->waiting.count) return true;
    r = v->waiting.items[--v->waiting.count];
  }
}

static const slope LOWEST = {-1, 1}, HIGHEST = {1, 1};

bool talus_sight(talus_heap *heap, const talus_grid *grid, talus_legend opaque, talus_point origin,
                 int32_t radius, talus_cells *seen) {
  view v = {heap,   grid,      talus_legend_open(&opaque),
            origin, seen->box, (int64_t)radius * (radius + 1),
            seen,   1,         {0}};
  talus_cells_add(seen, talus_cells_bit(seen, origin));
  bool ok = true;
  for (int i = 0; ok && i < QUADRANT_COUNT; i++)
    ok = scan(&v, QUADRANTS[i], radius, LOWEST, HIGHEST);
  talus_vector_free(heap, &v.waiting);
  return ok;
}

bool talus_can_see(talus_heap *heap, const talus_grid *grid, talus_legend opaque,
                   talus_point origin, talus_point target, bool *is_seen) {
  union {
    talus_cells cells;
    uint8_t room[sizeof(talus_cells) + 1];
  } seen;
  talus_cells_init(&seen.cells, (talus_box){target, target});
  view v = {
      heap, grid, talus_legend_open(&opaque), origin, talus_grid_box(grid), INT64_MAX, &seen.cells,
      0,    {0}};
  const talus_point offset = {target.x - origin.x, target.y - origin.y};
  bool ok = true;
  // A cell on a diagonal is in two quadrants.
  for (int i = 0; ok && i < QUADRANT_COUNT; i++) {
    const int32_t depth = v.first_depth = (int32_t)dot(offset, QUADRANTS[i].ahead);
    const int32_t column = (int32_t)dot(offset, QUADRANTS[i].across);
    if (depth < 1 || column < -depth || column > depth) continue;
    ok = scan(&v, QUADRANTS[i], depth, column > -depth ? edge_of(depth, column) : LOWEST,
              column < depth ? edge_of(depth, column + 1) : HIGHEST);
  }
  talus_vector_free(heap, &v.waiting);
  *is_seen =
      talus_same_point(origin, target) || talus_cells_contain(&seen.cells, target.x, target.y);
  return ok;
}

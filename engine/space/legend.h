// A legend says what each value in a grid means: what it costs to enter, or whether it is opaque.
#ifndef TALUS_SPACE_LEGEND_H
#define TALUS_SPACE_LEGEND_H

#include "core/table.h"

typedef struct {
  const talus_table *meanings; // Whole numbers, by the value's key. What it lacks means 0.
  uint32_t of_false, of_true;
  uint32_t least; // Of the meanings that are not 0; or 0 if there is none.
} talus_legend;

uint32_t talus_legend_meaning(const talus_legend *legend, talus_value cell);

typedef struct {
  uint64_t kind, bytes; // Of a value. Equal booleans may differ in these, which only costs time.
  uint32_t meaning;
} talus_known_cell;

// A map is mostly floor and wall, so a reader remembers the last two values that it has looked up.
// It borrows them, so no grid may be written while it is in use.
typedef struct {
  const talus_legend *legend;
  talus_known_cell newer, older;
} talus_legend_reader;

static inline talus_legend_reader talus_legend_open(const talus_legend *legend) {
  return (talus_legend_reader){.legend = legend};
}

TALUS_INLINE uint32_t talus_legend_read(talus_legend_reader *reader, const talus_value *cell) {
  uint64_t bytes;
  memcpy(&bytes, &cell->number, sizeof bytes);
  if (TALUS_LIKELY(bytes == reader->newer.bytes && cell->kind == reader->newer.kind))
    return reader->newer.meaning;
  talus_known_cell found = reader->older;
  if (!TALUS_LIKELY(bytes == found.bytes && cell->kind == found.kind))
    found = (talus_known_cell){cell->kind, bytes, talus_legend_meaning(reader->legend, *cell)};
  reader->older = reader->newer;
  reader->newer = found;
  return found.meaning;
}

#endif

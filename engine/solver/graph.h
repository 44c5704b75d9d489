// The graph of a game, as the solver has found it.
//
// A position is the start of a round, or a question within one. It has a row for each option, or
// just one if nobody chooses there. A row says where the dice lead from it: to other positions, or
// to the end of the game. Positions, rows and arcs are numbered from 0.
#ifndef TALUS_SOLVER_GRAPH_H
#define TALUS_SOLVER_GRAPH_H

#include "core/heap.h"

#define TALUS_NEVER UINT32_MAX

typedef struct {
  double p;
  uint32_t to;
} talus_arc;

typedef struct {
  double ending; // The chance that the game ends. With those of the arcs, it makes 1.
  double score;  // Over those endings, the sum of each score times its chance.
  uint32_t first_arc, arc_count;
} talus_row;

typedef struct {
  uint64_t key, question_key; // See solution.h.
  double value;
  uint32_t first_row, row_count; // The arcs of all these rows are next to each other too.
  uint32_t choice;               // The best row, counted from the first.
  uint32_t distance;             // In arcs, to an end under best play; or TALUS_NEVER.
  uint32_t slot;                 // From 1, while its component is being solved; otherwise 0.
  uint32_t question;             // From 1, in the solution's list, if that is kept.
  int8_t side;                   // 1 if a maximiser chooses, -1 for a minimiser, or 0.
  bool starts_component;         // In the graph's `order`.
} talus_position;

typedef struct {
  TALUS_VECTOR(talus_position) positions;
  TALUS_VECTOR(talus_row) rows;
  TALUS_VECTOR(talus_arc) arcs;
  TALUS_VECTOR(uint32_t) order; // The positions as they were solved: later in the game first.
} talus_graph;

// Positions that can all be reached from each other. All others that they lead to are solved.
typedef struct {
  talus_graph *graph;
  const uint32_t *members; // But for cycles, each comes after those that it leads to.
  size_t count;
} talus_component;

static inline const talus_row *talus_row_of(const talus_graph *graph,
                                            const talus_position *position, uint32_t option) {
  return &graph->rows.items[position->first_row + option];
}

static inline const talus_arc *talus_arc_of(const talus_graph *graph, const talus_row *row,
                                            uint32_t index) {
  return &graph->arcs.items[row->first_arc + index];
}

// News travels along a path in one pass only if the pass goes the right way, so passes alternate.
static inline size_t talus_sweep_index(size_t count, unsigned pass, size_t step) {
  return pass % 2 ? count - 1 - step : step;
}

#endif

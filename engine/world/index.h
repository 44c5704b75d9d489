// The index of a world's entities: by cell, and by component.
//
// It is no part of the state. It is first made when it is first asked, so a game with no use for it
// pays nothing. From then on a watch (core/watch.h) lists the entities that may have changed, and
// those are read again before each answer. That is free of charge, since what a rule may do must
// not depend on who has asked before; the writes are charged for it instead.
//
// A call that returns false has set `heap->error`.
#ifndef TALUS_WORLD_INDEX_H
#define TALUS_WORLD_INDEX_H

#include "core/reads.h"
#include "core/table.h"

// A position that is a list.
typedef struct {
  double x, y;
  talus_key map; // TALUS_NO_KEY if it names none.
} talus_location;

// False if the value is no such list. It notes no reads.
bool talus_location_of(talus_value place, talus_location *location);

// It is counted, since a store keeps it when it changes its pack.
typedef struct talus_index talus_index;

// It borrows the table of entities, which must outlast it. NULL on failure.
talus_index *talus_index_new(talus_heap *heap, talus_table *entities);
talus_index *talus_index_retain(talus_index *index);
void talus_index_release(talus_index *index);

// Call this before the rest, and write nothing in between. If `reads` is not NULL, that selector
// then depends on every entity's position and on which components it has.
bool talus_index_refresh(talus_index *index, talus_reads *reads);

typedef struct {
  talus_string *id;
  talus_table *entity;
  talus_location location;
} talus_placed;

// Visits those on the centre's map that are at most so far from it along each axis, in no fixed
// order, until a visit fails. It adds what it has done to `*steps`.
typedef bool talus_placed_visitor(const talus_placed *placed, void *state);
bool talus_index_visit(const talus_index *index, const talus_location *centre, double radius,
                       talus_placed_visitor *visit, void *state, uint64_t *steps);

// A table whose keys are the ids of those with that component; or NULL.
talus_table *talus_index_holders(const talus_index *index, const talus_string *component);

#endif

// Finds the first key of a priority queue, without looking at them all.
//
// The queue is a plain table of the state, which anyone may write. It has each key's priority: a
// list of numbers that are compared in order. A tie goes to the lesser key, and whatever is no
// string with a list is passed over.
//
// A binary heap of the priorities is kept outside the state, where it costs no journal and no
// hash. A watch (watch.h) tells it of every write, rollback and restore. A changed key is added
// again, and its old item is dropped when that comes to the top.
#ifndef TALUS_CORE_PRIORITY_QUEUE_H
#define TALUS_CORE_PRIORITY_QUEUE_H

#include "core/table.h"

enum { TALUS_PRIORITY_LENGTH = 3 }; // One that is missing is 0.

typedef struct {
  double numbers[TALUS_PRIORITY_LENGTH];
  talus_string *key;
} talus_priority;

// All zeros is empty. It must stay at its address until it is freed.
typedef struct {
  talus_watch watch;                  // It owns the table of this; or that is NULL.
  TALUS_VECTOR(talus_priority) items; // It owns their keys.
  bool has_old_items;                 // Some may be of keys that have since changed.
} talus_priority_index;

// Gives the first of the queue, whose key is borrowed; or NULL if there is none. It costs no steps,
// since the work depends on what has been asked before. False with `heap->error` set.
bool talus_priority_queue_first(talus_heap *heap, talus_priority_index *index, talus_table *queue,
                                talus_priority *first);

void talus_priority_index_free(talus_heap *heap, talus_priority_index *index);

#endif

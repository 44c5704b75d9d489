// A priority queue in the state, in which each key is once, and can be given a new priority.
//
// It is a table with three others, which it gains with its first key: `keys`, a binary heap whose
// least key is first; and by key, its `priorities` and its `positions` in that heap. A priority is
// a list of numbers, compared in order, and a tie goes to the lesser key.
//
// The table is in the store's open draft. Calls that return false have set `heap->error`; roll
// back.
#ifndef TALUS_CORE_PRIORITY_QUEUE_H
#define TALUS_CORE_PRIORITY_QUEUE_H

#include "core/store.h"

enum { TALUS_LONGEST_PRIORITY = 8 };

bool talus_priority_queues_init(talus_store *store);
void talus_priority_queues_free(talus_store *store);

// The numbers can be stored. They replace the first so many of any that the key has.
bool talus_priority_queue_set(talus_store *store, talus_table *queue, talus_string *key,
                              const double *numbers, uint32_t count);

bool talus_priority_queue_remove(talus_store *store, talus_table *queue, talus_string *key);

// The least key, and the first number of its priority. NULL if the queue is NULL, empty or unsound.
// It needs no draft.
talus_string *talus_priority_queue_first(const talus_store *store, const talus_table *queue,
                                         double *number);

#endif

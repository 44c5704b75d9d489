// A priority queue in the state: a list that is kept as a binary heap, with its least item first.
//
// An item is a number, a string, or a list of those, and lists compare item by item. The list is in
// the store's open draft. Calls that return false have set `heap->error`; roll back.
#ifndef TALUS_CORE_PRIORITY_QUEUE_H
#define TALUS_CORE_PRIORITY_QUEUE_H

#include "core/store.h"

bool talus_priority_queue_admits(talus_value item);

// `item` is as for talus_draft_set.
bool talus_priority_queue_push(talus_store *store, talus_table *list, talus_value item);

// Removes the first item, if there is one.
bool talus_priority_queue_pop(talus_store *store, talus_table *list);

#endif

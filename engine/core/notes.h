// Notes of what no middleware can see, for tools that show what happened: each draw, answer and
// intent. They are no part of the state, and are not rolled back.
#ifndef TALUS_CORE_NOTES_H
#define TALUS_CORE_NOTES_H

#include "core/store.h"

// Adds to `store->notes`, which is not NULL, a list of: the count of messages, the kind, and copies
// of the values. False with `heap->error` set.
TALUS_COLD bool talus_notes_add(talus_store *store, const char *kind, const talus_value *values,
                                size_t count);

#endif

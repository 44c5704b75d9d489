#include "core/notes.h"

#include <string.h>

// A rule that runs away must not take all memory with it.
enum { MOST_NOTES = 10000 };

bool talus_notes_add(talus_store *store, const char *kind, const talus_value *values,
                     size_t count) {
  if (store->notes->count >= MOST_NOTES || store->transcript.replaying) return true;
  talus_heap *heap = store->heap;
  talus_table *note = talus_table_new(heap, count + 2);
  if (!note) return false;
  bool ok = talus_table_append(heap, note, talus_number((double)store->totals.message_count));
  talus_string *name = ok ? talus_string_intern(heap, kind, strlen(kind)) : NULL;
  ok = name && talus_table_append(heap, note, talus_string_value(name));
  // The notes have a budget of their own, since being watched must not change what a rule may do.
  talus_budget budget = talus_budget_unlimited(heap);
  for (size_t i = 0; ok && i < count; i++) {
    talus_value copy;
    ok = talus_tree_copy(&budget, values[i].kind ? values[i] : talus_null(), TALUS_MAX_DEPTH,
                         &copy) &&
         talus_table_append(heap, note, copy);
  }
  if (ok) return talus_table_append(heap, store->notes, talus_node_value(&note->node));
  talus_node_release(heap, &note->node);
  return false;
}

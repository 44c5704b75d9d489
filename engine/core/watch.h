// A watch lists the keys of a table under which something has been written.
//
// It keeps an index of part of the state true without putting the index in the state. Every write
// passes through talus_table_before_write, and so do rollback, undo and restore, so none of them
// needs to know of the index. Its owner reads the listed keys again before it answers.
//
// The table itself is watched, and so is each table below it that the owner marks `is_watched`,
// with all those in between. Nothing here fails: a watch that can't list a key says that any may
// have been written.
#ifndef TALUS_CORE_WATCH_H
#define TALUS_CORE_WATCH_H

#include "core/value.h"

typedef struct talus_watch {
  struct talus_watch *next; // Among the heap's.
  talus_table *table;       // Borrowed. It has no other watch.
  talus_node *revision;     // Borrowed, or NULL. Its version rises at each write, for selectors.
  TALUS_VECTOR(talus_key) written; // It owns them. One may be listed twice.
  bool is_incomplete;
} talus_watch;

// It must stay at its address until it is stopped. It starts incomplete.
void talus_watch_start(talus_heap *heap, talus_watch *watch, talus_table *table,
                       talus_node *revision);
void talus_watch_stop(talus_heap *heap, talus_watch *watch);

// Empties the list, which is then complete.
void talus_watch_clear(talus_heap *heap, talus_watch *watch);

// For talus_table_before_write. It leaves `heap->error` as it is.
void talus_watch_note(talus_heap *heap, talus_table *table, talus_key key);

#endif

#include "core/watch.h"

#include "core/table.h"

void talus_watch_start(talus_heap *heap, talus_watch *watch, talus_table *table,
                       talus_node *revision) {
  *watch = (talus_watch){
      .next = heap->watches, .table = table, .revision = revision, .is_incomplete = true};
  heap->watches = watch;
  table->node.is_watched = true;
}

// Unlinks the table's watch; NULL if it has none.
static talus_watch *take(talus_heap *heap, const talus_table *table) {
  talus_watch **link = &heap->watches;
  while (*link && (*link)->table != table) link = &(*link)->next;
  talus_watch *watch = *link;
  if (watch) *link = watch->next;
  return watch;
}

void talus_watch_stop(talus_heap *heap, talus_watch *watch) {
  (void)take(heap, watch->table);
  watch->table->node.is_watched = false;
  talus_watch_clear(heap, watch);
  talus_vector_free(heap, &watch->written);
}

void talus_watch_clear(talus_heap *heap, talus_watch *watch) {
  while (watch->written.count)
    talus_key_release(heap, watch->written.items[--watch->written.count]);
  watch->is_incomplete = false;
}

// Once the list is longer than the table, reading all of the table again costs no more.
static bool make_room(talus_heap *heap, talus_watch *watch) {
  enum { FIRST_CAPACITY = 16 };
  const size_t old = watch->written.capacity, wanted = old ? 2 * old : FIRST_CAPACITY;
  talus_key *keys =
      old > watch->table->count
          ? NULL
          : talus_heap_try(heap, watch->written.items, old * sizeof *keys, wanted * sizeof *keys);
  if (!keys) return false;
  watch->written.items = keys;
  watch->written.capacity = wanted;
  return true;
}

void talus_watch_note(talus_heap *heap, talus_table *table, talus_key key) {
  // A table that has been removed leads to no watch. Its removal has been listed already.
  for (; table->node.parent && table->node.parent->node.is_watched; table = table->node.parent)
    key = table->node.key;
  talus_watch *watch = take(heap, table);
  if (!watch) return;
  // The store that is being written stays first, however many others there are.
  watch->next = heap->watches;
  heap->watches = watch;
  if (watch->revision) watch->revision->version++;
  const size_t count = watch->written.count;
  if (watch->is_incomplete || (count && watch->written.items[count - 1] == key)) return;
  if (talus_vector_fits(&watch->written, 1) || make_room(heap, watch)) {
    watch->written.items[watch->written.count++] = talus_key_retain(key);
  } else {
    watch->is_incomplete = true;
  }
}

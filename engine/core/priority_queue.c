#include "core/priority_queue.h"

static inline bool is_less(const talus_priority *a, const talus_priority *b) {
  for (int i = 0; i < TALUS_PRIORITY_LENGTH; i++) {
    if (a->numbers[i] != b->numbers[i]) return a->numbers[i] < b->numbers[i];
  }
  return talus_key_compare(talus_string_key(a->key), talus_string_key(b->key)) < 0;
}

// False if the queue has no priority for the key.
static inline bool read_priority(const talus_table *queue, talus_key key, talus_priority *item) {
  talus_table *list =
      talus_key_is_whole(key) ? NULL : talus_table_in(talus_table_at(queue, talus_key_string(key)));
  if (!list) return false;
  list->node.is_watched = true;
  item->key = talus_key_string(key);
  for (uint32_t i = 0; i < TALUS_PRIORITY_LENGTH; i++) {
    const talus_entry *entry = talus_table_find_from(list, talus_whole_key(i + 1), i);
    item->numbers[i] = entry ? talus_number_or(entry->value, 0) : 0;
  }
  return true;
}

TALUS_INLINE void replace_top(talus_priority_index *index, talus_priority item) {
  talus_priority *items = index->items.items;
  size_t at = 0;
  for (size_t child = 1; child < index->items.count; at = child, child = 2 * at + 1) {
    child += child + 1 < index->items.count && is_less(&items[child + 1], &items[child]);
    if (!is_less(&items[child], &item)) break;
    items[at] = items[child];
  }
  items[at] = item;
}

static void drop_top(talus_heap *heap, talus_priority_index *index) {
  talus_string_release(heap, index->items.items[0].key);
  index->items.count--;
  replace_top(index, index->items.items[index->items.count]);
}

static bool add(talus_heap *heap, talus_priority_index *index, talus_key key) {
  talus_priority item;
  if (!read_priority(index->watch.table, key, &item)) return true;
  if (!talus_vector_reserve(heap, &index->items, 1)) return false;
  talus_priority *items = index->items.items;
  size_t at = index->items.count++;
  for (; at && is_less(&item, &items[(at - 1) / 2]); at = (at - 1) / 2)
    items[at] = items[(at - 1) / 2];
  items[at] = item;
  talus_key_retain(key);
  return true;
}

// Mostly it is the first that has been moved or removed, and then its old item is at hand.
static bool update(talus_heap *heap, talus_priority_index *index, talus_key key) {
  talus_priority item;
  if (!index->items.count || talus_string_key(index->items.items[0].key) != key) {
    index->has_old_items = true;
    return add(heap, index, key);
  }
  if (read_priority(index->watch.table, key, &item)) {
    replace_top(index, item);
  } else {
    drop_top(heap, index);
  }
  return true;
}

static void drop_items(talus_heap *heap, talus_priority_index *index) {
  while (index->items.count)
    talus_string_release(heap, index->items.items[--index->items.count].key);
}

static bool catch_up(talus_heap *heap, talus_priority_index *index) {
  talus_watch *watch = &index->watch;
  const talus_table *queue = watch->table;
  bool ok = true;
  if (watch->is_incomplete || index->items.count > 2 * (size_t)queue->used) {
    drop_items(heap, index);
    index->has_old_items = false;
    for (uint32_t i = 0; ok && i < queue->used; i++) ok = add(heap, index, queue->entries[i].key);
  } else {
    for (size_t i = 0; ok && i < watch->written.count; i++)
      ok = update(heap, index, watch->written.items[i]);
  }
  talus_watch_clear(heap, watch);
  watch->is_incomplete = !ok;
  return ok;
}

static void stop_watching(talus_heap *heap, talus_priority_index *index) {
  talus_table *queue = index->watch.table;
  if (!queue) return;
  talus_watch_stop(heap, &index->watch);
  talus_node_release(heap, &queue->node);
}

static bool is_up_to_date(const talus_table *queue, const talus_priority *item) {
  talus_priority now;
  bool is_same = read_priority(queue, talus_string_key(item->key), &now);
  for (int i = 0; is_same && i < TALUS_PRIORITY_LENGTH; i++)
    is_same = now.numbers[i] == item->numbers[i];
  return is_same;
}

bool talus_priority_queue_first(talus_heap *heap, talus_priority_index *index, talus_table *queue,
                                talus_priority *first) {
  if (index->watch.table != queue) {
    stop_watching(heap, index);
    talus_watch_start(heap, &index->watch, talus_retain(talus_table_value(queue)).table, NULL);
  }
  if (!catch_up(heap, index)) return false;
  while (index->has_old_items && index->items.count && !is_up_to_date(queue, index->items.items))
    drop_top(heap, index);
  *first = index->items.count ? index->items.items[0] : (talus_priority){0};
  return true;
}

void talus_priority_index_free(talus_heap *heap, talus_priority_index *index) {
  stop_watching(heap, index);
  drop_items(heap, index);
  talus_vector_free(heap, &index->items);
}

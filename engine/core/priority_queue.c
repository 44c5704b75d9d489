#include "core/priority_queue.h"

#include "core/draft.h"

typedef struct {
  talus_store *store;
  talus_table *keys, *priorities, *positions;
} parts;

// A save or a reducer may have put anything there.
static bool refuse(talus_store *store) {
  return talus_fail(&store->heap->error, TALUS_INVALID_VALUE,
                    "this is not a priority queue; start with an empty table, and change it only "
                    "through talus.priorityQueue");
}

// The table at that key, which is made if there is none. NULL on failure.
static talus_table *table_at(talus_store *store, talus_table *parent, talus_key key) {
  const talus_value found = talus_table_get(parent, key);
  if (found.kind) return found.kind == TALUS_TABLE || refuse(store) ? found.table : NULL;
  talus_table *made = talus_budget_build(&store->budget, TALUS_NODE_WEIGHT)
                          ? talus_table_new(store->heap, 0)
                          : NULL;
  if (!made) return NULL;
  const bool ok = talus_draft_set(store, parent, key, talus_table_value(made));
  talus_node_release(store->heap, &made->node);
  return ok ? made : NULL;
}

TALUS_INLINE talus_table *part_named(talus_store *store, talus_table *queue, const char *name) {
  const size_t length = strlen(name);
  for (uint32_t i = 0; i < queue->used && i < 3; i++) {
    const talus_entry *entry = &queue->entries[i];
    const talus_value key = talus_key_value(entry->key);
    // This is the usual case, and it is quicker than finding the string.
    if (entry->value.kind == TALUS_TABLE && key.kind == TALUS_STRING &&
        key.string->length == length && !memcmp(key.string->bytes, name, length))
      return entry->value.table;
  }
  talus_string *key = talus_string_intern(store->heap, name, length);
  talus_table *part = key ? table_at(store, queue, talus_string_key(key)) : NULL;
  if (key) talus_string_release(store->heap, key);
  return part;
}

static bool open_parts(talus_store *store, talus_table *queue, parts *q) {
  q->store = store;
  return (q->keys = part_named(store, queue, "keys")) &&
         (q->priorities = part_named(store, queue, "priorities")) &&
         (q->positions = part_named(store, queue, "positions"));
}

// A key with its priority. One that is not as this file leaves it has neither.
typedef struct {
  talus_string *key;
  const talus_table *priority;
} item;

TALUS_INLINE item item_at(const parts *q, size_t position) {
  const talus_value key = talus_table_item(q->keys, position);
  const talus_table *priority =
      key.kind == TALUS_STRING ? talus_table_in(talus_table_at(q->priorities, key.string)) : NULL;
  return (item){priority ? key.string : NULL, priority};
}

TALUS_INLINE bool is_less(item a, item b) {
  for (uint32_t i = 0; i < TALUS_LONGEST_PRIORITY; i++) {
    const talus_value one = talus_table_item(a.priority, i),
                      other = talus_table_item(b.priority, i);
    if (one.kind != other.kind) return one.kind < other.kind;
    if (one.kind != TALUS_NUMBER) break;
    if (one.number != other.number) return one.number < other.number;
  }
  return talus_key_compare(talus_string_key(a.key), talus_string_key(b.key)) < 0;
}

static bool place(const parts *q, size_t position, talus_string *key) {
  return talus_budget_step(&q->store->budget, 1) &&
         talus_draft_set(q->store, q->keys, talus_whole_key((int64_t)position + 1),
                         talus_string_value(key)) &&
         talus_draft_set(q->store, q->positions, talus_string_key(key),
                         talus_number((double)position + 1));
}

// Moves the item from that position, up or down, to where it belongs among so many.
static bool sift(const parts *q, item moving, size_t at, size_t count) {
  const size_t start = at;
  for (; at; at = (at - 1) / 2) {
    const item parent = item_at(q, (at - 1) / 2);
    if (!parent.key) return refuse(q->store);
    if (!is_less(moving, parent)) break;
    if (!place(q, at, parent.key)) return false;
  }
  for (size_t child; at >= start && (child = 2 * at + 1) < count; at = child) {
    item least = item_at(q, child);
    const item sibling = child + 1 < count ? item_at(q, child + 1) : least;
    if (!least.key || !sibling.key) return refuse(q->store);
    if (child + 1 < count && is_less(sibling, least)) {
      least = sibling;
      child++;
    }
    if (!is_less(least, moving)) break;
    if (!place(q, at, least.key)) return false;
  }
  return place(q, at, moving.key);
}

// For a key that it lacks, the position after the last.
static bool find(const parts *q, talus_string *key, size_t *position) {
  const talus_value found = talus_table_at(q->positions, key);
  *position = q->keys->count;
  if (!found.kind) return true;
  if (found.kind != TALUS_NUMBER || found.number < 1 || found.number > q->keys->count)
    return refuse(q->store);
  *position = (size_t)found.number - 1;
  return item_at(q, *position).key == key || refuse(q->store);
}

bool talus_priority_queue_set(talus_store *store, talus_table *queue, talus_string *key,
                              const double *numbers, uint32_t count) {
  parts q;
  size_t at;
  if (!open_parts(store, queue, &q) || !find(&q, key, &at)) return false;
  const bool is_new = at == q.keys->count;
  talus_table *priority = table_at(store, q.priorities, talus_string_key(key));
  bool ok = priority && (!is_new || talus_budget_build(&store->budget,
                                                       (3 + count) * (uint64_t)TALUS_ENTRY_WEIGHT +
                                                           3 * (uint64_t)key->length));
  for (uint32_t i = 0; ok && i < count; i++)
    ok = talus_draft_set(store, priority, talus_whole_key(i + 1), talus_number(numbers[i]));
  return ok && sift(&q, (item){key, priority}, at, q.keys->count + is_new);
}

bool talus_priority_queue_remove(talus_store *store, talus_table *queue, talus_string *key) {
  parts q;
  size_t at;
  if (!queue->count) return true;
  if (!open_parts(store, queue, &q) || !find(&q, key, &at)) return false;
  if (at == q.keys->count) return true;
  const size_t count = q.keys->count - 1;
  const item last = item_at(&q, count);
  if (!last.key) return refuse(store);
  return talus_draft_set(store, q.keys, talus_whole_key((int64_t)count + 1), talus_nil()) &&
         talus_draft_set(store, q.positions, talus_string_key(key), talus_nil()) &&
         talus_draft_set(store, q.priorities, talus_string_key(key), talus_nil()) &&
         (at == count || sift(&q, last, at, count));
}

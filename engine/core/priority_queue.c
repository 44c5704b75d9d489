#include "core/priority_queue.h"

#include "core/draft.h"

enum { KEYS, PRIORITIES, POSITIONS, PART_COUNT };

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

bool talus_priority_queues_init(talus_store *store) {
  static const char *const names[PART_COUNT] = {"keys", "priorities", "positions"};
  for (int i = 0; i < PART_COUNT; i++) {
    store->queue_parts[i] = talus_string_intern(store->heap, names[i], strlen(names[i]));
    if (!store->queue_parts[i]) return false;
  }
  return true;
}

void talus_priority_queues_free(talus_store *store) {
  for (int i = 0; i < PART_COUNT && store->queue_parts[i]; i++)
    talus_string_release(store->heap, store->queue_parts[i]);
}

TALUS_NOINLINE static talus_table *add_table(talus_store *store, talus_table *parent,
                                             const talus_string *name, size_t room) {
  talus_table *made = talus_budget_build(&store->budget, TALUS_NODE_WEIGHT)
                          ? talus_table_new(store->heap, room)
                          : NULL;
  if (!made) return NULL;
  const bool ok = talus_draft_set(store, parent, talus_string_key(name), talus_table_value(made));
  talus_node_release(store->heap, &made->node);
  return ok ? made : NULL;
}

// The table of that name, which is made with that much room if there is none. NULL on failure.
TALUS_INLINE talus_table *table_at(talus_store *store, talus_table *parent,
                                   const talus_string *name, size_t room) {
  const talus_value found = talus_table_at(parent, name);
  if (!found.kind) return add_table(store, parent, name, room);
  return found.kind == TALUS_TABLE || refuse(store) ? found.table : NULL;
}

static bool open_parts(talus_store *store, talus_table *queue, parts *q) {
  enum { FIRST_ROOM = 8 };
  q->store = store;
  return (q->keys = table_at(store, queue, store->queue_parts[KEYS], FIRST_ROOM)) &&
         (q->priorities = table_at(store, queue, store->queue_parts[PRIORITIES], FIRST_ROOM)) &&
         (q->positions = table_at(store, queue, store->queue_parts[POSITIONS], FIRST_ROOM));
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
  talus_table *priority = table_at(store, q.priorities, key, count);
  bool ok = priority && (!is_new || talus_budget_build(&store->budget,
                                                       (3 + count) * (uint64_t)TALUS_ENTRY_WEIGHT +
                                                           3 * (uint64_t)key->length));
  for (uint32_t i = 0; ok && i < count; i++)
    ok = talus_draft_set(store, priority, talus_whole_key(i + 1), talus_number(numbers[i]));
  return ok && sift(&q, (item){key, priority}, at, q.keys->count + is_new);
}

talus_string *talus_priority_queue_first(const talus_store *store, const talus_table *queue,
                                         double *number) {
  if (!queue) return NULL;
  const parts q = {.keys = talus_table_in(talus_table_at(queue, store->queue_parts[KEYS])),
                   .priorities =
                       talus_table_in(talus_table_at(queue, store->queue_parts[PRIORITIES]))};
  const item first = q.keys && q.priorities ? item_at(&q, 0) : (item){0};
  if (first.key) *number = talus_number_or(talus_table_item(first.priority, 0), 0);
  return first.key;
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

#include "core/table.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4, LARGEST_CAPACITY = 1 << 26, MOST_GAPS = 4 };

typedef struct {
  uint32_t size;          // A power of two.
  uint32_t cleared_front; // This many sorted entries, at the front, are known to be cleared.
  uint32_t searched;      // Unsorted entries that iteration has searched since the last sort.
  uint32_t known_length;  // The keys from 1 to this have values.
  // The keys from 1 to `filled` have values, but perhaps for the `gaps`, which are in order. So the
  // length is found at once when a cleared item is set again.
  uint32_t filled, gap_count, gaps[MOST_GAPS];
  uint32_t slots[]; // Each holds an entry's position plus one, or 0.
} table_index;

// NULL for a small table.
static table_index *index_of(const talus_table *table) {
  if (table->capacity <= TALUS_LARGEST_UNINDEXED) return NULL;
  return (table_index *)(table->entries + table->capacity);
}

static uint32_t index_size_for(size_t capacity) {
  uint32_t size = capacity > TALUS_LARGEST_UNINDEXED;
  while (size && size < capacity * 2) size *= 2;
  return size;
}

static inline size_t block_size(size_t capacity) {
  if (capacity <= TALUS_LARGEST_UNINDEXED) return capacity * sizeof(talus_entry);
  return capacity * sizeof(talus_entry) + sizeof(table_index) +
         index_size_for(capacity) * sizeof(uint32_t);
}

// Salted with the table's address, so that keys can't be chosen to collide.
static uint32_t first_slot(const talus_table *table, const table_index *index, talus_key key) {
  uint64_t hash = (key ^ (uintptr_t)table) * UINT64_C(0x9E3779B97F4A7C15);
  hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
  return (uint32_t)(hash >> 32) & (index->size - 1);
}

static void add_to_index(const talus_table *table, table_index *index, uint32_t position) {
  uint32_t slot = first_slot(table, index, table->entries[position].key);
  while (index->slots[slot]) slot = (slot + 1) & (index->size - 1);
  index->slots[slot] = position + 1;
}

static void rebuild_index(talus_table *table) {
  table_index *index = index_of(table);
  if (!index) return;
  *index = (table_index){.size = index_size_for(table->capacity)};
  memset(index->slots, 0, index->size * sizeof *index->slots);
  for (uint32_t i = 0; i < table->used; i++) add_to_index(table, index, i);
}

TALUS_NOINLINE static talus_entry *search_index(const talus_table *table, talus_key key) {
  const table_index *index = (table_index *)(table->entries + table->capacity);
  for (uint32_t slot = first_slot(table, index, key); index->slots[slot];
       slot = (slot + 1) & (index->size - 1)) {
    talus_entry *entry = &table->entries[index->slots[slot] - 1];
    if (entry->key == key) return entry;
  }
  return NULL;
}

TALUS_INLINE talus_entry *search_entries(const talus_table *table, talus_key key) {
  if (table->capacity > TALUS_LARGEST_UNINDEXED) return search_index(table, key);
  for (uint32_t i = 0; i < table->used; i++) {
    if (table->entries[i].key == key) return &table->entries[i];
  }
  return NULL;
}

TALUS_NOINLINE static talus_entry *search_and_hint(const talus_table *table, talus_key name,
                                                   uint8_t *hint) {
  talus_entry *entry = search_entries(table, name);
  if (entry) *hint = (uint8_t)(entry - table->entries);
  return entry;
}

talus_entry *talus_table_search(const talus_table *table, talus_key key) {
  if (talus_key_is_whole(key)) return search_entries(table, key);
  return !key || talus_table_surely_lacks(table, talus_key_string(key))
             ? NULL
             : search_and_hint(table, key, talus_position_hint(table, key));
}

talus_value talus_table_search_name(const talus_table *table, const talus_string *name,
                                    uint8_t *hint) {
  const talus_entry *entry = search_and_hint(table, talus_string_key(name), hint);
  return entry ? entry->value : talus_nil();
}

// Leaves the index to be rebuilt.
TALUS_INLINE bool resize(talus_heap *heap, talus_table *table, size_t capacity) {
  if (capacity > LARGEST_CAPACITY) return false;
  talus_entry *entries =
      talus_heap_try(heap, table->entries, block_size(table->capacity), block_size(capacity));
  if (!entries) return false;
  table->entries = entries;
  table->capacity = (uint32_t)capacity;
  return true;
}

// Leaves the index to be rebuilt.
static void drop_cleared(talus_heap *heap, talus_table *table) {
  if (table->count == table->used) return;
  uint32_t kept = 0, sorted = 0;
  for (uint32_t i = 0; i < table->used; i++) {
    if (table->entries[i].value.kind == TALUS_NIL) {
      talus_key_release(heap, table->entries[i].key);
    } else {
      table->entries[kept++] = table->entries[i];
      if (i < table->sorted) sorted = kept;
    }
  }
  table->used = kept;
  table->sorted = sorted;
}

// A record that gains a few fields stays small enough to search. A large table fills its index.
static size_t next_capacity(size_t capacity) {
  if (capacity < FIRST_CAPACITY) return FIRST_CAPACITY;
  if (capacity >= TALUS_LARGEST_UNINDEXED) return index_size_for(capacity + capacity / 2) / 2;
  return capacity * 2 < TALUS_LARGEST_UNINDEXED ? capacity * 2 : TALUS_LARGEST_UNINDEXED;
}

static bool make_room(talus_heap *heap, talus_table *table) {
  drop_cleared(heap, table);
  // Growing before it is quite full keeps a churning table from compacting on every write.
  if (table->used >= table->capacity - table->capacity / 4) {
    resize(heap, table, next_capacity(table->capacity));
  }
  rebuild_index(table);
  return table->used < table->capacity || talus_heap_exhausted(heap);
}

talus_table *talus_table_new(talus_heap *heap, size_t capacity) {
  talus_table *table = talus_heap_allocate(heap, sizeof *table);
  if (!table) return NULL;
  *table = (talus_table){.node = {.references = 1,
                                  .kind = TALUS_TABLE,
                                  .absent_keys = (1U << TALUS_KEY_FILTER_BITS) - 1}};
  // Only a hint: if it fails, so will the write that needs the room.
  if (capacity && resize(heap, table, capacity)) rebuild_index(table);
  return table;
}

bool talus_table_reserve(talus_heap *heap, talus_table *table, size_t capacity) {
  if (capacity <= table->capacity) return true;
  if (!resize(heap, table, capacity)) return talus_heap_exhausted(heap);
  rebuild_index(table);
  return true;
}

void talus_table_shrink(talus_heap *heap, talus_table *table) {
  drop_cleared(heap, table);
  resize(heap, table, next_capacity(table->count));
  rebuild_index(table);
}

void talus_table_destroy(talus_heap *heap, talus_table *table) {
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    // A view may keep the child alive.
    if (talus_is_parent_slot(entry.value, table, entry.key)) {
      talus_set_parent_slot(entry.value.node, NULL, TALUS_NO_KEY);
    }
    talus_release(heap, entry.value);
    talus_key_release(heap, entry.key);
  }
  talus_heap_free(heap, table->entries, block_size(table->capacity));
  talus_heap_free(heap, table, sizeof *table);
}

static void add_gap(table_index *index, uint32_t gap) {
  uint32_t at = 0;
  while (at < index->gap_count && index->gaps[at] < gap) at++;
  if (at < index->gap_count && index->gaps[at] == gap) return;
  if (index->gap_count == MOST_GAPS) {
    // There is no room to list the last gap, so what lies past it is forgotten.
    index->filled = (at == MOST_GAPS ? gap : index->gaps[--index->gap_count]) - 1;
    if (at == MOST_GAPS) return;
  }
  memmove(index->gaps + at + 1, index->gaps + at, (index->gap_count++ - at) * sizeof gap);
  index->gaps[at] = gap;
}

void talus_table_note_gap(talus_table *table, const talus_entry *entry) {
  table_index *index = index_of(table);
  if (entry->value.kind) {
    const uint32_t position = (uint32_t)(entry - table->entries);
    if (position < index->cleared_front) index->cleared_front = position;
    return;
  }
  const int64_t whole = talus_key_is_whole(entry->key) ? talus_key_whole(entry->key) : 0;
  if (whole < 1) return;
  const uint32_t length = index->known_length;
  if (index->filled < length) index->filled = length;
  if (whole <= index->filled) add_gap(index, (uint32_t)whole);
  if (whole <= length) index->known_length = (uint32_t)whole - 1;
}

talus_entry *talus_table_grow_by(talus_heap *heap, talus_table *table, talus_key key) {
  if (table->used == table->capacity && !make_room(heap, table)) return NULL;
  talus_entry *entry = talus_table_push(table, key);
  if (index_of(table)) add_to_index(table, index_of(table), table->used - 1);
  return entry;
}

bool talus_table_swap(talus_heap *heap, talus_table *table, talus_key key, talus_value *value) {
  talus_entry *entry = talus_table_find(table, key);
  if (!entry && !value->kind) return true;
  if (!entry) entry = talus_table_add_entry(heap, table, key);
  if (entry) talus_table_swap_entry(heap, table, entry, value);
  return entry;
}

bool talus_table_put(talus_heap *heap, talus_table *table, talus_key key, talus_value value) {
  talus_value other = value;
  bool ok = talus_table_swap(heap, table, key, &other);
  if (ok && talus_is_node(value)) talus_set_parent_slot(value.node, table, key);
  talus_release(heap, other);
  return ok;
}

bool talus_table_share(talus_heap *heap, talus_table *table, talus_key key, talus_value value) {
  talus_value other = talus_retain(value);
  bool ok = talus_table_swap(heap, table, key, &other);
  talus_release(heap, other);
  return ok;
}

// Keys 1 to `length` have values. Returns how far the index knows that to go on.
static uint32_t skip_to_gap(table_index *index, uint32_t length) {
  while (index->gap_count && index->gaps[0] <= length)
    memmove(index->gaps, index->gaps + 1, --index->gap_count * sizeof *index->gaps);
  const uint32_t end = index->gap_count ? index->gaps[0] - 1 : index->filled;
  return end > length ? end : length;
}

uint32_t talus_table_length(talus_table *table) {
  table_index *index = index_of(table);
  uint32_t length = index ? index->known_length : 0;
  while (talus_table_item(table, length).kind)
    length = index ? skip_to_gap(index, length + 1) : length + 1;
  if (index) index->known_length = length;
  return length;
}

void talus_table_shift(talus_heap *heap, talus_table *list, uint32_t position, talus_value *item) {
  talus_hash_before_write(heap, &list->node, talus_whole_key(position + 1));
  if (list->node.has_hash_sum) talus_hash_cache_drop(heap, &list->node);
  const uint32_t last = list->count - !item->kind;
  talus_value moved = *item;
  // The list gains or loses its last key, and then only values move. Sorted, item n is entry n.
  talus_table_swap(heap, list, talus_whole_key(last + 1), &moved);
  talus_table_sort(heap, list);
  talus_entry *entries = list->entries;
  if (item->kind) {
    for (uint32_t i = last; i > position; i--) entries[i].value = entries[i - 1].value;
    entries[position].value = *item;
    *item = talus_nil();
  } else if (position < last) {
    *item = entries[position].value;
    for (uint32_t i = position; i + 1 < last; i++) entries[i].value = entries[i + 1].value;
    entries[last - 1].value = moved;
  } else {
    *item = moved;
  }
}

bool talus_is_list_of_strings(talus_value value) {
  if (value.kind != TALUS_TABLE || talus_table_length(value.table) != value.table->count)
    return false;
  for (uint32_t i = 1; i <= value.table->count; i++) {
    if (talus_table_get(value.table, talus_whole_key(i)).kind != TALUS_STRING) return false;
  }
  return true;
}

static int compare_entries(const void *a, const void *b) {
  return talus_key_compare(((const talus_entry *)a)->key, ((const talus_entry *)b)->key);
}

// Sorts only what was added since the last time, and merges it in from the back.
static bool merge_unsorted(talus_heap *heap, talus_table *table) {
  size_t old = table->sorted, added = table->used - old, size = added * sizeof(talus_entry);
  talus_entry *tail = talus_heap_try(heap, NULL, 0, size);
  if (!tail) return false;
  memcpy(tail, table->entries + old, size);
  qsort(tail, added, sizeof *tail, compare_entries);
  while (added) {
    talus_entry *last = &table->entries[old + added - 1];
    bool old_is_later = old && compare_entries(&table->entries[old - 1], &tail[added - 1]) > 0;
    *last = old_is_later ? table->entries[--old] : tail[--added];
  }
  talus_heap_free(heap, tail, size);
  return true;
}

// Most entries are added in order, and need only be checked.
static void extend_sorted(talus_table *table) {
  const talus_entry *entries = table->entries;
  while (table->sorted < table->used &&
         (!table->sorted ||
          compare_entries(&entries[table->sorted - 1], &entries[table->sorted]) < 0)) {
    table->sorted++;
  }
}

void talus_table_sort(talus_heap *heap, talus_table *table) {
  extend_sorted(table);
  if (table->sorted == table->used) return;
  if (table->used <= TALUS_LARGEST_UNINDEXED || !merge_unsorted(heap, table)) {
    qsort(table->entries, table->used, sizeof(talus_entry), compare_entries);
  }
  table->sorted = table->used;
  rebuild_index(table);
}

// Among the sorted entries.
static uint32_t position_after(const talus_table *table, talus_key key) {
  const talus_entry *entry = talus_table_find(table, key);
  if (entry && entry < table->entries + table->sorted)
    return (uint32_t)(entry - table->entries) + 1;
  uint32_t low = 0, high = table->sorted;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (talus_key_compare(table->entries[middle].key, key) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static const talus_entry *next_sorted(talus_table *table, talus_key key) {
  table_index *index = index_of(table);
  uint32_t i = key ? position_after(table, key) : index ? index->cleared_front : 0;
  while (i < table->sorted && table->entries[i].value.kind == TALUS_NIL) i++;
  if (!key && index) index->cleared_front = i;
  return i < table->sorted ? &table->entries[i] : NULL;
}

void talus_table_compact(talus_heap *heap, talus_table *table) {
  if (table->count == table->used) return;
  drop_cleared(heap, table);
  rebuild_index(table);
}

static void drop_if_mostly_cleared(talus_heap *heap, talus_table *table) {
  if (table->used - table->count > table->capacity / 2) talus_table_compact(heap, table);
}

void talus_table_tidy(talus_heap *heap, talus_table *table) {
  drop_if_mostly_cleared(heap, table);
  talus_table_sort(heap, table);
}

const talus_entry *talus_table_seek(talus_heap *heap, talus_table *table, talus_key key) {
  drop_if_mostly_cleared(heap, table);
  // Sorting touches every entry, which a loop that adds keys as it goes can't afford at each step.
  // So a few unsorted entries are searched, until that has cost as much as sorting would.
  extend_sorted(table);
  table_index *index = index_of(table);
  if (index) index->searched += table->used - table->sorted;
  if (!index || index->searched >= table->used) talus_table_sort(heap, table);

  const talus_entry *next = next_sorted(table, key);
  for (uint32_t i = table->sorted; i < table->used; i++) {
    const talus_entry *entry = &table->entries[i];
    bool is_after =
        entry->value.kind != TALUS_NIL && (!key || talus_key_compare(entry->key, key) > 0);
    if (is_after && (!next || compare_entries(entry, next) < 0)) next = entry;
  }
  return next;
}

bool talus_table_share_named(talus_heap *heap, talus_table *table, const char *name,
                             talus_value value) {
  talus_string *key = talus_string_intern(heap, name, strlen(name));
  const bool ok = key && talus_table_share(heap, table, talus_string_key(key), value);
  if (key) talus_string_release(heap, key);
  return ok;
}

talus_table *talus_table_add_named(talus_heap *heap, talus_table *parent, const char *name) {
  talus_table *table = talus_table_new(heap, 0);
  if (!table) return NULL;
  const bool ok = talus_table_share_named(heap, parent, name, talus_table_value(table));
  talus_node_release(heap, &table->node);
  return ok ? table : NULL;
}

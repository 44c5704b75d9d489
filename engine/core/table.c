#include "core/table.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4, LARGEST_UNINDEXED = 12, LARGEST_CAPACITY = 1 << 26 };

// Each index slot holds an entry's position plus one, or 0.
static uint32_t *index_of(const talus_table *table) {
  return (uint32_t *)(table->entries + table->capacity);
}

static size_t block_size(size_t capacity, size_t index_size) {
  return capacity * sizeof(talus_entry) + index_size * sizeof(uint32_t);
}

// Salted with the table's address, so that keys can't be chosen to collide.
static uint32_t first_slot(const talus_table *table, talus_key key) {
  uint64_t hash = (key ^ (uintptr_t)table) * UINT64_C(0x9E3779B97F4A7C15);
  hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
  return (uint32_t)(hash >> 32) & (table->index_size - 1);
}

static void add_to_index(talus_table *table, uint32_t position) {
  uint32_t *index = index_of(table);
  uint32_t slot = first_slot(table, table->entries[position].key);
  while (index[slot]) slot = (slot + 1) & (table->index_size - 1);
  index[slot] = position + 1;
}

static void rebuild_index(talus_table *table) {
  if (!table->index_size) return;
  memset(index_of(table), 0, table->index_size * sizeof(uint32_t));
  for (uint32_t i = 0; i < table->used; i++) add_to_index(table, i);
}

static talus_entry *find_in_index(const talus_table *table, talus_key key) {
  // In a list, key n is entry n - 1.
  uint64_t guess = key / 2 - 1;
  if (guess < table->used && table->entries[guess].key == key) return &table->entries[guess];

  const uint32_t *index = index_of(table);
  for (uint32_t slot = first_slot(table, key); index[slot];
       slot = (slot + 1) & (table->index_size - 1)) {
    if (table->entries[index[slot] - 1].key == key) return &table->entries[index[slot] - 1];
  }
  return NULL;
}

static inline talus_entry *find(const talus_table *table, talus_key key) {
  if (table->index_size) return find_in_index(table, key);
  for (uint32_t i = 0; i < table->used; i++) {
    if (table->entries[i].key == key) return &table->entries[i];
  }
  return NULL;
}

// Leaves the index to be rebuilt.
static bool grow(talus_heap *heap, talus_table *table, size_t capacity) {
  if (capacity > LARGEST_CAPACITY) return false;
  uint32_t index_size = capacity > LARGEST_UNINDEXED;
  while (index_size && index_size < capacity * 2) index_size *= 2;
  talus_entry *entries =
      talus_heap_try(heap, table->entries, block_size(table->capacity, table->index_size),
                     block_size(capacity, index_size));
  if (!entries) return false;
  table->entries = entries;
  table->capacity = (uint32_t)capacity;
  table->index_size = index_size;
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
  table->cleared_front = 0;
}

static bool make_room(talus_heap *heap, talus_table *table) {
  drop_cleared(heap, table);
  // Growing before it is quite full keeps a churning table from compacting on every write.
  if (table->used >= table->capacity - table->capacity / 4) {
    grow(heap, table, table->capacity < FIRST_CAPACITY ? FIRST_CAPACITY : table->capacity * 2);
  }
  rebuild_index(table);
  return table->used < table->capacity || talus_heap_exhausted(heap);
}

talus_table *talus_table_new(talus_heap *heap, size_t capacity) {
  talus_table *table = talus_heap_allocate(heap, sizeof *table);
  if (!table) return NULL;
  *table = (talus_table){.node = {.references = 1, .kind = TALUS_TABLE}};
  // Only a hint: if it fails, so will the write that needs the room.
  if (capacity && grow(heap, table, capacity)) rebuild_index(table);
  return table;
}

void talus_table_destroy(talus_heap *heap, talus_table *table) {
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    // A view may keep the child alive.
    if (talus_is_home(entry.value, table, entry.key)) {
      talus_set_home(entry.value.node, NULL, TALUS_NO_KEY);
    }
    talus_release(heap, entry.value);
    talus_key_release(heap, entry.key);
  }
  talus_heap_free(heap, table->entries, block_size(table->capacity, table->index_size));
  talus_heap_free(heap, table, sizeof *table);
}

talus_value talus_table_get(const talus_table *table, talus_key key) {
  const talus_entry *entry = find(table, key);
  return entry ? entry->value : talus_nil();
}

talus_value talus_table_get_named(const talus_heap *heap, const talus_table *table,
                                  const char *name, size_t length) {
  const talus_string *string = talus_string_find(heap, name, length);
  return string ? talus_table_get(table, talus_string_key(string)) : talus_nil();
}

static void count_cleared_key(talus_table *table, talus_key key) {
  table->count--;
  int64_t whole = talus_key_is_whole(key) ? talus_key_whole(key) : 0;
  if (whole >= 1 && whole <= table->known_length) table->known_length = (uint32_t)whole - 1;
}

bool talus_table_swap(talus_heap *heap, talus_table *table, talus_key key, talus_value *value) {
  talus_entry *entry = find(table, key);
  if (!entry) {
    if (value->kind == TALUS_NIL) return true;
    if (table->used == table->capacity && !make_room(heap, table)) return false;
    entry = &table->entries[table->used++];
    *entry = (talus_entry){talus_key_retain(key), talus_nil()};
    if (table->index_size) add_to_index(table, table->used - 1);
  }
  talus_value old = entry->value;
  if ((old.kind == TALUS_NIL) != (value->kind == TALUS_NIL)) {
    table->node.version++;
    if (old.kind == TALUS_NIL) {
      table->count++;
      uint32_t position = (uint32_t)(entry - table->entries);
      if (position < table->cleared_front) table->cleared_front = position;
    } else {
      count_cleared_key(table, key);
    }
  }
  entry->value = *value;
  *value = old;
  return true;
}

bool talus_table_put(talus_heap *heap, talus_table *table, talus_key key, talus_value value) {
  talus_value other = value;
  bool ok = talus_table_swap(heap, table, key, &other);
  if (ok && talus_is_node(value)) talus_set_home(value.node, table, key);
  talus_release(heap, other);
  return ok;
}

bool talus_table_share(talus_heap *heap, talus_table *table, talus_key key, talus_value value) {
  talus_value other = talus_retain(value);
  bool ok = talus_table_swap(heap, table, key, &other);
  talus_release(heap, other);
  return ok;
}

uint32_t talus_table_length(talus_table *table) {
  while (talus_table_get(table, talus_whole_key(table->known_length + 1)).kind != TALUS_NIL) {
    table->known_length++;
  }
  return table->known_length;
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
  if (table->used <= LARGEST_UNINDEXED || !merge_unsorted(heap, table)) {
    qsort(table->entries, table->used, sizeof(talus_entry), compare_entries);
  }
  table->sorted = table->used;
  table->cleared_front = table->searched = 0;
  rebuild_index(table);
}

// Among the sorted entries.
static uint32_t position_after(const talus_table *table, talus_key key) {
  const talus_entry *entry = find(table, key);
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
  uint32_t i = key ? position_after(table, key) : table->cleared_front;
  while (i < table->sorted && table->entries[i].value.kind == TALUS_NIL) i++;
  if (!key) table->cleared_front = i;
  return i < table->sorted ? &table->entries[i] : NULL;
}

const talus_entry *talus_table_next(talus_heap *heap, talus_table *table, talus_key key) {
  if (table->used - table->count > table->capacity / 2) {
    drop_cleared(heap, table);
    rebuild_index(table);
  }
  // Sorting touches every entry, which a loop that adds keys as it goes can't afford at each step.
  // So a few unsorted entries are searched, until that has cost as much as sorting would.
  extend_sorted(table);
  table->searched += table->used - table->sorted;
  if (table->searched >= table->used) talus_table_sort(heap, table);

  const talus_entry *next = next_sorted(table, key);
  for (uint32_t i = table->sorted; i < table->used; i++) {
    const talus_entry *entry = &table->entries[i];
    bool is_after =
        entry->value.kind != TALUS_NIL && (!key || talus_key_compare(entry->key, key) > 0);
    if (is_after && (!next || compare_entries(entry, next) < 0)) next = entry;
  }
  return next;
}

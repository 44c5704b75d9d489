// A table: a hash map that sorts itself when it is iterated.
//
// Writes cost the same at any size. Only talus_table_shrink lowers the capacity, so until then
// putting back what a table once held can't fail, and neither can a rollback.
#ifndef TALUS_CORE_TABLE_H
#define TALUS_CORE_TABLE_H

#include <string.h>

#include "core/hash_cache.h"
#include "core/watch.h"

// A cleared entry keeps its key, and so its place in the order, until room is needed.
typedef struct {
  talus_key key;
  talus_value value;
} talus_entry;

// Most tables are small or empty, so what only a large one needs is kept with its index.
struct talus_table {
  talus_node node;
  talus_entry *entries; // The index, if there is one, follows them in the same block.
  uint32_t used;        // Entries, cleared ones included.
  uint32_t count;       // Entries with a value.
  uint32_t sorted;      // This many entries at the front are known to be in order.
  uint32_t capacity;
};

// Up to here, a plain search is faster than an index.
enum { TALUS_LARGEST_UNINDEXED = 12 };

// An empty table that the caller owns, or NULL with `heap->error` set.
talus_table *talus_table_new(talus_heap *heap, size_t capacity);
void talus_table_destroy(talus_heap *heap, talus_table *table);

// False, with `heap->error` set, if it could not be given that capacity.
bool talus_table_reserve(talus_heap *heap, talus_table *table, size_t capacity);

// Whether it is large and nearly empty. Shrinking then gives the spare room back, and can't fail.
static inline bool talus_table_is_sparse(const talus_table *table) {
  return table->capacity > 64 && table->count < table->capacity / 8;
}
void talus_table_shrink(talus_heap *heap, talus_table *table);

// A key is first looked for where it is likely to be. In a list, key n is entry n - 1. A string
// remembers where it was last found, which serves every record of one shape; it has a few such
// hints, picked by the table's address, since an entity's id is a key of several tables.
static inline uint8_t *talus_position_hint(const talus_table *table, talus_key name) {
  return &talus_key_string(name)->positions[(uintptr_t)table / 64 % TALUS_POSITION_HINTS];
}

TALUS_INLINE bool talus_table_surely_lacks(const talus_table *table, const talus_string *name) {
  return table->node.absent_keys & name->filter_bit;
}

// For talus_table_find_from, when the key is not at its likely position.
talus_entry *talus_table_search(const talus_table *table, talus_key key);

TALUS_INLINE talus_entry *talus_table_find_from(const talus_table *table, talus_key key,
                                                uint64_t likely) {
  return TALUS_LIKELY(likely < table->used && table->entries[likely].key == key)
             ? &table->entries[likely]
             : talus_table_search(table, key);
}

// NULL if absent; but the entry may be a cleared one.
TALUS_INLINE talus_entry *talus_table_find(const talus_table *table, talus_key key) {
  return talus_table_find_from(
      table, key, talus_key_is_whole(key) || !key ? key / 2 - 1 : *talus_position_hint(table, key));
}

// For talus_table_at_hint, when the name is not where the hint says. It updates the hint.
talus_value talus_table_search_name(const talus_table *table, const talus_string *name,
                                    uint8_t *hint);

TALUS_INLINE talus_value talus_table_at_hint(const talus_table *table, const talus_string *name,
                                             uint8_t *hint) {
  return TALUS_LIKELY(*hint < table->used && table->entries[*hint].key == talus_string_key(name))
             ? table->entries[*hint].value
         : talus_table_surely_lacks(table, name) ? talus_nil()
                                                 : talus_table_search_name(table, name, hint);
}

// The value at a name, which is not NULL; or nil.
TALUS_INLINE talus_value talus_table_at(const talus_table *table, const talus_string *name) {
  return talus_table_at_hint(table, name, talus_position_hint(table, talus_string_key(name)));
}

// The same in the kind of table that the name mostly belongs to: a field's in its record, or an
// id's among the entities. That has a hint of its own, which no other table disturbs.
TALUS_INLINE talus_value talus_table_at_usual(const talus_table *table, const talus_string *name) {
  return talus_table_at_hint(table, name, &((talus_string *)name)->usual_position);
}

// Nil if absent.
static inline talus_value talus_table_get(const talus_table *table, talus_key key) {
  const talus_entry *entry = talus_table_find(table, key);
  return entry ? entry->value : talus_nil();
}

// The same by a name, which is looked up each time. The table may be NULL.
static inline talus_value talus_table_get_named(const talus_heap *heap, const talus_table *table,
                                                const char *name) {
  const talus_string *string = table ? talus_string_find(heap, name, strlen(name)) : NULL;
  return string ? talus_table_get(table, talus_string_key(string)) : talus_nil();
}

// Exchanges `*value` with what is at `key`, ownership and all. Nil clears. Parents are left alone.
// Returns false, with `heap->error` set and nothing changed, if the table could not grow.
bool talus_table_swap(talus_heap *heap, talus_table *table, talus_key key, talus_value *value);

// For building a table that is in no store yet. Takes over `value`, also on failure, and becomes
// its parent.
bool talus_table_put(talus_heap *heap, talus_table *table, talus_key key, talus_value value);

// For a table that is only ever read. It shares `value`, which is borrowed and keeps its parent.
bool talus_table_share(talus_heap *heap, talus_table *table, talus_key key, talus_value value);

// The same by a name.
bool talus_table_share_named(talus_heap *heap, talus_table *table, const char *name,
                             talus_value value);

// Adds an empty table in that way, and returns it; or NULL with `heap->error` set.
talus_table *talus_table_add_named(talus_heap *heap, talus_table *parent, const char *name);

// For a list of scalars. If `*item` is nil, takes the item at that position, from 0, out into it.
// Otherwise puts it in there, and leaves nil; the list has been that long before. Can't fail.
void talus_table_shift(talus_heap *heap, talus_table *list, uint32_t position, talus_value *item);

// How many keys run unbroken from 1. Unlike Lua's border it is the same for equal tables.
uint32_t talus_table_length(talus_table *table);

static inline bool talus_table_is_list(talus_table *table) {
  return talus_table_length(table) == table->count && !table->node.is_object;
}

// Of a list, counting from 0.
static inline talus_value talus_table_item(const talus_table *list, size_t position) {
  return talus_table_get(list, talus_whole_key((int64_t)position + 1));
}

static inline bool talus_table_has_item(const talus_table *list, talus_value value) {
  for (uint32_t i = 0; i < list->used; i++) {
    if (talus_same(list->entries[i].value, value)) return true;
  }
  return false;
}

static inline talus_value talus_table_field(const talus_table *table, const talus_string *name) {
  return talus_table_get(table, talus_string_key(name));
}

static inline void talus_table_drop_mirror(talus_heap *heap, talus_table *table) {
  if (!table->node.is_mirrored) return;
  table->node.is_mirrored = false;
  heap->on_mirrored_write(heap, table->node.handle);
}

// Whether nothing but the table itself need hear of a write to it.
static inline bool talus_table_is_unobserved(const talus_table *table) {
  const talus_node *node = &table->node;
  return !node->is_hashed && !node->has_hash_sum && !node->is_mirrored && !node->is_watched;
}

// For whoever is about to change the value at that key.
static inline void talus_table_before_write(talus_heap *heap, talus_table *table, talus_key key) {
  if (TALUS_LIKELY(talus_table_is_unobserved(table))) return;
  talus_hash_before_write(heap, &table->node, key);
  talus_table_drop_mirror(heap, table);
  if (table->node.is_watched) talus_watch_note(heap, table, key);
}

// For talus_table_set_entry, in a large table that has gained or lost a key.
void talus_table_note_gap(talus_table *table, const talus_entry *entry);

// Gives an entry of the table's, cleared or not, that value, and drops the old one without
// releasing it. The table is unobserved, or talus_table_before_write has been called.
TALUS_INLINE void talus_table_set_entry(talus_table *table, talus_entry *entry, talus_value value) {
  const bool had_value = entry->value.kind;
  talus_assign(&entry->value, &value);
  if (had_value == !!value.kind) return;
  table->node.version++;
  table->count += had_value ? -1 : 1;
  if (table->capacity > TALUS_LARGEST_UNINDEXED) talus_table_note_gap(table, entry);
}

// For talus_table_add_entry.
talus_entry *talus_table_grow_by(talus_heap *heap, talus_table *table, talus_key key);

// For talus_table_add_entry, when there is room.
TALUS_INLINE talus_entry *talus_table_push(talus_table *table, talus_key key) {
  talus_entry *entry = &table->entries[table->used++];
  if (!talus_key_is_whole(key)) table->node.absent_keys &= ~talus_key_string(key)->filter_bit;
  entry->key = talus_key_retain(key);
  entry->value = talus_nil();
  return entry;
}

// A cleared entry for a key that has none; or NULL, with `heap->error` set.
static inline talus_entry *talus_table_add_entry(talus_heap *heap, talus_table *table,
                                                 talus_key key) {
  return table->used < table->capacity && table->capacity <= TALUS_LARGEST_UNINDEXED
             ? talus_table_push(table, key)
             : talus_table_grow_by(heap, table, key);
}

// The key's entry, which is added as a cleared one if there is none; or NULL, with `heap->error`
// set.
static inline talus_entry *talus_table_entry(talus_heap *heap, talus_table *table, talus_key key) {
  talus_entry *entry = talus_table_find(table, key);
  return entry ? entry : talus_table_add_entry(heap, table, key);
}

// As talus_table_swap, for an entry that the table has, cleared or not.
static inline void talus_table_swap_entry(talus_heap *heap, talus_table *table, talus_entry *entry,
                                          talus_value *value) {
  talus_table_before_write(heap, table, entry->key);
  const talus_value old = entry->value;
  talus_table_set_entry(table, entry, *value);
  *value = old;
}

// As talus_table_put, at the end of a list.
static inline bool talus_table_append(talus_heap *heap, talus_table *list, talus_value value) {
  return talus_table_put(heap, list, talus_whole_key(list->count + 1), value);
}

bool talus_is_list_of_strings(talus_value value);

// Puts `entries` in iteration order, cleared ones among them.
void talus_table_sort(talus_heap *heap, talus_table *table);

// Drops the cleared entries, so that each of `entries` has a value.
void talus_table_compact(talus_heap *heap, talus_table *table);

// For talus_table_settle.
void talus_table_tidy(talus_heap *heap, talus_table *table);

// The same, and then no entry moves until the table is written, so a loop can go by position.
static inline void talus_table_settle(talus_heap *heap, talus_table *table) {
  if (table->sorted < table->used || table->capacity > TALUS_LARGEST_UNINDEXED ||
      table->used - table->count > table->capacity / 2)
    talus_table_tidy(heap, table);
}

// For talus_table_next.
const talus_entry *talus_table_seek(talus_heap *heap, talus_table *table, talus_key key);

// The first entry with a value after `key`, which need not be present; TALUS_NO_KEY starts. NULL
// at the end. The entry is valid until the next write.
static inline const talus_entry *talus_table_next(talus_heap *heap, talus_table *table,
                                                  talus_key key) {
  if (table->sorted < table->used || table->capacity > TALUS_LARGEST_UNINDEXED || !table->used)
    return talus_table_seek(heap, table, key);
  const talus_entry *entry = key ? talus_table_find(table, key) : table->entries;
  if (!entry) return talus_table_seek(heap, table, key);
  for (entry += key != TALUS_NO_KEY; entry < table->entries + table->used; entry++) {
    if (entry->value.kind) return entry;
  }
  return NULL;
}

static inline bool talus_is_parent_slot(talus_value value, const talus_table *table,
                                        talus_key key) {
  return talus_is_node(value) && value.node->parent == table && value.node->key == key;
}

static inline void talus_set_parent_slot(talus_node *node, talus_table *table, talus_key key) {
  node->parent = table;
  node->key = key;
}

// Whether its parent slot still holds it.
static inline bool talus_is_attached(talus_node *node) {
  return node->parent &&
         talus_same(talus_table_get(node->parent, node->key), talus_node_value(node));
}

#endif

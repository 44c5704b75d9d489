#include "odds/difference.h"

#include <stdlib.h>

#include "core/hash.h"
#include "core/journal.h"

static uint64_t step_down(uint64_t path, talus_key key) {
  return talus_seed_derive(path, talus_checksum(talus_key_value(key)));
}

static uint64_t hash_of(uint64_t path, talus_value value) {
  if (!value.kind) return 0;
  if (!talus_is_node(value)) return talus_seed_derive(~path, talus_checksum(value));
  uint64_t hash = talus_seed_derive(~path, value.kind == TALUS_GRID ? value.grid->width : 0);
  for (uint32_t i = 0; value.kind == TALUS_GRID && i < talus_grid_size(value.grid); i++)
    hash += hash_of(step_down(path, talus_whole_key(i)), value.grid->cells[i]);
  for (uint32_t i = 0; value.kind == TALUS_TABLE && i < value.table->used; i++)
    hash += hash_of(step_down(path, value.table->entries[i].key), value.table->entries[i].value);
  return hash;
}

// Removing an item changes many slots of a list, so that counts as a change to the list's own slot.
static talus_value held_now(const talus_change *change) {
  if (change->kind == TALUS_CHANGE_ITEM) return change->container;
  if (change->kind == TALUS_CHANGE_CELL) return change->container.grid->cells[change->position];
  return change->kind == TALUS_CHANGE_FIELD ? talus_table_get(change->container.table, change->key)
                                            : talus_nil();
}

static void flag_nodes_in_changed_slots(const talus_edit *edit, bool flag) {
  for (size_t i = 0; i < edit->count; i++) {
    talus_value value = held_now(&edit->changes[i]);
    if (talus_is_node(value)) value.node->is_reached = flag;
  }
}

// False unless the node is in the state, by a way that the edit left alone.
static bool find_path(const talus_node *node, uint64_t *path) {
  *path = 0;
  if (node->is_reached || !node->parent) return node->is_state;
  if (!find_path(&node->parent->node, path)) return false;
  *path = step_down(*path, node->key);
  return true;
}

static int compare_paths(const void *first, const void *second) {
  const talus_slot_change *a = first, *b = second;
  return (a->path > b->path) - (a->path < b->path);
}

bool talus_difference_find(talus_store *store, const talus_edit *edit, const talus_table *ignored,
                           talus_difference *difference) {
  difference->count = 0;
  if (!talus_vector_reserve(store->heap, difference, edit->count)) return false;
  flag_nodes_in_changed_slots(edit, true);
  for (const talus_change *change = edit->changes; change < edit->changes + edit->count; change++) {
    uint64_t path;
    if (change->kind > TALUS_CHANGE_ITEM || change->container.table == ignored) continue;
    const talus_node *node = change->container.node;
    talus_key key =
        change->kind == TALUS_CHANGE_CELL ? talus_whole_key(change->position) : change->key;
    if (change->kind == TALUS_CHANGE_ITEM) {
      key = node->key;
      node = &node->parent->node;
    }
    if (!find_path(node, &path)) continue;
    difference->items[difference->count++] = (talus_slot_change){step_down(path, key), change};
  }
  flag_nodes_in_changed_slots(edit, false);
  if (difference->count)
    qsort(difference->items, difference->count, sizeof *difference->items, compare_paths);
  return true;
}

uint64_t talus_difference_hash(const talus_difference *difference) {
  uint64_t hash = 0;
  for (size_t i = 0; i < difference->count; i++) {
    const talus_slot_change *slot = &difference->items[i];
    if (!i || slot->path != slot[-1].path) hash += hash_of(slot->path, held_now(slot->change));
  }
  return hash;
}

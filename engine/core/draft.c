#include "core/draft.h"

#include "core/journal.h"

bool talus_draft_owns(const talus_store *store, const talus_node *node) {
  while (node != store->draft.root) {
    if (!node->parent) return false;
    node = &node->parent->node;
  }
  return true;
}

static bool check_move(talus_store *store, const talus_table *table, talus_value value) {
  // Reordering within one table can't make a cycle, unless parents have been changed before.
  if (value.node->parent == table && !store->draft.changed_parents) return true;
  store->draft.changed_parents = true;
  return talus_tree_check_fit(&store->budget, value, TALUS_MAX_DEPTH, table);
}

static bool has_aliases(talus_value tree) {
  for (uint32_t i = 0; tree.kind == TALUS_TABLE && i < tree.table->used; i++) {
    talus_entry entry = tree.table->entries[i];
    if (!talus_is_node(entry.value)) continue;
    if (!talus_is_parent_slot(entry.value, tree.table, entry.key) || has_aliases(entry.value))
      return true;
  }
  return false;
}

// Takes the draft's own node out of a new table and writes it back, so that closing finds it in the
// journal as it does any other move.
static bool rewrite_alias(talus_store *store, talus_table *table, talus_entry alias) {
  talus_value taken = talus_nil();
  talus_table_swap(store->heap, table, alias.key, &taken);
  bool ok = talus_journal_set_field(store, table, alias.key, alias.value);
  talus_release(store->heap, taken);
  return ok;
}

// In key order, since the first of a node's new places is the one that keeps it.
static bool rewrite_aliases(talus_store *store, const talus_table *destination, talus_value tree) {
  if (tree.kind != TALUS_TABLE) return true;
  talus_table_sort(store->heap, tree.table);
  for (uint32_t i = 0; i < tree.table->used; i++) {
    talus_entry entry = tree.table->entries[i];
    if (!talus_is_node(entry.value)) continue;
    bool ok = talus_is_parent_slot(entry.value, tree.table, entry.key)
                  ? rewrite_aliases(store, destination, entry.value)
                  : check_move(store, destination, entry.value) &&
                        rewrite_alias(store, tree.table, entry);
    if (!ok) {
      talus_error_prepend_key(&store->heap->error, entry.key);
      return false;
    }
  }
  return true;
}

static bool write_new_tree(talus_store *store, talus_table *table, talus_key key,
                           talus_value tree) {
  if (!has_aliases(tree)) return talus_journal_set_field(store, table, key, tree);
  store->draft.touched_nodes = store->draft.changed_parents = true;
  size_t changes = store->journal.count;
  if (rewrite_aliases(store, table, tree) && talus_journal_set_field(store, table, key, tree))
    return true;
  talus_journal_undo(store, changes);
  return false;
}

bool talus_draft_remove_item(talus_store *store, talus_table *list, uint32_t position) {
  const uint64_t weight = talus_entry_weight(talus_whole_key(1), talus_table_item(list, position));
  if (!talus_journal_remove_item(store, list, position)) return false;
  store->totals.state_writes++;
  store->totals.state_weight -= weight;
  return true;
}

bool talus_draft_replace(talus_store *store, talus_table *table, talus_key key, talus_value value) {
  const talus_value old = talus_table_get(table, key);
  if (talus_same(old, value)) return true;
  bool is_new_tree = talus_is_node(value) && !value.node->parent;
  if (talus_is_node(value) && !is_new_tree && !check_move(store, table, value)) return false;
  if (!(is_new_tree ? write_new_tree : talus_journal_set_field)(store, table, key, value))
    return false;

  store->totals.state_writes++;
  store->totals.state_weight += talus_entry_weight(key, value) - talus_entry_weight(key, old);
  store->draft.touched_nodes |= talus_is_node(old) || (talus_is_node(value) && !is_new_tree);
  if (is_new_tree) {
    talus_set_parent_slot(value.node, table, key);
    store->totals.state_weight += talus_tree_weight(value);
  }
  return true;
}

bool talus_state_replace(talus_store *store, talus_table *table, talus_key key, talus_value value) {
  talus_entry *entry = talus_table_find(table, key);
  if (!entry && !value.kind) return true;
  if (!entry) entry = talus_table_add_entry(store->heap, table, key);
  if (!entry) return false;
  const talus_value old = entry->value;
  if (!talus_journal_set_entry(store, table, entry, value)) return false;
  store->totals.state_writes++;
  store->totals.state_weight += talus_entry_weight(key, value) - talus_entry_weight(key, old);
  if (talus_is_node(old)) {
    talus_set_parent_slot(old.node, NULL, TALUS_NO_KEY);
    store->totals.state_weight -= talus_tree_weight(old);
  }
  if (talus_is_node(value)) {
    talus_set_parent_slot(value.node, table, key);
    store->totals.state_weight += talus_tree_weight(value);
  }
  return true;
}

bool talus_draft_set_cell(talus_store *store, talus_grid *grid, uint32_t cell, talus_value value) {
  talus_value old = grid->cells[cell];
  if (talus_same(old, value)) return true;
  if (!talus_journal_set_cell(store, grid, cell, value)) return false;
  store->totals.state_writes++;
  store->totals.state_weight += talus_text_weight(value) - talus_text_weight(old);
  return true;
}

static bool merge_grid(talus_store *store, talus_grid *grid, const talus_grid *wanted) {
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) {
    if (!talus_draft_set_cell(store, grid, i, wanted->cells[i])) return false;
  }
  return true;
}

bool talus_draft_merge_table(talus_store *store, talus_table *table, const talus_table *wanted) {
  for (uint32_t i = 0; i < table->used; i++) {
    talus_key key = table->entries[i].key;
    bool is_gone = talus_table_get(wanted, key).kind == TALUS_NIL;
    if (is_gone && !talus_draft_set(store, table, key, talus_nil())) return false;
  }
  for (uint32_t i = 0; i < wanted->used; i++) {
    talus_entry entry = wanted->entries[i];
    if (!talus_draft_merge(store, table, entry.key, entry.value)) return false;
  }
  return true;
}

bool talus_draft_merge(talus_store *store, talus_table *table, talus_key key, talus_value value) {
  talus_value old = talus_table_get(table, key);
  if (old.kind == TALUS_TABLE && value.kind == TALUS_TABLE) {
    return talus_draft_merge_table(store, old.table, value.table);
  }
  if (old.kind == TALUS_GRID && value.kind == TALUS_GRID && old.grid->width == value.grid->width &&
      old.grid->height == value.grid->height) {
    return merge_grid(store, old.grid, value.grid);
  }
  if (talus_is_node(value)) {
    if (!talus_budget_build(&store->budget, talus_tree_weight(value))) return false;
    talus_set_parent_slot(value.node, NULL, TALUS_NO_KEY);
  }
  return talus_draft_set(store, table, key, value);
}

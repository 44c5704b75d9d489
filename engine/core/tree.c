#include "core/tree.h"

#include "core/clock.h"

static uint64_t grid_weight(const talus_grid *grid) {
  uint64_t weight = TALUS_NODE_WEIGHT;
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) {
    weight += TALUS_CELL_WEIGHT + talus_text_weight(grid->cells[i]);
  }
  return weight;
}

uint64_t talus_tree_weight(talus_value value) {
  if (value.kind == TALUS_GRID) return grid_weight(value.grid);
  if (value.kind != TALUS_TABLE) return talus_text_weight(value);
  uint64_t weight = TALUS_NODE_WEIGHT;
  for (uint32_t i = 0; i < value.table->used; i++) {
    talus_entry entry = value.table->entries[i];
    weight += talus_entry_weight(entry.key, entry.value);
    if (talus_is_parent_slot(entry.value, value.table, entry.key))
      weight += talus_tree_weight(entry.value);
  }
  return weight;
}

bool talus_tree_equal(talus_value a, talus_value b) {
  if (talus_same(a, b)) return true;
  if (a.kind != b.kind || !talus_is_node(a)) return false;
  if (a.kind == TALUS_GRID) {
    bool is = a.grid->width == b.grid->width && a.grid->height == b.grid->height;
    for (uint32_t i = 0; is && i < talus_grid_size(a.grid); i++)
      is = talus_same(a.grid->cells[i], b.grid->cells[i]);
    return is;
  }
  bool is = a.table->count == b.table->count;
  for (uint32_t i = 0; is && i < a.table->used; i++) {
    const talus_entry entry = a.table->entries[i];
    is = !entry.value.kind || talus_tree_equal(entry.value, talus_table_get(b.table, entry.key));
  }
  return is;
}

int talus_tree_depth(const talus_node *node) {
  int depth = 0;
  for (; node->parent; node = &node->parent->node) depth++;
  return depth;
}

talus_node *talus_tree_root(talus_node *node) {
  while (node->parent) node = &node->parent->node;
  return node;
}

void talus_error_prepend_path_to(talus_error *error, const talus_node *node) {
  for (; node->parent; node = &node->parent->node) talus_error_prepend_key(error, node->key);
}

static bool copy_grid(talus_budget *budget, const talus_grid *grid, talus_value *copy) {
  if (!talus_budget_build(budget, grid_weight(grid))) return false;
  talus_grid *twin = talus_grid_copy(budget->heap, grid);
  if (!twin) return false;
  *copy = talus_node_value(&twin->node);
  return true;
}

static bool copy_entries(talus_budget *budget, talus_table *table, int levels, talus_table *twin) {
  talus_table_sort(budget->heap, table); // So that the same fault is met first every time.
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    talus_value copy;
    if (!talus_budget_build(budget, talus_entry_weight(entry.key, entry.value)) ||
        !talus_tree_copy(budget, entry.value, levels, &copy) ||
        !talus_table_put(budget->heap, twin, entry.key, copy)) {
      talus_error_prepend_key(&budget->heap->error, entry.key);
      return false;
    }
  }
  return true;
}

bool talus_tree_copy(talus_budget *budget, talus_value value, int levels, talus_value *copy) {
  if (!talus_is_node(value)) {
    *copy = talus_retain(value);
    return true;
  }
  if (levels <= 0) return talus_budget_pass(budget, TALUS_LIMIT_DEPTH);
  if (value.kind == TALUS_GRID) return copy_grid(budget, value.grid, copy);

  talus_clock_note_look(budget->heap, value.table);
  if (!talus_budget_build(budget, TALUS_NODE_WEIGHT)) return false;
  talus_table *twin = talus_table_new(budget->heap, value.table->count);
  if (!twin) return false;
  if (!copy_entries(budget, value.table, levels - 1, twin)) {
    talus_node_release(budget->heap, &twin->node);
    return false;
  }
  *copy = talus_node_value(&twin->node);
  return true;
}

bool talus_tree_check_fit(talus_budget *budget, talus_value value, int levels,
                          const talus_table *container) {
  if (!talus_is_node(value)) return true;
  if (levels <= 0) return talus_budget_pass(budget, TALUS_LIMIT_DEPTH);
  if (value.kind == TALUS_GRID) return true;
  if (value.table == container) return talus_fail_cycle(&budget->heap->error);
  if (!talus_budget_step(budget, value.table->count)) return false;
  talus_table_sort(budget->heap, value.table);
  for (uint32_t i = 0; i < value.table->used; i++) {
    talus_entry entry = value.table->entries[i];
    if (!talus_tree_check_fit(budget, entry.value, levels - 1, container)) {
      talus_error_prepend_key(&budget->heap->error, entry.key);
      return false;
    }
  }
  return true;
}

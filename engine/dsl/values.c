#include <stdarg.h>
#include <stdio.h>

#include "core/rounding.h"
#include "dsl/operations.h"

void talus_scratch_release(talus_heap *heap, talus_scratch *scratch, size_t values) {
  while (scratch->values.count > values)
    talus_release(heap, scratch->values.items[--scratch->values.count]);
  talus_vector_trim(heap, &scratch->values);
  talus_vector_trim(heap, &scratch->intents);
  talus_vector_trim(heap, &scratch->fields);
}

void talus_scratch_free(talus_heap *heap, talus_scratch *scratch) {
  talus_vector_free(heap, &scratch->values);
  talus_vector_free(heap, &scratch->intents);
  talus_vector_free(heap, &scratch->fields);
  talus_vector_free(heap, &scratch->dice);
  for (int i = 0; i < TALUS_CACHED_NOTATIONS; i++)
    talus_dsl_forget_notation(heap, &scratch->notations[i]);
}

bool talus_scratch_keep(talus_evaluation *ev, talus_value value) {
  if (!talus_vector_reserve(ev->heap, &ev->scratch->values, 1)) {
    talus_release(ev->heap, value);
    return false;
  }
  ev->scratch->values.items[ev->scratch->values.count++] = value;
  return true;
}

talus_table *talus_scratch_table_for(talus_evaluation *ev, size_t room) {
  talus_table *table =
      talus_scratch_spend(ev, TALUS_NODE_WEIGHT) ? talus_table_new(ev->heap, room) : NULL;
  return table && talus_scratch_keep(ev, talus_table_value(table)) ? table : NULL;
}

void talus_dsl_set_error(talus_evaluation *ev, const talus_json *node, const char *hint,
                         const char *format, ...) {
  char message[TALUS_ERROR_TEXT_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  bool joins = !node && hint[0];
  talus_error_set(&ev->heap->error, TALUS_PROGRAM_ERROR, "%s%s%s", message, joins ? "; " : "",
                  joins ? hint : "");
  talus_json_locate_error(&ev->heap->error, node, hint);
}

void talus_dsl_note(talus_evaluation *ev, talus_table *table, talus_key key) {
  talus_reads_add(ev->heap, ev->reads,
                  (talus_read){&table->node, key, talus_table_get(table, key)});
}

static bool copy_into(talus_evaluation *ev, talus_table *twin, talus_key key, talus_value value,
                      int levels);

// The caller owns the copy. Values are never shared, so a list can't double for free.
static bool copy(talus_evaluation *ev, talus_value value, int levels, talus_value *made) {
  if (!talus_is_node(value)) {
    *made = talus_retain(value);
    return true;
  }
  if (levels <= 0) return talus_budget_pass(ev->budget, TALUS_LIMIT_DEPTH);
  if (value.kind == TALUS_GRID) {
    talus_dsl_read_keys(ev, value.node);
    const uint64_t built = ev->budget->built;
    bool ok = talus_tree_copy(ev->budget, value, levels, made);
    ev->scratch->weight += ev->budget->built - built;
    return ok;
  }
  talus_table *twin = talus_scratch_spend(ev, TALUS_NODE_WEIGHT)
                          ? talus_table_new(ev->heap, value.table->count)
                          : NULL;
  if (!twin) return false;
  twin->node.is_object = value.node->is_object;
  for (talus_entry entry = {0}; talus_dsl_next(ev, value.table, &entry);) {
    if (copy_into(ev, twin, entry.key, entry.value, levels - 1)) continue;
    talus_node_release(ev->heap, &twin->node);
    return false;
  }
  *made = talus_table_value(twin);
  return true;
}

static bool copy_into(talus_evaluation *ev, talus_table *twin, talus_key key, talus_value value,
                      int levels) {
  talus_value made;
  return talus_scratch_spend(ev, talus_entry_weight(key, value)) &&
         copy(ev, value, levels, &made) && talus_table_put(ev->heap, twin, key, made);
}

bool talus_scratch_put(talus_evaluation *ev, talus_table *table, talus_key key, talus_value value) {
  return copy_into(ev, table, key, value, TALUS_MAX_DEPTH - 1);
}

bool talus_dsl_copy(talus_evaluation *ev, talus_value value, talus_value *made) {
  return copy(ev, value, TALUS_MAX_DEPTH, made) && talus_scratch_keep(ev, *made);
}

static bool equal_grids(talus_evaluation *ev, talus_grid *a, talus_grid *b, bool *is_equal) {
  talus_dsl_read_keys(ev, &a->node);
  talus_dsl_read_keys(ev, &b->node);
  *is_equal = a->width == b->width && a->height == b->height;
  for (uint32_t i = 0; *is_equal && i < talus_grid_size(a); i++)
    *is_equal = talus_same(a->cells[i], b->cells[i]);
  return talus_budget_step(ev->budget, talus_grid_size(a));
}

bool talus_dsl_equal(talus_evaluation *ev, talus_value a, talus_value b, bool *is_equal) {
  *is_equal = a.kind == TALUS_NUMBER && b.kind == TALUS_NUMBER
                  ? !talus_compare_numbers(a.number, b.number)
                  : talus_same(a, b);
  if (*is_equal || !talus_is_node(a) || a.kind != b.kind) return true;
  if (a.kind == TALUS_GRID) return equal_grids(ev, a.grid, b.grid, is_equal);
  talus_dsl_read_keys(ev, a.node);
  talus_dsl_read_keys(ev, b.node);
  *is_equal = a.table->count == b.table->count;
  for (talus_entry entry = {0}; *is_equal && talus_dsl_next(ev, a.table, &entry);) {
    if (!talus_budget_step(ev->budget, 1) ||
        !talus_dsl_equal(ev, entry.value, talus_dsl_read(ev, b.table, entry.key), is_equal)) {
      return false;
    }
  }
  return true;
}

#include "core/priority_queue.h"

#include "core/draft.h"

enum { LONGEST_ITEM = 16 };

static bool is_key(talus_value value) {
  return value.kind == TALUS_NUMBER || value.kind == TALUS_STRING;
}

bool talus_priority_queue_admits(talus_value item) {
  if (item.kind != TALUS_TABLE) return is_key(item);
  bool admits = item.table->count <= LONGEST_ITEM;
  for (uint32_t i = 0; admits && i < item.table->count; i++)
    admits = is_key(talus_table_item(item.table, i));
  return admits;
}

// A save may have put anything in the list, so any two values have an order.
static int compare_scalars(talus_value a, talus_value b) {
  if (a.kind != b.kind) return a.kind < b.kind ? -1 : 1;
  if (a.kind == TALUS_NUMBER) return (a.number > b.number) - (a.number < b.number);
  return a.kind == TALUS_STRING
             ? talus_key_compare(talus_string_key(a.string), talus_string_key(b.string))
             : 0;
}

static bool is_less(talus_value a, talus_value b) {
  if (a.kind != TALUS_TABLE || b.kind != TALUS_TABLE) return compare_scalars(a, b) < 0;
  int order = 0;
  for (uint32_t i = 0; !order && i < b.table->count && i < LONGEST_ITEM; i++)
    order = compare_scalars(talus_table_item(a.table, i), talus_table_item(b.table, i));
  return order < 0;
}

static bool place(talus_store *store, talus_table *list, size_t position, talus_value item) {
  return talus_budget_step(&store->budget, 1) &&
         talus_draft_set(store, list, talus_whole_key((int64_t)position + 1), item);
}

bool talus_priority_queue_push(talus_store *store, talus_table *list, talus_value item) {
  size_t at = list->count;
  for (; at; at = (at - 1) / 2) {
    const talus_value parent = talus_table_item(list, (at - 1) / 2);
    if (!is_less(item, parent)) break;
    if (!place(store, list, at, parent)) return false;
  }
  return place(store, list, at, item);
}

bool talus_priority_queue_pop(talus_store *store, talus_table *list) {
  if (!list->count) return true;
  const size_t count = list->count - 1;
  const talus_value last = talus_table_item(list, count); // The journal keeps it alive.
  if (!place(store, list, count, talus_nil())) return false;
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    talus_value least = talus_table_item(list, child);
    if (child + 1 < count && is_less(talus_table_item(list, child + 1), least))
      least = talus_table_item(list, ++child);
    if (!is_less(least, last)) break;
    if (!place(store, list, at, least)) return false;
  }
  return !count || place(store, list, at, last);
}

#include "core/question.h"

#include "core/chance.h"
#include "core/hash.h"
#include "core/tree.h"

// Up to here, comparing each pair is quicker than a table of checksums.
enum { MOST_COMPARED = 8 };

size_t talus_options_find(const talus_table *list, talus_value value) {
  for (uint32_t i = 0; i < list->count; i++) {
    if (talus_tree_equal(talus_table_item(list, i), value)) return i;
  }
  return TALUS_NO_ANSWER;
}

static bool is_short_and_distinct(const talus_table *list) {
  if (list->count > MOST_COMPARED) return false;
  for (uint32_t i = 1; i < list->count; i++) {
    if (talus_options_find(list, talus_table_item(list, i)) != i) return false;
  }
  return true;
}

// `seen` has the checksums of the distinct items as keys.
static bool add_if_new(talus_budget *budget, talus_table *distinct, talus_table *seen,
                       talus_value item) {
  talus_key key = talus_checksum(item) | 1;
  for (talus_value other; (other = talus_table_get(seen, key)).kind; key += 2) {
    if (talus_tree_equal(other, item)) return true;
    if (!talus_budget_step(budget, 1)) return false;
  }
  return talus_table_share(budget->heap, seen, key, item) &&
         talus_table_share(budget->heap, distinct, talus_whole_key(distinct->count + 1), item);
}

talus_table *talus_options_distinct(talus_budget *budget, talus_table *list) {
  if (is_short_and_distinct(list)) return talus_retain(talus_table_value(list)).table;
  talus_heap *heap = budget->heap;
  talus_table *distinct = talus_table_new(heap, list->count);
  talus_table *seen = distinct ? talus_table_new(heap, list->count) : NULL;
  bool ok = seen;
  for (uint32_t i = 0; ok && i < list->count; i++)
    ok = add_if_new(budget, distinct, seen, talus_table_item(list, i));
  if (seen) talus_node_release(heap, &seen->node);
  if (distinct && !ok) talus_node_release(heap, &distinct->node);
  return ok ? distinct : NULL;
}

uint64_t talus_question_checksum(const talus_question *question) {
  const talus_value parts[] = {question->who, question->name, talus_table_value(question->options),
                               question->data};
  uint64_t checksum = 0;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    checksum = talus_seed_derive(checksum, parts[i].kind ? talus_checksum(parts[i]) : 0);
  return checksum;
}

talus_table *talus_question_to_table(talus_heap *heap, const talus_question *question) {
  talus_table *table = talus_table_new(heap, 4);
  if (!table) return NULL;
  if (talus_table_share_named(heap, table, "who", question->who) &&
      talus_table_share_named(heap, table, "name", question->name) &&
      talus_table_share_named(heap, table, "options", talus_table_value(question->options)) &&
      talus_table_share_named(heap, table, "data", question->data))
    return table;
  talus_node_release(heap, &table->node);
  return NULL;
}

bool talus_question_from_table(const talus_heap *heap, const talus_table *table,
                               talus_question *question) {
  *question = (talus_question){talus_table_get_named(heap, table, "who"),
                               talus_table_get_named(heap, table, "name"),
                               talus_table_in(talus_table_get_named(heap, table, "options")),
                               talus_table_get_named(heap, table, "data")};
  return question->who.kind == TALUS_STRING &&
         (!question->name.kind || question->name.kind == TALUS_STRING) && question->options &&
         question->options->count > 1 && talus_table_is_list(question->options);
}

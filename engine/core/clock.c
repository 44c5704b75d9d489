#include "core/clock.h"

#include <string.h>

#include "core/draft.h"
#include "core/journal.h"

// Takes over `value`.
static bool put_named(talus_heap *heap, talus_table *table, const char *name, talus_value value,
                      talus_key *key) {
  talus_string *string = talus_string_intern(heap, name, strlen(name));
  if (!string) {
    talus_release(heap, value);
    return false;
  }
  *key = talus_string_key(string);
  bool ok = talus_table_put(heap, table, *key, value);
  talus_string_release(heap, string);
  return ok;
}

static talus_table *add_table(talus_heap *heap, talus_table *parent, const char *name) {
  talus_table *table = talus_table_new(heap, 0);
  talus_key key;
  return table && put_named(heap, parent, name, talus_node_value(&table->node), &key) ? table
                                                                                      : NULL;
}

// A fork's state has one already.
static bool find_clock(talus_store *store) {
  const talus_heap *heap = store->heap;
  store->clock = talus_table_get_named(heap, store->state, "clock").table;
  if (!store->clock) return false;
  store->scheduled = talus_table_get_named(heap, store->clock, "scheduled").table;
  store->turn_key = talus_string_key(talus_string_find(heap, "turn", strlen("turn")));
  return true;
}

static bool add_clock(talus_store *store) {
  store->clock = add_table(store->heap, store->state, "clock");
  if (!store->clock) return false;
  store->scheduled = add_table(store->heap, store->clock, "scheduled");
  return store->scheduled &&
         put_named(store->heap, store->clock, "turn", talus_number(0), &store->turn_key);
}

bool talus_clock_init(talus_store *store) {
  if (!find_clock(store) && !add_clock(store)) return false;
  store->clock->node.is_clock = true;
  return true;
}

static bool append(talus_store *store, talus_key turn, talus_value action) {
  talus_value list = talus_table_get(store->scheduled, turn);
  if (list.kind == TALUS_NIL) {
    talus_table *table = talus_table_new(store->heap, 1);
    if (!table) return false;
    list = talus_node_value(&table->node);
    bool ok = talus_budget_build(&store->budget, TALUS_NODE_WEIGHT) &&
              talus_draft_set(store, store->scheduled, turn, list);
    talus_release(store->heap, list);
    if (!ok) return false;
  }
  return talus_draft_set(store, list.table, talus_whole_key(list.table->count + 1), action);
}

bool talus_clock_schedule(talus_store *store, int64_t turns, talus_value action) {
  talus_clock_note_look(store->heap, store->clock);
  int64_t turn = talus_clock_turn(store) + turns;
  if (turn > TALUS_MAX_WHOLE) {
    return talus_fail(&store->heap->error, TALUS_INVALID_ACTION, "that turn is past 2^53");
  }
  talus_draft_open(store, &store->clock->node);
  return append(store, talus_whole_key(turn), action) && talus_draft_close(store);
}

static bool has_name(const talus_store *store, talus_value action, const talus_string *name) {
  const talus_value own =
      talus_table_get_named(store->heap, talus_table_in(action), TALUS_SCHEDULED_NAME);
  return own.kind == TALUS_STRING && own.string == name;
}

// The draft is open.
static bool cancel_in_turn(talus_store *store, talus_entry turn, const talus_string *name,
                           size_t *count) {
  talus_table *list = turn.value.table;
  const uint32_t length = list->count;
  uint32_t kept = 0;
  bool ok = talus_budget_step(&store->budget, length);
  for (uint32_t i = 0; ok && i < length; i++) {
    const talus_value action = talus_table_item(list, i);
    ok = has_name(store, action, name) ||
         talus_draft_set(store, list, talus_whole_key(++kept), action);
  }
  for (uint32_t i = length; ok && i > kept; i--)
    ok = talus_draft_set(store, list, talus_whole_key(i), talus_nil());
  *count += length - kept;
  return ok && (kept || talus_draft_set(store, store->scheduled, turn.key, talus_nil()));
}

bool talus_clock_cancel(talus_store *store, const talus_string *name, size_t *count) {
  *count = 0;
  talus_table *due = store->work.due;
  if (due && !talus_budget_step(&store->budget, due->count)) return false;
  for (uint32_t i = 0; due && i < due->count; i++) {
    if (!has_name(store, talus_table_item(due, i), name)) continue;
    if (!talus_journal_set_field(store, due, talus_whole_key(i + 1), talus_boolean(false)))
      return false;
    ++*count;
  }
  talus_draft_open(store, &store->clock->node);
  talus_key key = TALUS_NO_KEY;
  for (const talus_entry *turn; (turn = talus_table_next(store->heap, store->scheduled, key));) {
    key = turn->key;
    if (!cancel_in_turn(store, *turn, name, count)) return false;
  }
  return talus_draft_close(store);
}

bool talus_clock_tick(talus_store *store, talus_value *due) {
  if (store->scheduled->count) talus_clock_note_look(store->heap, store->clock);
  int64_t turn = talus_clock_turn(store) + 1;
  *due = talus_table_get(store->scheduled, talus_whole_key(turn));
  return talus_state_put(store, store->clock, store->turn_key, talus_number((double)turn)) &&
         (!due->kind ||
          talus_state_put(store, store->scheduled, talus_whole_key(turn), talus_nil()));
}

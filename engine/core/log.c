#include "core/log.h"

#include "core/journal.h"

enum { MESSAGE_WEIGHT = 96 };

static size_t wording_size(uint32_t name_count) {
  return sizeof(talus_wording) + name_count * sizeof(talus_string *);
}

talus_wording *talus_wording_new(talus_heap *heap, talus_value template, talus_value badges,
                                 talus_value audience, const talus_table *names) {
  uint32_t count = names ? names->count : 0;
  talus_wording *wording = talus_heap_allocate(heap, wording_size(count));
  if (!wording) return NULL;
  *wording = (talus_wording){.references = 1,
                             .weight = MESSAGE_WEIGHT + talus_text_weight(template) +
                                       talus_tree_weight(badges) + talus_tree_weight(audience),
                             .template = talus_retain(template),
                             .badges = talus_retain(badges),
                             .audience = talus_retain(audience),
                             .name_count = count};
  // A message weighs what it will once it has been saved and restored, with a table of its data.
  if (count) wording->weight += TALUS_NODE_WEIGHT;
  for (uint32_t i = 0; i < count; i++) {
    wording->names[i] = talus_retain(talus_table_item(names, i)).string;
    wording->weight += TALUS_ENTRY_WEIGHT + wording->names[i]->length;
  }
  return wording;
}

void talus_wording_release(talus_heap *heap, talus_wording *wording) {
  if (--wording->references) return;
  talus_release(heap, wording->template);
  talus_release(heap, wording->badges);
  talus_release(heap, wording->audience);
  for (uint32_t i = 0; i < wording->name_count; i++) talus_string_release(heap, wording->names[i]);
  talus_heap_free(heap, wording, wording_size(wording->name_count));
}

talus_table *talus_wording_fill(talus_heap *heap, const talus_wording *wording,
                                const talus_value *values, uint32_t count) {
  talus_table *table = talus_table_new(heap, count + 1); // An event may add its cause.
  for (uint32_t i = 0; table && i < count; i++) {
    if (!values[i].kind) continue;
    talus_entry *entry = talus_table_add_entry(heap, table, talus_string_key(wording->names[i]));
    if (!entry) {
      talus_node_release(heap, &table->node);
      return NULL;
    }
    talus_table_set_entry(table, entry, talus_retain(values[i]));
  }
  return table;
}

static uint32_t value_count(const talus_wording *wording) {
  return wording->name_count ? wording->name_count : 1;
}

static size_t message_size(uint32_t count) {
  return sizeof(talus_message) + count * sizeof(talus_value);
}

static uint32_t slot_of(const talus_store *store, uint64_t seq) {
  const uint64_t position = seq - 1 - store->totals.log_start;
  return (uint32_t)(position < store->log_limit ? position : position % store->log_limit);
}

static talus_message *new_message(talus_store *store, talus_wording *wording,
                                  const talus_value *values, int64_t turn) {
  const uint32_t count = value_count(wording);
  talus_message *message = talus_heap_allocate(store->heap, message_size(count));
  if (!message) return NULL;
  uint64_t weight = wording->weight;
  for (uint32_t i = 0; i < count; i++) {
    message->values[i] = values[i];
    if (values[i].kind == TALUS_STRING) {
      values[i].string->references++;
      weight += values[i].string->length;
    } else if (talus_is_node(values[i])) {
      weight += talus_tree_weight(talus_retain(values[i]));
    }
  }
  wording->references++;
  *message = (talus_message){1, 0, store->totals.message_count + 1, turn, weight, wording};
  return message;
}

bool talus_log_add_at(talus_store *store, talus_wording *wording, const talus_value *values,
                      int64_t turn) {
  if (!store->log_limit) return true;
  uint32_t slot = slot_of(store, store->totals.message_count + 1);
  if (slot == store->log.count) {
    if (!talus_vector_reserve(store->heap, &store->log, 1)) return false;
    store->log.items[store->log.count++].message = NULL;
  }
  const talus_message *dropped = store->log.items[slot].message;
  talus_message *message = new_message(store, wording, values, turn);
  if (!message || !talus_journal_set_message(store, slot, message, MESSAGE_WEIGHT)) {
    talus_message_release(store->heap, message);
    return false;
  }
  store->totals.message_count++;
  store->totals.log_weight += message->weight - (dropped ? dropped->weight : 0);
  return true;
}

bool talus_log_restart(talus_store *store, uint64_t count) {
  for (uint32_t slot = 0; slot < store->log.count; slot++) {
    if (store->log.items[slot].message && !talus_journal_set_message(store, slot, NULL, 0))
      return false;
  }
  store->totals.message_count = store->totals.log_start = count;
  store->totals.log_weight = 0;
  return true;
}

const talus_message *talus_log_get(const talus_store *store, uint64_t seq) {
  uint64_t count = store->totals.message_count;
  if (seq > count || count - seq >= talus_log_kept(store)) return NULL;
  return store->log.items[slot_of(store, seq)].message;
}

static bool are_equal(const talus_message *a, const talus_message *b) {
  const talus_wording *x = a->wording, *y = b->wording;
  bool are = x == y ||
             (talus_same(x->template, y->template) && talus_tree_equal(x->audience, y->audience) &&
              !x->name_count && !y->name_count && talus_tree_equal(x->badges, y->badges));
  for (uint32_t i = 0; are && i < value_count(x); i++)
    are = talus_tree_equal(a->values[i], b->values[i]);
  return are;
}

// The messages before a message never change, so each one caches the length of the run that it
// ends.
uint64_t talus_log_run(const talus_store *store, uint64_t seq) {
  const uint64_t dropped = store->totals.message_count - talus_log_kept(store);
  uint64_t at = seq;
  while (!talus_log_get(store, at)->run && at - 1 > dropped &&
         are_equal(talus_log_get(store, at), talus_log_get(store, at - 1)))
    at--;
  uint64_t run = talus_log_get(store, at)->run;
  for (run += !run; at <= seq; at++, run++) {
    store->log.items[slot_of(store, at)].message->run =
        (uint32_t)(run < at - dropped ? run : at - dropped);
  }
  return run - 1 < seq - dropped ? run - 1 : seq - dropped;
}

void talus_log_free(talus_store *store) {
  for (size_t i = 0; i < store->log.count; i++) {
    talus_message_release(store->heap, store->log.items[i].message);
  }
  talus_vector_free(store->heap, &store->log);
}

void talus_message_release(talus_heap *heap, talus_message *message) {
  if (!message || --message->references) return;
  const uint32_t count = value_count(message->wording);
  for (const talus_value *value = message->values; value < message->values + count; value++) {
    if (value->kind >= TALUS_STRING) talus_release(heap, *value);
  }
  talus_wording_release(heap, message->wording);
  talus_heap_free(heap, message, message_size(count));
}

#include "core/log.h"

#include "core/clock.h"
#include "core/journal.h"

enum { MESSAGE_WEIGHT = 96 };

static uint32_t slot_of(const talus_store *store, uint64_t seq) {
  return (uint32_t)((seq - 1) % store->log_limit);
}

static size_t size_of(const talus_message *message) {
  return sizeof *message + message->value_count * sizeof *message->values;
}

static talus_key name_of(const talus_message *message, uint32_t position) {
  return talus_string_key(talus_table_item(message->data.table, position).string);
}

// The same in either form.
static uint64_t data_weight(const talus_message *message) {
  if (!message->value_count) return talus_tree_weight(message->data);
  uint64_t weight = TALUS_NODE_WEIGHT;
  for (uint32_t i = 0; i < message->value_count; i++) {
    talus_value value = message->values[i];
    if (value.kind) weight += talus_entry_weight(name_of(message, i), value);
    if (talus_is_node(value)) weight += talus_tree_weight(value);
  }
  return weight;
}

static talus_message *new_message(talus_store *store, const talus_message *content) {
  talus_message *message = talus_heap_allocate(store->heap, size_of(content));
  if (!message) return NULL;
  *message = (talus_message){
      .seq = store->totals.message_count + 1,
      .turn = talus_clock_turn(store),
      .weight = MESSAGE_WEIGHT + talus_text_weight(content->template) + data_weight(content) +
                talus_tree_weight(content->badges) + talus_text_weight(content->audience),
      .template = talus_retain(content->template),
      .data = talus_retain(content->data),
      .badges = talus_retain(content->badges),
      .audience = talus_retain(content->audience),
      .value_count = content->value_count,
      .values = (talus_value *)(message + 1),
  };
  for (uint32_t i = 0; i < content->value_count; i++)
    message->values[i] = talus_retain(content->values[i]);
  return message;
}

bool talus_log_add(talus_store *store, const talus_message *content) {
  if (!store->log_limit) return true;
  if (!talus_budget_build(&store->budget, MESSAGE_WEIGHT)) return false;
  uint32_t slot = slot_of(store, store->totals.message_count + 1);
  if (slot == store->log.count) {
    if (!talus_vector_reserve(store->heap, &store->log, 1)) return false;
    store->log.items[store->log.count++].message = NULL;
  }
  const talus_message *dropped = store->log.items[slot].message;
  talus_message *message = new_message(store, content);
  if (!message || !talus_journal_set_message(store, slot, message)) {
    talus_message_free(store->heap, message);
    return false;
  }
  store->totals.message_count++;
  store->totals.log_weight += message->weight - (dropped ? dropped->weight : 0);
  return true;
}

const talus_message *talus_log_get(const talus_store *store, uint64_t seq) {
  uint64_t count = store->totals.message_count;
  if (seq < 1 || seq > count || count - seq >= store->log_limit) return NULL;
  return store->log.items[slot_of(store, seq)].message;
}

bool talus_message_data(talus_heap *heap, const talus_message *message, talus_value *data) {
  if (!message->value_count) {
    *data = talus_retain(message->data);
    return true;
  }
  talus_table *table = talus_table_new(heap, message->value_count);
  if (!table) return false;
  for (uint32_t i = 0; i < message->value_count; i++) {
    if (talus_table_share(heap, table, name_of(message, i), message->values[i])) continue;
    talus_node_release(heap, &table->node);
    return false;
  }
  *data = talus_table_value(table);
  return true;
}

void talus_log_free(talus_store *store) {
  for (size_t i = 0; i < store->log.count; i++) {
    talus_message_free(store->heap, store->log.items[i].message);
  }
  talus_vector_free(store->heap, &store->log);
}

void talus_message_release_values(talus_heap *heap, const talus_message *message) {
  talus_release(heap, message->template);
  talus_release(heap, message->data);
  talus_release(heap, message->badges);
  talus_release(heap, message->audience);
  for (uint32_t i = 0; i < message->value_count; i++) talus_release(heap, message->values[i]);
}

void talus_message_free(talus_heap *heap, talus_message *message) {
  if (!message) return;
  talus_message_release_values(heap, message);
  talus_heap_free(heap, message, size_of(message));
}

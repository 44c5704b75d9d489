#include "core/meter.h"

#include "core/journal.h"
#include "core/text.h"

bool talus_meter_add(talus_store *store, talus_meter_item totals, const talus_string *name,
                     double amount) {
  talus_table *table = talus_table_item(store->meter, totals).table;
  if (!name) name = talus_table_item(store->meter, TALUS_METER_NO_NAME).string;
  const double total = talus_number_or(talus_table_at(table, name), 0) + amount;
  return talus_journal_set_field(store, table, talus_string_key(name), talus_number(total));
}

// A side that comes late has had no health until now.
static bool add_side(talus_store *store, talus_table *sides, talus_key side, uint32_t length) {
  talus_table *samples = talus_table_new(store->heap, TALUS_LARGEST_UNINDEXED);
  bool ok = samples;
  for (uint32_t i = 0; ok && i < length; i++)
    ok = talus_table_append(store->heap, samples, talus_number(0));
  ok = ok && talus_journal_set_field(store, sides, side, talus_table_value(samples));
  if (samples) talus_node_release(store->heap, &samples->node);
  return ok;
}

static talus_table *sides_of(const talus_store *store) {
  return talus_table_item(store->meter, TALUS_METER_HEALTH).table;
}

static uint32_t count_samples(const talus_store *store) {
  const talus_entry *any = talus_table_next(store->heap, sides_of(store), TALUS_NO_KEY);
  return any ? any->value.table->count : 0;
}

bool talus_meter_add_sample(talus_store *store, const talus_table *health) {
  talus_table *sides = sides_of(store);
  const uint32_t length = count_samples(store);
  if (length == TALUS_MOST_SAMPLES) return true;
  for (uint32_t i = 0; i < health->used; i++) {
    const talus_key side = health->entries[i].key;
    if (!talus_table_get(sides, side).kind && !add_side(store, sides, side, length)) return false;
  }
  for (uint32_t i = 0; i < sides->used; i++) {
    const talus_entry side = sides->entries[i];
    const talus_value sample = talus_number(talus_number_or(talus_table_get(health, side.key), 0));
    if (side.value.kind &&
        !talus_journal_set_field(store, side.value.table, talus_whole_key(length + 1), sample))
      return false;
  }
  return true;
}

static bool has_changed(const talus_store *store, const talus_table *health) {
  const talus_table *sides = sides_of(store);
  const uint32_t length = count_samples(store);
  uint32_t known = 0;
  for (uint32_t i = 0; i < sides->used; i++) {
    const talus_entry side = sides->entries[i];
    if (!side.value.kind) continue;
    const talus_value now = talus_table_get(health, side.key);
    if (talus_table_item(side.value.table, length - 1).number != talus_number_or(now, 0))
      return true;
    known += now.kind != TALUS_NIL;
  }
  return known < health->count;
}

static bool add_series(talus_heap *heap, talus_table *metrics, const talus_entry *side) {
  const talus_string *id = talus_key_string(side->key);
  talus_buffer text = {0};
  talus_string *name = talus_buffer_add_text(heap, &text, "health.") &&
                               talus_buffer_add(heap, &text, id->bytes, id->length)
                           ? talus_string_intern(heap, text.items, text.count)
                           : NULL;
  const bool ok = name && talus_table_share(heap, metrics, talus_string_key(name), side->value);
  if (name) talus_string_release(heap, name);
  talus_vector_free(heap, &text);
  return ok;
}

bool talus_meter_add_metrics(talus_store *store, const talus_table *health, talus_table *metrics) {
  static const char *const names[] = {"damage", "healing", "uses"};
  bool ok = !has_changed(store, health) || talus_meter_add_sample(store, health);
  for (size_t i = 0; ok && i <= TALUS_METER_USES; i++)
    ok = talus_table_share_named(store->heap, metrics, names[i], talus_table_item(store->meter, i));
  const talus_table *sides = sides_of(store);
  for (uint32_t i = 0; ok && i < sides->used; i++)
    ok = !sides->entries[i].value.kind || add_series(store->heap, metrics, &sides->entries[i]);
  return ok;
}

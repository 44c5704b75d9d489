#include "core/meter.h"

#include "core/journal.h"
#include "core/text.h"

void talus_meter_stop(talus_store *store) {
  talus_meter *meter = &store->meter;
  for (int i = 0; i < TALUS_METER_TABLE_COUNT && meter->tables[i]; i++)
    talus_node_release(store->heap, &meter->tables[i]->node);
  for (int i = 0; i < TALUS_METER_NAME_COUNT && meter->names[i]; i++)
    talus_string_release(store->heap, meter->names[i]);
  *meter = (talus_meter){0};
}

bool talus_meter_start(talus_store *store, talus_string *const names[TALUS_METER_NAME_COUNT]) {
  talus_meter *meter = &store->meter;
  talus_meter_stop(store);
  for (int i = 0; i < TALUS_METER_TABLE_COUNT; i++) {
    meter->tables[i] = talus_table_new(store->heap, TALUS_LARGEST_UNINDEXED);
    if (!meter->tables[i]) return false;
  }
  for (int i = 0; i < TALUS_METER_NAME_COUNT; i++)
    meter->names[i] = talus_retain(talus_string_value(names[i])).string;
  return true;
}

bool talus_meter_add(talus_store *store, talus_meter_table totals, const talus_string *name,
                     double amount) {
  talus_meter *meter = &store->meter;
  talus_table *table = meter->tables[totals];
  if (!name) name = meter->names[TALUS_METER_NO_NAME];
  talus_entry *entry = talus_table_find(table, talus_string_key(name));
  // Adding an entry to a full table may move the others.
  if (meter->span != store->span || (!entry && table->used == table->capacity))
    memset(meter->saved, 0, sizeof meter->saved);
  meter->span = store->span;
  if (!entry) entry = talus_table_add_entry(store->heap, table, talus_string_key(name));
  if (!entry) return false;
  const size_t position = (size_t)(entry - table->entries);
  const uint64_t bit = position < 64 ? UINT64_C(1) << position : 0;
  const talus_value total = talus_number(talus_number_or(entry->value, 0) + amount);
  if (meter->saved[totals] & bit) return talus_journal_overwrite(store, entry, total.number);
  if (!talus_journal_set_entry(store, table, entry, total)) return false;
  meter->saved[totals] |= bit;
  return true;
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
  return store->meter.tables[TALUS_METER_HEALTH];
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

// A new table for each trial would hold that trial's totals until the host's collector freed it.
static talus_table *clear_metrics(talus_store *store) {
  if (!store->metrics) store->metrics = talus_table_new(store->heap, TALUS_LARGEST_UNINDEXED);
  for (uint32_t i = 0; store->metrics && i < store->metrics->used; i++) {
    talus_value old = talus_nil();
    talus_table_swap_entry(store->heap, store->metrics, &store->metrics->entries[i], &old);
    talus_release(store->heap, old);
  }
  return store->metrics;
}

bool talus_meter_report(talus_store *store, const talus_table *health) {
  static const char *const names[] = {"damage", "healing", "uses"};
  talus_table *metrics = clear_metrics(store);
  bool ok = metrics && (!has_changed(store, health) || talus_meter_add_sample(store, health));
  for (size_t i = 0; ok && i <= TALUS_METER_USES; i++)
    ok = talus_table_share_named(store->heap, metrics, names[i],
                                 talus_table_value(store->meter.tables[i]));
  const talus_table *sides = sides_of(store);
  for (uint32_t i = 0; ok && i < sides->used; i++)
    ok = !sides->entries[i].value.kind || add_series(store->heap, metrics, &sides->entries[i]);
  return ok;
}

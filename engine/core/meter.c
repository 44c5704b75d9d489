#include "core/meter.h"

#include "core/journal.h"

bool talus_meter_add(talus_store *store, talus_meter_item totals, const talus_string *name,
                     double amount) {
  talus_table *table = talus_table_item(store->meter, totals).table;
  if (!name) name = talus_table_item(store->meter, TALUS_METER_NO_NAME).string;
  const double total = talus_number_or(talus_table_at(table, name), 0) + amount;
  return talus_journal_set_field(store, table, talus_string_key(name), talus_number(total));
}

// A side that comes late has had no health until now.
static bool add_side(talus_store *store, talus_table *sides, talus_key side, uint32_t length) {
  talus_table *samples = talus_table_new(store->heap, length + 1);
  bool ok = samples;
  for (uint32_t i = 0; ok && i < length; i++)
    ok = talus_table_append(store->heap, samples, talus_number(0));
  ok = ok && talus_journal_set_field(store, sides, side, talus_table_value(samples));
  if (samples) talus_node_release(store->heap, &samples->node);
  return ok;
}

bool talus_meter_add_sample(talus_store *store, const talus_table *health) {
  talus_table *sides = talus_table_item(store->meter, TALUS_METER_HEALTH).table;
  const talus_entry *any = talus_table_next(store->heap, sides, TALUS_NO_KEY);
  const uint32_t length = any ? any->value.table->count : 0;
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

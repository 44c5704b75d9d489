#include "core/meter.h"

#include "core/journal.h"

static talus_value field_of(talus_value data, talus_value name) {
  return data.kind == TALUS_TABLE && name.kind == TALUS_STRING
             ? talus_table_field(data.table, name.string)
             : talus_nil();
}

bool talus_meter_add_event(talus_store *store, talus_value name, talus_value data) {
  const talus_table *counter = talus_table_field(store->meter, name.string).table;
  talus_table *totals = talus_table_item(counter, TALUS_METER_TOTALS).table;
  talus_value key = field_of(data, talus_table_item(counter, TALUS_METER_KEY));
  if (key.kind != TALUS_STRING) key = talus_table_item(counter, TALUS_METER_NO_KEY);
  const talus_value amount_field = talus_table_item(counter, TALUS_METER_AMOUNT);
  const double amount = amount_field.kind ? talus_number_or(field_of(data, amount_field), 0) : 1;
  const double total = talus_number_or(talus_table_field(totals, key.string), 0) + amount;
  return talus_journal_set_field(store, totals, talus_string_key(key.string), talus_number(total));
}

bool talus_meter_add_sample(talus_store *store, talus_value sample) {
  talus_table *samples = talus_table_item(store->meter, 0).table;
  return samples->count >= TALUS_MOST_SAMPLES ||
         talus_journal_set_field(store, samples, talus_whole_key(samples->count + 1), sample);
}

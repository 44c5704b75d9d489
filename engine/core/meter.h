// The meter: totals of what has happened in a game, such as damage by its cause, for talus.measure.
//
// It is written through the journal, so what is rolled back or undone is not counted. It is no part
// of the state: it is not hashed or saved, and a lookahead leaves it alone.
#ifndef TALUS_CORE_METER_H
#define TALUS_CORE_METER_H

#include "core/store.h"

// The items of `store->meter`, which is a list.
typedef enum {
  TALUS_METER_DAMAGE, // These three are totals by name.
  TALUS_METER_HEALING,
  TALUS_METER_USES,
  TALUS_METER_HEALTH,    // By side, a list of samples. All are equally long.
  TALUS_METER_NO_NAME,   // The name for what has none.
  TALUS_METER_USE_EVENT, // The event that is a use,
  TALUS_METER_USE_FIELD, // and its field that says of what.
} talus_meter_item;

// So that a long game does not take ever more memory. A series can be no longer than this.
enum { TALUS_MOST_SAMPLES = 1000 };

static inline bool talus_meter_is_on(const talus_store *store) {
  return store->meter && !store->transcript.is_lookahead;
}

// If an event of that name is counted as a use, its field that says of what; or else NULL.
static inline const talus_string *talus_meter_use_field(const talus_store *store,
                                                        talus_value name) {
  if (!talus_meter_is_on(store) ||
      !talus_same(name, talus_table_item(store->meter, TALUS_METER_USE_EVENT)))
    return NULL;
  return talus_table_item(store->meter, TALUS_METER_USE_FIELD).string;
}

// These are for a meter that is on. They borrow their values, and on failure set `heap->error`.

// `name` may be NULL.
bool talus_meter_add(talus_store *store, talus_meter_item totals, const talus_string *name,
                     double amount);

// `health` has a number for each side that there is now. Any other side gets 0.
bool talus_meter_add_sample(talus_store *store, const talus_table *health);

// Shares the totals and the series with `metrics`, under the names that talus.measure gives. A
// fight mostly ends within a round, so first `health` is one more sample, if it differs from the
// last.
bool talus_meter_add_metrics(talus_store *store, const talus_table *health, talus_table *metrics);

#endif

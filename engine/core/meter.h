// The meter: totals of what has happened in a game, such as damage by its cause, for talus.measure.
//
// It is written through the journal, so what is rolled back or undone is not counted. It is no part
// of the state: it is not hashed or saved, and a lookahead leaves it alone.
#ifndef TALUS_CORE_METER_H
#define TALUS_CORE_METER_H

#include "core/store.h"

// So that a long game does not take ever more memory. A series can be no longer than this.
enum { TALUS_MOST_SAMPLES = 1000 };

// It takes the place of any other, and borrows the names. False with `heap->error` set.
bool talus_meter_start(talus_store *store, talus_string *const names[TALUS_METER_NAME_COUNT]);
void talus_meter_stop(talus_store *store);

static inline bool talus_meter_has_started(const talus_store *store) {
  return store->meter.names[TALUS_METER_NO_NAME];
}

static inline bool talus_meter_is_on(const talus_store *store) {
  return talus_meter_has_started(store) && !store->transcript.is_lookahead;
}

// If an event of that name is counted as a use, its field that says of what; or else NULL.
static inline const talus_string *talus_meter_use_field(const talus_store *store,
                                                        talus_value name) {
  const talus_meter *meter = &store->meter;
  return name.string == meter->names[TALUS_METER_USE_EVENT] && talus_meter_is_on(store)
             ? meter->names[TALUS_METER_USE_FIELD]
             : NULL;
}

// These are for a meter that is on. They borrow their values, and on failure set `heap->error`.

// `name` may be NULL.
bool talus_meter_add(talus_store *store, talus_meter_table totals, const talus_string *name,
                     double amount);

// `health` has a number for each side that there is now. Any other side gets 0.
bool talus_meter_add_sample(talus_store *store, const talus_table *health);

// Makes `store->metrics` share the totals and the series, under the names that talus.measure gives,
// and nothing else. A fight mostly ends within a round, so first `health` is one more sample, if it
// differs from the last.
bool talus_meter_report(talus_store *store, const talus_table *health);

#endif

// The meter: totals of some events, such as damage by its cause, for talus.measure.
//
// It is written through the journal, so what is rolled back or undone is not counted. It is no part
// of the state: it is not hashed or saved, and a lookahead leaves it alone.
//
// `store->meter` has, by an event's name, a list with the items below. Under the key 1 it has the
// list of samples, to which the world adds one at each tick.
#ifndef TALUS_CORE_METER_H
#define TALUS_CORE_METER_H

#include "core/store.h"

enum {
  TALUS_METER_TOTALS, // The table that is added to.
  TALUS_METER_KEY,    // The field of the event that gives the key in it.
  TALUS_METER_NO_KEY, // The key for an event that lacks that field.
  TALUS_METER_AMOUNT, // The field that gives what is added; with none, that is 1.
};

// So that a long game does not take ever more memory. A series can be no longer than this.
enum { TALUS_MOST_SAMPLES = 1000 };

static inline bool talus_meter_is_on(const talus_store *store) {
  return store->meter && !store->transcript.is_lookahead;
}

// Whether an event of that name, which may be nil, would be counted.
static inline bool talus_meter_counts(const talus_store *store, talus_value name) {
  return talus_meter_is_on(store) && name.kind == TALUS_STRING &&
         talus_table_field(store->meter, name.string).kind;
}

// These are for a meter that is on, and for an event that it counts. They borrow their values, and
// on failure set `heap->error` and change nothing.
bool talus_meter_add_event(talus_store *store, talus_value name, talus_value data);
bool talus_meter_add_sample(talus_store *store, talus_value sample);

#endif

// A checkpoint: the point to which a simulation's store returns before each trial.
//
// It is a savepoint that outlives commits, so going back costs what the trial changed. The store is
// at rest for all of these.
#ifndef TALUS_CORE_CHECKPOINT_H
#define TALUS_CORE_CHECKPOINT_H

#include "core/store.h"

// At most once for each store.
void talus_checkpoint_take(talus_store *store);

// Goes back, and seeds the dice for that trial of that run. On failure, sets `heap->error`.
bool talus_checkpoint_start_trial(talus_store *store, uint64_t run_seed, uint64_t trial);

// Now and then cuts the journal down to what going back needs, so that a long trial's memory
// follows the size of its world and not the number of its turns.
void talus_checkpoint_compact(talus_store *store);

#endif

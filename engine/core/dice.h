// The dice of a store: its seed, its streams and its forced faces.
// Calls that return false have set `heap->error`.
#ifndef TALUS_CORE_DICE_H
#define TALUS_CORE_DICE_H

#include "core/store.h"

bool talus_dice_init(talus_store *store, uint64_t seed);
void talus_dice_free(talus_store *store);

// A stream's generator, ready to be written within a transaction; or NULL on failure.
talus_generator *talus_dice_generator(talus_store *store, const talus_string *stream);

// Makes a stream ready for one roll within a transaction. A NULL name is the main stream.
bool talus_dice_source(talus_store *store, const talus_string *stream, talus_source *source);

// After changes have been undone or redone, since some may have named a stream.
static inline void talus_dice_recount_streams(talus_store *store) {
  store->streams.count = 1 + store->stream_numbers->count;
}

// Restarts every stream, and the count of questions. On failure, roll back.
bool talus_dice_reseed(talus_store *store, uint64_t seed);

// The same, with that very seed, even in a trial.
bool talus_dice_restart(talus_store *store, uint64_t seed);

// From all streams, since seeding.
uint64_t talus_dice_draws(const talus_store *store);

// The main stream shows these next, in place of any forced before. They are a list of whole
// numbers and booleans.
bool talus_dice_force(talus_store *store, talus_table *faces);

// A list of the faces that are still forced by those totals, which the caller owns; or nil.
bool talus_dice_forced(const talus_store *store, const talus_totals *totals, talus_value *faces);

// Raises the transcript's `most_real_draws` to the present count.
static inline void talus_dice_note_real_draws(const talus_store *store,
                                              talus_transcript *transcript) {
  const uint64_t draws = talus_dice_draws(store);
  if (draws > transcript->most_real_draws) transcript->most_real_draws = draws;
}

#endif

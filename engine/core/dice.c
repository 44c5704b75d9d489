#include "core/dice.h"

#include "core/journal.h"

static talus_generator restarted(const talus_store *store, size_t stream) {
  uint64_t seed = store->totals.seed;
  if (stream) seed = talus_seed_derive(seed, store->streams.items[stream].name_hash);
  return talus_generator_seeded(seed);
}

// The caller has made room for it.
static void add_stream(talus_store *store, uint64_t name_hash) {
  size_t stream = store->streams.count++;
  store->streams.items[stream] = (talus_stream){.name_hash = name_hash};
  store->streams.items[stream].generator = restarted(store, stream);
}

bool talus_dice_init(talus_store *store, uint64_t seed) {
  store->totals.seed = seed;
  store->stream_numbers = talus_table_new(store->heap, 0);
  if (!store->stream_numbers || !talus_vector_reserve(store->heap, &store->streams, 1))
    return false;
  add_stream(store, 0);
  return true;
}

void talus_dice_free(talus_store *store) {
  if (store->stream_numbers) talus_node_release(store->heap, &store->stream_numbers->node);
  talus_vector_free(store->heap, &store->streams);
  talus_vector_free(store->heap, &store->forced);
}

static bool find_or_add_stream(talus_store *store, const talus_string *name, uint32_t *stream) {
  talus_key key = talus_string_key(name);
  talus_value number = talus_table_get(store->stream_numbers, key);
  if (number.kind == TALUS_NIL) {
    number = talus_number((double)store->streams.count);
    if (!talus_vector_reserve(store->heap, &store->streams, 1) ||
        !talus_journal_set_field(store, store->stream_numbers, key, number)) {
      return false;
    }
    add_stream(store, talus_seed_of_text(name->bytes, name->length));
  }
  *stream = (uint32_t)number.number;
  return true;
}

TALUS_INLINE talus_generator *generator_of(talus_store *store, const talus_string *stream) {
  uint32_t number = 0;
  return (!stream || find_or_add_stream(store, stream, &number)) &&
                 talus_journal_save_stream(store, number)
             ? &store->streams.items[number].generator
             : NULL;
}

talus_generator *talus_dice_generator(talus_store *store, const talus_string *stream) {
  return generator_of(store, stream);
}

bool talus_dice_source(talus_store *store, const talus_string *stream, talus_source *source) {
  if (store->oracle) {
    store->oracle->stream = stream ? talus_seed_of_text(stream->bytes, stream->length) : 0;
    *source = (talus_source){
        .budget = &store->budget, .oracle = store->oracle, .path = &store->transcript.path};
    return true;
  }
  if (!store->has_rolled) store->first_rolled_seed = store->totals.seed;
  store->has_rolled = true;
  talus_generator *generator = generator_of(store, stream);
  *source = (talus_source){.generator = generator,
                           .budget = &store->budget,
                           .path = &store->transcript.path,
                           .forced = store->forced.items,
                           .next_forced = stream ? NULL : &store->totals.next_forced,
                           .forced_end = store->totals.forced_end,
                           .noting = store->notes ? store : NULL};
  return generator;
}

bool talus_dice_reseed(talus_store *store, uint64_t seed) {
  // Rules that reseed would otherwise play the same game in every trial.
  if (store->is_in_trial) seed = talus_seed_derive(store->trial_seed, seed);
  return talus_dice_restart(store, seed) &&
         (!store->oracle || store->oracle->reseed(store->oracle));
}

bool talus_dice_restart(talus_store *store, uint64_t seed) {
  store->totals.seed = seed;
  store->totals.questions -= talus_question_number(store);
  store->transcript.most_real_draws = 0;
  for (uint32_t i = 0; i < store->streams.count; i++) {
    if (!talus_journal_save_stream(store, i)) return false;
    store->streams.items[i].generator = restarted(store, i);
  }
  return true;
}

uint64_t talus_dice_draws(const talus_store *store) {
  uint64_t draws = 0;
  for (size_t i = 0; i < store->streams.count; i++)
    draws += store->streams.items[i].generator.draws;
  return draws;
}

bool talus_dice_force(talus_store *store, talus_table *faces) {
  // Added after the older faces, which a rollback may bring back.
  uint32_t count = talus_table_length(faces);
  store->forced.count = store->totals.forced_end;
  if (!talus_vector_reserve(store->heap, &store->forced, count)) return false;
  for (uint32_t i = 1; i <= count; i++) {
    store->forced.items[store->forced.count++] = talus_table_get(faces, talus_whole_key(i));
  }
  store->totals.next_forced = store->totals.forced_end;
  store->totals.forced_end = (uint32_t)store->forced.count;
  return true;
}

bool talus_dice_forced(const talus_store *store, const talus_totals *totals, talus_value *faces) {
  *faces = talus_nil();
  if (totals->next_forced == totals->forced_end) return true;
  talus_table *list = talus_table_new(store->heap, totals->forced_end - totals->next_forced);
  if (!list) return false;
  // There is room for them all.
  for (uint32_t i = totals->next_forced; i < totals->forced_end; i++)
    (void)talus_table_append(store->heap, list, store->forced.items[i]);
  *faces = talus_table_value(list);
  return true;
}

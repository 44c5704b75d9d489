#include "core/hash.h"

#include <string.h>

#include "core/digest.h"

// Each kind of thing is hashed under its own tag. These numbers are frozen with the hashes.
typedef enum {
  TAG_NULL = 1,
  TAG_FALSE = 2,
  TAG_TRUE = 3,
  TAG_NUMBER = 4,
  TAG_STRING = 5,
  TAG_TABLE = 6,
  TAG_GRID = 7,
  TAG_PAIR = 8,
  TAG_GENERATOR = 9,
} tag;

enum { MOST_WORDS = 5 };

static talus_hash hash_bytes(tag kind, const void *bytes, size_t length) {
  XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, length, kind);
  return (talus_hash){hash.low64, hash.high64};
}

static talus_hash hash_words(tag kind, const uint64_t *words, size_t count) {
  unsigned char bytes[MOST_WORDS * 8] = {0};
  for (size_t i = 0; i < count * 8; i++) bytes[i] = (unsigned char)(words[i / 8] >> i % 8 * 8);
  return hash_bytes(kind, bytes, count * 8);
}

static talus_hash hash_pair(talus_hash a, talus_hash b) {
  return hash_words(TAG_PAIR, (const uint64_t[]){a.low, a.high, b.low, b.high}, 4);
}

static talus_hash hash_value(talus_value value);

// Entries are summed, so a table needs no sorting.
static void add_entry(talus_hash *sum, talus_key key, talus_hash value) {
  talus_hash entry = hash_pair(hash_value(talus_key_value(key)), value);
  sum->low += entry.low;
  sum->high += entry.high;
}

static talus_hash hash_table(const talus_table *table) {
  talus_hash sum = {0, 0};
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind != TALUS_NIL) add_entry(&sum, entry.key, hash_value(entry.value));
  }
  return hash_words(TAG_TABLE, (const uint64_t[]){table->count, sum.low, sum.high}, 3);
}

static talus_hash hash_grid(const talus_grid *grid) {
  talus_hash sum = {0, 0};
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) {
    add_entry(&sum, talus_whole_key(i), hash_value(grid->cells[i]));
  }
  return hash_words(TAG_GRID, (const uint64_t[]){grid->width, grid->height, sum.low, sum.high}, 4);
}

static talus_hash hash_value(talus_value value) {
  uint64_t bits = 0;
  switch (value.kind) {
  case TALUS_FALSE: return hash_words(TAG_FALSE, &bits, 1);
  case TALUS_TRUE: return hash_words(TAG_TRUE, &bits, 1);
  case TALUS_NUMBER:
    memcpy(&bits, &value.number, sizeof bits);
    return hash_words(TAG_NUMBER, &bits, 1);
  case TALUS_STRING: return hash_bytes(TAG_STRING, value.string->bytes, value.string->length);
  case TALUS_TABLE: return hash_table(value.table);
  case TALUS_GRID: return hash_grid(value.grid);
  default: return hash_words(TAG_NULL, &bits, 1);
  }
}

static talus_hash hash_generator(talus_generator g) {
  const uint64_t words[] = {g.words[0], g.words[1], g.words[2], g.words[3], g.draws};
  return hash_words(TAG_GENERATOR, words, MOST_WORDS);
}

talus_hash talus_hash_store(const talus_store *store) {
  talus_hash dice = hash_pair((talus_hash){store->totals.seed, 0},
                              hash_generator(store->streams.items[0].generator));
  for (uint32_t i = 0; i < store->stream_numbers->used; i++) {
    talus_entry entry = store->stream_numbers->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    talus_generator generator = store->streams.items[(size_t)entry.value.number].generator;
    // A stream with no draws is the same as one that was never named.
    if (generator.draws) add_entry(&dice, entry.key, hash_generator(generator));
  }
  return hash_pair(hash_table(store->state), dice);
}

uint64_t talus_checksum_without(const talus_table *table, talus_key key) {
  uint64_t sum = 0;
  for (const talus_entry *entry = table->entries, *end = table->used ? entry + table->used : entry;
       entry != end; entry++) {
    if (entry->value.kind && entry->key != key)
      sum += talus_seed_derive(talus_checksum(talus_key_value(entry->key)),
                               talus_checksum(entry->value));
  }
  return talus_seed_derive(TAG_TABLE, sum);
}

static uint64_t checksum_of_grid(const talus_grid *grid) {
  uint64_t checksum = talus_seed_derive(TAG_GRID, grid->width);
  for (uint32_t i = 0; i < talus_grid_size(grid); i++)
    checksum = talus_seed_derive(checksum, talus_checksum(grid->cells[i]));
  return checksum;
}

uint64_t talus_checksum(talus_value value) {
  uint64_t bits = 0;
  switch (value.kind) {
  case TALUS_FALSE: return talus_seed_derive(TAG_FALSE, 0);
  case TALUS_TRUE: return talus_seed_derive(TAG_TRUE, 0);
  case TALUS_NUMBER:
    memcpy(&bits, &value.number, sizeof bits);
    return talus_seed_derive(TAG_NUMBER, bits);
  case TALUS_STRING: return XXH3_64bits(value.string->bytes, value.string->length);
  case TALUS_TABLE: return talus_checksum_without(value.table, TALUS_NO_KEY);
  case TALUS_GRID: return checksum_of_grid(value.grid);
  default: return talus_seed_derive(TAG_NULL, 0);
  }
}

#include "core/hash.h"

#include <string.h>

#include "core/continuation.h"
#include "core/digest.h"
#include "core/tree.h"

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

// A node that takes less work is hashed afresh, which saves the memory of an entry.
enum { LEAST_WORK_TO_CACHE = 32, BYTES_FOR_A_TERM = 256 };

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

static talus_hash hash_scalar(talus_value value) {
  uint64_t bits = 0;
  switch (value.kind) {
  case TALUS_FALSE: return hash_words(TAG_FALSE, &bits, 1);
  case TALUS_TRUE: return hash_words(TAG_TRUE, &bits, 1);
  case TALUS_NUMBER:
    memcpy(&bits, &value.number, sizeof bits);
    return hash_words(TAG_NUMBER, &bits, 1);
  case TALUS_STRING: return hash_bytes(TAG_STRING, value.string->bytes, value.string->length);
  default: return hash_words(TAG_NULL, &bits, 1);
  }
}

// Terms are summed, so a table needs no sorting, and a term can be taken out again.
static void add_term(talus_hash *sum, talus_key key, talus_hash value) {
  talus_hash term = hash_pair(hash_scalar(talus_key_value(key)), value);
  sum->low += term.low;
  sum->high += term.high;
}

typedef struct {
  talus_heap *heap;
  bool fills_cache; // If not, every node is hashed already, and the cache is only read.
  size_t work;      // Terms that would have to be worked out again.
} hasher;

static talus_hash hash_node(hasher *h, talus_node *node);

static void add_slot(hasher *h, talus_hash *sum, talus_key key, talus_value value) {
  if (!value.kind) return;
  h->work += 1 + talus_text_weight(value) / BYTES_FOR_A_TERM;
  add_term(sum, key, talus_is_node(value) ? hash_node(h, value.node) : hash_scalar(value));
}

static talus_value slot_of(const talus_node *node, talus_key key) {
  return node->kind == TALUS_TABLE ? talus_table_get((const talus_table *)node, key)
                                   : ((const talus_grid *)node)->cells[talus_key_whole(key)];
}

static talus_hash sum_afresh(hasher *h, const talus_node *node) {
  talus_hash sum = {0, 0};
  const talus_table *table = (const talus_table *)node;
  const talus_grid *grid = (const talus_grid *)node;
  for (uint32_t i = 0; node->kind == TALUS_TABLE && i < table->used; i++)
    add_slot(h, &sum, table->entries[i].key, table->entries[i].value);
  for (uint32_t i = 0; node->kind == TALUS_GRID && i < talus_grid_size(grid); i++)
    add_slot(h, &sum, talus_whole_key(i), grid->cells[i]);
  return sum;
}

static talus_hash sum_from_cache(hasher *h, const talus_node *node) {
  talus_hash_sum entry = *talus_hash_cache_find(h->heap, node);
  if (!entry.pending) return entry.sum;
  for (uint32_t i = 0; i < entry.pending->used; i++) {
    const talus_key key = entry.pending->entries[i].key;
    add_slot(h, &entry.sum, key, slot_of(node, key));
  }
  talus_node_release(h->heap, &entry.pending->node);
  entry.pending = NULL;
  *talus_hash_cache_find(h->heap, node) = entry;
  return entry.sum;
}

static talus_hash hash_node(hasher *h, talus_node *node) {
  const size_t work = h->work;
  const talus_hash sum = node->has_hash_sum ? sum_from_cache(h, node) : sum_afresh(h, node);
  if (h->fills_cache) {
    if (!node->has_hash_sum && h->work - work >= LEAST_WORK_TO_CACHE)
      talus_hash_cache_add(h->heap, node, sum);
    node->is_hashed = true;
  }
  if (node->has_hash_sum) h->work = work;
  if (node->kind == TALUS_TABLE)
    return hash_words(TAG_TABLE,
                      (const uint64_t[]){((talus_table *)node)->count, sum.low, sum.high}, 3);
  const talus_grid *grid = (talus_grid *)node;
  return hash_words(TAG_GRID, (const uint64_t[]){grid->width, grid->height, sum.low, sum.high}, 4);
}

// False if the node should lose its entry: for want of memory, or since most of it has changed.
TALUS_COLD static bool take_out_term(talus_heap *heap, talus_node *node, talus_key key) {
  talus_hash_sum *entry = talus_hash_cache_find(heap, node);
  const uint32_t size = node->kind == TALUS_TABLE ? ((talus_table *)node)->count
                                                  : talus_grid_size((talus_grid *)node);
  if (entry->pending && entry->pending->count > LEAST_WORK_TO_CACHE + size / 4) return false;
  const talus_error error = heap->error; // A rollback writes while its error is waiting.
  if (!entry->pending) entry->pending = talus_table_new(heap, 0);
  if (!entry->pending || !talus_table_put(heap, entry->pending, key, talus_boolean(true))) {
    heap->error = error;
    return false;
  }
  talus_hash term = {0, 0};
  add_slot(&(hasher){.heap = heap}, &term, key, slot_of(node, key));
  entry->sum.low -= term.low;
  entry->sum.high -= term.high;
  return true;
}

void talus_hash_invalidate(talus_heap *heap, talus_node *node, talus_key key) {
  // The nodes above go first, since their terms are made from this one as it was.
  if (node->is_hashed) {
    node->is_hashed = false;
    if (node->parent) talus_hash_before_write(heap, &node->parent->node, node->key);
  }
  if (!node->has_hash_sum) return;
  const talus_table *pending = talus_hash_cache_find(heap, node)->pending;
  if (pending && talus_table_get(pending, key).kind) return;
  if (!take_out_term(heap, node, key)) talus_hash_cache_drop(heap, node);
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
    if (generator.draws) add_term(&dice, entry.key, hash_generator(generator));
  }
  const talus_hash hash =
      hash_pair(hash_node(&(hasher){store->heap, true, 0}, &store->state->node), dice);
  if (!store->pause) return hash;
  return hash_pair(hash, (talus_hash){talus_continuation_checksum(store->pause), 0});
}

uint64_t talus_hash_state(const talus_store *store, bool counts_turn) {
  hasher h = {store->heap, true, 0};
  talus_hash sum = {0, 0};
  for (uint32_t i = 0; i < store->state->used; i++) {
    talus_entry entry = store->state->entries[i];
    if (!counts_turn && talus_table_in(entry.value) == store->clock)
      entry.value = talus_table_value(store->scheduled);
    add_slot(&h, &sum, entry.key, entry.value);
  }
  return sum.low;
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

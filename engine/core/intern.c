#include "core/intern.h"

#include <string.h>

#include "core/digest.h"

enum { FIRST_BUCKET_COUNT = 64, MANY_BUCKETS = 16384 };

// Seeded by address, so that a pack can't be written to collide. No order follows from it.
static uint32_t hash_of(const talus_heap *heap, const char *bytes, size_t length) {
  return (uint32_t)XXH3_64bits_withSeed(bytes, length, (uintptr_t)heap);
}

static talus_string **bucket_of(const talus_heap *heap, uint32_t hash) {
  return &heap->buckets[hash & (heap->bucket_count - 1)];
}

static talus_string *find(const talus_heap *heap, const char *bytes, size_t length, uint32_t hash) {
  if (!heap->buckets) return NULL;
  for (talus_string *string = *bucket_of(heap, hash); string; string = string->next) {
    if (string->hash == hash && string->length == length && !memcmp(string->bytes, bytes, length)) {
      return string;
    }
  }
  return NULL;
}

static void add_to_bucket(talus_heap *heap, talus_string *string) {
  talus_string **bucket = bucket_of(heap, string->hash);
  string->next = *bucket;
  *bucket = string;
}

static bool resize_buckets(talus_heap *heap, size_t count) {
  talus_string **old = heap->buckets;
  size_t old_count = old ? heap->bucket_count : 0;
  talus_string **buckets = talus_heap_try(heap, NULL, 0, count * sizeof(talus_string *));
  if (!buckets) return false;
  memset(buckets, 0, count * sizeof(talus_string *));
  heap->buckets = buckets;
  heap->bucket_count = count;
  for (size_t i = 0; i < old_count; i++) {
    for (talus_string *string = old[i], *next; string; string = next) {
      next = string->next;
      add_to_bucket(heap, string);
    }
  }
  talus_heap_free(heap, old, old_count * sizeof(talus_string *));
  return true;
}

static bool grow_buckets(talus_heap *heap) {
  return resize_buckets(heap, heap->buckets ? heap->bucket_count * 2 : FIRST_BUCKET_COUNT) ||
         talus_heap_exhausted(heap);
}

talus_string *talus_string_find(const talus_heap *heap, const char *bytes, size_t length) {
  return find(heap, bytes, length, hash_of(heap, bytes, length));
}

// Unlike the hash it has no seed, since a collision costs only a search. With this sum, no two
// fields of an entity collide.
static uint32_t filter_bit_of(const uint8_t *bytes, size_t length) {
  const size_t sum = length ? bytes[0] + bytes[length / 2] + bytes[length - 1] + 11 * length : 0;
  return UINT32_C(1) << sum % TALUS_KEY_FILTER_BITS;
}

talus_string *talus_string_intern(talus_heap *heap, const char *bytes, size_t length) {
  uint32_t hash = hash_of(heap, bytes, length);
  talus_string *string = find(heap, bytes, length, hash);
  if (string) {
    string->references++;
    return string;
  }
  string = talus_heap_allocate(heap, sizeof *string + length + 1);
  if (!string) return NULL;
  if ((!heap->buckets || heap->string_count == heap->bucket_count) && !grow_buckets(heap)) {
    talus_heap_free(heap, string, sizeof *string + length + 1);
    return NULL;
  }
  *string = (talus_string){.references = 1,
                           .hash = hash,
                           .length = length,
                           .filter_bit = filter_bit_of((const uint8_t *)bytes, length)};
  memcpy(string->bytes, bytes, length);
  string->bytes[length] = '\0';
  add_to_bucket(heap, string);
  heap->string_count++;
  return string;
}

void talus_string_destroy(talus_heap *heap, talus_string *string) {
  talus_string **link = bucket_of(heap, string->hash);
  while (*link != string) link = &(*link)->next;
  *link = string->next;
  talus_heap_free(heap, string, sizeof *string + string->length + 1);
  if (--heap->string_count == 0) {
    talus_heap_free(heap, heap->buckets, heap->bucket_count * sizeof(talus_string *));
    heap->buckets = NULL;
  } else if (heap->bucket_count > MANY_BUCKETS && heap->string_count == heap->bucket_count / 8) {
    resize_buckets(heap, heap->bucket_count / 4);
  }
}

int talus_bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length) {
  int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
  return order ? order : (a_length > b_length) - (a_length < b_length);
}

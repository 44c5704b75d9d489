#include "sim/histogram.h"

#include <stdlib.h>
#include <string.h>

#include "core/chance.h"

enum { FIRST_SIZE = 32, DROPPED_BITS = 44 };

static uint64_t bits_of(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static double rounded(double number) {
  uint64_t bits = (bits_of(number) + (UINT64_C(1) << (DROPPED_BITS - 1))) >> DROPPED_BITS
                                                                                 << DROPPED_BITS;
  memcpy(&number, &bits, sizeof number);
  return number + 0.0; // Not negative zero.
}

// There is a free slot.
static void insert(talus_histogram *histogram, talus_bucket bucket) {
  if (histogram->is_rounded) bucket.number = rounded(bucket.number);
  size_t mask = histogram->size - 1, slot = talus_seed_derive(0, bits_of(bucket.number)) & mask;
  while (histogram->slots[slot].count && histogram->slots[slot].number != bucket.number) {
    slot = (slot + 1) & mask;
  }
  histogram->used += !histogram->slots[slot].count;
  histogram->slots[slot].number = bucket.number;
  histogram->slots[slot].count += bucket.count;
}

static bool rebuild(talus_heap *heap, talus_histogram *histogram, size_t size, bool is_rounded) {
  talus_histogram next = {talus_heap_allocate(heap, size * sizeof(talus_bucket)), size, 0,
                          is_rounded};
  if (!next.slots) return false;
  memset(next.slots, 0, size * sizeof(talus_bucket));
  for (size_t i = 0; i < histogram->size; i++) {
    if (histogram->slots[i].count) insert(&next, histogram->slots[i]);
  }
  talus_histogram_free(heap, histogram);
  *histogram = next;
  return true;
}

bool talus_histogram_round(talus_heap *heap, talus_histogram *histogram) {
  return histogram->is_rounded ||
         rebuild(heap, histogram, histogram->size ? histogram->size : FIRST_SIZE, true);
}

bool talus_histogram_add(talus_heap *heap, talus_histogram *histogram, talus_bucket bucket) {
  size_t size = histogram->size;
  if (histogram->used >= size / 4 * 3 &&
      !rebuild(heap, histogram, size ? size * 2 : FIRST_SIZE, histogram->is_rounded)) {
    return false;
  }
  insert(histogram, bucket);
  return histogram->used <= TALUS_MOST_EXACT || talus_histogram_round(heap, histogram);
}

bool talus_histogram_merge(talus_heap *heap, talus_histogram *into, const talus_histogram *from) {
  // As large as the other from the start, which spares growing by steps.
  size_t size = from->size > into->size ? from->size : into->size;
  if (from->size && !rebuild(heap, into, size, into->is_rounded || from->is_rounded)) return false;
  for (size_t i = 0; i < from->size; i++) {
    if (from->slots[i].count && !talus_histogram_add(heap, into, from->slots[i])) return false;
  }
  return true;
}

static int compare_buckets(const void *a, const void *b) {
  double left = ((const talus_bucket *)a)->number, right = ((const talus_bucket *)b)->number;
  return (left > right) - (left < right);
}

// Free slots are sorted along with the rest, and count for nothing.
void talus_histogram_finish(talus_histogram *histogram) {
  qsort(histogram->slots, histogram->size, sizeof(talus_bucket), compare_buckets);
}

double talus_histogram_quantile(const talus_histogram *histogram, uint64_t total,
                                unsigned percent) {
  size_t i = 0;
  for (uint64_t seen = histogram->slots[0].count; seen * 100 < total * percent;) {
    seen += histogram->slots[++i].count;
  }
  return histogram->slots[i].number;
}

void talus_histogram_free(talus_heap *heap, talus_histogram *histogram) {
  talus_heap_free(heap, histogram->slots, histogram->size * sizeof(talus_bucket));
}

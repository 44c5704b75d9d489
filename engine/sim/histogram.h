// How often each number came up, for quantiles.
//
// It is exact up to TALUS_MOST_EXACT distinct numbers. Past that, all are rounded to nine
// significant bits, an error of at most 0.2%. Either way the counts depend only on which numbers
// were added, not on their order or on how histograms were merged.
#ifndef TALUS_SIM_HISTOGRAM_H
#define TALUS_SIM_HISTOGRAM_H

#include "core/heap.h"

enum { TALUS_MOST_EXACT = 4096 };

typedef struct {
  double number;
  uint64_t count; // 0 in a free slot.
} talus_bucket;

// A hash table. All zeros is empty.
typedef struct {
  talus_bucket *slots;
  size_t size, used;
  bool is_rounded;
} talus_histogram;

// These return false with `heap->error` set.
bool talus_histogram_add(talus_heap *heap, talus_histogram *histogram, talus_bucket bucket);
bool talus_histogram_merge(talus_heap *heap, talus_histogram *into, const talus_histogram *from);

// As if it had passed TALUS_MOST_EXACT.
bool talus_histogram_round(talus_heap *heap, talus_histogram *histogram);

// Puts the buckets in order. From then on it can only be asked for quantiles, and freed.
void talus_histogram_finish(talus_histogram *histogram);

// The smallest number that at least `percent` of all `total` are at or under.
double talus_histogram_quantile(const talus_histogram *histogram, uint64_t total, unsigned percent);

void talus_histogram_free(talus_heap *heap, talus_histogram *histogram);

#endif

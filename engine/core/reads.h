// What a selector has read, so that its result can be kept for as long as that still reads the
// same.
//
// Reads are checked by value, so a write that is rolled back, or one to another key of the same
// table, costs the selector nothing.
#ifndef TALUS_READS_H
#define TALUS_READS_H

#include "core/table.h"

// It owns all three. With no key, `seen` is the node's version.
typedef struct {
  talus_node *node;
  talus_key key;
  talus_value seen;
} talus_read;

// All zeros is empty.
typedef struct {
  TALUS_VECTOR(talus_read) list;
  // Reads that are not listed: too many, or of something that is not state. A selector during which
  // this rose is good only until the next write to anything.
  uint64_t missed;
} talus_reads;

// Neither can fail.
void talus_reads_add(talus_heap *heap, talus_reads *reads, talus_read read);

static inline void talus_reads_add_version(talus_heap *heap, talus_reads *reads, talus_node *node) {
  talus_reads_add(heap, reads,
                  (talus_read){node, TALUS_NO_KEY, talus_number((double)node->version)});
}

// Adds those of `from`, starting at `first`.
void talus_reads_add_all(talus_heap *heap, talus_reads *reads, const talus_reads *from,
                         size_t first);

// Whether every listed read would give the same now.
bool talus_reads_hold(const talus_reads *reads);

void talus_reads_truncate(talus_heap *heap, talus_reads *reads, size_t count);
void talus_reads_free(talus_heap *heap, talus_reads *reads);

#endif

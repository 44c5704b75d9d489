// What one run of a selector has read, so that its result can be kept for as long as that still
// reads the same.
//
// Reads are checked by value, so a write that is rolled back, or one to another key of the same
// table, costs the selector nothing. A selector that calls another shares that one's reads and does
// not copy them, so a chain of selectors takes memory and time in proportion to its length.
#ifndef TALUS_CORE_READS_H
#define TALUS_CORE_READS_H

#include "core/value.h"

// It owns all three. With no key, `seen` is the node's version.
typedef struct {
  talus_node *node;
  talus_key key;
  talus_value seen;
} talus_read;

typedef struct {
  struct talus_reads *reads;
} talus_inner_reads;

// It is counted. Once its run has ended, nothing is added to it.
typedef struct talus_reads {
  size_t references;
  TALUS_VECTOR(talus_read) own;
  TALUS_VECTOR(talus_inner_reads) inner;
  // Something was read that is not listed, such as the log. It then holds only until the next write
  // to anything.
  bool is_incomplete;
  bool has_clock;
  bool held;           // Whether it held when it was last checked,
  uint64_t checked_at; // and the heap's count of writes then.
  // Scratch: a chain can be too long to follow by recursion.
  struct talus_reads *caller;
  size_t next_inner;
} talus_reads;

// The caller owns it; NULL with `heap->error` set.
talus_reads *talus_reads_new(talus_heap *heap);
void talus_reads_release(talus_heap *heap, talus_reads *reads);

// These borrow what they are given. Without memory, they leave it incomplete.
void talus_reads_add(talus_heap *heap, talus_reads *reads, talus_read read);
static inline void talus_reads_add_version(talus_heap *heap, talus_reads *reads, talus_node *node) {
  talus_reads_add(heap, reads,
                  (talus_read){node, TALUS_NO_KEY, talus_number((double)node->version)});
}
void talus_reads_add_inner(talus_heap *heap, talus_reads *reads, talus_reads *inner);

static inline void talus_reads_end(const talus_heap *heap, talus_reads *reads) {
  reads->held = true;
  reads->checked_at = heap->writes;
}

// Whether every read would give the same now. Its run has ended.
bool talus_reads_hold(const talus_heap *heap, talus_reads *reads);

#endif

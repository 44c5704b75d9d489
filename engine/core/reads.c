#include "core/reads.h"

#include <stdlib.h>

#include "core/table.h"

// From this length on, a full list is rid of repeats before it grows.
enum { MANY_READS = 4096 };

talus_reads *talus_reads_new(talus_heap *heap) {
  talus_reads *reads = talus_heap_allocate(heap, sizeof *reads);
  if (reads) *reads = (talus_reads){.references = 1};
  return reads;
}

static void release_read(talus_heap *heap, talus_read read) {
  talus_release(heap, read.seen);
  talus_key_release(heap, read.key);
  talus_node_release(heap, read.node);
}

void talus_reads_release(talus_heap *heap, talus_reads *reads) {
  if (--reads->references) return;
  reads->caller = NULL;
  while (reads) {
    if (reads->inner.count) {
      talus_reads *inner = reads->inner.items[--reads->inner.count].reads;
      if (--inner->references) continue;
      inner->caller = reads;
      reads = inner;
      continue;
    }
    talus_reads *caller = reads->caller;
    for (size_t i = 0; i < reads->own.count; i++) release_read(heap, reads->own.items[i]);
    talus_vector_free(heap, &reads->own);
    talus_vector_free(heap, &reads->inner);
    talus_heap_free(heap, reads, sizeof *reads);
    reads = caller;
  }
}

static int compare_reads(const void *first, const void *second) {
  const talus_read *a = first, *b = second;
  if (a->node != b->node) return (uintptr_t)a->node < (uintptr_t)b->node ? -1 : 1;
  return (a->key > b->key) - (a->key < b->key);
}

static void drop_repeats(talus_heap *heap, talus_reads *reads) {
  talus_read *list = reads->own.items;
  qsort(list, reads->own.count, sizeof *list, compare_reads);
  size_t kept = 1;
  for (size_t i = 1; i < reads->own.count; i++) {
    if (!compare_reads(&list[i], &list[kept - 1]) &&
        talus_same(list[i].seen, list[kept - 1].seen)) {
      release_read(heap, list[i]);
    } else {
      list[kept++] = list[i];
    }
  }
  reads->own.count = kept;
}

// It leaves room for as many again, so that sorting is seldom needed.
TALUS_COLD static bool make_room(talus_heap *heap, talus_reads *reads) {
  if (reads->own.count >= MANY_READS) drop_repeats(heap, reads);
  return talus_vector_reserve(heap, &reads->own, reads->own.count + !reads->own.count);
}

void talus_reads_add(talus_heap *heap, talus_reads *reads, talus_read read) {
  reads->has_clock |= read.node->is_clock;
  if (!talus_vector_fits(&reads->own, 1) && !make_room(heap, reads)) {
    reads->is_incomplete = true;
    return;
  }
  talus_retain(talus_node_value(read.node));
  talus_key_retain(read.key);
  talus_retain(read.seen);
  reads->own.items[reads->own.count++] = read;
}

void talus_reads_add_inner(talus_heap *heap, talus_reads *reads, talus_reads *inner) {
  reads->has_clock |= inner->has_clock;
  // `next_inner` says where it was last listed, so that a call in a loop is listed once.
  if (inner->next_inner < reads->inner.count &&
      reads->inner.items[inner->next_inner].reads == inner)
    return;
  if (inner->is_incomplete || !talus_vector_reserve(heap, &reads->inner, 1)) {
    reads->is_incomplete = true;
    return;
  }
  inner->references++;
  inner->next_inner = reads->inner.count;
  reads->inner.items[reads->inner.count++].reads = inner;
}

static bool own_reads_hold(const talus_reads *reads) {
  for (size_t i = 0; i < reads->own.count; i++) {
    const talus_read *read = &reads->own.items[i];
    talus_value now = read->key ? talus_table_get((talus_table *)read->node, read->key)
                                : talus_number((double)read->node->version);
    if (!talus_same(now, read->seen)) return false;
  }
  return true;
}

static talus_reads *start_check(const talus_heap *heap, talus_reads *reads, talus_reads *caller) {
  reads->held = !reads->is_incomplete && own_reads_hold(reads);
  reads->checked_at = heap->writes;
  reads->caller = caller;
  reads->next_inner = 0;
  return reads;
}

bool talus_reads_hold(const talus_heap *heap, talus_reads *reads) {
  if (reads->checked_at == heap->writes) return reads->held;
  for (talus_reads *at = start_check(heap, reads, NULL); at;) {
    if (!at->held || at->next_inner == at->inner.count) {
      at = at->caller;
      continue;
    }
    talus_reads *inner = at->inner.items[at->next_inner].reads;
    if (inner->checked_at == heap->writes) {
      at->held = inner->held;
      at->next_inner++;
    } else {
      at = start_check(heap, inner, at);
    }
  }
  return reads->held;
}

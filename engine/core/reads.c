#include "core/reads.h"

// Past this, checking would cost about as much as running the selector again.
enum { MOST_READS = 16384 };

void talus_reads_add(talus_heap *heap, talus_reads *reads, talus_read read) {
  if (reads->list.count >= MOST_READS || !talus_vector_reserve(heap, &reads->list, 1)) {
    reads->missed++;
    return;
  }
  talus_retain(talus_node_value(read.node));
  talus_key_retain(read.key);
  talus_retain(read.seen);
  reads->list.items[reads->list.count++] = read;
}

void talus_reads_add_all(talus_heap *heap, talus_reads *reads, const talus_reads *from,
                         size_t first) {
  for (size_t i = first; i < from->list.count; i++)
    talus_reads_add(heap, reads, from->list.items[i]);
}

bool talus_reads_hold(const talus_reads *reads) {
  for (size_t i = 0; i < reads->list.count; i++) {
    const talus_read *read = &reads->list.items[i];
    talus_value now = read->key ? talus_table_get((talus_table *)read->node, read->key)
                                : talus_number((double)read->node->version);
    if (!talus_same(now, read->seen)) return false;
  }
  return true;
}

void talus_reads_truncate(talus_heap *heap, talus_reads *reads, size_t count) {
  while (reads->list.count > count) {
    talus_read read = reads->list.items[--reads->list.count];
    talus_release(heap, read.seen);
    talus_key_release(heap, read.key);
    talus_node_release(heap, read.node);
  }
}

void talus_reads_free(talus_heap *heap, talus_reads *reads) {
  talus_reads_truncate(heap, reads, 0);
  talus_vector_free(heap, &reads->list);
}

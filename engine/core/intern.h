// Immutable strings of any bytes, counted and interned: equal strings are one pointer.
#ifndef TALUS_CORE_INTERN_H
#define TALUS_CORE_INTERN_H

#include "core/heap.h"

enum { TALUS_POSITION_HINTS = 8, TALUS_KEY_FILTER_BITS = 27 };

struct talus_string {
  talus_string *next; // In its bucket.
  uint32_t references, hash;
  size_t length;
  uint8_t positions[TALUS_POSITION_HINTS]; // Where it was last found as a key. See table.h.
  uint32_t filter_bit;                     // That stands for it in a table's `absent_keys`.
  uint16_t entry_hint;    // Where it was last found among the entries of a pack's section.
  uint8_t usual_position; // For talus_table_at_usual.
  char bytes[];           // Followed by a NUL.
};

// A reference that the caller owns, or NULL with `heap->error` set.
talus_string *talus_string_intern(talus_heap *heap, const char *bytes, size_t length);

// A borrowed reference, or NULL if nothing holds such a string. Never allocates.
talus_string *talus_string_find(const talus_heap *heap, const char *bytes, size_t length);

// For talus_string_release.
void talus_string_destroy(talus_heap *heap, talus_string *string);

static inline void talus_string_release(talus_heap *heap, talus_string *string) {
  if (--string->references == 0) talus_string_destroy(heap, string);
}

// Byte order, whatever the locale: negative, zero or positive.
int talus_bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length);

#endif

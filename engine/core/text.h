// Building and inspecting text, the same in every locale.
#ifndef TALUS_CORE_TEXT_H
#define TALUS_CORE_TEXT_H

#include "core/intern.h"

// Bytes, with no NUL at the end. All zeros is empty; free it with talus_vector_free.
typedef TALUS_VECTOR(char) talus_buffer;

// These return false with `heap->error` set.
bool talus_buffer_add(talus_heap *heap, talus_buffer *buffer, const char *bytes, size_t length);
bool talus_buffer_add_text(talus_heap *heap, talus_buffer *buffer, const char *text);

static inline bool talus_is_digit(char c) {
  return c >= '0' && c <= '9';
}

static inline bool talus_is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Whether two names differ only in ASCII case, spaces, `_` and `-`: "savingThrow" is the same as
// "saving_throw" and as "Saving Throw".
bool talus_is_same_name(const char *a, const char *b);

// The bytes in the UTF-8 character that starts here, or 0 if there is no valid one.
size_t talus_utf8_width(const char *bytes, size_t length);

bool talus_is_utf8(const char *bytes, size_t length);

// Returns the bytes written. `point` is a character: no surrogate, and at most 0x10FFFF.
size_t talus_utf8_encode(uint32_t point, char out[4]);

// Writes the first character as a terminal can safely show it: itself, or `\xNN` for its first
// byte if it is a control code or not UTF-8. Returns the bytes consumed.
size_t talus_printable_character(const char *bytes, size_t length, char out[5]);

enum { TALUS_EXCERPT_SIZE = 96 };

typedef struct {
  char text[TALUS_EXCERPT_SIZE];
} talus_excerpt;

// Printable, and short enough to quote in an error.
talus_excerpt talus_excerpt_of(const char *bytes, size_t length);

// The same, in double quotes.
talus_excerpt talus_quote(const talus_string *string);

#endif

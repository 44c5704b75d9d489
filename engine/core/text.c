#include "core/text.h"

#include <stdio.h>
#include <string.h>

bool talus_buffer_add(talus_heap *heap, talus_buffer *buffer, const char *bytes, size_t length) {
  if (!length) return true;
  if (!talus_vector_reserve(heap, buffer, length)) return false;
  memcpy(buffer->items + buffer->count, bytes, length);
  buffer->count += length;
  return true;
}

bool talus_buffer_add_text(talus_heap *heap, talus_buffer *buffer, const char *text) {
  return talus_buffer_add(heap, buffer, text, strlen(text));
}

// The next byte of a name that counts, in lower case; or 0 at its end.
static int next_significant(const char **at) {
  *at += strspn(*at, " _-");
  const int byte = (unsigned char)**at;
  *at += byte != 0;
  return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool talus_is_same_name(const char *a, const char *b) {
  for (int byte; (byte = next_significant(&a)) == next_significant(&b);) {
    if (!byte) return true;
  }
  return false;
}

size_t talus_utf8_width(const char *bytes, size_t length) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned char lead = (unsigned char)bytes[0];
  if (lead < 0x80) return 1;
  size_t width = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || width > length) return 0;
  uint32_t point = lead & (0x7FU >> width);
  for (size_t i = 1; i < width; i++) {
    unsigned char byte = (unsigned char)bytes[i];
    if ((byte & 0xC0) != 0x80) return 0;
    point = point << 6 | (byte & 0x3FU);
  }
  bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
  return point < smallest[width] || point > 0x10FFFF || is_surrogate ? 0 : width;
}

size_t talus_utf8_encode(uint32_t point, char out[4]) {
  static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
  size_t width = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  for (size_t i = width - 1; i > 0; i--, point >>= 6) out[i] = (char)(0x80 | (point & 0x3F));
  out[0] = (char)(leads[width] | point);
  return width;
}

size_t talus_printable_character(const char *bytes, size_t length, char out[5]) {
  size_t width = talus_utf8_width(bytes, length);
  unsigned char lead = (unsigned char)bytes[0];
  bool is_c1_control = width == 2 && lead == 0xC2 && (unsigned char)bytes[1] < 0xA0;
  if (!width || lead < 0x20 || lead == 0x7F || is_c1_control) {
    snprintf(out, 5, "\\x%02X", lead);
    return 1;
  }
  memcpy(out, bytes, width);
  out[width] = '\0';
  return width;
}

talus_excerpt talus_excerpt_of(const char *bytes, size_t length) {
  talus_excerpt excerpt = {{0}};
  size_t read = 0, written = 0;
  while (read < length && written + 4 + sizeof "\"...\"" <= sizeof excerpt.text) {
    read += talus_printable_character(bytes + read, length - read, excerpt.text + written);
    written += strlen(excerpt.text + written);
  }
  if (read < length) memcpy(excerpt.text + written, "...", sizeof "...");
  return excerpt;
}

talus_excerpt talus_quote(const talus_string *string) {
  talus_excerpt quoted;
  snprintf(quoted.text, sizeof quoted.text, "\"%.*s\"", (int)(sizeof quoted.text - sizeof "\"\""),
           talus_excerpt_of(string->bytes, string->length).text);
  return quoted;
}

bool talus_is_utf8(const char *bytes, size_t length) {
  size_t at = 0, width = 1;
  while (at < length && width) at += width = talus_utf8_width(bytes + at, length - at);
  return width;
}

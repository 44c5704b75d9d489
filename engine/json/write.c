#include "json/write.h"

#include <stdio.h>

// Returns the bytes consumed.
static size_t escape(const char *bytes, size_t length, char *out, size_t size) {
  size_t width = talus_utf8_width(bytes, length);
  char shown[5];
  talus_printable_character(bytes, length, shown);
  if (!width || bytes[0] == '"' || bytes[0] == '\\') {
    snprintf(out, size, "\\%s", shown);
  } else if (shown[0] == '\\') {
    // The last byte of a control code is its code point.
    snprintf(out, size, "\\u%04x", (unsigned char)bytes[width - 1]);
  } else {
    snprintf(out, size, "%s", shown);
  }
  return width ? width : 1;
}

bool talus_json_write_string(talus_heap *heap, talus_buffer *out, const char *bytes,
                             size_t length) {
  if (!talus_buffer_add_text(heap, out, "\"")) return false;
  for (size_t at = 0; at < length;) {
    char escaped[sizeof "\\u0000"];
    at += escape(bytes + at, length - at, escaped, sizeof escaped);
    if (!talus_buffer_add_text(heap, out, escaped)) return false;
  }
  return talus_buffer_add_text(heap, out, "\"");
}

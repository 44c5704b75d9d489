#include <string.h>

#include "json/reader.h"

static uint32_t unit_at(const char *bytes, bool is_big_endian) {
  return (uint32_t)(unsigned char)bytes[!is_big_endian] << 8 | (unsigned char)bytes[is_big_endian];
}

// What is no character becomes a byte that is not UTF-8, for the reader to point at.
static void add_utf16(talus_buffer *text, const char *at, const char *end, bool is_big_endian) {
  for (; end - at >= 2; at += 2) {
    uint32_t point = unit_at(at, is_big_endian);
    uint32_t next = end - at >= 4 ? unit_at(at + 2, is_big_endian) : 0;
    if (point >> 10 == 0x36 && next >> 10 == 0x37) {
      point = 0x10000 + ((point & 0x3FF) << 10) + (next & 0x3FF);
      at += 2;
    }
    if (point >> 11 == 0x1B) {
      text->items[text->count++] = (char)0xFF;
    } else {
      text->count += talus_utf8_encode(point, text->items + text->count);
    }
  }
  if (at < end) text->items[text->count++] = (char)0xFF;
}

static bool starts_with(const char *bytes, size_t length, const char *mark) {
  return length >= strlen(mark) && !memcmp(bytes, mark, strlen(mark));
}

bool talus_json_decode_text(talus_document *document, const char *bytes, size_t length) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  talus_buffer *text = &document->text;
  // JSON starts with ASCII, so without a mark a zero byte gives UTF-16 away.
  bool is_big_endian = starts_with(bytes, length, "\xFE\xFF") || (length > 1 && !bytes[0]);
  bool is_utf16 =
      is_big_endian || starts_with(bytes, length, "\xFF\xFE") || (length > 1 && !bytes[1]);
  if (!talus_vector_reserve(document->heap, text, (is_utf16 ? length / 2 * 3 : length) + 2))
    return false;
  if (is_utf16) {
    add_utf16(text, bytes, bytes + length, is_big_endian);
  } else {
    memcpy(text->items, bytes, text->count = length);
  }
  size_t skipped = 0;
  while (starts_with(text->items + skipped, text->count - skipped, byte_order_mark))
    skipped += strlen(byte_order_mark);
  if (skipped) memmove(text->items, text->items + skipped, text->count -= skipped);
  text->items[text->count] = '\0';
  return true;
}

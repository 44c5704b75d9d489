#include "json/write.h"

#include <stdio.h>
#include <string.h>

#include "json/document.h"

// Returns the bytes consumed.
static size_t escape(const char *bytes, size_t length, char *out, size_t size) {
  size_t width = talus_utf8_width(bytes, length);
  char shown[5];
  talus_printable_character(bytes, length, shown);
  if (!width || bytes[0] == '"' || bytes[0] == '\\') {
    snprintf(out, size, "\\%s", shown);
  } else if (bytes[0] == '\n' || bytes[0] == '\t') {
    snprintf(out, size, "\\%c", bytes[0] == '\n' ? 'n' : 't');
  } else if (shown[0] == '\\') {
    // The last byte of a control code is its code point.
    snprintf(out, size, "\\u%04x", (unsigned char)bytes[width - 1]);
  } else {
    snprintf(out, size, "%s", shown);
  }
  return width ? width : 1;
}

bool talus_json_write_escaped(talus_heap *heap, talus_buffer *out, const char *bytes,
                              size_t length) {
  for (size_t at = 0; at < length;) {
    size_t start = at;
    while (at < length && talus_json_needs_no_escape(bytes[at])) at++;
    if (!talus_buffer_add(heap, out, bytes + start, at - start)) return false;
    if (at == length) break;
    char escaped[sizeof "\\u0000"];
    at += escape(bytes + at, length - at, escaped, sizeof escaped);
    if (!talus_buffer_add_text(heap, out, escaped)) return false;
  }
  return true;
}

bool talus_json_write_string(talus_heap *heap, talus_buffer *out, const char *bytes,
                             size_t length) {
  return talus_buffer_add_text(heap, out, "\"") &&
         talus_json_write_escaped(heap, out, bytes, length) &&
         talus_buffer_add_text(heap, out, "\"");
}

typedef struct {
  talus_budget *budget;
  talus_buffer *out;
  size_t indent, depth;
} writer;

static bool write_text(const writer *w, const char *text) {
  return talus_buffer_add_text(w->budget->heap, w->out, text);
}

static bool write_string(const writer *w, const talus_string *string) {
  if (!talus_is_utf8(string->bytes, string->length)) {
    return talus_fail(&w->budget->heap->error, TALUS_INVALID_VALUE,
                      "JSON has no form for a string that is not UTF-8: %s",
                      talus_quote(string).text);
  }
  return talus_json_write_string(w->budget->heap, w->out, string->bytes, string->length);
}

static bool start_line(const writer *w) {
  if (!w->indent) return true;
  size_t spaces = w->indent * w->depth;
  if (!talus_budget_build(w->budget, spaces) ||
      !talus_vector_reserve(w->budget->heap, w->out, 1 + spaces)) {
    return false;
  }
  w->out->items[w->out->count] = '\n';
  memset(w->out->items + w->out->count + 1, ' ', spaces);
  w->out->count += 1 + spaces;
  return true;
}

static bool write_value(const writer *w, talus_value value);

static bool write_entry(const writer *w, talus_entry entry, bool is_in_list) {
  bool ok = start_line(w) &&
            (is_in_list || (write_string(w, talus_key_string(entry.key)) &&
                            write_text(w, w->indent ? ": " : ":"))) &&
            write_value(w, entry.value);
  if (!ok) talus_error_prepend_key(&w->budget->heap->error, entry.key);
  return ok;
}

static bool write_table(const writer *w, talus_table *table) {
  bool is_list = talus_table_is_list(table);
  writer inner = *w;
  inner.depth++;
  talus_table_sort(w->budget->heap, table);
  if (!write_text(w, is_list ? "[" : "{")) return false;
  for (uint32_t i = 0, written = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    if (!is_list && talus_key_is_whole(entry.key))
      return talus_fail_mixed_keys(&w->budget->heap->error);
    if (!write_text(w, written++ ? "," : "") || !write_entry(&inner, entry, is_list)) return false;
  }
  return (!table->count || start_line(w)) && write_text(w, is_list ? "]" : "}");
}

static bool write_value(const writer *w, talus_value value) {
  switch (value.kind) {
  case TALUS_STRING: return write_string(w, value.string);
  case TALUS_TABLE: return write_table(w, value.table);
  case TALUS_GRID: return talus_fail_grid_in_json(&w->budget->heap->error);
  default: return write_text(w, talus_json_quote_value(value).text);
  }
}

bool talus_json_write(talus_budget *budget, talus_buffer *out, talus_value value, int indent) {
  return write_value(&(writer){budget, out, (size_t)indent, 0}, value);
}

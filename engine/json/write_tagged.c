#include <string.h>

#include "core/grid.h"
#include "core/number.h"
#include "json/tagged.h"
#include "json/write.h"

// Once it has failed, it writes nothing more.
typedef struct {
  talus_heap *heap;
  talus_buffer *out;
  int levels;
  bool has_failed;
} writer;

static inline void put(writer *w, const char *bytes, size_t length) {
  w->has_failed = w->has_failed || !talus_vector_reserve(w->heap, w->out, length);
  if (w->has_failed || !length) return;
  memcpy(w->out->items + w->out->count, bytes, length);
  w->out->count += length;
}

static inline void put_text(writer *w, const char *text) {
  put(w, text, strlen(text));
}

static void put_hex(writer *w, const talus_string *string) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < string->length; i++) {
    unsigned char byte = (unsigned char)string->bytes[i];
    put(w, (const char[]){digits[byte / 16], digits[byte % 16]}, 2);
  }
}

// With `prefix` after its opening quote. Writes nothing, and returns false, if it is not UTF-8.
static bool put_string(writer *w, const char *prefix, const talus_string *string) {
  size_t plain = 0;
  while (plain < string->length && talus_json_needs_no_escape(string->bytes[plain])) plain++;
  if (plain < string->length && !talus_is_utf8(string->bytes + plain, string->length - plain))
    return false;
  put_text(w, "\"");
  if (prefix) put_text(w, prefix);
  put(w, string->bytes, plain);
  if (plain < string->length)
    w->has_failed =
        w->has_failed ||
        !talus_json_write_escaped(w->heap, w->out, string->bytes + plain, string->length - plain);
  put_text(w, "\"");
  return true;
}

static void put_key(writer *w, talus_key key) {
  const talus_string *name = talus_key_is_whole(key) ? NULL : talus_key_string(key);
  if (!name || !put_string(w, name->bytes[0] == '$' ? "$" : NULL, name)) {
    put_text(w, name ? "\"$x" : "\"$");
    if (name) put_hex(w, name);
    if (!name) put_text(w, talus_numeral_of((double)talus_key_whole(key)).text);
    put_text(w, "\"");
  }
  put_text(w, ": ");
}

static void start_line(writer *w, int depth) {
  put_text(w, "\n");
  for (int i = 0; i < depth; i++) put_text(w, "  ");
}

static void put_value(writer *w, talus_value value, int depth);

static bool holds_nodes(const talus_table *table) {
  for (uint32_t i = 0; i < table->used; i++) {
    if (talus_is_node(table->entries[i].value)) return true;
  }
  return false;
}

static void put_table(writer *w, talus_table *table, int depth) {
  const bool is_list = table->count && talus_table_length(table) == table->count;
  const bool has_lines = depth < w->levels && holds_nodes(table);
  talus_table_sort(w->heap, table);
  put(w, is_list ? "[" : "{", 1);
  for (uint32_t i = 0, written = 0; i < table->used; i++) {
    const talus_entry *entry = &table->entries[i];
    if (entry->value.kind == TALUS_NIL) continue;
    if (written++) put(w, ", ", has_lines ? 1 : 2);
    if (has_lines) start_line(w, depth + 1);
    if (!is_list) put_key(w, entry->key);
    put_value(w, entry->value, depth + 1);
  }
  if (has_lines) start_line(w, depth);
  put(w, is_list ? "]" : "}", 1);
}

static void put_grid(writer *w, const talus_grid *grid) {
  put_text(w, "{\"$grid\": [");
  put_text(w, talus_numeral_of(grid->width).text);
  put_text(w, ", ");
  put_text(w, talus_numeral_of(grid->height).text);
  put_text(w, "], \"cells\": [");
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) {
    if (i) put_text(w, ",");
    put_value(w, grid->cells[i], 0);
  }
  put_text(w, "]}");
}

static void put_value(writer *w, talus_value value, int depth) {
  switch (value.kind) {
  case TALUS_FALSE: put_text(w, "false"); break;
  case TALUS_TRUE: put_text(w, "true"); break;
  case TALUS_NUMBER: put_text(w, talus_numeral_of(value.number).text); break;
  case TALUS_TABLE: put_table(w, value.table, depth); break;
  case TALUS_GRID: put_grid(w, value.grid); break;
  case TALUS_STRING:
    if (put_string(w, NULL, value.string)) break;
    put_text(w, "{\"$bytes\": \"");
    put_hex(w, value.string);
    put_text(w, "\"}");
    break;
  default: put_text(w, "null"); break;
  }
}

bool talus_json_write_tagged(talus_heap *heap, talus_buffer *out, talus_value value, int levels) {
  writer w = {heap, out, levels, false};
  put_value(&w, value, 0);
  return !w.has_failed;
}

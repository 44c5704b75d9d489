// Rendering a message's template.
#include <string.h>

#include "core/log.h"
#include "core/number.h"

enum { LONGEST_POSITION = 15 };

static bool add(talus_budget *budget, talus_buffer *out, const char *bytes, size_t length) {
  return talus_budget_build(budget, length) && talus_buffer_add(budget->heap, out, bytes, length);
}

static bool add_text(talus_budget *budget, talus_buffer *out, const char *text) {
  return add(budget, out, text, strlen(text));
}

// A name, or failing that a position in a list.
static talus_value child(const talus_heap *heap, talus_value parent, const char *name,
                         size_t length) {
  if (parent.kind != TALUS_TABLE) return talus_nil();
  const talus_string *key = talus_string_find(heap, name, length);
  talus_value value = key ? talus_table_field(parent.table, key) : talus_nil();
  if (value.kind != TALUS_NIL || !length || length > LONGEST_POSITION) return value;
  int64_t position = 0;
  for (size_t i = 0; i < length; i++) {
    if (!talus_is_digit(name[i])) return value;
    position = position * 10 + (name[i] - '0');
  }
  return talus_table_get(parent.table, talus_whole_key(position));
}

static talus_value look_up(const talus_heap *heap, talus_value data, const char *path,
                           const char *end) {
  while (path < end && path[0] == ' ') path++;
  while (path < end && end[-1] == ' ') end--;
  for (const char *dot; (dot = memchr(path, '.', (size_t)(end - path))); path = dot + 1) {
    data = child(heap, data, path, (size_t)(dot - path));
  }
  return child(heap, data, path, (size_t)(end - path));
}

static bool add_value(talus_budget *budget, talus_buffer *out, talus_value value);

// A list reads `a, b`, and other entries `key: value`.
static bool add_table(talus_budget *budget, talus_buffer *out, talus_table *table) {
  bool is_list = talus_table_length(table) == table->count;
  const char *separator = "";
  for (const talus_entry *entry = talus_table_next(budget->heap, table, TALUS_NO_KEY); entry;
       entry = talus_table_next(budget->heap, table, entry->key)) {
    if (!add_text(budget, out, separator)) return false;
    if (!is_list &&
        !(add_value(budget, out, talus_key_value(entry->key)) && add_text(budget, out, ": "))) {
      return false;
    }
    if (!add_value(budget, out, entry->value)) return false;
    separator = ", ";
  }
  return true;
}

static bool add_value(talus_budget *budget, talus_buffer *out, talus_value value) {
  switch (value.kind) {
  case TALUS_FALSE: return add_text(budget, out, "false");
  case TALUS_TRUE: return add_text(budget, out, "true");
  case TALUS_NUMBER: return add_text(budget, out, talus_numeral_of(value.number).text);
  case TALUS_STRING: return add(budget, out, value.string->bytes, value.string->length);
  case TALUS_TABLE: return add_table(budget, out, value.table);
  case TALUS_GRID: return add_text(budget, out, "grid");
  default: return true;
  }
}

bool talus_template_render(talus_budget *budget, const char *template, size_t length,
                           talus_value data, talus_buffer *out) {
  const char *copied = template, *end = template + length, *open = NULL;
  for (const char *at = copied; at + 1 < end; at++) {
    if (at[0] == '{' && at[1] == '{') open = at;
    if (!open || at[0] != '}' || at[1] != '}') continue;
    talus_value value = look_up(budget->heap, data, open + 2, at);
    if (value.kind != TALUS_NIL) {
      if (!add(budget, out, copied, (size_t)(open - copied)) || !add_value(budget, out, value)) {
        return false;
      }
      copied = at + 2;
    }
    open = NULL;
  }
  return add(budget, out, copied, (size_t)(end - copied));
}

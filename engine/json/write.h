// Writing JSON. On failure these set `heap->error`.
#ifndef TALUS_JSON_WRITE_H
#define TALUS_JSON_WRITE_H

#include "core/budget.h"
#include "core/text.h"
#include "core/value.h"

// Appends a quoted string that is safe on a terminal too. JSON has no form for a byte that is not
// UTF-8, so one is shown as the text `\xNN`.
bool talus_json_write_string(talus_heap *heap, talus_buffer *out, const char *bytes, size_t length);

// The same, without the quotes.
bool talus_json_write_escaped(talus_heap *heap, talus_buffer *out, const char *bytes,
                              size_t length);

static inline bool talus_json_needs_no_escape(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

// Appends a value with its keys in order, so that equal values give equal text. With an `indent`
// above 0, each item has a line. What would not read back the same is refused, with its path.
bool talus_json_write(talus_budget *budget, talus_buffer *out, talus_value value, int indent);

#endif

// Writing JSON.
#ifndef TALUS_JSON_WRITE_H
#define TALUS_JSON_WRITE_H

#include "core/text.h"

// Appends a quoted string that is safe on a terminal too. JSON has no form for a byte that is not
// UTF-8, so one is shown as the text `\xNN`. On failure, sets `heap->error`.
bool talus_json_write_string(talus_heap *heap, talus_buffer *out, const char *bytes, size_t length);

#endif

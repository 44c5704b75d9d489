// The message log: the latest templates with their data. Text is made only when it is read.
#ifndef TALUS_LOG_H
#define TALUS_LOG_H

#include "core/store.h"
#include "core/text.h"

// It owns its values, and never changes once it is in the log.
struct talus_message {
  uint64_t seq;
  int64_t turn;
  uint64_t weight;
  talus_value template; // A string.
  talus_value data;     // A table, or nil. With `values`, the list of their names.
  talus_value badges;   // A list of strings, or nil.
  talus_value audience; // A string, or nil for everyone.
  // Few messages are ever read, so one that is written often puts off making its table.
  uint32_t value_count;
  talus_value *values;
};

// Adds a message with the values of `content`, which are borrowed and paid for, and drops the
// oldest past the limit. On failure, sets `heap->error` and changes nothing.
bool talus_log_add(talus_store *store, const talus_message *content);

// NULL if it has been dropped, or is yet to come. Valid until the store next changes.
const talus_message *talus_log_get(const talus_store *store, uint64_t seq);

// Its data as a table or nil, which the caller owns. On failure, sets `heap->error`.
bool talus_message_data(talus_heap *heap, const talus_message *message, talus_value *data);

void talus_log_free(talus_store *store);

void talus_message_release_values(talus_heap *heap, const talus_message *message);

// Accepts NULL.
void talus_message_free(talus_heap *heap, talus_message *message);

// Appends `template` with each `{{path}}` replaced from `data`. A path that leads to nothing stays
// as it is written, so that the slip shows. On failure, sets `heap->error`.
bool talus_template_render(talus_budget *budget, const char *template, size_t length,
                           talus_value data, talus_buffer *out);

#endif

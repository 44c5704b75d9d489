// The message log: the latest templates with their data. Text is made only when it is read.
#ifndef TALUS_CORE_LOG_H
#define TALUS_CORE_LOG_H

#include "core/clock.h"
#include "core/text.h"

// What messages that are written often have in common. It is counted, and owns its values.
typedef struct {
  size_t references;
  uint64_t weight;
  talus_value template; // A string.
  talus_value badges;   // A list of strings, or nil.
  talus_value audience; // A string or a list of them; or nil for everyone.
  uint32_t name_count;
  talus_string *names[];
} talus_wording;

// It is counted, owns its values, and never changes once it is in the log. Few messages are ever
// read, so it has a value for each name of its wording, and no table of them. With no names, it has
// one: its data.
struct talus_message {
  uint32_t references;
  uint32_t run; // A cache for talus_log_run; or 0.
  uint64_t seq;
  int64_t turn;
  uint64_t weight;
  talus_wording *wording;
  talus_value values[];
};

// Whether a wording may have it.
static inline bool talus_is_audience(talus_value value) {
  return value.kind == TALUS_NIL || value.kind == TALUS_STRING ||
         (talus_is_list_of_strings(value) && value.table->count);
}

// Calls that fail have set `heap->error`, and changed nothing.

// The values are borrowed, and `names` is a list of different strings, or NULL. The caller owns the
// result.
talus_wording *talus_wording_new(talus_heap *heap, talus_value template, talus_value badges,
                                 talus_value audience, const talus_table *names);
void talus_wording_release(talus_heap *heap, talus_wording *wording);

// The values are borrowed and paid for. Drops the oldest message past the limit.
bool talus_log_add_at(talus_store *store, talus_wording *wording, const talus_value *values,
                      int64_t turn);

static inline bool talus_log_add(talus_store *store, talus_wording *wording,
                                 const talus_value *values) {
  return talus_log_add_at(store, wording, values, talus_clock_turn(store));
}

// Empties it, as if so many messages had come and gone. On failure, roll back.
bool talus_log_restart(talus_store *store, uint64_t count);

static inline uint64_t talus_log_kept(const talus_store *store) {
  uint64_t added = store->totals.message_count - store->totals.log_start;
  return added < store->log_limit ? added : store->log_limit;
}

// NULL if it has been dropped, or is yet to come. Valid until the store next changes.
const talus_message *talus_log_get(const talus_store *store, uint64_t seq);

// How many kept messages in a row, up to the one with that `seq`, have its wording and its values.
// After an undo there may be more just before those.
uint64_t talus_log_run(const talus_store *store, uint64_t seq);
// A table of the first `count` names with their values, which the caller owns; or NULL.
talus_table *talus_wording_fill(talus_heap *heap, const talus_wording *wording,
                                const talus_value *values, uint32_t count);

void talus_log_free(talus_store *store);

// Both accept NULL.
static inline talus_message *talus_message_retain(talus_message *message) {
  if (message) message->references++;
  return message;
}

void talus_message_release(talus_heap *heap, talus_message *message);

// Appends `template` with each `{{path}}` replaced from `data`. A path that leads to nothing stays
// as it is written, so that the slip shows. On failure, sets `heap->error`.
bool talus_template_render(talus_budget *budget, const char *template, size_t length,
                           talus_value data, talus_buffer *out);

#endif

// Faults: all that is wrong with some documents, gathered in one pass.
//
// Code that checks goes on after a fault, and returns nothing. Running out of memory or steps halts
// the list; it is then enough to stop looping.
#ifndef TALUS_JSON_FAULTS_H
#define TALUS_JSON_FAULTS_H

#include "json/place.h"

// Nobody reads more, and a file that is not a pack at all could have millions.
enum { TALUS_MOST_FAULTS = 10000 };

// It owns its strings, and borrows its document.
typedef struct {
  talus_document *document;
  uint32_t offset, order;
  bool is_warning;
  talus_string *message, *path, *hint;
} talus_fault;

typedef struct {
  talus_budget budget;
  TALUS_VECTOR(talus_fault) list;
  size_t error_count;
  size_t guess_work; // Of all hints.
  bool is_halted;    // `heap->error` says why, unless the list is full.
} talus_faults;

typedef struct {
  const talus_json *node;
  uint32_t offset;
  bool is_warning;
} talus_spot;

static inline talus_spot talus_at_value(const talus_json *node) {
  return (talus_spot){node, node->offset, false};
}

static inline talus_spot talus_at_key(const talus_json *node) {
  return (talus_spot){node, node->key ? node->key_offset : node->offset, false};
}

static inline talus_spot talus_as_warning(talus_spot spot) {
  spot.is_warning = true;
  return spot;
}

talus_faults talus_faults_start(talus_heap *heap);
void talus_faults_free(talus_faults *faults);

// `hint` may be empty.
void talus_faults_add(talus_faults *faults, talus_spot spot, const char *hint, const char *format,
                      ...) TALUS_PRINTF(4, 5);

// Halts the list unless `ok`, for a call that has set `heap->error`. Returns whether to go on.
static inline bool talus_faults_require(talus_faults *faults, bool ok) {
  faults->is_halted |= !ok;
  return !faults->is_halted;
}

static inline bool talus_faults_step(talus_faults *faults, uint64_t steps) {
  return !faults->is_halted &&
         talus_faults_require(faults, talus_budget_step(&faults->budget, steps));
}

// Whether it was halted by something other than its own length.
static inline bool talus_faults_broke_down(const talus_faults *faults) {
  return faults->is_halted && faults->list.count <= TALUS_MOST_FAULTS;
}

// Hints stop before they get slow.
static inline bool talus_faults_may_guess(const talus_faults *faults) {
  return faults->guess_work < (size_t)10 * TALUS_MOST_GUESS_WORK;
}

// The hint for a name that is not a key of `known`.
talus_hint talus_faults_guess(talus_faults *faults, const talus_string *name, talus_table *known);

// By document, then by place.
void talus_faults_sort(talus_faults *faults);

// Makes the fault the heap's error, with its place in the message.
void talus_fault_raise(const talus_fault *fault, talus_code code);

#endif

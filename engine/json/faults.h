// Faults: all that is wrong with some documents, gathered in one pass.
//
// Code that checks goes on after a fault, and returns nothing. Running out of memory or steps halts
// the list; it is then enough to stop looping.
#ifndef TALUS_JSON_FAULTS_H
#define TALUS_JSON_FAULTS_H

#include "json/place.h"

// Nobody reads more, and a file that is not a pack at all could have millions.
enum { TALUS_MOST_FAULTS = 10000 };

// What kind of fault it is, for programs to test. docs/packs.md lists the codes, and users rely on
// their names.
typedef enum {
  TALUS_FAULT_INVALID_VALUE, // The default, for a fault that no other code describes.
  TALUS_FAULT_INVALID_JSON,
  TALUS_FAULT_INVALID_CSV,
  TALUS_FAULT_PASSED_OVER,
  TALUS_FAULT_DROPPED_FIELDS,
  TALUS_FAULT_MISSING_FIELD,
  TALUS_FAULT_UNKNOWN_FIELD,
  TALUS_FAULT_UNKNOWN_EFFECT,
  TALUS_FAULT_UNKNOWN_NAME,
  TALUS_FAULT_UNKNOWN_ID,
  TALUS_FAULT_REPEATED_ID,
  TALUS_FAULT_FAILED_CHECK,
  TALUS_FAULT_NEWER_FORMAT,
  TALUS_FAULT_TOO_MANY_FAULTS,
  TALUS_FAULT_CODE_COUNT,
} talus_fault_code;

extern const char *const talus_fault_code_names[TALUS_FAULT_CODE_COUNT];

// It owns its message, path and hint, and borrows the rest.
typedef struct {
  talus_document *document;
  const void *origin; // Its node, only to compare with: a document that is being read may move it.
  uint32_t offset, order;
  talus_fault_code code;
  bool is_warning;
  talus_string *message, *path, *hint;
  const talus_string *suggestion; // The known field or effect that was probably meant; or NULL.
} talus_fault;

typedef struct {
  talus_budget budget;
  TALUS_VECTOR(talus_fault) list;
  size_t error_count;
  size_t guess_work; // Of all hints.
  bool is_halted;    // `heap->error` says why, unless the list is full.
} talus_faults;

// Where a fault is, and of what kind. Start with `talus_at_value` or `talus_at_key`.
typedef struct {
  const talus_json *node;
  uint32_t offset;
  uint8_t code; // A talus_fault_code, in one byte so that a spot is passed in registers.
  bool is_warning;
} talus_spot;

static inline talus_spot talus_at_value(const talus_json *node) {
  return (talus_spot){.node = node, .offset = node->offset};
}

static inline talus_spot talus_at_key(const talus_json *node) {
  return (talus_spot){.node = node, .offset = node->key ? node->key_offset : node->offset};
}

static inline talus_spot talus_with_code(talus_fault_code code, talus_spot spot) {
  spot.code = (uint8_t)code;
  return spot;
}

static inline talus_spot talus_as_warning(talus_spot spot) {
  spot.is_warning = true;
  return spot;
}

talus_faults talus_faults_start(talus_heap *heap);
void talus_faults_free(talus_faults *faults);

// `hint` may be empty. Returns the fault, which is valid until the next is added; or NULL if the
// list did not take it. A fault that a derived tree has inherited is listed only once.
talus_fault *talus_faults_add(talus_faults *faults, talus_spot spot, const char *hint,
                              const char *format, ...) TALUS_PRINTF(4, 5);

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

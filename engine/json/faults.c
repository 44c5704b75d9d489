#include "json/faults.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const talus_fault_code_names[TALUS_FAULT_CODE_COUNT] = {
    [TALUS_FAULT_INVALID_VALUE] = "invalid_value",
    [TALUS_FAULT_INVALID_JSON] = "invalid_json",
    [TALUS_FAULT_INVALID_CSV] = "invalid_csv",
    [TALUS_FAULT_PASSED_OVER] = "passed_over",
    [TALUS_FAULT_DROPPED_FIELDS] = "dropped_fields",
    [TALUS_FAULT_MISSING_FIELD] = "missing_field",
    [TALUS_FAULT_UNKNOWN_FIELD] = "unknown_field",
    [TALUS_FAULT_UNKNOWN_EFFECT] = "unknown_effect",
    [TALUS_FAULT_UNKNOWN_NAME] = "unknown_name",
    [TALUS_FAULT_UNKNOWN_ID] = "unknown_id",
    [TALUS_FAULT_REPEATED_ID] = "repeated_id",
    [TALUS_FAULT_FAILED_CHECK] = "failed_check",
    [TALUS_FAULT_NEWER_FORMAT] = "newer_format",
    [TALUS_FAULT_TOO_MANY_FAULTS] = "too_many_faults",
};

talus_faults talus_faults_start(talus_heap *heap) {
  return (talus_faults){.budget = talus_budget_start(heap, talus_default_limits())};
}

static void release_fault(talus_heap *heap, const talus_fault *fault) {
  if (fault->message) talus_string_release(heap, fault->message);
  if (fault->path) talus_string_release(heap, fault->path);
  if (fault->hint) talus_string_release(heap, fault->hint);
}

void talus_faults_free(talus_faults *faults) {
  talus_heap *heap = faults->budget.heap;
  for (size_t i = 0; i < faults->list.count; i++) release_fault(heap, &faults->list.items[i]);
  talus_vector_free(heap, &faults->list);
}

static talus_string *intern(talus_heap *heap, const char *text) {
  return talus_string_intern(heap, text, strlen(text));
}

static talus_fault *add(talus_faults *faults, talus_spot spot, const char *hint,
                        const char *message) {
  talus_heap *heap = faults->budget.heap;
  talus_fault fault = {.document = talus_json_document(spot.node),
                       .origin = talus_json_origin(spot.node),
                       .offset = spot.offset,
                       .order = (uint32_t)faults->list.count,
                       .code = spot.code,
                       .is_warning = spot.is_warning,
                       .message = intern(heap, message),
                       .path = intern(heap, talus_json_path_of(spot.node).text),
                       .hint = intern(heap, hint)};
  if (talus_faults_require(faults, fault.message && fault.path && fault.hint &&
                                       talus_vector_reserve(heap, &faults->list, 1))) {
    faults->list.items[faults->list.count++] = fault;
    faults->error_count += !spot.is_warning;
    return &faults->list.items[fault.order];
  }
  release_fault(heap, &fault);
  return NULL;
}

static bool is_listed(talus_faults *faults, talus_spot spot, const char *message) {
  enum { COMPARISONS_IN_A_STEP = 32 };
  if (!talus_faults_step(faults, faults->list.count / COMPARISONS_IN_A_STEP)) return true;
  const talus_json *origin = talus_json_origin(spot.node);
  for (size_t i = 0; i < faults->list.count; i++) {
    const talus_fault *fault = &faults->list.items[i];
    if (fault->origin == origin && !strcmp(fault->message->bytes, message)) return true;
  }
  return false;
}

talus_fault *talus_faults_add(talus_faults *faults, talus_spot spot, const char *hint,
                              const char *format, ...) {
  // Warnings leave half the list to errors, and never halt it.
  if (faults->is_halted || (spot.is_warning && faults->list.count >= TALUS_MOST_FAULTS / 2))
    return NULL;
  if (faults->list.count == TALUS_MOST_FAULTS) {
    add(faults, talus_with_code(TALUS_FAULT_TOO_MANY_FAULTS, spot), "",
        "there are too many faults to go on");
    faults->is_halted = true;
    return NULL;
  }
  char message[TALUS_ERROR_TEXT_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (talus_json_origin(spot.node) != spot.node && is_listed(faults, spot, message)) return NULL;
  return add(faults, spot, hint, message);
}

talus_hint talus_faults_guess(talus_faults *faults, const talus_string *name, talus_table *known) {
  if (!talus_faults_may_guess(faults)) return (talus_hint){""};
  talus_guess guess = talus_guess_start(name);
  talus_guess_try_keys(&guess, faults->budget.heap, known);
  faults->guess_work += guess.work;
  return talus_guess_hint(&guess);
}

static int compare_faults(const void *first, const void *second) {
  const talus_fault *a = first, *b = second;
  if (a->document != b->document) return a->document->rank < b->document->rank ? -1 : 1;
  if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

void talus_faults_sort(talus_faults *faults) {
  if (faults->list.count)
    qsort(faults->list.items, faults->list.count, sizeof(talus_fault), compare_faults);
}

void talus_fault_raise(const talus_fault *fault, talus_code code) {
  talus_error *error = &fault->document->heap->error;
  talus_error_set(error, code, "%s", fault->message->bytes);
  talus_error_place(error, fault->document, fault->offset, fault->path->bytes, fault->hint->bytes);
}

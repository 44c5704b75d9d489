// A signature: the names by which C knows something that Lua declares, such as an effect.
//
// The two are joined by those names as a dialect is made, so neither side depends on the other's
// order, and a name that only one of them has is an error then.
#ifndef TALUS_DSL_SIGNATURE_H
#define TALUS_DSL_SIGNATURE_H

#include "dsl/type.h"

typedef struct {
  const char *name;
  // The names of its fields, with spaces between, in the order in which C reads their values.
  // Ending with "..." allows others, which C does not read.
  const char *fields;
} talus_signature;

// Gives the next name of `*fields` and moves past it; false at the end.
bool talus_signature_next(const char **fields, const char **name, size_t *length);

// Puts the record's fields in the signature's order. `order`, unless it is NULL, gets each declared
// field's new position. False with `heap->error` set if the names differ.
bool talus_signature_bind(talus_heap *heap, const talus_signature *signature, talus_type *record,
                          uint8_t *order);

// For a name that one side has and the other lacks. Always false.
bool talus_signature_refuse(talus_heap *heap, const char *kind, const char *name, bool is_declared);

#endif

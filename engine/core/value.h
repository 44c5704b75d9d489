// Values, keys and nodes: what state is made of.
//
// Strings and nodes are counted. Unless a comment says otherwise, an argument is borrowed and so
// is a result. The numbers in values are finite, within 2^53 of zero, and never negative zero.
#ifndef TALUS_CORE_VALUE_H
#define TALUS_CORE_VALUE_H

#include <math.h>

#include "core/intern.h"

// Up to here a double holds every whole number, so every Lua agrees.
#define TALUS_MAX_WHOLE INT64_C(9007199254740992)

typedef enum {
  TALUS_NIL, // No value. Tables and grids never hold it.
  TALUS_NULL,
  TALUS_FALSE,
  TALUS_TRUE,
  TALUS_NUMBER,
  TALUS_STRING,
  TALUS_TABLE,
  TALUS_GRID,
} talus_kind;

typedef struct talus_table talus_table;
typedef struct talus_grid talus_grid;

// A whole number n as 2n + 1, or the address of a string, so that equal keys are equal words.
typedef uint64_t talus_key;
#define TALUS_NO_KEY ((talus_key)0)

enum { TALUS_HANDLE_BITS = 24 };

// What tables and grids begin with.
//
// `parent` and `key` name the node's parent slot: the one slot that holds it. They own nothing. A
// node that has been removed has no parent. Only while a draft is open (draft.h) can a node be in
// several slots, or be gone from its parent slot.
typedef struct {
  uint32_t references;
  unsigned kind : 3;
  bool is_state : 1;      // The root of a store's state.
  bool is_loose : 1;      // A grid made outside any store, which anyone may write.
  bool is_reached : 1;    // Scratch, for closing a draft.
  bool in_checkpoint : 1; // It was in the state when the checkpoint was taken.
  bool is_object : 1;     // It was JSON's `{}`, and so is no list. Never set in the state.
  unsigned handle : TALUS_HANDLE_BITS; // For the host: its number for the node, or 0.
  talus_table *parent;
  talus_key key;
  // Rises when a table gains or loses a key, and with any write to a grid.
  uint64_t version : 32;
  uint64_t is_clock : 1;
  uint64_t is_hashed : 1;    // Nothing in it has been written since it was last hashed.
  uint64_t has_hash_sum : 1; // It has an entry in the hash cache.
  uint64_t is_mirrored : 1;  // The host has a copy of the table, and must hear of its next write.
  uint64_t is_watched : 1;   // See watch.h.
  // For a table: a Bloom filter of the strings that are its keys, with 1 for those that are not.
  uint64_t absent_keys : TALUS_KEY_FILTER_BITS;
} talus_node;

typedef struct {
  // A talus_kind. It is a whole word, or the compiler would spend code on keeping the padding.
  uint64_t kind;
  union {
    double number;
    talus_string *string;
    talus_node *node;
    talus_table *table;
    talus_grid *grid;
  };
} talus_value;

static inline talus_value talus_nil(void) {
  return (talus_value){.kind = TALUS_NIL};
}

static inline talus_value talus_boolean(bool truth) {
  return (talus_value){.kind = truth ? TALUS_TRUE : TALUS_FALSE};
}

static inline talus_value talus_number(double number) {
  return (talus_value){.kind = TALUS_NUMBER, .number = number + 0.0}; // -0 + 0 is 0.
}

static inline double talus_number_or(talus_value value, double otherwise) {
  return value.kind == TALUS_NUMBER ? value.number : otherwise;
}

static inline talus_value talus_string_value(talus_string *string) {
  return (talus_value){.kind = TALUS_STRING, .string = string};
}

static inline talus_value talus_node_value(talus_node *node) {
  return (talus_value){.kind = node->kind, .node = node};
}

static inline talus_value talus_table_value(talus_table *table) {
  return (talus_value){.kind = TALUS_TABLE, .table = table};
}

static inline talus_value talus_null(void) {
  return (talus_value){.kind = TALUS_NULL};
}

// Copies a value field by field. If the fields have just been written, reading both at once would
// stall the processor.
static inline void talus_assign(talus_value *to, const talus_value *from) {
  to->kind = from->kind;
  to->number = from->number;
}

// Nil or null.
static inline bool talus_is_nothing(talus_value value) {
  return value.kind <= TALUS_NULL;
}

static inline bool talus_is_node(talus_value value) {
  return value.kind >= TALUS_TABLE;
}

// NULL unless it is a table.
static inline talus_table *talus_table_in(talus_value value) {
  return value.kind == TALUS_TABLE ? value.table : NULL;
}

// NULL unless it is a string.
static inline talus_string *talus_string_in(talus_value value) {
  return value.kind == TALUS_STRING ? value.string : NULL;
}

// False for NaN too.
static inline bool talus_is_storable(double number) {
  return fabs(number) <= (double)TALUS_MAX_WHOLE;
}

static inline bool talus_is_whole(double number) {
  return talus_is_storable(number) && number == (double)(int64_t)number;
}

// Equal scalars, or the very same node.
static inline bool talus_same(talus_value a, talus_value b) {
  if (a.kind != b.kind) return false;
  if (a.kind == TALUS_NUMBER) return a.number == b.number;
  if (a.kind == TALUS_STRING) return a.string == b.string;
  return !talus_is_node(a) || a.node == b.node;
}

// For talus_release.
void talus_node_destroy(talus_heap *heap, talus_node *node);

static inline talus_value talus_retain(talus_value value) {
  if (value.kind == TALUS_STRING) {
    value.string->references++;
  } else if (talus_is_node(value)) {
    value.node->references++;
  }
  return value;
}

static inline void talus_node_release(talus_heap *heap, talus_node *node) {
  if (--node->references == 0) talus_node_destroy(heap, node);
}

static inline void talus_release(talus_heap *heap, talus_value value) {
  if (value.kind == TALUS_STRING) {
    talus_string_release(heap, value.string);
  } else if (talus_is_node(value)) {
    talus_node_release(heap, value.node);
  }
}

static inline talus_key talus_whole_key(int64_t whole) {
  return (talus_key)whole * 2 + 1;
}

static inline talus_key talus_string_key(const talus_string *string) {
  return (uintptr_t)string;
}

static inline bool talus_key_is_whole(talus_key key) {
  return key & 1;
}

static inline int64_t talus_key_whole(talus_key key) {
  return (int64_t)(key - 1) / 2;
}

static inline talus_string *talus_key_string(talus_key key) {
  return (talus_string *)(uintptr_t)key;
}

static inline talus_value talus_key_value(talus_key key) {
  if (talus_key_is_whole(key)) return talus_number((double)talus_key_whole(key));
  return talus_string_value(talus_key_string(key));
}

// TALUS_NO_KEY unless it is a string or a whole number.
static inline talus_key talus_key_of(talus_value value) {
  if (value.kind == TALUS_STRING) return talus_string_key(value.string);
  return value.kind == TALUS_NUMBER && talus_is_whole(value.number)
             ? talus_whole_key((int64_t)value.number)
             : TALUS_NO_KEY;
}

static inline talus_key talus_key_retain(talus_key key) {
  if (key && !talus_key_is_whole(key)) talus_key_string(key)->references++;
  return key;
}

static inline void talus_key_release(talus_heap *heap, talus_key key) {
  if (key && !talus_key_is_whole(key)) talus_string_release(heap, talus_key_string(key));
}

// The order of iteration: whole numbers ascending, then strings by bytes.
int talus_key_compare(talus_key a, talus_key b);

// Puts `.name`, `[3]` or `["two words"]` in front of the error's path.
TALUS_COLD void talus_error_prepend_key(talus_error *error, talus_key key);

#endif

// A JSON document: a tree of nodes that know where they were written.
//
// The nodes are one array, each followed by all that it contains. They never move once the document
// has been read.
//
// A derived tree is put together from nodes of documents, as when a mod patches an entry. It is
// laid out in the same way, and borrows its strings. Each of its nodes has an origin: the written
// node that it is a copy of, and that faults point to.
#ifndef TALUS_JSON_DOCUMENT_H
#define TALUS_JSON_DOCUMENT_H

#include "core/budget.h"
#include "core/table.h"
#include "core/text.h"

typedef struct talus_document talus_document;

typedef enum {
  TALUS_JSON_NULL = TALUS_NULL,
  TALUS_JSON_FALSE = TALUS_FALSE,
  TALUS_JSON_TRUE = TALUS_TRUE,
  TALUS_JSON_NUMBER = TALUS_NUMBER, // Any finite one.
  TALUS_JSON_STRING = TALUS_STRING,
  TALUS_JSON_LIST,
  TALUS_JSON_OBJECT,
  TALUS_JSON_DOCUMENT, // The first node, which stands above the root.
  TALUS_JSON_DERIVED,  // The same, of a derived tree. Its `note` is the array of origins.
} talus_json_kind;

// It owns its strings.
typedef struct {
  talus_json_kind kind;
  uint32_t size;   // Itself and all within it.
  uint32_t count;  // Of its own items or members.
  uint32_t parent; // How many nodes back that is.
  uint32_t offset; // In the text.
  union {
    uint32_t key_offset;
    uint32_t position; // In a list, from 0.
  };
  talus_string *key; // NULL unless it is in an object.
  union {
    double number;
    talus_string *string;
    talus_document *document;
  };
  const void *note; // For the document's owner.
} talus_json;

typedef struct {
  uint32_t offset, line, column; // The last two count from 1, and a column is a character.
} talus_place;

// A cell of a CSV file that is not blank.
typedef struct {
  uint32_t offset, length; // Of its text, without the quotes and blanks around that.
  uint32_t row, column;    // From 1, as a spreadsheet counts them.
  uint32_t row_width;      // How many cells its row has, blank ones included.
  bool is_quoted;          // If so, each quote in its text is doubled.
} talus_cell;

struct talus_document {
  talus_heap *heap;
  talus_string *name; // NULL if it has none.
  size_t rank;        // Among the documents of its owner.
  talus_buffer text;  // UTF-8, with a NUL after its end. No items if it was made from a value.
  TALUS_VECTOR(talus_json) nodes;
  TALUS_VECTOR(talus_place) landmarks; // Filled as places are asked for.
  TALUS_VECTOR(talus_cell) cells;      // Of a CSV file, in order.
  bool is_save;  // It has room for the largest and deepest state, with what goes around that.
  bool is_whole; // False if reading had to stop.
};

// NULL with `heap->error` set. `name` is borrowed.
talus_document *talus_document_new(talus_heap *heap, talus_string *name);
void talus_document_free(talus_document *document);

// Adds a null to the container that has that number, which is 0 for the root. Takes over `key`.
// Returns the new node's number, or 0 with `heap->error` set. Whoever adds to a container sets its
// size afterwards.
uint32_t talus_document_add(talus_document *document, uint32_t container, talus_string *key);

// Fills a new document from a value. On failure, sets `heap->error`.
bool talus_document_describe(talus_document *document, talus_value value);

static inline talus_json *talus_document_root(const talus_document *document) {
  return &document->nodes.items[1];
}

// The node itself, unless it is in a derived tree.
const talus_json *talus_json_origin(const talus_json *node);

// Of its origin.
talus_document *talus_json_document(const talus_json *node);

static inline bool talus_json_is_container(const talus_json *node) {
  return node->kind >= TALUS_JSON_LIST;
}

// Lua and many encoders can't tell an empty list from an empty object, so either serves as both.
static inline bool talus_json_is(const talus_json *node, talus_json_kind kind) {
  return node->kind == kind ||
         (kind >= TALUS_JSON_LIST && talus_json_is_container(node) && !node->count);
}

// A scalar's value, borrowed; nil for a container or NULL.
static inline talus_value talus_json_scalar(const talus_json *node) {
  if (!node || talus_json_is_container(node)) return talus_nil();
  if (node->kind == TALUS_JSON_STRING) return talus_string_value(node->string);
  return (talus_value){.kind = (talus_kind)node->kind, .number = node->number};
}

// A loop over what a node holds. The node may be NULL.
#define TALUS_JSON_EACH(child, node)                                                               \
  for (const talus_json *child##_of = (node), *(child) = child##_of ? child##_of + 1 : NULL;       \
       child##_of && (child) < child##_of + child##_of->size; (child) += (child)->size)

// NULL if the node is NULL, or has no such member.
static inline const talus_json *talus_json_member(const talus_json *node, const talus_string *key) {
  if (!node) return NULL;
  const talus_json *member = node + 1;
  for (uint32_t left = node->count; left; left--, member += member->size) {
    if (member->key == key) return member;
  }
  return NULL;
}

// The same, but a null counts as no member.
static inline const talus_json *talus_json_field(const talus_json *node, const talus_string *key) {
  const talus_json *member = talus_json_member(node, key);
  return member && member->kind != TALUS_JSON_NULL ? member : NULL;
}

// As an error quotes it: `3`, `"text"`, `null`, `a list`.
talus_excerpt talus_json_quote(const talus_json *node);
talus_excerpt talus_json_quote_value(talus_value value);

// What JSON has no form for.
#define talus_fail_mixed_keys(error)                                                               \
  talus_fail(error, TALUS_INVALID_VALUE,                                                           \
             "a table must be a list with no gaps, or have only strings as keys; for a null in a " \
             "list, write talus.null")
#define talus_fail_grid_in_json(error)                                                             \
  talus_fail(error, TALUS_INVALID_VALUE, "JSON has no form for a grid; use grid:read()")

#endif

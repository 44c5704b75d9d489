// Dice notation, parsed once into a flat program that roll.h runs.
#ifndef TALUS_CORE_NOTATION_H
#define TALUS_CORE_NOTATION_H

#include "core/text.h"
#include "core/value.h"

enum {
  TALUS_MAX_DICE = 10000,
  TALUS_MAX_SIDES = 1000000,
  TALUS_MAX_BRACKETS = 100,
  TALUS_MAX_MATCHES = 64, // Of suffixes in a row. Each die is held against them all for one step.
  TALUS_MAX_GROUP = 32,   // Of the rolls in braces.
  TALUS_MAX_VARIABLES = 32,
  TALUS_NOTATION_STACK = 256,
  TALUS_OPEN_END = 96, // An open-ended percentile goes on from this face up.
};

// Operations are in postfix order. A term is its DICE, then its suffixes, then SUM or COUNT.
typedef enum {
  TALUS_OP_NUMBER,
  TALUS_OP_VARIABLE, // As a number.
  TALUS_OP_ADD,
  TALUS_OP_SUBTRACT,
  TALUS_OP_MULTIPLY,
  TALUS_OP_MAX,
  TALUS_OP_MIN,
  TALUS_OP_DIVIDE_DOWN, // `amount` is the column of each of these three.
  TALUS_OP_DIVIDE_UP,
  TALUS_OP_DIVIDE_NEAREST,
  TALUS_OP_NEGATE,
  TALUS_OP_ABS,
  TALUS_OP_GROUP, // Of `amount` totals, the sum of the ranks from `low` up to `high`. 0 is lowest.
  TALUS_OP_LABEL, // Its name is the text from `low` up to `high`, and `amount` is its sign.
  TALUS_OP_FACE,  // Those of a die with faces of its own are joined to its DICE.
  TALUS_OP_PLAIN_DICE, // A whole term, with no suffix.
  TALUS_OP_DICE,
  TALUS_OP_KEEP_HIGHEST,
  TALUS_OP_KEEP_LOWEST,
  TALUS_OP_DROP_HIGHEST,
  TALUS_OP_DROP_LOWEST,
  TALUS_OP_EXPLODE,
  TALUS_OP_EXPLODE_ONCE,
  TALUS_OP_PENETRATE,
  TALUS_OP_COMPOUND,
  TALUS_OP_REROLL,
  TALUS_OP_REROLL_ONCE,
  TALUS_OP_CLAMP,
  TALUS_OP_OPEN_ENDED,
  TALUS_OP_SUM,
  TALUS_OP_COUNT, // A die scores the `amount` of each joined match that it meets.
} talus_opcode;

typedef struct {
  talus_opcode code;
  uint32_t joined;   // So many that follow only add matches to this suffix, as r5 does in `d6r1r5`.
  int64_t amount;    // The number; or how many dice to draw, keep or drop.
  int64_t low, high; // The faces of the dice; or the faces that match.
  size_t start, end; // Of its text. Only dice have a start.
} talus_op;

static inline const talus_op *talus_op_next(const talus_op *op) {
  return op + 1 + op->joined;
}

static inline bool talus_op_matches(const talus_op *op, int64_t value) {
  for (const talus_op *end = talus_op_next(op); op < end; op++) {
    if (value >= op->low && value <= op->high) return true;
  }
  return false;
}

static inline int64_t talus_op_score(const talus_op *op, int64_t value) {
  int64_t score = 0;
  for (const talus_op *end = talus_op_next(op); op < end; op++)
    score += value >= op->low && value <= op->high ? op->amount : 0;
  return score;
}

static inline int64_t talus_op_clamp(const talus_op *op, int64_t value) {
  return value < op->low ? op->low : value > op->high ? op->high : value;
}

static inline bool talus_op_selects(const talus_op *op) {
  return op->code >= TALUS_OP_KEEP_HIGHEST && op->code <= TALUS_OP_DROP_LOWEST;
}

static inline bool talus_op_adds_dice(const talus_op *op) {
  return op->code >= TALUS_OP_EXPLODE && op->code <= TALUS_OP_PENETRATE;
}

// Its name, as a part of the text.
typedef struct {
  size_t start, length;
} talus_variable;

typedef struct {
  TALUS_VECTOR(talus_op) ops;
  TALUS_VECTOR(talus_variable) variables; // Each is listed once.
} talus_notation;

// With variables, `values` has one for each; or is NULL, and then the result only lists them and
// must not be rolled. So such notation is parsed again for its values, which are checked as if they
// had been written.
//
// On failure `heap->error` has the column and the reason, and there is nothing to free.
bool talus_notation_parse(talus_heap *heap, const talus_string *text, const talus_value *values,
                          talus_notation *notation);
void talus_notation_free(talus_heap *heap, talus_notation *notation);

// For the operations from ADD to DIVIDE_NEAREST. False for a division by zero, or if the result
// would be more than 2^53 from zero.
bool talus_notation_combine(talus_opcode code, int64_t a, int64_t b, int64_t *result);

// Says why that has failed, for what the parser could not rule out. Always false.
bool talus_notation_refuse_result(talus_heap *heap, const talus_op *op);

// Writes the notation that rolls each term twice.
bool talus_notation_double(talus_heap *heap, const talus_notation *notation,
                           const talus_string *text, talus_buffer *out);

#endif

// Dice notation, parsed once into a flat program that roll.h runs.
#ifndef TALUS_CORE_NOTATION_H
#define TALUS_CORE_NOTATION_H

#include "core/heap.h"

enum {
  TALUS_MAX_DICE = 10000,
  TALUS_MAX_SIDES = 1000000,
  TALUS_MAX_BRACKETS = 100,
  TALUS_MAX_MATCHES = 64, // Of suffixes in a row. Each die is held against them all for one step.
  // Each level of brackets can leave a sum and a product waiting.
  TALUS_NOTATION_STACK = 2 * (TALUS_MAX_BRACKETS + 1) + 1,
  TALUS_OPEN_END = 96, // An open-ended percentile goes on from this face up.
};

// Operations are in postfix order. A term is its DICE, then its suffixes, then SUM or COUNT.
typedef enum {
  TALUS_OP_NUMBER,
  TALUS_OP_ADD,
  TALUS_OP_SUBTRACT,
  TALUS_OP_MULTIPLY,
  TALUS_OP_NEGATE,
  TALUS_OP_PLAIN_DICE, // A whole term, with no suffix.
  TALUS_OP_DICE,
  TALUS_OP_KEEP_HIGHEST,
  TALUS_OP_KEEP_LOWEST,
  TALUS_OP_DROP_HIGHEST,
  TALUS_OP_DROP_LOWEST,
  TALUS_OP_EXPLODE,
  TALUS_OP_COMPOUND,
  TALUS_OP_REROLL,
  TALUS_OP_REROLL_ONCE,
  TALUS_OP_OPEN_ENDED,
  TALUS_OP_SUM,
  TALUS_OP_COUNT,
} talus_opcode;

typedef struct {
  talus_opcode code;
  uint32_t joined;   // So many that follow only add matches to this suffix, as r5 does in `d6r1r5`.
  int64_t amount;    // The number; or how many dice to draw, keep or drop.
  int64_t low, high; // The faces of the dice; or the faces that match.
  size_t end;        // Where its text ends.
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

typedef struct {
  TALUS_VECTOR(talus_op) ops;
} talus_notation;

// On failure `heap->error` has the column and the reason, and there is nothing to free.
bool talus_notation_parse(talus_heap *heap, const char *text, size_t length,
                          talus_notation *notation);
void talus_notation_free(talus_heap *heap, talus_notation *notation);

// One of ADD, SUBTRACT and MULTIPLY. False if the result would be more than 2^53 from zero.
bool talus_notation_combine(talus_opcode code, int64_t a, int64_t b, int64_t *result);

#endif

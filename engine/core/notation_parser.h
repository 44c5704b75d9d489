// The parser of dice notation is in three parts:
//
//   notation_tokens.c  reads words, numbers and variables, and refuses
//   notation_term.c    reads dice and their suffixes
//   notation_sum.c     reads the arithmetic that joins them
//
// A call that returns false has set `heap->error`.
#ifndef TALUS_CORE_NOTATION_PARSER_H
#define TALUS_CORE_NOTATION_PARSER_H

#include "core/notation.h"

typedef struct {
  int64_t low, high;
} talus_range;

typedef struct {
  talus_heap *heap;
  const char *text;
  size_t length, at;
  const talus_value *values;
  talus_notation *notation;
  int64_t dice;
  int brackets;
  size_t counted, characters; // So many bytes at the start of the text are so many characters.
  talus_opcode rounding; // That of the `ceil`, `floor` or `round` that it is within; or NUMBER.
} talus_parser;

// What is known of a part of the notation that has been read.
typedef struct {
  size_t first;        // Its position among the operations.
  talus_range total;   // Explosions may pass it.
  int64_t denominator; // Where division is exact, its value is its total over this.
  talus_range label;   // Its text, if it waits for the value to be whole.
  bool has_dice;
  bool is_unknown; // It has a variable with no value, so nothing is made of its total.
  bool is_rounded; // It has been divided by dice, which can't be done exactly.
} talus_operand;

// notation_tokens.c

bool talus_parser_refuse(talus_parser *p, size_t at, const char *reason);

// In characters, from 1.
size_t talus_parser_column(talus_parser *p, size_t at);

bool talus_parser_emit(talus_parser *p, talus_opcode code, int64_t amount, talus_range faces);

// Where the next token starts; and its first character, in lower case.
size_t talus_parser_next(const talus_parser *p);
char talus_parser_peek(const talus_parser *p);

bool talus_parser_accept(talus_parser *p, const char *word);
bool talus_parse_number(talus_parser *p, const char *if_missing, int64_t *number);

// After the `@`. With no values it gives 1.
bool talus_parse_variable(talus_parser *p, int64_t *number);

// notation_term.c

// After the `d`. The operand is the count, whose operations the term replaces.
bool talus_parse_term(talus_parser *p, size_t start, talus_operand *operand);

// The `kh` and the like after a group of that many rolls: the ranks that they leave.
bool talus_parse_group_ranks(talus_parser *p, int64_t count, talus_range *ranks);

// Says why the text can't go on as it does.
bool talus_parser_refuse_leftover(talus_parser *p, const char *otherwise);

// notation_sum.c

bool talus_parse_sum(talus_parser *p, talus_operand *sum);

// A number, a variable, or a sum of those in brackets. It may set `*is_unknown`.
bool talus_parse_amount(talus_parser *p, const char *if_missing, int64_t *amount, bool *is_unknown);

// The value of an operand that may have no dice. Its operations are taken away.
bool talus_parser_take_constant(talus_parser *p, const talus_operand *operand, size_t at,
                                int64_t *value);

#endif

#include <inttypes.h>
#include <stdlib.h>

#include "core/notation_parser.h"
#include "core/number.h"

static bool check_stack(talus_parser *p) {
  const talus_op *op = p->notation->ops.items, *end = op + p->notation->ops.count;
  for (int64_t height = 0; op < end; op = talus_op_next(op)) {
    const talus_opcode code = op->code;
    height += code <= TALUS_OP_VARIABLE || code == TALUS_OP_PLAIN_DICE || code == TALUS_OP_DICE;
    height -= code >= TALUS_OP_ADD && code <= TALUS_OP_DIVIDE_NEAREST;
    height -= code == TALUS_OP_GROUP ? op->amount - 1 : 0;
    if (height > TALUS_NOTATION_STACK)
      return talus_parser_refuse(p, op->end - 1, "too many groups and functions are open here");
  }
  return true;
}

bool talus_notation_parse(talus_heap *heap, const talus_string *text, const talus_value *values,
                          talus_notation *notation) {
  *notation = (talus_notation){0};
  talus_parser p = {.heap = heap,
                    .text = text->bytes,
                    .length = text->length,
                    .values = values,
                    .notation = notation};
  talus_operand sum;
  const bool ok = talus_parse_sum(&p, &sum) &&
                  (talus_parser_next(&p) == p.length ||
                   talus_parser_refuse_leftover(
                       &p, "expected +, -, *, / or a suffix such as kh, dl, ! or r")) &&
                  check_stack(&p);
  if (!ok) talus_notation_free(heap, notation);
  return ok;
}

void talus_notation_free(talus_heap *heap, talus_notation *notation) {
  talus_vector_free(heap, &notation->ops);
  talus_vector_free(heap, &notation->variables);
}

static int64_t divide_down(int64_t a, int64_t b) {
  return a / b - (a % b && (a < 0) != (b < 0));
}

bool talus_notation_combine(talus_opcode code, int64_t a, int64_t b, int64_t *result) {
  if (code == TALUS_OP_MULTIPLY && b && llabs(a) > TALUS_MAX_WHOLE / llabs(b)) return false;
  if (code >= TALUS_OP_DIVIDE_DOWN && !b) return false;
  switch (code) {
  case TALUS_OP_ADD: *result = a + b; break;
  case TALUS_OP_SUBTRACT: *result = a - b; break;
  case TALUS_OP_MULTIPLY: *result = a * b; break;
  case TALUS_OP_MAX: *result = a > b ? a : b; break;
  case TALUS_OP_MIN: *result = a < b ? a : b; break;
  case TALUS_OP_DIVIDE_DOWN: *result = divide_down(a, b); break;
  case TALUS_OP_DIVIDE_UP: *result = -divide_down(-a, b); break;
  default: *result = divide_down(2 * a + b, 2 * b);
  }
  return llabs(*result) <= TALUS_MAX_WHOLE;
}

bool talus_notation_refuse_result(talus_heap *heap, const talus_op *op) {
  if (op->code < TALUS_OP_DIVIDE_DOWN || op->code > TALUS_OP_DIVIDE_NEAREST)
    return talus_fail(&heap->error, TALUS_LIMIT_EXCEEDED,
                      "the total of a roll passed 2^53; use smaller numbers");
  talus_error_set(&heap->error, TALUS_INVALID_NOTATION,
                  "a roll divides by zero, at column %" PRId64 "; use max(1, ...)", op->amount);
  heap->error.column = (size_t)op->amount;
  return false;
}

// A term that keeps or drops, or whose count is worked out, is written twice.
static bool add_doubled(talus_heap *heap, const talus_op *dice, const talus_op *last,
                        const char *text, talus_buffer *out) {
  size_t rest = dice->start;
  while (talus_is_digit(text[rest])) rest++;
  bool is_repeated = rest == dice->start && (text[rest] | 0x20) != 'd';
  for (const talus_op *op = dice; op < last; op++) is_repeated |= talus_op_selects(op);
  if (!is_repeated)
    return talus_buffer_add_text(heap, out, talus_numeral_of(2 * (double)dice->amount).text) &&
           talus_buffer_add(heap, out, text + rest, last->end - rest);
  const size_t length = last->end - dice->start;
  return talus_buffer_add_text(heap, out, "(") &&
         talus_buffer_add(heap, out, text + dice->start, length) &&
         talus_buffer_add_text(heap, out, "+") &&
         talus_buffer_add(heap, out, text + dice->start, length) &&
         talus_buffer_add_text(heap, out, ")");
}

bool talus_notation_double(talus_heap *heap, const talus_notation *notation,
                           const talus_string *text, talus_buffer *out) {
  size_t copied = 0;
  const talus_op *op = notation->ops.items, *end = op + notation->ops.count;
  for (; op < end; op = talus_op_next(op)) {
    if (op->code != TALUS_OP_PLAIN_DICE && op->code != TALUS_OP_DICE) continue;
    const talus_op *dice = op;
    while (dice->code == TALUS_OP_DICE && op->code < TALUS_OP_SUM) op = talus_op_next(op);
    const talus_op *last = op->code == TALUS_OP_COUNT ? op + op->joined : op;
    if (!talus_buffer_add(heap, out, text->bytes + copied, dice->start - copied) ||
        !add_doubled(heap, dice, last, text->bytes, out))
      return false;
    copied = last->end;
  }
  return talus_buffer_add(heap, out, text->bytes + copied, text->length - copied);
}

// Every total is whole. Within `ceil`, `floor` and `round`, where division is exact, an operand has
// a denominator. That is known from the text, so the parser scales the totals to match.
#include <stdlib.h>
#include <string.h>

#include "core/notation_parser.h"

static bool refuse_overflow(talus_parser *p, size_t at) {
  return talus_parser_refuse(p, at,
                             "the total could pass 2^53, beyond which numbers are not exact");
}

static talus_operand constant(const talus_parser *p, int64_t value) {
  return (talus_operand){
      .first = p->notation->ops.count, .total = {value, value}, .denominator = 1};
}

// The extremes of the result are among those of its operands' extremes.
static bool bound_result(talus_parser *p, talus_opcode code, size_t at, talus_operand *left,
                         const talus_operand *right) {
  left->has_dice |= right->has_dice;
  left->is_unknown |= right->is_unknown;
  if (code >= TALUS_OP_DIVIDE_DOWN && !right->is_unknown && right->total.low <= 0 &&
      right->total.high >= 0)
    return talus_parser_refuse(
        p, at, right->has_dice ? "it could divide by zero; use max(1, ...)" : "it divides by zero");
  talus_range result = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; corner++) {
    int64_t value = 1;
    if (!left->is_unknown &&
        !talus_notation_combine(code, corner & 1 ? left->total.high : left->total.low,
                                corner & 2 ? right->total.high : right->total.low, &value))
      return refuse_overflow(p, at);
    if (value < result.low) result.low = value;
    if (value > result.high) result.high = value;
  }
  left->total = result;
  return true;
}

static bool emit_binary(talus_parser *p, talus_opcode code, size_t at, talus_operand *left,
                        const talus_operand *right) {
  const size_t column = code >= TALUS_OP_DIVIDE_DOWN ? talus_parser_column(p, at) : 0;
  return bound_result(p, code, at, left, right) &&
         talus_parser_emit(p, code, (int64_t)column, left->total);
}

// Multiplies the total of an operand whose operations end at `end`.
static bool scale(talus_parser *p, talus_operand *operand, size_t end, int64_t factor, size_t at) {
  if (factor == 1) return true;
  const talus_operand by = constant(p, factor);
  if (!talus_parser_emit(p, TALUS_OP_NUMBER, factor, by.total) ||
      !emit_binary(p, TALUS_OP_MULTIPLY, at, operand, &by))
    return false;
  talus_op *ops = p->notation->ops.items;
  const talus_op added[] = {ops[by.first], ops[by.first + 1]};
  memmove(ops + end + 2, ops + end, (by.first - end) * sizeof *ops);
  memcpy(ops + end, added, sizeof added);
  return true;
}

static bool multiply_denominator(talus_parser *p, int64_t *denominator, int64_t by, size_t at) {
  return talus_notation_combine(TALUS_OP_MULTIPLY, *denominator, by, denominator) ||
         refuse_overflow(p, at);
}

static bool require_exact(talus_parser *p, const talus_operand *operand, size_t at) {
  return !operand->is_rounded ||
         talus_parser_refuse(p, at,
                             "within ceil, floor or round, a division by dice must come last; do "
                             "the rest outside the brackets");
}

// Gives operands that follow each other the same denominator.
static bool align(talus_parser *p, talus_operand *operands, size_t count, size_t at) {
  int64_t common = 1;
  for (size_t i = 0; i < count; i++) {
    if (operands[i].label.high)
      return talus_parser_refuse(p, (size_t)operands[i].label.low - 1,
                                 "this would label a fraction; round it by itself");
    if (!require_exact(p, &operands[i], at) ||
        (common % operands[i].denominator &&
         !multiply_denominator(p, &common, operands[i].denominator, at)))
      return false;
  }
  for (size_t i = count; i--;) {
    const size_t end = i + 1 < count ? operands[i + 1].first : p->notation->ops.count;
    if (!scale(p, &operands[i], end, common / operands[i].denominator, at)) return false;
    operands[i].denominator = common;
  }
  return true;
}

static void negate_labels(talus_parser *p, const talus_operand *operand) {
  talus_op *ops = p->notation->ops.items;
  for (size_t i = operand->first; i < p->notation->ops.count; i++) {
    if (ops[i].code == TALUS_OP_LABEL) ops[i].amount = -ops[i].amount;
  }
}

bool talus_parser_take_constant(talus_parser *p, const talus_operand *operand, size_t at,
                                int64_t *value) {
  if (operand->has_dice)
    return talus_parser_refuse(p, at,
                               "dice can't stand here; roll them first, and use a @variable");
  if (!operand->is_unknown && operand->total.low % operand->denominator)
    return talus_parser_refuse(p, at, "this must be a whole number; round it by itself");
  *value = operand->is_unknown ? 1 : operand->total.low / operand->denominator;
  p->notation->ops.count = operand->first;
  return true;
}

static bool open_bracket(talus_parser *p) {
  return ++p->brackets <= TALUS_MAX_BRACKETS ||
         talus_parser_refuse(p, p->at - 1, "brackets nest at most 100 deep");
}

static bool close_bracket(talus_parser *p, const char *bracket) {
  p->brackets--;
  return talus_parser_accept(p, bracket) ||
         talus_parser_refuse_leftover(p, *bracket == ')' ? "expected a closing bracket"
                                                         : "expected a comma or a closing brace");
}

static bool parse_rounding(talus_parser *p, talus_opcode code, size_t at, talus_operand *operand) {
  const talus_opcode outer = p->rounding;
  p->rounding = code;
  if (!talus_parse_sum(p, operand)) return false;
  p->rounding = outer;
  const talus_operand by = constant(p, operand->denominator);
  operand->denominator = 1;
  operand->is_rounded = false;
  return by.total.low == 1 || (talus_parser_emit(p, TALUS_OP_NUMBER, by.total.low, by.total) &&
                               emit_binary(p, code, at, operand, &by));
}

static bool parse_abs(talus_parser *p, talus_opcode code, size_t at, talus_operand *operand) {
  if (!talus_parse_sum(p, operand) || !require_exact(p, operand, at)) return false;
  const int64_t low = operand->total.low, high = operand->total.high;
  operand->total.low = low > 0 ? low : high < 0 ? -high : 0;
  operand->total.high = -low > high ? -low : high;
  return talus_parser_emit(p, code, 0, operand->total);
}

static bool parse_extreme(talus_parser *p, talus_opcode code, size_t at, talus_operand *operand) {
  talus_operand pair[2];
  if (!talus_parse_sum(p, pair)) return false;
  if (talus_parser_peek(p) == ')')
    return talus_parser_refuse(p, at,
                               "max and min take two rolls or more, as in max(1, 1d4-2); for the "
                               "best die write kh1");
  while (talus_parser_accept(p, ",")) {
    if (!talus_parse_sum(p, pair + 1) || !align(p, pair, 2, at) ||
        !emit_binary(p, code, at, pair, pair + 1))
      return false;
  }
  *operand = pair[0];
  return true;
}

// The rolls have been read, and `rolls[0]` becomes the group.
static bool finish_group(talus_parser *p, talus_operand *rolls, size_t count, size_t at) {
  talus_range ranks;
  if (!close_bracket(p, "}") || !align(p, rolls, count, at) ||
      !talus_parse_group_ranks(p, (int64_t)count, &ranks))
    return false;
  const bool keeps_all = ranks.high - ranks.low == (int64_t)count;
  for (size_t i = 1; i < count; i++) {
    if (keeps_all && !emit_binary(p, TALUS_OP_ADD, at, rolls, &rolls[i])) return false;
    rolls->is_unknown |= rolls[i].is_unknown;
    if (keeps_all) continue;
    if (rolls[i].total.low < rolls->total.low) rolls->total.low = rolls[i].total.low;
    if (rolls[i].total.high > rolls->total.high) rolls->total.high = rolls[i].total.high;
  }
  // Its total is only bounded, so it can't stand for a constant.
  rolls->has_dice = true;
  const talus_operand kept = constant(p, ranks.high - ranks.low);
  return keeps_all || (bound_result(p, TALUS_OP_MULTIPLY, at, rolls, &kept) &&
                       talus_parser_emit(p, TALUS_OP_GROUP, (int64_t)count, ranks));
}

// Groups may nest deeply, so their rolls are kept off the C stack.
static bool parse_group(talus_parser *p, size_t at, talus_operand *group) {
  talus_operand *rolls = talus_heap_allocate(p->heap, TALUS_MAX_GROUP * sizeof *rolls);
  if (!rolls) return false;
  size_t count = 0;
  bool ok = open_bracket(p);
  while (ok && (!count || talus_parser_accept(p, ","))) {
    ok = count < TALUS_MAX_GROUP ? talus_parse_sum(p, &rolls[count++])
                                 : talus_parser_refuse(p, p->at, "a group has at most 32 rolls");
  }
  ok = ok && finish_group(p, rolls, count, at);
  if (ok) *group = rolls[0];
  talus_heap_free(p->heap, rolls, TALUS_MAX_GROUP * sizeof *rolls);
  return ok;
}

// A number, a variable, or a sum in brackets.
static bool parse_simple(talus_parser *p, const char *if_missing, talus_operand *operand) {
  if (talus_parser_accept(p, "("))
    return open_bracket(p) && talus_parse_sum(p, operand) && close_bracket(p, ")");
  const bool is_variable = talus_parser_accept(p, "@");
  int64_t number;
  if (!(is_variable ? talus_parse_variable(p, &number)
                    : talus_parse_number(p, if_missing, &number)))
    return false;
  *operand = constant(p, number);
  operand->is_unknown = is_variable && !p->values;
  return talus_parser_emit(p, is_variable ? TALUS_OP_VARIABLE : TALUS_OP_NUMBER, number,
                           operand->total);
}

bool talus_parse_amount(talus_parser *p, const char *if_missing, int64_t *amount,
                        bool *is_unknown) {
  const size_t start = talus_parser_next(p);
  const talus_opcode outer = p->rounding;
  talus_operand operand;
  p->rounding = TALUS_OP_NUMBER;
  if (!parse_simple(p, if_missing, &operand)) return false;
  p->rounding = outer;
  *is_unknown |= operand.is_unknown;
  return talus_parser_take_constant(p, &operand, start, amount);
}

// What may stand before a `d`.
static bool parse_value(talus_parser *p, size_t start, talus_operand *operand) {
  static const struct {
    const char *name;
    talus_opcode code;
    bool (*parse)(talus_parser *p, talus_opcode code, size_t at, talus_operand *operand);
  } functions[] = {
      {"floor", TALUS_OP_DIVIDE_DOWN, parse_rounding},
      {"ceil", TALUS_OP_DIVIDE_UP, parse_rounding},
      {"round", TALUS_OP_DIVIDE_NEAREST, parse_rounding},
      {"abs", TALUS_OP_ABS, parse_abs},
      {"max", TALUS_OP_MAX, parse_extreme},
      {"min", TALUS_OP_MIN, parse_extreme},
  };
  const char next = talus_parser_peek(p);
  if (next == 'd') {
    *operand = constant(p, 1);
    return true;
  }
  for (size_t i = 0; talus_is_letter(next) && i < sizeof functions / sizeof *functions; i++) {
    if (!talus_parser_accept(p, functions[i].name)) continue;
    if (!talus_parser_accept(p, "("))
      return talus_parser_refuse(p, talus_parser_next(p), "expected an opening bracket");
    return open_bracket(p) && functions[i].parse(p, functions[i].code, start, operand) &&
           close_bracket(p, ")");
  }
  return parse_simple(p, "expected dice or a number, such as 2d6 or 3", operand);
}

static bool parse_atom(talus_parser *p, talus_operand *operand) {
  const size_t start = talus_parser_next(p);
  if (talus_parser_accept(p, "{")) return parse_group(p, start, operand);
  if (!parse_value(p, start, operand)) return false;
  return operand->has_dice || !talus_parser_accept(p, "d") || talus_parse_term(p, start, operand);
}

static bool take_label(talus_parser *p, talus_operand *operand, talus_range label) {
  if (!label.high) return true;
  if (operand->label.high)
    return talus_parser_refuse(p, (size_t)label.low - 1, "a product has only one label");
  operand->label = label;
  return true;
}

static bool parse_label(talus_parser *p, talus_operand *operand) {
  if (!talus_parser_accept(p, "[")) return true;
  const size_t bracket = p->at - 1, start = talus_parser_next(p);
  size_t end = start;
  for (p->at = start; p->at < p->length && (unsigned char)p->text[p->at] >= ' ' &&
                      !strchr("[]\x7F", p->text[p->at]);
       p->at++) {
    if (p->text[p->at] != ' ') end = p->at + 1;
  }
  if (end == start || p->text[p->at++] != ']')
    return talus_parser_refuse(p, bracket,
                               "a label is some words in square brackets, as in [fire]");
  return take_label(p, operand, (talus_range){(int64_t)start, (int64_t)end});
}

static bool parse_signed(talus_parser *p, talus_operand *operand) {
  const size_t at = talus_parser_next(p);
  const bool is_negative = talus_parser_accept(p, "-");
  if (!is_negative) talus_parser_accept(p, "+");
  if (!parse_atom(p, operand) || !parse_label(p, operand)) return false;
  if (!is_negative) return true;
  operand->total = (talus_range){-operand->total.high, -operand->total.low};
  negate_labels(p, operand);
  return require_exact(p, operand, at) && talus_parser_emit(p, TALUS_OP_NEGATE, 0, operand->total);
}

static bool divide(talus_parser *p, size_t at, talus_operand *left, talus_operand *right) {
  if (p->rounding == TALUS_OP_NUMBER) return emit_binary(p, TALUS_OP_DIVIDE_DOWN, at, left, right);
  if (right->has_dice || (!right->is_unknown && !right->total.low)) {
    const int64_t denominator = left->denominator;
    left->denominator = 1;
    left->is_rounded = true;
    return scale(p, right, p->notation->ops.count, denominator, at) &&
           scale(p, left, right->first, right->denominator, at) &&
           emit_binary(p, p->rounding, at, left, right);
  }
  const int64_t divisor = right->is_unknown ? 1 : right->total.low;
  p->notation->ops.count = right->first;
  left->is_unknown |= right->is_unknown;
  return multiply_denominator(p, &left->denominator, llabs(divisor), at) &&
         scale(p, left, right->first, divisor < 0 ? -right->denominator : right->denominator, at);
}

// Other tools read an `x` that touches its dice as exploding.
static bool accept_times(talus_parser *p) {
  const bool is_apart = talus_parser_next(p) > p->at || strchr(")]", p->text[p->at - 1]);
  return talus_parser_accept(p, "*") || talus_parser_accept(p, "\xC3\x97") ||
         (is_apart && talus_parser_accept(p, "x"));
}

// A label is of the whole product that it stands in, so that `8d6[fire]/2` is halved.
static bool parse_product(talus_parser *p, talus_operand *product) {
  if (!parse_signed(p, product)) return false;
  for (;;) {
    const size_t at = talus_parser_next(p);
    const bool divides = talus_parser_accept(p, "/");
    if (!divides && !accept_times(p)) break;
    talus_operand right;
    if (!parse_signed(p, &right) || !take_label(p, product, right.label) ||
        !require_exact(p, product, at) || !require_exact(p, &right, at) ||
        !(divides ? divide(p, at, product, &right)
                  : multiply_denominator(p, &product->denominator, right.denominator, at) &&
                        emit_binary(p, TALUS_OP_MULTIPLY, at, product, &right)))
      return false;
  }
  const talus_range label = product->label;
  if (!label.high || product->denominator > 1) return true;
  product->label = (talus_range){0, 0};
  return talus_parser_emit(p, TALUS_OP_LABEL, 1, label);
}

bool talus_parse_sum(talus_parser *p, talus_operand *sum) {
  talus_operand pair[2];
  if (!parse_product(p, pair)) return false;
  while (talus_parser_accept(p, "+") || talus_parser_accept(p, "-")) {
    const size_t at = p->at - 1;
    const talus_opcode code = p->text[at] == '+' ? TALUS_OP_ADD : TALUS_OP_SUBTRACT;
    if (!parse_product(p, pair + 1)) return false;
    if (code == TALUS_OP_SUBTRACT) negate_labels(p, pair + 1);
    if (!align(p, pair, 2, at) || !emit_binary(p, code, at, pair, pair + 1)) return false;
  }
  *sum = pair[0];
  return true;
}

// Arithmetic.
#include <math.h>

#include "core/number.h"
#include "core/rounding.h"
#include "dsl/operations.h"

TALUS_COLD static bool refuse_result(talus_evaluation *ev, const talus_form *form, double b) {
  return talus_dsl_fail(ev, form->source, "", "\"%s\" %s", talus_operators[form->code].name,
                        b == 0 ? "can't divide by zero" : "gives too large a number");
}

// Whole numbers have no error to remove, however near to whole their quotient is.
static double quotient_of(double a, double b) {
  return talus_is_whole(a) && talus_is_whole(b) ? a / b : talus_snap(a / b, a / b);
}

static double remainder_of(double a, double b) {
  const double rest = fmod(a, b);
  const bool divides =
      talus_is_rounding_error(rest, a) || talus_is_rounding_error(fabs(rest) - fabs(b), a);
  return divides && !(talus_is_whole(a) && talus_is_whole(b)) ? 0 : talus_snap(rest, a);
}

TALUS_INLINE double combine(talus_form_code code, double a, double b) {
  switch (code) {
  case TALUS_FORM_ADD: return talus_snap(a + b, fabs(a) + fabs(b));
  case TALUS_FORM_SUB: return talus_snap(a - b, fabs(a) + fabs(b));
  case TALUS_FORM_MUL: return talus_snap(a * b, a * b);
  case TALUS_FORM_DIV: return quotient_of(a, b);
  case TALUS_FORM_MIN: return b < a ? b : a;
  case TALUS_FORM_MAX: return b > a ? b : a;
  default: return remainder_of(a, b);
  }
}

// A literal is exact as it is written, but arithmetic may have just missed a half.
static double round_half_up(const talus_form *operand, double a) {
  if (operand->code != TALUS_FORM_CONSTANT && !talus_is_whole(a) && talus_is_storable(a))
    a = talus_snap(2 * a, 2 * a) / 2;
  return floor(a) + (a - floor(a) >= 0.5); // a + 0.5 could itself round up.
}

static double transform(const talus_form *form, double a) {
  switch (form->code) {
  case TALUS_FORM_NEG: return -a;
  case TALUS_FORM_FLOOR: return floor(a);
  case TALUS_FORM_CEIL: return ceil(a);
  case TALUS_FORM_ROUND: return round_half_up(form->operands, a);
  case TALUS_FORM_ABS: return fabs(a);
  default: return a; // A fold of one number.
  }
}

TALUS_COLD static bool refuse_bounds(talus_evaluation *ev, const talus_form *form, double low,
                                     double high) {
  return talus_dsl_fail(ev, form->source, "it takes [value, low, high]",
                        "\"clamp\" has a low of %s, above its high of %s",
                        talus_numeral_of(low).text, talus_numeral_of(high).text);
}

static bool check_operand(talus_evaluation *ev, const talus_form *form, uint32_t position,
                          talus_value value) {
  return value.kind == TALUS_NUMBER ||
         talus_dsl_refuse_operand(ev, form, &form->operands[position], "a number", value);
}

bool talus_dsl_calculate(talus_evaluation *ev, const talus_form *form, uint32_t position,
                         talus_value *operands) {
  if (!check_operand(ev, form, 0, operands[0])) return false;
  double a = operands[0].number;
  if (position) {
    if (!check_operand(ev, form, position, operands[1])) return false;
    a = combine(form->code, a, operands[1].number);
    if (!isfinite(a)) return refuse_result(ev, form, operands[1].number);
  } else if (form->code == TALUS_FORM_CLAMP) {
    if (!check_operand(ev, form, 1, operands[1]) || !check_operand(ev, form, 2, operands[2]))
      return false;
    const double low = operands[1].number, high = operands[2].number;
    if (talus_compare_numbers(low, high) > 0) return refuse_bounds(ev, form, low, high);
    a = a < low ? low : a > high ? high : a;
  } else {
    a = transform(form, a);
  }
  operands[0] = talus_number(a);
  return true;
}

// Evaluating arithmetic.
#include <math.h>

#include "core/number.h"
#include "core/rounding.h"
#include "dsl/evaluators.h"

TALUS_INLINE bool number_operand(talus_evaluation *ev, const talus_form *form, uint32_t position,
                                 double *number) {
  const talus_form *operand = &form->operands[position];
  const talus_value value = operand->evaluate(ev, operand);
  *number = value.number;
  return TALUS_LIKELY(value.kind == TALUS_NUMBER) ||
         (value.kind != TALUS_FAILED &&
          talus_dsl_refuse_operand(ev, form, operand, "a number", value));
}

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

// `code` is the form's. It is an argument so that the commonest can have code of their own.
TALUS_INLINE talus_value fold(talus_evaluation *ev, const talus_form *form, talus_form_code code) {
  double a = 0, b;
  ev->budget->steps++;
  if (form->count && !number_operand(ev, form, 0, &a)) return talus_failure();
  for (uint32_t i = 1; i < form->count; i++) {
    if (!number_operand(ev, form, i, &b)) return talus_failure();
    a = combine(code, a, b);
    if (!isfinite(a) && !refuse_result(ev, form, b)) return talus_failure();
  }
  return talus_number(a);
}

static talus_value add(talus_evaluation *ev, const talus_form *form) {
  return fold(ev, form, TALUS_FORM_ADD);
}

static talus_value subtract(talus_evaluation *ev, const talus_form *form) {
  return fold(ev, form, TALUS_FORM_SUB);
}

static talus_value fold_any(talus_evaluation *ev, const talus_form *form) {
  return fold(ev, form, form->code);
}

// A literal is exact as it is written, but arithmetic may have just missed a half.
static double round_half_up(const talus_form *operand, double a) {
  if (operand->code != TALUS_FORM_CONSTANT && !talus_is_whole(a) && talus_is_storable(a))
    a = talus_snap(2 * a, 2 * a) / 2;
  return floor(a) + (a - floor(a) >= 0.5); // a + 0.5 could itself round up.
}

static talus_value transform(talus_evaluation *ev, const talus_form *form) {
  double a;
  ev->budget->steps++;
  if (!number_operand(ev, form, 0, &a)) return talus_failure();
  switch (form->code) {
  case TALUS_FORM_NEG: return talus_number(-a);
  case TALUS_FORM_FLOOR: return talus_number(floor(a));
  case TALUS_FORM_CEIL: return talus_number(ceil(a));
  case TALUS_FORM_ROUND: return talus_number(round_half_up(form->operands, a));
  default: return talus_number(fabs(a));
  }
}

TALUS_COLD static bool refuse_bounds(talus_evaluation *ev, const talus_form *form, double low,
                                     double high) {
  return talus_dsl_fail(ev, form->source, "it takes [value, low, high]",
                        "\"clamp\" has a low of %s, above its high of %s",
                        talus_numeral_of(low).text, talus_numeral_of(high).text);
}

static talus_value clamp(talus_evaluation *ev, const talus_form *form) {
  double a, low, high;
  ev->budget->steps++;
  if (!number_operand(ev, form, 0, &a) || !number_operand(ev, form, 1, &low) ||
      !number_operand(ev, form, 2, &high) ||
      (talus_compare_numbers(low, high) > 0 && !refuse_bounds(ev, form, low, high)))
    return talus_failure();
  return talus_number(a < low ? low : a > high ? high : a);
}

talus_evaluator *talus_number_evaluator(const talus_form *form) {
  switch (form->code) {
  case TALUS_FORM_ADD: return add;
  case TALUS_FORM_SUB: return subtract;
  case TALUS_FORM_CLAMP: return clamp;
  default: return form->code < TALUS_FORM_NEG ? fold_any : transform;
  }
}

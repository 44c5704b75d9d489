#include <math.h>

#include "core/dice.h"
#include "core/number.h"
#include "core/rounding.h"
#include "dsl/evaluation.h"

TALUS_COLD static bool refuse(talus_evaluation *ev, const talus_form *form,
                              const talus_form *operand, const char *wanted, talus_value value) {
  return talus_dsl_fail(ev, operand->source, talus_type_advice(&talus_number_type, value).text,
                        "\"%s\" needs %s, not %s", talus_operators[form->code].name, wanted,
                        talus_json_quote_value(value).text);
}

static bool spend_on_text(talus_evaluation *ev, const talus_string *text) {
  return talus_budget_step(ev->budget, text->length / TALUS_BYTES_PER_STEP);
}

static inline bool number_operand(talus_evaluation *ev, const talus_form *form, uint32_t position,
                                  double *number) {
  const talus_form *operand = &form->operands[position];
  talus_value value;
  if (!talus_dsl_evaluate(ev, operand, &value)) return false;
  *number = value.number;
  return value.kind == TALUS_NUMBER || refuse(ev, form, operand, "a number", value);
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

static bool combine(talus_evaluation *ev, const talus_form *form, double *a, double b) {
  switch (form->code) {
  case TALUS_FORM_ADD: *a = talus_snap(*a + b, fabs(*a) + fabs(b)); break;
  case TALUS_FORM_SUB: *a = talus_snap(*a - b, fabs(*a) + fabs(b)); break;
  case TALUS_FORM_MUL: *a = talus_snap(*a * b, *a * b); break;
  case TALUS_FORM_DIV: *a = quotient_of(*a, b); break;
  case TALUS_FORM_MIN: *a = b < *a ? b : *a; break;
  case TALUS_FORM_MAX: *a = b > *a ? b : *a; break;
  default: *a = remainder_of(*a, b); break;
  }
  return isfinite(*a) || refuse_result(ev, form, b);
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
  default: return a;
  }
}

static bool calculate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  double a = 0, b;
  if (form->count && !number_operand(ev, form, 0, &a)) return false;
  for (uint32_t i = 1; i < form->count; i++) {
    if (!number_operand(ev, form, i, &b) || !combine(ev, form, &a, b)) return false;
  }
  *value = talus_number(transform(form, a));
  return true;
}

TALUS_COLD static bool refuse_bounds(talus_evaluation *ev, const talus_form *form, double low,
                                     double high) {
  return talus_dsl_fail(ev, form->source, "it takes [value, low, high]",
                        "\"clamp\" has a low of %s, above its high of %s",
                        talus_numeral_of(low).text, talus_numeral_of(high).text);
}

TALUS_NOINLINE static bool clamp(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  double a, low, high;
  if (!number_operand(ev, form, 0, &a) || !number_operand(ev, form, 1, &low) ||
      !number_operand(ev, form, 2, &high)) {
    return false;
  }
  *value = talus_number(a < low ? low : a > high ? high : a);
  return talus_compare_numbers(low, high) <= 0 || refuse_bounds(ev, form, low, high);
}

static bool open_dice(talus_evaluation *ev, talus_source *source) {
  if (!ev->dice) return talus_fail(&ev->heap->error, TALUS_NOT_ALLOWED, "%s", ev->no_dice);
  return talus_dice_source(ev->dice, NULL, source);
}

bool talus_dsl_pick(talus_evaluation *ev, uint32_t count, uint32_t *position) {
  talus_source source;
  int64_t face = 1;
  if (count > 1 && !(open_dice(ev, &source) && talus_draw_face(&source, 1, count, &face)))
    return false;
  *position = (uint32_t)face - 1;
  return true;
}

static bool roll_parsed(talus_evaluation *ev, const talus_notation *notation, talus_value *value) {
  talus_source source;
  int64_t total;
  // Notation can be long without drawing a die.
  if (!talus_budget_step(ev->budget, notation->ops.count - 1) || !open_dice(ev, &source) ||
      !talus_roll(notation, &source, &ev->scratch->dice, false, &total)) {
    return false;
  }
  *value = talus_number((double)total);
  return true;
}

TALUS_NOINLINE static bool roll(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  if (!form->count) return roll_parsed(ev, form->notation, value);
  talus_value text;
  talus_notation notation;
  if (!talus_dsl_evaluate(ev, form->operands, &text)) return false;
  if (text.kind != TALUS_STRING) return refuse(ev, form, form->operands, "dice notation", text);
  if (!talus_budget_step(ev->budget, text.string->length) ||
      !talus_notation_parse(ev->heap, text.string->bytes, text.string->length, &notation)) {
    return false;
  }
  bool ok = roll_parsed(ev, &notation, value);
  talus_notation_free(ev->heap, &notation);
  return ok;
}

static bool chance(talus_evaluation *ev, const talus_form *form, bool *holds) {
  double probability;
  talus_source source;
  if (!number_operand(ev, form, 0, &probability)) return false;
  *holds = probability >= 1;
  if (probability <= 0 || probability >= 1) return true;
  return open_dice(ev, &source) && talus_draw_chance(&source, probability, holds);
}

TALUS_COLD static bool add_scalar(talus_evaluation *ev, talus_buffer *text, talus_value value) {
  // Finding a fraction's shortest form is slow work.
  enum { STEPS_FOR_A_FRACTION = 32 };
  bool is_fraction = value.kind == TALUS_NUMBER && !talus_is_whole(value.number);
  return talus_budget_step(ev->budget, is_fraction ? STEPS_FOR_A_FRACTION : 1) &&
         talus_buffer_add_text(ev->heap, text, talus_json_quote_value(value).text);
}

static bool add_part(talus_evaluation *ev, const talus_form *form, uint32_t position,
                     talus_buffer *text) {
  talus_value part;
  if (!talus_dsl_evaluate(ev, &form->operands[position], &part)) return false;
  if (talus_is_node(part))
    return refuse(ev, form, &form->operands[position], "a string, number or boolean", part);
  if (part.kind != TALUS_STRING) return part.kind == TALUS_NULL || add_scalar(ev, text, part);
  return talus_scratch_spend(ev, part.string->length) &&
         talus_buffer_add(ev->heap, text, part.string->bytes, part.string->length);
}

TALUS_NOINLINE static bool concat(talus_evaluation *ev, const talus_form *form,
                                  talus_value *value) {
  talus_buffer text = {0};
  bool ok = true;
  for (uint32_t i = 0; ok && i < form->count; i++) ok = add_part(ev, form, i, &text);
  *value = talus_string_value(
      ok ? talus_string_intern(ev->heap, text.count ? text.items : "", text.count) : NULL);
  talus_vector_free(ev->heap, &text);
  return value->string && talus_scratch_keep(ev, *value);
}

static bool is_list(talus_evaluation *ev, talus_value value) {
  if (value.kind != TALUS_TABLE) return false;
  talus_dsl_read_keys(ev, value.node);
  return talus_table_is_list(value.table);
}

bool talus_dsl_evaluate_with_ids(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_cursor cursor;
  if (!talus_dsl_locate(ev, form, &cursor)) return false;
  if (cursor.role == TALUS_ROLE_PARTY) cursor.role = TALUS_ROLE_DATA;
  return talus_dsl_value_at(ev, cursor, value);
}

TALUS_NOINLINE static bool length(talus_evaluation *ev, const talus_form *form,
                                  talus_value *value) {
  talus_value of;
  if (!talus_dsl_evaluate_with_ids(ev, form->operands, &of)) return false;
  if (is_list(ev, of)) {
    *value = talus_number(of.table->count);
    return true;
  }
  if (of.kind != TALUS_STRING) return refuse(ev, form, form->operands, "a string or a list", of);
  if (!talus_budget_step(ev->budget, of.string->length / 8)) return false;
  *value = talus_number(0);
  for (size_t at = 0, width; at < of.string->length; at += width ? width : 1) {
    width = talus_utf8_width(of.string->bytes + at, of.string->length - at);
    value->number++;
  }
  return true;
}

TALUS_NOINLINE static bool gather(talus_evaluation *ev, const talus_form *form,
                                  talus_value *value) {
  talus_table *table = talus_scratch_table_for(ev, form->count);
  if (!table) return false;
  bool is_object = form->code != TALUS_FORM_LIST;
  table->node.is_object = is_object;
  *value = talus_table_value(table);
  for (uint32_t i = 0; i < form->count; i++) {
    talus_key key = is_object ? talus_string_key(form->keys[i]->key) : talus_whole_key(i + 1);
    talus_value item;
    if (!talus_dsl_evaluate(ev, &form->operands[i], &item)) return false;
    if (form->code == TALUS_FORM_RECORD && talus_is_nothing(item)) continue;
    if (!talus_scratch_add(ev, table, key, item)) return false;
  }
  return true;
}

static bool is_in(talus_evaluation *ev, const talus_form *form, talus_value a, talus_value list,
                  bool *holds) {
  if (!is_list(ev, list)) return refuse(ev, form, &form->operands[1], "a list", list);
  *holds = false;
  for (uint32_t i = 1; !*holds && i <= list.table->count; i++) {
    if (!talus_budget_step(ev->budget, 1) ||
        !talus_dsl_equal(ev, a, talus_dsl_read(ev, list.table, talus_whole_key(i)), holds)) {
      return false;
    }
  }
  return true;
}

TALUS_COLD static bool refuse_pair(talus_evaluation *ev, const talus_form *form, talus_value a,
                                   talus_value b) {
  talus_value odd = a.kind == TALUS_NUMBER ? b : a;
  return talus_dsl_fail(ev, form->source, talus_type_advice(&talus_number_type, odd).text,
                        "\"%s\" needs two numbers or two strings, not %s and %s",
                        talus_operators[form->code].name, talus_json_quote_value(a).text,
                        talus_json_quote_value(b).text);
}

static bool compare(talus_evaluation *ev, const talus_form *form, bool *holds) {
  talus_value a, b;
  if (!talus_dsl_evaluate(ev, &form->operands[0], &a) ||
      !talus_dsl_evaluate(ev, &form->operands[1], &b)) {
    return false;
  }
  if (form->code == TALUS_FORM_IN) return is_in(ev, form, a, b, holds);
  if (form->code <= TALUS_FORM_NE) {
    bool ok = talus_dsl_equal(ev, a, b, holds);
    *holds ^= form->code == TALUS_FORM_NE;
    return ok;
  }
  if (a.kind != b.kind || (a.kind != TALUS_NUMBER && a.kind != TALUS_STRING))
    return refuse_pair(ev, form, a, b);
  int order = a.kind == TALUS_NUMBER
                  ? talus_compare_numbers(a.number, b.number)
                  : talus_key_compare(talus_string_key(a.string), talus_string_key(b.string));
  *holds = form->code == TALUS_FORM_GT    ? order > 0
           : form->code == TALUS_FORM_GTE ? order >= 0
           : form->code == TALUS_FORM_LT  ? order < 0
                                          : order <= 0;
  return a.kind == TALUS_NUMBER || spend_on_text(ev, a.string);
}

static bool test(talus_evaluation *ev, const talus_form *form, bool *holds) {
  talus_value value;
  if (!talus_dsl_evaluate_with_ids(ev, form->operands, &value)) return false;
  switch (value.kind) {
  case TALUS_NUMBER: *holds = value.number != 0; break;
  case TALUS_STRING: *holds = value.string->length > 0; break;
  case TALUS_TABLE: *holds = !is_list(ev, value) || value.table->count > 0; break;
  default: *holds = value.kind >= TALUS_TRUE; break;
  }
  return true;
}

// `all` stops at the first that is false, and `any` at the first that is true.
static bool find_decisive(talus_evaluation *ev, const talus_form *form, bool *holds) {
  const bool otherwise = form->code == TALUS_FORM_ALL;
  *holds = otherwise;
  for (uint32_t i = 0; i < form->count && *holds == otherwise; i++) {
    if (!talus_dsl_holds(ev, &form->operands[i], holds)) return false;
  }
  return true;
}

// A call of a predicate, or a custom operator that gives a boolean.
TALUS_NOINLINE static bool gives_true(talus_evaluation *ev, const talus_form *form, bool *holds) {
  talus_value value;
  if (!talus_dsl_operate(ev, form, &value)) return false;
  *holds = value.kind == TALUS_TRUE;
  return *holds || value.kind == TALUS_FALSE ||
         talus_dsl_fail(ev, form->source, "", "a predicate must be true or false, not %s",
                        talus_json_quote_value(value).text);
}

static bool decide(talus_evaluation *ev, const talus_form *form, bool *holds) {
  switch (form->code) {
  case TALUS_FORM_ABSENT: *holds = true; return true;
  case TALUS_FORM_CONSTANT: *holds = form->source->kind == TALUS_JSON_TRUE; return true;
  case TALUS_FORM_ALL:
  case TALUS_FORM_ANY: return find_decisive(ev, form, holds);
  case TALUS_FORM_NOT:
    if (!talus_dsl_holds(ev, form->operands, holds)) return false;
    *holds = !*holds;
    return true;
  case TALUS_FORM_CHANCE: return chance(ev, form, holds);
  case TALUS_FORM_EXISTS: return talus_dsl_exists(ev, form->path, holds);
  case TALUS_FORM_TEST: return test(ev, form, holds);
  case TALUS_FORM_CALL:
  case TALUS_FORM_CUSTOM: return gives_true(ev, form, holds);
  default: return compare(ev, form, holds);
  }
}

bool talus_dsl_holds(talus_evaluation *ev, const talus_form *predicate, bool *holds) {
  return (talus_budget_step(ev->budget, 1) && decide(ev, predicate, holds)) ||
         talus_dsl_locate_error(ev, predicate->source);
}

TALUS_NOINLINE static bool branch(talus_evaluation *ev, const talus_form *form,
                                  talus_value *value) {
  bool holds;
  return talus_dsl_holds(ev, form->operands, &holds) &&
         talus_dsl_evaluate(ev, &form->operands[holds ? 1 : 2], value);
}

TALUS_NOINLINE static bool look_up(talus_evaluation *ev, const talus_form *form,
                                   talus_value *value) {
  talus_value table, name;
  if (!talus_dsl_evaluate(ev, &form->operands[TALUS_PUT_IN], &table) ||
      !talus_dsl_evaluate(ev, &form->operands[TALUS_PUT_KEY], &name))
    return false;
  const talus_key key = talus_dsl_key_of(name);
  *value = key && table.kind == TALUS_TABLE ? talus_dsl_read(ev, table.table, key) : talus_nil();
  if (!value->kind) *value = talus_null();
  return true;
}

static bool operate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  switch (form->code) {
  case TALUS_FORM_CLAMP: return clamp(ev, form, value);
  case TALUS_FORM_ROLL: return roll(ev, form, value);
  case TALUS_FORM_COND: return branch(ev, form, value);
  case TALUS_FORM_CHOOSE: return talus_dsl_choose(ev, form, value);
  case TALUS_FORM_CONCAT: return concat(ev, form, value);
  case TALUS_FORM_LENGTH: return length(ev, form, value);
  case TALUS_FORM_LIST:
  case TALUS_FORM_RECORD:
  case TALUS_FORM_OBJECT: return gather(ev, form, value);
  case TALUS_FORM_LOOKUP: return look_up(ev, form, value);
  case TALUS_FORM_CALL: return talus_dsl_call(ev, form, value);
  case TALUS_FORM_CUSTOM: return talus_dsl_compute(ev, form, value);
  case TALUS_FORM_SELECT:
  case TALUS_FORM_DISTANCE:
  case TALUS_FORM_SUM_OVER: return ev->environment->query(ev, form, value);
  default: return calculate(ev, form, value);
  }
}

bool talus_dsl_operate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  return (talus_budget_step(ev->budget, 1) && operate(ev, form, value)) ||
         talus_dsl_locate_error(ev, form->source);
}

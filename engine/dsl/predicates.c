// Evaluating predicates.
#include "core/rounding.h"
#include "dsl/evaluators.h"

// Only a call, or a custom operator, can give what is no boolean.
talus_kind talus_dsl_settle_verdict(talus_evaluation *ev, const talus_form *predicate,
                                    talus_value value) {
  if (!predicate->code) return TALUS_TRUE;
  if (value.kind != TALUS_FAILED) {
    talus_dsl_set_error(ev, predicate->source, "", "a predicate must be true or false, not %s",
                        talus_json_quote_value(value).text);
  }
  return TALUS_FAILED;
}

static talus_value verdict_of(talus_evaluation *ev, const talus_form *form, bool ok, bool holds) {
  return ok ? talus_boolean(holds) : talus_dsl_fail_at(ev, form);
}

TALUS_INLINE bool evaluate_pair(talus_evaluation *ev, const talus_form *form, talus_value *a,
                                talus_value *b) {
  ev->budget->steps++;
  return talus_dsl_evaluate(ev, &form->operands[0], a) &&
         talus_dsl_evaluate(ev, &form->operands[1], b);
}

static talus_value is_in(talus_evaluation *ev, const talus_form *form) {
  talus_value item, list;
  if (!evaluate_pair(ev, form, &item, &list)) return talus_failure();
  bool holds = false, ok = talus_dsl_is_list(ev, list) ||
                           talus_dsl_refuse_operand(ev, form, &form->operands[1], "a list", list);
  for (uint32_t i = 1; ok && !holds && i <= list.table->count; i++) {
    ok = talus_budget_step(ev->budget, 1) &&
         talus_dsl_equal(ev, item, talus_dsl_read(ev, list.table, talus_whole_key(i)), &holds);
  }
  return verdict_of(ev, form, ok, holds);
}

TALUS_NOINLINE static talus_value match_deeply(talus_evaluation *ev, const talus_form *form,
                                               talus_value a, talus_value b) {
  bool is_equal = false;
  const bool ok = talus_dsl_equal(ev, a, b, &is_equal);
  return verdict_of(ev, form, ok, is_equal == (form->code == TALUS_FORM_EQ));
}

static talus_value match(talus_evaluation *ev, const talus_form *form) {
  talus_value a, b;
  if (!evaluate_pair(ev, form, &a, &b)) return talus_failure();
  const bool is_same = talus_same(a, b);
  if (!is_same && a.kind == b.kind && a.kind != TALUS_STRING) return match_deeply(ev, form, a, b);
  return talus_boolean(is_same == (form->code == TALUS_FORM_EQ));
}

TALUS_COLD static bool refuse_pair(talus_evaluation *ev, const talus_form *form, talus_value a,
                                   talus_value b) {
  talus_value odd = a.kind == TALUS_NUMBER ? b : a;
  return talus_dsl_fail(ev, form->source, talus_type_advice(&talus_number_type, odd).text,
                        "\"%s\" needs two numbers or two strings, not %s and %s",
                        talus_operators[form->code].name, talus_json_quote_value(a).text,
                        talus_json_quote_value(b).text);
}

static inline bool is_in_order(const talus_form *form, int order) {
  return form->code == TALUS_FORM_GT    ? order > 0
         : form->code == TALUS_FORM_GTE ? order >= 0
         : form->code == TALUS_FORM_LT  ? order < 0
                                        : order <= 0;
}

TALUS_NOINLINE static talus_value compare_texts(talus_evaluation *ev, const talus_form *form,
                                                talus_value a, talus_value b) {
  if (a.kind != TALUS_STRING || b.kind != TALUS_STRING)
    return verdict_of(ev, form, refuse_pair(ev, form, a, b), false);
  return verdict_of(
      ev, form, talus_budget_step(ev->budget, a.string->length / TALUS_BYTES_PER_STEP),
      is_in_order(form, talus_key_compare(talus_string_key(a.string), talus_string_key(b.string))));
}

static talus_value compare(talus_evaluation *ev, const talus_form *form) {
  talus_value a, b;
  if (!evaluate_pair(ev, form, &a, &b)) return talus_failure();
  if (a.kind != TALUS_NUMBER || b.kind != TALUS_NUMBER) return compare_texts(ev, form, a, b);
  return talus_boolean(is_in_order(form, talus_compare_numbers(a.number, b.number)));
}

static inline talus_value truth_of(talus_evaluation *ev, talus_value value) {
  switch (value.kind) {
  case TALUS_NUMBER: return talus_boolean(value.number != 0);
  case TALUS_STRING: return talus_boolean(value.string->length > 0);
  case TALUS_TABLE: return talus_boolean(!talus_dsl_is_list(ev, value) || value.table->count > 0);
  default: return talus_boolean(value.kind >= TALUS_TRUE);
  }
}

static talus_value test(talus_evaluation *ev, const talus_form *form) {
  ev->budget->steps++;
  const talus_value value = form->operands->evaluate(ev, form->operands);
  return value.kind == TALUS_TRUE || value.kind == TALUS_FALSE || value.kind == TALUS_FAILED
             ? value
             : truth_of(ev, value);
}

// The party is not made into a list of whole entities just to see whether it is empty.
static talus_value test_with_ids(talus_evaluation *ev, const talus_form *form) {
  talus_value value;
  ev->budget->steps++;
  return talus_dsl_evaluate_with_ids(ev, form->operands, &value) ? truth_of(ev, value)
                                                                 : talus_dsl_fail_at(ev, form);
}

static bool may_be_party(const talus_form *form) {
  return form->code == TALUS_FORM_REF &&
         (!form->path || form->path->count == 1 || (form->count && may_be_party(form->operands)));
}

// It goes on while each operand gives that verdict.
TALUS_INLINE talus_value find_decisive(talus_evaluation *ev, const talus_form *form,
                                       talus_kind otherwise) {
  ev->budget->steps++;
  for (const talus_form *operand = form->operands, *end = operand + form->count; operand < end;
       operand++) {
    const talus_kind verdict = talus_dsl_decide(ev, operand);
    if (verdict != otherwise) return (talus_value){.kind = verdict};
  }
  return (talus_value){.kind = otherwise};
}

static talus_value all(talus_evaluation *ev, const talus_form *form) {
  return find_decisive(ev, form, TALUS_TRUE);
}

static talus_value any(talus_evaluation *ev, const talus_form *form) {
  return find_decisive(ev, form, TALUS_FALSE);
}

static talus_value negate(talus_evaluation *ev, const talus_form *form) {
  ev->budget->steps++;
  const talus_kind verdict = talus_dsl_decide(ev, form->operands);
  return verdict == TALUS_FAILED ? talus_failure() : talus_boolean(verdict == TALUS_FALSE);
}

static talus_value chance(talus_evaluation *ev, const talus_form *form) {
  talus_value probability;
  bool holds = false;
  ev->budget->steps++;
  const bool ok = talus_dsl_evaluate(ev, form->operands, &probability) &&
                  (probability.kind == TALUS_NUMBER ||
                   talus_dsl_refuse_operand(ev, form, form->operands, "a number", probability)) &&
                  talus_dsl_draw_chance(ev, probability.number, &holds);
  return verdict_of(ev, form, ok, holds);
}

talus_evaluator *talus_predicate_evaluator(const talus_form *form) {
  switch (form->code) {
  case TALUS_FORM_ALL: return all;
  case TALUS_FORM_ANY: return any;
  case TALUS_FORM_NOT: return negate;
  case TALUS_FORM_EQ:
  case TALUS_FORM_NE: return match;
  case TALUS_FORM_IN: return is_in;
  case TALUS_FORM_CHANCE: return chance;
  case TALUS_FORM_EXISTS: return talus_dsl_exists;
  case TALUS_FORM_TEST: return form->count && may_be_party(form->operands) ? test_with_ids : test;
  default: return compare;
  }
}

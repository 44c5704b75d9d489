// The parts of predicates that are more than a jump.
#include "dsl/operations.h"

// Only a call, or a custom operator, can give what is no boolean.
talus_kind talus_dsl_refuse_verdict(talus_evaluation *ev, const talus_form *predicate,
                                    talus_value value) {
  talus_dsl_set_error(ev, predicate->source, "", "a predicate must be true or false, not %s",
                      talus_json_quote_value(value).text);
  return TALUS_FAILED;
}

// It is apart from its caller, so that it takes none of the stack while the operands are evaluated.
TALUS_NOINLINE static bool search_list(talus_evaluation *ev, const talus_form *form,
                                       const talus_value operands[2], talus_value *value) {
  const talus_value item = operands[0], list = operands[1];
  bool holds = false, ok = talus_dsl_is_list(ev, list) ||
                           talus_dsl_refuse_operand(ev, form, &form->operands[1], "a list", list);
  for (uint32_t i = 1; ok && !holds && i <= list.table->count; i++) {
    ok = talus_budget_step(ev->budget, 1) &&
         talus_dsl_equal(ev, item, talus_dsl_read(ev, list.table, talus_whole_key(i)), &holds);
  }
  *value = talus_boolean(holds);
  return ok;
}

bool talus_dsl_is_in(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_value operands[2];
  return talus_dsl_evaluate(ev, &form->operands[0], &operands[0]) &&
         talus_dsl_evaluate(ev, &form->operands[1], &operands[1]) &&
         search_list(ev, form, operands, value);
}

TALUS_COLD static bool refuse_pair(talus_evaluation *ev, const talus_form *form, talus_value a,
                                   talus_value b) {
  talus_value odd = a.kind == TALUS_NUMBER ? b : a;
  return talus_dsl_fail(ev, form->source, talus_type_advice(&talus_number_type, odd).text,
                        "\"%s\" needs two numbers or two strings, not %s and %s",
                        talus_operators[form->code].name, talus_json_quote_value(a).text,
                        talus_json_quote_value(b).text);
}

bool talus_dsl_compare_texts(talus_evaluation *ev, const talus_form *form, talus_value a,
                             talus_value b, int *order) {
  if (a.kind != TALUS_STRING || b.kind != TALUS_STRING) return refuse_pair(ev, form, a, b);
  const int difference = talus_key_compare(talus_string_key(a.string), talus_string_key(b.string));
  *order = (difference > 0) - (difference < 0);
  return talus_budget_step(ev->budget, a.string->length / TALUS_BYTES_PER_STEP);
}

talus_kind talus_dsl_truth(talus_evaluation *ev, const talus_value *packed) {
  talus_value value;
  talus_assign(&value, packed);
  if (value.kind > TALUS_GRID && !talus_dsl_value_with_ids(ev, talus_unpack(*packed), &value))
    return TALUS_FAILED;
  bool holds = value.kind >= TALUS_TRUE;
  if (value.kind == TALUS_NUMBER) holds = value.number != 0;
  if (value.kind == TALUS_STRING) holds = value.string->length > 0;
  if (value.kind == TALUS_TABLE) {
    talus_dsl_read_keys(ev, value.node);
    holds = value.table->count > 0 || value.node->is_object;
  }
  return holds ? TALUS_TRUE : TALUS_FALSE;
}

bool talus_dsl_chance(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_value probability;
  bool holds = false;
  const bool ok = talus_dsl_evaluate(ev, form->operands, &probability) &&
                  (probability.kind == TALUS_NUMBER ||
                   talus_dsl_refuse_operand(ev, form, form->operands, "a number", probability)) &&
                  talus_dsl_draw_chance(ev, probability.number, &holds);
  *value = talus_boolean(holds);
  return ok;
}

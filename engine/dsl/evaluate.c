#include "dsl/evaluators.h"

bool talus_dsl_refuse_operand(talus_evaluation *ev, const talus_form *form,
                              const talus_form *operand, const char *wanted, talus_value value) {
  return talus_dsl_fail(ev, operand->source, talus_type_advice(&talus_number_type, value).text,
                        "\"%s\" needs %s, not %s", talus_operators[form->code].name, wanted,
                        talus_json_quote_value(value).text);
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
    return talus_dsl_refuse_operand(ev, form, &form->operands[position],
                                    "a string, number or boolean", part);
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
  if (talus_dsl_is_list(ev, of)) {
    *value = talus_number(of.table->count);
    return true;
  }
  if (of.kind != TALUS_STRING)
    return talus_dsl_refuse_operand(ev, form, form->operands, "a string or a list", of);
  if (!talus_budget_step(ev->budget, of.string->length / 8)) return false;
  *value = talus_number(0);
  for (size_t at = 0, width; at < of.string->length; at += width ? width : 1) {
    width = talus_utf8_width(of.string->bytes + at, of.string->length - at);
    value->number++;
  }
  return true;
}

static talus_value gather(talus_evaluation *ev, const talus_form *form) {
  talus_table *table = talus_scratch_table_for(ev, form->count);
  if (!table) return talus_dsl_fail_at(ev, form);
  const bool is_object = table->node.is_object = form->code != TALUS_FORM_LIST;
  ev->budget->steps++;
  for (uint32_t i = 0; i < form->count; i++) {
    const talus_value item = form->operands[i].evaluate(ev, &form->operands[i]);
    if (item.kind == TALUS_FAILED) return item;
    if (talus_is_nothing(item) && form->code == TALUS_FORM_RECORD) continue;
    const talus_key key = is_object ? talus_string_key(form->keys[i]->key) : talus_whole_key(i + 1);
    if (!talus_scratch_add(ev, table, key, item)) return talus_dsl_fail_at(ev, form);
  }
  return talus_table_value(table);
}

static talus_value give_constant(talus_evaluation *ev, const talus_form *form) {
  ev->budget->steps++;
  return form->constant;
}

static talus_value branch(talus_evaluation *ev, const talus_form *form) {
  ev->budget->steps++;
  const talus_kind verdict = talus_dsl_decide(ev, form->operands);
  if (verdict == TALUS_FAILED) return talus_failure();
  const talus_form *chosen = &form->operands[verdict == TALUS_TRUE ? 1 : 2];
  return chosen->evaluate(ev, chosen);
}

static talus_value look_up(talus_evaluation *ev, const talus_form *form) {
  talus_value table, name;
  ev->budget->steps++;
  if (!talus_dsl_evaluate(ev, &form->operands[TALUS_PUT_IN], &table) ||
      !talus_dsl_evaluate(ev, &form->operands[TALUS_PUT_KEY], &name))
    return talus_failure();
  const talus_key key = talus_key_of(name);
  const talus_value value =
      key && table.kind == TALUS_TABLE ? talus_dsl_read(ev, table.table, key) : talus_nil();
  return value.kind ? value : talus_null();
}

// These do enough work that choosing among them here costs little.
static bool operate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  switch (form->code) {
  case TALUS_FORM_ROLL: return talus_dsl_roll(ev, form, value);
  case TALUS_FORM_CHOOSE: return talus_dsl_choose(ev, form, value);
  case TALUS_FORM_CONCAT: return concat(ev, form, value);
  case TALUS_FORM_LENGTH: return length(ev, form, value);
  case TALUS_FORM_CUSTOM: return talus_dsl_compute(ev, form, value);
  default: return ev->environment->query(ev, form, value);
  }
}

static talus_value evaluate_operator(talus_evaluation *ev, const talus_form *form) {
  talus_value value;
  if (!talus_budget_step(ev->budget, 1) || !operate(ev, form, &value))
    return talus_dsl_fail_at(ev, form);
  return value;
}

talus_evaluator *talus_evaluator_for(const talus_form *form) {
  if (form->code >= TALUS_FIRST_PREDICATE && form->code != TALUS_FORM_SEES)
    return talus_predicate_evaluator(form);
  if (form->code >= TALUS_FORM_ADD && form->code <= TALUS_FORM_CLAMP)
    return talus_number_evaluator(form);
  switch (form->code) {
  case TALUS_FORM_ABSENT:
  case TALUS_FORM_CONSTANT: return give_constant;
  case TALUS_FORM_REF: return talus_ref_evaluator(form);
  case TALUS_FORM_COND: return branch;
  case TALUS_FORM_LIST:
  case TALUS_FORM_RECORD:
  case TALUS_FORM_OBJECT: return gather;
  case TALUS_FORM_LOOKUP: return look_up;
  case TALUS_FORM_CALL: return talus_dsl_call;
  default: return evaluate_operator;
  }
}

// The operators that have no instruction of their own.
#include "dsl/operations.h"

bool talus_dsl_refuse_operand(talus_evaluation *ev, const talus_form *form,
                              const talus_form *operand, const char *wanted, talus_value value) {
  const char *name = talus_operators[form->code].name;
  if (!name) name = form->effect->record.name->bytes;
  return talus_dsl_fail(ev, operand->source, talus_type_advice(&talus_number_type, value).text,
                        "\"%s\" needs %s, not %s", name, wanted,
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

// It is apart from `length`, so that it takes none of the stack while the operand is evaluated.
TALUS_NOINLINE static bool measure(talus_evaluation *ev, const talus_form *form, talus_value of,
                                   talus_value *value) {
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

TALUS_NOINLINE static bool length(talus_evaluation *ev, const talus_form *form,
                                  talus_value *value) {
  talus_value of;
  return talus_dsl_evaluate_with_ids(ev, form->operands, &of) && measure(ev, form, of, value);
}

// As with a path, there is nothing within what is not there.
TALUS_NOINLINE static bool look_up(talus_evaluation *ev, const talus_form *form,
                                   talus_value *value) {
  const talus_form *in = &form->operands[TALUS_LOOKUP_IN], *at = &form->operands[TALUS_LOOKUP_KEY];
  talus_value name;
  if (!talus_dsl_evaluate(ev, in, value) || !talus_dsl_evaluate(ev, at, &name)) return false;
  const talus_key key = talus_dsl_key_of(name);
  if (value->kind != TALUS_TABLE && !talus_is_nothing(*value))
    return talus_dsl_refuse_operand(ev, form, in, "a table", *value);
  if (!key && !talus_is_nothing(name))
    return talus_dsl_refuse_operand(ev, form, at, TALUS_KEY_WANTED, name);
  *value = key && value->kind == TALUS_TABLE ? talus_dsl_read(ev, value->table, key) : talus_nil();
  if (talus_is_nothing(*value) &&
      !talus_dsl_evaluate(ev, &form->operands[TALUS_LOOKUP_ELSE], value))
    return false;
  if (!value->kind) *value = talus_null();
  return true;
}

static bool operate_in_large_frame(talus_evaluation *ev, const talus_form *form,
                                   talus_value *value) {
  const bool ok =
      talus_dsl_enter_levels(ev, TALUS_LEVELS_OF_A_LARGE_FRAME, form->source) &&
      (form->code == TALUS_FORM_CHOOSE ? talus_dsl_choose : talus_dsl_compute)(ev, form, value);
  talus_dsl_leave_levels(ev, TALUS_LEVELS_OF_A_LARGE_FRAME);
  return ok;
}

bool talus_dsl_operate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  switch (form->code) {
  case TALUS_FORM_ROLL: return talus_dsl_roll(ev, form, value);
  case TALUS_FORM_CONCAT: return concat(ev, form, value);
  case TALUS_FORM_LENGTH: return length(ev, form, value);
  case TALUS_FORM_LOOKUP: return look_up(ev, form, value);
  case TALUS_FORM_WEIGHTED: return talus_dsl_weighted(ev, form, value);
  case TALUS_FORM_IN: return talus_dsl_is_in(ev, form, value);
  case TALUS_FORM_CHANCE: return talus_dsl_chance(ev, form, value);
  case TALUS_FORM_CHOOSE:
  case TALUS_FORM_CUSTOM: return operate_in_large_frame(ev, form, value);
  default: return ev->environment->measure(ev, form, value);
  }
}

#include "core/dice.h"
#include "dsl/evaluators.h"

bool talus_dsl_refuse_operand(talus_evaluation *ev, const talus_form *form,
                              const talus_form *operand, const char *wanted, talus_value value) {
  return talus_dsl_fail(ev, operand->source, talus_type_advice(&talus_number_type, value).text,
                        "\"%s\" needs %s, not %s", talus_operators[form->code].name, wanted,
                        talus_json_quote_value(value).text);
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

static bool parse_and_roll(talus_evaluation *ev, const talus_string *text,
                           const talus_value *variables, talus_value *value);

// Notation that was computed has no operands for its variables, so they are the bindings' names.
TALUS_COLD static bool roll_with_bindings(talus_evaluation *ev, const talus_string *text,
                                          const talus_notation *notation, talus_value *value) {
  talus_value variables[TALUS_MAX_VARIABLES];
  for (size_t i = 0; i < notation->variables.count; i++) {
    const talus_variable part = notation->variables.items[i];
    talus_string *name = talus_string_intern(ev->heap, text->bytes + part.start, part.length);
    if (!name) return false;
    variables[i] = talus_dsl_bound(ev, name);
    talus_string_release(ev->heap, name);
  }
  return parse_and_roll(ev, text, variables, value);
}

static bool parse_and_roll(talus_evaluation *ev, const talus_string *text,
                           const talus_value *variables, talus_value *value) {
  talus_notation notation;
  if (!talus_budget_step(ev->budget, text->length) ||
      !talus_notation_parse(ev->heap, text, variables, &notation))
    return false;
  const bool ok = notation.variables.count && !variables
                      ? roll_with_bindings(ev, text, &notation, value)
                      : roll_parsed(ev, &notation, value);
  talus_notation_free(ev->heap, &notation);
  return ok;
}

TALUS_NOINLINE static bool roll_with_operands(talus_evaluation *ev, const talus_form *form,
                                              talus_value *value) {
  talus_value variables[TALUS_MAX_VARIABLES];
  for (uint32_t i = 0; i < form->count; i++) {
    if (!talus_dsl_evaluate(ev, &form->operands[i], &variables[i])) return false;
  }
  return parse_and_roll(ev, form->source->string, variables, value);
}

TALUS_NOINLINE static bool roll(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  if (!form->count) return roll_parsed(ev, form->notation, value);
  if (form->notation) return roll_with_operands(ev, form, value);
  talus_value text;
  if (!talus_dsl_evaluate(ev, form->operands, &text)) return false;
  if (text.kind != TALUS_STRING)
    return talus_dsl_refuse_operand(ev, form, form->operands, "dice notation", text);
  return parse_and_roll(ev, text.string, NULL, value);
}

bool talus_dsl_draw_chance(talus_evaluation *ev, double probability, bool *holds) {
  talus_source source;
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
  case TALUS_FORM_ROLL: return roll(ev, form, value);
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

#include "dsl/operations.h"

// `field` is the one that the value is, or is within.
TALUS_COLD static bool refuse(talus_evaluation *ev, const talus_json *node, const talus_type *field,
                              const talus_type *type, talus_value value) {
  talus_excerpt name = field->name ? talus_quote(field->name) : (talus_excerpt){"this"};
  return talus_dsl_fail(ev, node, talus_type_advice(type, value).text, "%s%s must be %s, not %s",
                        type == field ? "" : "what is in ", name.text, talus_type_wanted(type).text,
                        talus_json_quote_value(value).text);
}

static bool check_value(talus_evaluation *ev, const talus_json *node, const talus_type *field,
                        const talus_type *type, talus_value value) {
  if (type && !talus_type_admits(type, value)) return refuse(ev, node, field, type, value);
  if (value.kind == TALUS_NUMBER && !talus_is_storable(value.number))
    return refuse(ev, node, field, &talus_storable_number_type, value);
  if (value.kind != TALUS_TABLE) return true;
  for (talus_entry entry = {0}; talus_dsl_next(ev, value.table, &entry);) {
    if (!check_value(ev, node, field, type ? type->of : NULL, entry.value)) return false;
  }
  return true;
}

bool talus_dsl_check_type(talus_evaluation *ev, const talus_json *node, const talus_type *type,
                          talus_value value) {
  return talus_type_admits(type, value) || refuse(ev, node, type, type, value);
}

bool talus_dsl_check_storable(talus_evaluation *ev, const talus_json *node, talus_value value) {
  return check_value(ev, node, &talus_storable_number_type, NULL, value);
}

bool talus_dsl_settle(talus_evaluation *ev, const talus_json *node, const talus_type *field,
                      talus_value *value) {
  bool is_left_out =
      value->kind == TALUS_NIL ||
      (value->kind == TALUS_NULL && !field->is_required && field->kind != TALUS_TYPE_ANY);
  if (is_left_out) *value = field->fallback;
  if (talus_is_node(*value)) {
    if (!talus_dsl_copy(ev, *value, value)) return false;
    if (field->kind == TALUS_TYPE_MAP && value->kind == TALUS_TABLE && !value->table->count)
      value->node->is_object = true;
  }
  return is_left_out || check_value(ev, node, field, field, *value);
}

static inline bool may_find_nothing(const talus_form *form) {
  return form->sort == TALUS_SORT_ID || form->sort == TALUS_SORT_STEP;
}

bool talus_dsl_settle_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                            talus_value *value) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (field->kind == TALUS_TYPE_PREDICATE && operand->code)
    return talus_dsl_verdict(ev, operand, *value) != TALUS_FAILED;
  return talus_is_settled(field, operand, *value) ||
         (may_find_nothing(operand) && talus_is_nobody(field, *value)) ||
         talus_dsl_settle(ev, operand->source, field, value);
}

bool talus_dsl_evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                              talus_value *value) {
  return talus_dsl_evaluate(ev, &form->operands[position], value) &&
         talus_dsl_settle_field(ev, form, position, value);
}

talus_table *talus_dsl_arguments(talus_evaluation *ev, const talus_form *form) {
  talus_table *arguments = talus_scratch_table(ev);
  for (uint32_t i = 0; arguments && i < form->count; i++) {
    const talus_key name = talus_string_key(form->effect->record.fields[i].name);
    talus_value value;
    const bool ok = form->operands[i].code == TALUS_FORM_HELD
                        ? talus_dsl_bindings(ev, &value)
                        : talus_dsl_evaluate_field(ev, form, i, &value);
    if (!ok || !talus_scratch_put(ev, arguments, name, value)) return NULL;
  }
  return arguments;
}

TALUS_NOINLINE static bool add_custom(talus_evaluation *ev, const talus_form *form) {
  talus_table *arguments = talus_dsl_arguments(ev, form);
  for (uint32_t i = 0; arguments && i < form->count; i++) {
    const talus_type *field = &form->effect->record.fields[i];
    if (talus_is_nobody(field, talus_table_field(arguments, field->name))) return true;
  }
  return arguments && ev->environment->expand(ev, form, arguments);
}

bool talus_dsl_settle_linked(talus_evaluation *ev, const talus_form *form, uint32_t position,
                             talus_value *value) {
  return talus_dsl_detach(ev, value) &&
         (!talus_is_stored(form, position) ||
          talus_dsl_check_storable(ev, talus_linked_operands(form)->operands[position].source,
                                   *value));
}

// The last of the form's operands, with these bindings and those that they lead to.
static bool run_body(talus_evaluation *ev, const talus_form *form, const talus_binding *innermost,
                     bool may_apply) {
  const talus_binding *outer = ev->scope.innermost;
  const talus_scratch_mark mark = talus_scratch_start(ev);
  ev->scope.innermost = innermost;
  const bool ok = talus_budget_step(ev->budget, 1)
                      ? talus_dsl_run_block(ev, &form->operands[form->count - 1], may_apply)
                      : talus_dsl_locate_error(ev, form->source);
  ev->scope.innermost = outer;
  if (may_apply) talus_scratch_end(ev, mark);
  return ok;
}

static talus_binding bind_index(const talus_evaluation *ev, const talus_form *form) {
  return (talus_binding){ev->scope.innermost,
                         form->effect->dialect->words[TALUS_WORD_INDEX],
                         {TALUS_ROLE_DATA, talus_number(0)}};
}

TALUS_NOINLINE static bool repeat(talus_evaluation *ev, const talus_form *form, bool may_apply) {
  talus_value times;
  if (!talus_dsl_evaluate_field(ev, form, TALUS_REPEAT_TIMES, &times)) return false;
  bool is_cut_short = times.number > TALUS_MOST_REPEATS;
  talus_binding index = bind_index(ev, form);
  for (int i = 0, count = is_cut_short ? TALUS_MOST_REPEATS : (int)times.number; i < count; i++) {
    index.cursor.value.number = i;
    if (!run_body(ev, form, &index, may_apply)) return false;
  }
  return !is_cut_short ||
         talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_CUT_SHORT, form), &times, 1);
}

TALUS_NOINLINE static bool for_each(talus_evaluation *ev, const talus_form *form, bool may_apply) {
  const talus_form *operand = &form->operands[TALUS_EACH_IN];
  const talus_type *field = &form->effect->record.fields[TALUS_EACH_IN];
  talus_cursor list;
  if (!talus_dsl_locate(ev, operand, &list)) return false;
  bool is_party = list.role == TALUS_ROLE_PARTY;
  if (!is_party && !talus_dsl_value_at(ev, list, &list.value)) return false;
  if (!talus_dsl_check_type(ev, operand->source, field, list.value)) return false;
  // What is applied could change a list of the state's before the loop has been through it.
  may_apply = may_apply && !talus_is_in_state(list.value);

  talus_binding index = bind_index(ev, form);
  talus_binding item = {
      &index,
      form->operands[TALUS_EACH_AS].source->string,
      {.role = is_party || operand->sort == TALUS_SORT_IDS ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA}};
  for (talus_entry entry = {0}; talus_dsl_next(ev, list.value.table, &entry);) {
    item.cursor.value = entry.value;
    if (!run_body(ev, form, &item, may_apply)) return false;
    index.cursor.value.number++;
  }
  return true;
}

TALUS_INLINE bool expand(talus_evaluation *ev, const talus_form *form, bool may_apply) {
  const talus_effect_kind kind = form->effect->kind;
  const uint32_t levels = may_apply ? TALUS_LEVELS_OF_A_CLOSURE : TALUS_LEVELS_OF_A_LARGE_FRAME;
  const bool ok = talus_dsl_enter_levels(ev, levels, form->source) &&
                  talus_budget_step(ev->budget, 0) &&
                  (kind == TALUS_EFFECT_REPEAT     ? repeat(ev, form, may_apply)
                   : kind == TALUS_EFFECT_FOR_EACH ? for_each(ev, form, may_apply)
                                                   : add_custom(ev, form));
  talus_dsl_leave_levels(ev, levels);
  return ok;
}

bool talus_dsl_expand(talus_evaluation *ev, const talus_form *form) {
  return expand(ev, form, false);
}

bool talus_dsl_apply_loop(talus_evaluation *ev, const talus_form *form) {
  return expand(ev, form, true);
}

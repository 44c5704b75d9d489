#include "dsl/evaluation.h"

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

static bool evaluate_predicate(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  bool holds = false;
  bool ok = talus_dsl_holds(ev, form, &holds);
  *value = talus_boolean(holds);
  return ok;
}

// A rule system may hand the core one of its own tables, of any size, and that is not copied.
static bool is_only_read(const talus_effect *effect, const talus_type *field) {
  return field->kind == TALUS_TYPE_ANY && effect->kind == TALUS_EFFECT_BUILT_IN &&
         effect->namespace == TALUS_LINKED_EFFECT_NAMES;
}

TALUS_INLINE bool evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                                 talus_value *value) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (field->kind == TALUS_TYPE_PREDICATE && operand->code)
    return evaluate_predicate(ev, operand, value);
  if (!talus_dsl_evaluate(ev, operand, value)) return false;
  bool is_settled = value->kind ? talus_type_plainly_admits(field, *value) : !field->fallback.kind;
  return is_settled || (operand->sort == TALUS_SORT_ID && talus_is_nobody(field, *value)) ||
         is_only_read(form->effect, field) || talus_dsl_settle(ev, operand->source, field, value);
}

bool talus_dsl_evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                              talus_value *value) {
  return evaluate_field(ev, form, position, value);
}

static bool add_built_in(talus_evaluation *ev, const talus_form *form) {
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_EFFECT, form), NULL, form->count))
    return false;
  for (uint32_t i = 0; i < form->count; i++) {
    const uint32_t position = form->effect->order[i];
    talus_value value;
    if (!evaluate_field(ev, form, position, &value)) return false;
    talus_assign(&ev->scratch->fields.items[first + position], &value);
    if (talus_is_nobody(&form->effect->record.fields[position], value))
      ev->scratch->intents.items[ev->scratch->intents.count - 1].kind = TALUS_INTENT_NOTHING;
  }
  return true;
}

talus_table *talus_dsl_arguments(talus_evaluation *ev, const talus_form *form) {
  talus_table *arguments = talus_scratch_table(ev);
  for (uint32_t i = 0; arguments && i < form->count; i++) {
    const talus_key name = talus_string_key(form->effect->record.fields[i].name);
    talus_value value;
    const bool ok = form->operands[i].code == TALUS_FORM_HELD ? talus_dsl_bindings(ev, &value)
                                                              : evaluate_field(ev, form, i, &value);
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

// A rule system builds these for every use of an ability, so their values are not copied again.
TALUS_NOINLINE static bool add_linked(talus_evaluation *ev, const talus_form *form) {
  const bool is_message = form->effect->kind == TALUS_EFFECT_LOG;
  const bool writes = form->effect->kind >= TALUS_EFFECT_PUT;
  const talus_form *list = talus_linked_operands(form);
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_LINKED, form), NULL, list->count))
    return false;
  for (uint32_t i = 0; i < list->count; i++) {
    const talus_form *operand = &list->operands[i];
    talus_value value;
    if (!talus_dsl_evaluate(ev, operand, &value) ||
        (!(writes && i == TALUS_PUT_IN) && !talus_dsl_detach(ev, &value)) ||
        ((is_message || (writes && i == TALUS_PUT_VALUE)) &&
         !talus_dsl_check_storable(ev, operand->source, value)))
      return false;
    ev->scratch->fields.items[first + i] = value;
  }
  return true;
}

// The last of the form's operands, with these bindings and those that they lead to.
static bool run_body(talus_evaluation *ev, const talus_form *form, const talus_binding *innermost) {
  const talus_binding *outer = ev->scope.innermost;
  ev->scope.innermost = innermost;
  bool ok =
      talus_budget_step(ev->budget, 1) && talus_dsl_run_block(ev, &form->operands[form->count - 1]);
  ev->scope.innermost = outer;
  return ok;
}

static talus_binding bind_index(const talus_evaluation *ev, const talus_form *form) {
  return (talus_binding){ev->scope.innermost,
                         form->effect->dialect->words[TALUS_WORD_INDEX],
                         {TALUS_ROLE_DATA, talus_number(0)}};
}

TALUS_NOINLINE static bool run_repeat(talus_evaluation *ev, const talus_form *form) {
  talus_value times;
  if (!evaluate_field(ev, form, TALUS_REPEAT_TIMES, &times)) return false;
  bool is_cut_short = times.number > TALUS_MOST_REPEATS;
  talus_binding index = bind_index(ev, form);
  for (int i = 0, count = is_cut_short ? TALUS_MOST_REPEATS : (int)times.number; i < count; i++) {
    index.cursor.value.number = i;
    if (!run_body(ev, form, &index)) return false;
  }
  return !is_cut_short ||
         talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_CUT_SHORT, form), &times, 1);
}

TALUS_NOINLINE static bool run_for_each(talus_evaluation *ev, const talus_form *form) {
  const talus_form *operand = &form->operands[TALUS_EACH_IN];
  const talus_type *field = &form->effect->record.fields[TALUS_EACH_IN];
  talus_cursor list;
  if (!talus_dsl_locate(ev, operand, &list)) return false;
  bool is_party = list.role == TALUS_ROLE_PARTY;
  if (!is_party && !talus_dsl_value_at(ev, list, &list.value)) return false;
  if (!talus_type_admits(field, list.value))
    return refuse(ev, operand->source, field, field, list.value);

  talus_binding index = bind_index(ev, form);
  talus_binding item = {
      &index,
      form->operands[TALUS_EACH_AS].source->string,
      {.role = is_party || operand->sort == TALUS_SORT_IDS ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA}};
  for (talus_entry entry = {0}; talus_dsl_next(ev, list.value.table, &entry);) {
    item.cursor.value = entry.value;
    if (!run_body(ev, form, &item)) return false;
    index.cursor.value.number++;
  }
  return true;
}

TALUS_NOINLINE static bool run_let(talus_evaluation *ev, const talus_form *form) {
  talus_binding binding = {.outer = ev->scope.innermost,
                           .name = form->operands[TALUS_LET_NAME].source->string};
  return talus_dsl_locate(ev, &form->operands[TALUS_LET_VALUE], &binding.cursor) &&
         run_body(ev, form, &binding);
}

static bool run_first_of(talus_evaluation *ev, const talus_form *form) {
  const size_t before = ev->scratch->intents.count;
  for (uint32_t i = 0; i < form->count && ev->scratch->intents.count == before; i++) {
    if (!talus_dsl_run_block(ev, &form->operands[i])) return false;
  }
  return true;
}

static bool run_effect(talus_evaluation *ev, const talus_form *form) {
  bool holds;
  if (form->code == TALUS_FORM_CALL) return talus_dsl_call(ev, form, &(talus_value){0});
  switch (form->effect->kind) {
  case TALUS_EFFECT_IF:
    return talus_dsl_holds(ev, &form->operands[TALUS_IF_WHEN], &holds) &&
           talus_dsl_run_block(ev, &form->operands[holds ? TALUS_IF_THEN : TALUS_IF_ELSE]);
  case TALUS_EFFECT_REPEAT: return run_repeat(ev, form);
  case TALUS_EFFECT_FOR_EACH: return run_for_each(ev, form);
  case TALUS_EFFECT_LET: return run_let(ev, form);
  case TALUS_EFFECT_BUILT_IN: return add_built_in(ev, form);
  case TALUS_EFFECT_CUSTOM: return add_custom(ev, form);
  case TALUS_EFFECT_FIRST_OF: return run_first_of(ev, form);
  case TALUS_EFFECT_STEPS:
  case TALUS_EFFECT_LOOP:
  case TALUS_EFFECT_RESOLVE:
  case TALUS_EFFECT_CAUSED_BY:
  case TALUS_EFFECT_SIMULTANEOUSLY:
  case TALUS_EFFECT_PROPOSE: return talus_dsl_add_closure(ev, form);
  default: return add_linked(ev, form);
  }
}

bool talus_dsl_run_block(talus_evaluation *ev, const talus_form *block) {
  for (uint32_t i = 0; i < block->count; i++) {
    const talus_form *form = &block->operands[i];
    if (!talus_budget_step(ev->budget, 1) || !run_effect(ev, form))
      return talus_dsl_locate_error(ev, form->source);
  }
  return true;
}

static bool evaluate_program(talus_evaluation *ev, const talus_program *program,
                             talus_value *value) {
  const talus_type *type = program->type;
  if (type->kind == TALUS_TYPE_EXPRESSION) {
    return talus_dsl_evaluate(ev, &program->body, value) &&
           (!type->of || talus_type_plainly_admits(type->of, *value) ||
            talus_type_admits(type->of, *value) ||
            (type->may_be_null && value->kind == TALUS_NULL) ||
            refuse(ev, program->body.source, type->of, type->of, *value));
  }
  bool is_predicate = type->kind == TALUS_TYPE_PREDICATE, holds;
  if (!talus_dsl_holds(ev, is_predicate ? &program->body : &program->when, &holds)) return false;
  *value = talus_boolean(holds);
  return is_predicate || !holds || talus_dsl_run_block(ev, &program->body);
}

bool talus_dsl_refuse_depth(talus_evaluation *ev, const talus_json *node) {
  talus_error_set(&ev->heap->error, TALUS_LIMIT_EXCEEDED,
                  "more than %d levels of depth in programs that wait for each other; nest them "
                  "less, or let fewer formulas read each other",
                  TALUS_MAX_EVALUATION_DEPTH);
  return talus_dsl_locate_error(ev, node);
}

bool talus_program_evaluate(talus_evaluation *ev, const talus_program *program,
                            talus_value *value) {
  talus_string *const cause = ev->cause;
  if (program->cause) ev->cause = program->cause;
  const bool ok = talus_dsl_enter_levels(ev, program->depth, program->source) &&
                  evaluate_program(ev, program, value);
  talus_dsl_leave_levels(ev, program->depth);
  ev->cause = cause;
  return ok;
}

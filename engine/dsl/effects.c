#include "dsl/evaluators.h"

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

static inline bool may_find_nothing(const talus_form *form) {
  return form->sort == TALUS_SORT_ID || form->sort == TALUS_SORT_STEP;
}

TALUS_INLINE bool evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                                 talus_value *value) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (field->kind == TALUS_TYPE_PREDICATE && operand->code)
    return evaluate_predicate(ev, operand, value);
  if (!talus_dsl_evaluate(ev, operand, value)) return false;
  // A string that is written out was checked as it was compiled.
  const bool is_settled =
      value->kind ? talus_type_plainly_admits(field, *value) ||
                        (value->kind == TALUS_STRING && operand->code == TALUS_FORM_CONSTANT)
                  : !field->fallback.kind;
  return is_settled || (may_find_nothing(operand) && talus_is_nobody(field, *value)) ||
         is_only_read(form->effect, field) || talus_dsl_settle(ev, operand->source, field, value);
}

bool talus_dsl_evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                              talus_value *value) {
  return evaluate_field(ev, form, position, value);
}

static bool run_built_in(talus_evaluation *ev, const talus_form *form, size_t pending) {
  (void)pending;
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_EFFECT, form), NULL, form->count))
    return talus_dsl_locate_error(ev, form->source);
  for (uint32_t i = 0; i < form->count; i++) {
    const uint32_t position = form->effect->order[i];
    talus_value value;
    if (!evaluate_field(ev, form, position, &value))
      return talus_dsl_locate_error(ev, form->source);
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

static bool run_custom(talus_evaluation *ev, const talus_form *form, size_t pending) {
  (void)pending;
  return (talus_budget_step(ev->budget, 0) && add_custom(ev, form)) ||
         talus_dsl_locate_error(ev, form->source);
}

static inline bool is_plainly_storable(talus_value value) {
  return value.kind == TALUS_NUMBER ? talus_is_storable(value.number) : !talus_is_node(value);
}

// For a value of a linked effect that is not plainly storable.
TALUS_NOINLINE static bool settle_linked(talus_evaluation *ev, const talus_form *form,
                                         uint32_t position, talus_value *value) {
  const bool is_message = form->effect->kind == TALUS_EFFECT_LOG;
  const bool writes = form->effect->kind >= TALUS_EFFECT_PUT;
  return talus_dsl_detach(ev, value) &&
         (!(is_message || (writes && position == TALUS_PUT_VALUE)) ||
          talus_dsl_check_storable(ev, talus_linked_operands(form)->operands[position].source,
                                   *value));
}

// A rule system builds these for every use of an ability, so their values are not copied again.
// Nor is the table that a `put` writes in.
static bool run_linked(talus_evaluation *ev, const talus_form *form, size_t pending) {
  (void)pending;
  const talus_form *list = talus_linked_operands(form);
  const uint32_t first_copied = form->effect->kind >= TALUS_EFFECT_PUT ? TALUS_PUT_IN + 1 : 0;
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_LINKED, form), NULL, list->count))
    return talus_dsl_locate_error(ev, form->source);
  for (uint32_t i = 0; i < list->count; i++) {
    talus_value value = list->operands[i].evaluate(ev, &list->operands[i]);
    if (!is_plainly_storable(value)) {
      talus_value settled = value;
      if (value.kind == TALUS_FAILED ||
          (i >= first_copied && !settle_linked(ev, form, i, &settled)))
        return talus_dsl_locate_error(ev, form->source);
      value = settled;
    }
    talus_assign(&ev->scratch->fields.items[first + i], &value);
  }
  return true;
}

// The last of the form's operands, with these bindings and those that they lead to.
TALUS_INLINE bool run_body(talus_evaluation *ev, const talus_form *form,
                           const talus_binding *innermost, size_t pending) {
  const talus_binding *outer = ev->scope.innermost;
  ev->scope.innermost = innermost;
  const bool ok = talus_budget_step(ev->budget, 1)
                      ? talus_dsl_run_block(ev, &form->operands[form->count - 1], pending)
                      : talus_dsl_locate_error(ev, form->source);
  ev->scope.innermost = outer;
  return ok;
}

static talus_binding bind_index(const talus_evaluation *ev, const talus_form *form) {
  return (talus_binding){ev->scope.innermost,
                         form->effect->dialect->words[TALUS_WORD_INDEX],
                         {TALUS_ROLE_DATA, talus_number(0)}};
}

TALUS_NOINLINE static bool repeat(talus_evaluation *ev, const talus_form *form) {
  talus_value times;
  if (!evaluate_field(ev, form, TALUS_REPEAT_TIMES, &times)) return false;
  bool is_cut_short = times.number > TALUS_MOST_REPEATS;
  talus_binding index = bind_index(ev, form);
  for (int i = 0, count = is_cut_short ? TALUS_MOST_REPEATS : (int)times.number; i < count; i++) {
    index.cursor.value.number = i;
    if (!run_body(ev, form, &index, TALUS_MUST_WAIT)) return false;
  }
  return !is_cut_short ||
         talus_scratch_add_intent(ev, talus_intent_of(TALUS_INTENT_CUT_SHORT, form), &times, 1);
}

TALUS_NOINLINE static bool for_each(talus_evaluation *ev, const talus_form *form) {
  const talus_form *operand = &form->operands[TALUS_EACH_IN];
  const talus_type *field = &form->effect->record.fields[TALUS_EACH_IN];
  talus_cursor list;
  if (!talus_dsl_locate(ev, operand, &list)) return false;
  bool is_party = list.role == TALUS_ROLE_PARTY;
  if (!is_party && !talus_dsl_value_at(ev, list, &list.value)) return false;
  if (!talus_dsl_check_type(ev, operand->source, field, list.value)) return false;

  talus_binding index = bind_index(ev, form);
  talus_binding item = {
      &index,
      form->operands[TALUS_EACH_AS].source->string,
      {.role = is_party || operand->sort == TALUS_SORT_IDS ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA}};
  for (talus_entry entry = {0}; talus_dsl_next(ev, list.value.table, &entry);) {
    item.cursor.value = entry.value;
    if (!run_body(ev, form, &item, TALUS_MUST_WAIT)) return false;
    index.cursor.value.number++;
  }
  return true;
}

static bool run_repetition(talus_evaluation *ev, const talus_form *form, size_t pending) {
  (void)pending;
  return (form->effect->kind == TALUS_EFFECT_REPEAT ? repeat(ev, form) : for_each(ev, form)) ||
         talus_dsl_locate_error(ev, form->source);
}

static bool run_let(talus_evaluation *ev, const talus_form *form, size_t pending) {
  talus_binding binding;
  binding.outer = ev->scope.innermost;
  binding.name = form->operands[TALUS_LET_NAME].constant.string;
  return talus_dsl_locate(ev, &form->operands[TALUS_LET_VALUE], &binding.cursor) &&
         run_body(ev, form, &binding, talus_pending_with(binding.cursor.value, pending));
}

static bool run_if(talus_evaluation *ev, const talus_form *form, size_t pending) {
  const talus_kind verdict = talus_dsl_decide(ev, &form->operands[TALUS_IF_WHEN]);
  return verdict != TALUS_FAILED &&
         talus_dsl_run_block(
             ev, &form->operands[verdict == TALUS_TRUE ? TALUS_IF_THEN : TALUS_IF_ELSE], pending);
}

static bool run_first_of(talus_evaluation *ev, const talus_form *form, size_t pending) {
  const talus_scratch *scratch = ev->scratch;
  const size_t listed = scratch->intents.count;
  const uint64_t applied_at_once = scratch->applied_at_once;
  for (uint32_t i = 0; i < form->count; i++) {
    if (!talus_dsl_run_block(ev, &form->operands[i], pending)) return false;
    if (scratch->intents.count != listed || scratch->applied_at_once != applied_at_once) break;
  }
  return true;
}

bool talus_dsl_run_several(talus_evaluation *ev, const talus_form *block, size_t pending) {
  const talus_form *form = block->operands, *last = form + block->count - 1;
  ev->budget->steps += block->count;
  for (const talus_form *tail = form + block->last_eager; form < last; form++) {
    if (!form->run(ev, form, form < tail ? TALUS_MUST_WAIT : pending)) return false;
  }
  return form->run(ev, form, pending);
}

talus_runner *talus_runner_for(const talus_form *form) {
  if (form->code != TALUS_FORM_EFFECT) return talus_dsl_run_call;
  if (talus_is_deferred(form)) return talus_dsl_run_deferred;
  switch (form->effect->kind) {
  case TALUS_EFFECT_IF: return run_if;
  case TALUS_EFFECT_REPEAT:
  case TALUS_EFFECT_FOR_EACH: return run_repetition;
  case TALUS_EFFECT_LET: return run_let;
  case TALUS_EFFECT_BUILT_IN: return run_built_in;
  case TALUS_EFFECT_CUSTOM: return run_custom;
  case TALUS_EFFECT_FIRST_OF: return run_first_of;
  default: return run_linked;
  }
}

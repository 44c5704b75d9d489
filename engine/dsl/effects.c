#include "dsl/evaluation.h"

static bool run_block(talus_evaluation *ev, const talus_form *block);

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

// Makes the value fit for an intent: defaulted, checked, and no longer part of the state.
static bool settle_field(talus_evaluation *ev, const talus_json *node, const talus_type *field,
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

TALUS_INLINE bool evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                                 talus_value *value) {
  const talus_form *operand = &form->operands[position];
  const talus_type *field = &form->effect->record.fields[position];
  if (field->kind == TALUS_TYPE_PREDICATE && operand->code)
    return evaluate_predicate(ev, operand, value);
  if (!talus_dsl_evaluate(ev, operand, value)) return false;
  bool is_settled = value->kind ? talus_type_plainly_admits(field, *value) : !field->fallback.kind;
  return is_settled || settle_field(ev, operand->source, field, value);
}

static talus_intent intent_of(talus_intent_kind kind, const talus_form *form) {
  return (talus_intent){.kind = kind, .effect = form->effect, .origin = form->source};
}

static bool add_built_in(talus_evaluation *ev, const talus_form *form) {
  const size_t first = ev->scratch->fields.count;
  if (!talus_scratch_add_intent(ev, intent_of(TALUS_INTENT_EFFECT, form), NULL, form->count))
    return false;
  for (uint32_t i = 0; i < form->count; i++) {
    const uint32_t position = form->effect->order[i];
    talus_value value;
    if (!evaluate_field(ev, form, position, &value)) return false;
    talus_assign(&ev->scratch->fields.items[first + position], &value);
  }
  return true;
}

TALUS_NOINLINE static bool add_custom(talus_evaluation *ev, const talus_form *form) {
  talus_table *arguments = talus_scratch_table(ev);
  for (uint32_t i = 0; arguments && i < form->count; i++) {
    talus_key name = talus_string_key(form->effect->record.fields[i].name);
    talus_value value;
    if (!evaluate_field(ev, form, i, &value) || !talus_scratch_put(ev, arguments, name, value))
      return false;
  }
  return arguments && ev->environment->expand(ev, form, arguments);
}

// The last of the form's operands, with these bindings and those that they lead to.
static bool run_body(talus_evaluation *ev, const talus_form *form, const talus_binding *innermost) {
  const talus_binding *outer = ev->scope.innermost;
  ev->scope.innermost = innermost;
  bool ok = talus_budget_step(ev->budget, 1) && run_block(ev, &form->operands[form->count - 1]);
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
         talus_scratch_add_intent(ev, intent_of(TALUS_INTENT_CUT_SHORT, form), &times, 1);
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
  talus_binding item = {&index,
                        form->operands[TALUS_EACH_AS].source->string,
                        {.role = is_party ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA}};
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

static bool run_effect(talus_evaluation *ev, const talus_form *form) {
  bool holds;
  switch (form->effect->kind) {
  case TALUS_EFFECT_IF:
    return talus_dsl_holds(ev, &form->operands[TALUS_IF_WHEN], &holds) &&
           run_block(ev, &form->operands[holds ? TALUS_IF_THEN : TALUS_IF_ELSE]);
  case TALUS_EFFECT_REPEAT: return run_repeat(ev, form);
  case TALUS_EFFECT_FOR_EACH: return run_for_each(ev, form);
  case TALUS_EFFECT_LET: return run_let(ev, form);
  case TALUS_EFFECT_BUILT_IN: return add_built_in(ev, form);
  default: return add_custom(ev, form);
  }
}

// It may be ABSENT.
static bool run_block(talus_evaluation *ev, const talus_form *block) {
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
            refuse(ev, program->body.source, type->of, type->of, *value));
  }
  bool is_predicate = type->kind == TALUS_TYPE_PREDICATE, holds;
  if (!talus_dsl_holds(ev, is_predicate ? &program->body : &program->when, &holds)) return false;
  *value = talus_boolean(holds);
  return is_predicate || !holds || run_block(ev, &program->body);
}

TALUS_COLD static bool refuse_depth(talus_evaluation *ev, const talus_program *program) {
  talus_error_set(&ev->heap->error, TALUS_LIMIT_EXCEEDED,
                  "more than %d levels of depth in programs that wait for each other; nest them "
                  "less, or let fewer formulas read each other",
                  TALUS_MAX_EVALUATION_DEPTH);
  return talus_dsl_locate_error(ev, program->source);
}

bool talus_program_evaluate(talus_evaluation *ev, const talus_program *program,
                            talus_value *value) {
  ev->scratch->depth += program->depth;
  const bool ok = ev->scratch->depth <= TALUS_MAX_EVALUATION_DEPTH
                      ? evaluate_program(ev, program, value)
                      : refuse_depth(ev, program);
  ev->scratch->depth -= program->depth;
  return ok;
}

static const talus_effect *find_op(talus_evaluation *ev, const talus_dialect *dialect,
                                   talus_value op) {
  bool is_named = op.kind == TALUS_STRING;
  const talus_effect *effect = is_named ? talus_dialect_effect(dialect, op.string) : NULL;
  if (effect && effect->kind == TALUS_EFFECT_BUILT_IN) return effect;
  talus_guess guess = talus_guess_start(is_named ? op.string : dialect->words[TALUS_WORD_OP]);
  for (uint32_t i = 0; i < dialect->effect_count; i++) {
    if (dialect->effects[i].kind == TALUS_EFFECT_BUILT_IN)
      talus_guess_try(&guess, dialect->effects[i].record.name);
  }
  talus_dsl_set_error(ev, NULL, talus_guess_hint(&guess).text,
                      "an intent's op must be a built-in effect or \"dispatch\", not %s",
                      talus_json_quote_value(op).text);
  return NULL;
}

static bool check_keys(talus_evaluation *ev, const talus_effect *effect, talus_table *table) {
  const talus_type *record = &effect->record;
  for (talus_entry entry = {0}; talus_dsl_next(ev, table, &entry);) {
    talus_value key = talus_key_value(entry.key);
    talus_hint hint = {""};
    if (key.kind == TALUS_STRING) {
      if (key.string == effect->dialect->words[TALUS_WORD_OP] ||
          talus_type_field(record, key.string))
        continue;
      talus_guess guess = talus_type_guess_field(record, key.string);
      hint = talus_guess_hint(&guess);
    }
    return talus_dsl_fail(ev, NULL, hint.text, "%s is not a field of %s",
                          talus_json_quote_value(key).text, record->noun->bytes);
  }
  return true;
}

bool talus_dsl_add_handmade(talus_evaluation *ev, const talus_dialect *dialect, talus_table *table,
                            const talus_json *origin) {
  talus_intent intent = {.origin = origin};
  intent.effect = find_op(ev, dialect, talus_table_field(table, dialect->words[TALUS_WORD_OP]));
  if (!intent.effect || !check_keys(ev, intent.effect, table)) return false;
  const talus_type *record = &intent.effect->record;
  talus_value fields[TALUS_MOST_FIELDS];
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    fields[i] = talus_table_field(table, field->name);
    if (!fields[i].kind && field->is_required) {
      return talus_dsl_fail(ev, NULL, "", "%s needs %s: %s", record->noun->bytes,
                            talus_quote(field->name).text, talus_type_wanted(field).text);
    }
    if (!settle_field(ev, NULL, field, &fields[i])) return false;
  }
  return talus_scratch_add_intent(ev, intent, fields, record->field_count);
}

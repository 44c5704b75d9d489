#include "dsl/evaluation.h"

// A field of the same name comes first.
static bool add_word(talus_evaluation *ev, talus_table *table, const talus_string *name,
                     talus_value value) {
  return talus_table_at(table, name).kind ||
         talus_scratch_add(ev, table, talus_string_key(name), value);
}

talus_table *talus_dsl_describe(talus_evaluation *ev, const talus_offer *offer) {
  const talus_type *record = &offer->effect->record;
  talus_string *const *words = offer->effect->dialect->words;
  talus_table *table = talus_scratch_table_for(ev, record->field_count + 3);
  bool ok = table;
  for (uint32_t i = 0; ok && i < record->field_count; i++)
    ok = talus_scratch_add(ev, table, talus_string_key(record->fields[i].name), offer->fields[i]);
  ok = ok && add_word(ev, table, words[TALUS_WORD_OP], talus_string_value(record->name)) &&
       add_word(ev, table, words[TALUS_WORD_SOURCE], offer->source) &&
       (!offer->cause ||
        add_word(ev, table, words[TALUS_WORD_CAUSE], talus_string_value(offer->cause)));
  return ok ? table : NULL;
}

// The fields are copied, since a hook may move the scratch.
TALUS_NOINLINE static bool apply_copy(talus_evaluation *ev, const talus_intent *intent) {
  talus_value fields[TALUS_MOST_FIELDS];
  const talus_value *queued = talus_intent_fields(ev, intent);
  for (uint32_t i = 0; i < intent->field_count; i++) fields[i] = queued[i];
  return ev->environment->apply(ev, intent, fields);
}

bool talus_dsl_apply_queued(talus_evaluation *ev, size_t first) {
  talus_scratch *scratch = ev->scratch;
  bool ok = talus_budget_step(ev->budget, 0);
  for (size_t i = first, end = scratch->intents.count; ok && i < end; i++) {
    const talus_intent intent = scratch->intents.items[i]; // A hook may move the list.
    ok = (intent.kind == TALUS_INTENT_CLOSURE ? talus_dsl_run_closure : apply_copy)(ev, &intent) ||
         talus_dsl_locate_error(ev, intent.form ? intent.form->source : NULL);
  }
  talus_scratch_drop_intents(scratch, first);
  return ok;
}

static const talus_effect *find_op(talus_evaluation *ev, const talus_dialect *dialect,
                                   talus_value op) {
  bool is_named = op.kind == TALUS_STRING;
  const talus_effect *effect =
      is_named ? talus_dialect_effect(dialect, TALUS_INTENT_NAMES, op.string) : NULL;
  if (effect && effect->kind == TALUS_EFFECT_BUILT_IN) return effect;
  talus_guess guess = talus_guess_start(is_named ? op.string : dialect->words[TALUS_WORD_OP]);
  for (const talus_effect *e = dialect->effects; e < dialect->effects + dialect->effect_count;
       e++) {
    if (e->kind == TALUS_EFFECT_BUILT_IN && e->namespace == TALUS_EFFECT_NAMES)
      talus_guess_try(&guess, e->record.name);
  }
  talus_dsl_set_error(ev, NULL, talus_guess_hint(&guess).text,
                      "an intent's op must be a built-in effect or \"dispatch\", not %s",
                      talus_json_quote_value(op).text);
  return NULL;
}

// The words that come with an intent's fields can be handed back, but not changed.
static bool is_as_offered(const talus_offer *offer, const talus_string *name, talus_value value) {
  talus_string *const *words = offer->effect->dialect->words;
  if (name == words[TALUS_WORD_SOURCE]) return talus_same(value, offer->source);
  const talus_string *text = name == words[TALUS_WORD_OP]      ? offer->effect->record.name
                             : name == words[TALUS_WORD_CAUSE] ? offer->cause
                                                               : NULL;
  return value.kind == TALUS_STRING && value.string == text;
}

static bool check_keys(talus_evaluation *ev, const talus_offer *offer, talus_table *table) {
  const talus_type *record = &offer->effect->record;
  for (talus_entry entry = {0}; talus_dsl_next(ev, table, &entry);) {
    talus_value key = talus_key_value(entry.key);
    talus_hint hint = {""};
    if (key.kind == TALUS_STRING) {
      if (talus_type_field(record, key.string) || is_as_offered(offer, key.string, entry.value))
        continue;
      talus_guess guess = talus_type_guess_field(record, key.string);
      hint = talus_guess_hint(&guess);
    }
    return talus_dsl_fail(ev, NULL, hint.text, "%s is not a field of %s",
                          talus_json_quote_value(key).text, record->noun->bytes);
  }
  return true;
}

// For a value that did not come from the intent's own form. `node` may be NULL.
static bool settle_offered(talus_evaluation *ev, const talus_json *node, const talus_type *record,
                           const talus_type *field, talus_value *value) {
  if (value->kind || !field->is_required) return talus_dsl_settle(ev, node, field, value);
  return talus_dsl_fail(ev, node, "", "%s needs %s: %s", record->noun->bytes,
                        talus_quote(field->name).text, talus_type_wanted(field).text);
}

bool talus_dsl_amend(talus_evaluation *ev, talus_offer *offer, talus_table *table) {
  if (!check_keys(ev, offer, table)) return false;
  const talus_type *record = &offer->effect->record;
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    offer->fields[i] = talus_table_field(table, field->name);
    if (!settle_offered(ev, NULL, record, field, &offer->fields[i])) return false;
  }
  return true;
}

bool talus_dsl_add_handmade(talus_evaluation *ev, const talus_dialect *dialect, talus_table *table,
                            const talus_form *form) {
  talus_value fields[TALUS_MOST_FIELDS];
  talus_offer offer = {
      .effect = find_op(ev, dialect, talus_table_field(table, dialect->words[TALUS_WORD_OP])),
      .fields = fields};
  return offer.effect && talus_dsl_amend(ev, &offer, table) &&
         talus_scratch_add_intent(ev, (talus_intent){.effect = offer.effect, .form = form}, fields,
                                  offer.effect->record.field_count);
}

static bool evaluate_set(talus_evaluation *ev, const talus_form *set, talus_offer *offer) {
  const talus_type *record = &offer->effect->record;
  for (uint32_t i = 0; i < set->count; i++) {
    const uint32_t position = set->effect->order[i];
    if (!set->operands[position].code) continue;
    // The rule and the intent may be of different dialects, so their fields are matched by name,
    // and the value must suit both.
    const talus_type *field = talus_type_field(record, set->effect->record.fields[position].name);
    talus_value value;
    if (!talus_dsl_evaluate_field(ev, set, position, &value)) return false;
    if (!field || talus_is_nobody(field, value)) continue;
    if (set->effect != offer->effect &&
        !settle_offered(ev, set->operands[position].source, record, field, &value))
      return false;
    offer->fields[field - record->fields] = value;
  }
  return true;
}

static bool evaluate_before(talus_evaluation *ev, const talus_program *program,
                            talus_offer *offer) {
  const talus_rule *rule = program->rule;
  bool holds;
  if (!talus_dsl_holds(ev, &program->when, &holds)) return false;
  return !holds ||
         (evaluate_set(ev, &rule->set, offer) &&
          (!rule->cancel.code || talus_dsl_holds(ev, &rule->cancel, &offer->is_cancelled)) &&
          talus_dsl_run_block(ev, &program->body, false));
}

bool talus_dsl_evaluate_before(talus_evaluation *ev, const talus_program *program,
                               talus_offer *offer) {
  talus_string *const cause = ev->cause;
  ev->cause = program->cause;
  const bool ok = evaluate_before(ev, program, offer) && talus_dsl_check_steps(ev, program->source);
  ev->cause = cause;
  return ok;
}

#include <string.h>

#include "dsl/checker.h"

// A declared event that it differs from by a slip, or only by lacking the prefix; or NULL.
static const talus_string *find_meant_event(talus_checker *checker, const talus_string *name,
                                            const char *prefix) {
  talus_heap *heap = checker->arena->heap;
  talus_table *events = checker->dialect->events;
  const talus_hint text = talus_hint_of("%s%s", prefix, name->bytes);
  const talus_string *full = talus_string_find(heap, text.text, strlen(text.text));
  if (full && talus_table_field(events, full).kind) return full;
  if (!strchr(name->bytes, '/') || !talus_faults_may_guess(checker->faults)) return NULL;
  talus_guess guess = talus_guess_start(name);
  talus_guess_try_keys(&guess, heap, events);
  checker->faults->guess_work += guess.work;
  return guess.edits <= 1 ? guess.nearest : NULL;
}

static void check_event_name(talus_checker *checker, const talus_json *node, talus_part as) {
  static const char prefix[] = "world/";
  talus_table *events = checker->dialect->events;
  const talus_string *name = node->string;
  const talus_value has_parties = talus_table_field(events, name);
  if (has_parties.kind == TALUS_FALSE && as != TALUS_AS_ANY && checker->sections) {
    talus_faults_add(checker->faults, talus_as_warning(talus_at_value(node)), "add \"as\": \"any\"",
                     "%s has no source or target, so this never fires", talus_quote(name).text);
  }
  if (has_parties.kind) return;
  const talus_spot spot = talus_with_code(TALUS_FAULT_UNKNOWN_NAME, talus_at_value(node));
  if (!strncmp(name->bytes, prefix, strlen(prefix))) {
    talus_faults_add(checker->faults, spot, talus_faults_guess(checker->faults, name, events).text,
                     "the world has no event %s", talus_quote(name).text);
    return;
  }
  const talus_string *meant = find_meant_event(checker, name, prefix);
  if (meant || talus_dialect_effect(checker->dialect, TALUS_INTENT_NAMES, name)) {
    talus_faults_add(checker->faults, talus_as_warning(spot),
                     meant ? talus_hint_of("did you mean %s?", talus_quote(meant).text).text
                           : "that is an intent; write \"before\", or name an event such as "
                             "\"world/damaged\"",
                     "only an \"emit\" of that name will fire this");
  }
}

const talus_effect *talus_compile_intent_name(talus_compiler *c, const talus_json *node) {
  if (node->kind != TALUS_JSON_STRING) return NULL;
  const talus_dialect *dialect = c->checker->dialect;
  const talus_effect *effect = talus_dialect_effect(dialect, TALUS_INTENT_NAMES, node->string);
  if (effect) return effect;
  talus_guess guess = talus_guess_start(node->string);
  talus_dialect_guess(dialect, TALUS_INTENT_NAMES, &guess);
  const bool is_event = talus_table_field(dialect->events, node->string).kind;
  talus_faults_add(c->checker->faults,
                   talus_with_code(TALUS_FAULT_UNKNOWN_NAME, talus_at_value(node)),
                   is_event ? "that is an event; write \"on\", or name an effect such as \"damage\""
                            : talus_guess_hint(&guess).text,
                   "there is no intent %s", talus_quote(node->string).text);
  return NULL;
}

static void refuse(talus_compiler *c, const talus_json *member, const char *reason) {
  if (!member) return;
  talus_faults_add(c->checker->faults, talus_at_key(member), "", "%s %s",
                   talus_quote(member->key).text, reason);
}

// Fields that are sound alone, but not together.
static void check_together(talus_compiler *c, const talus_json *node, const talus_json **found) {
  const talus_json *before = found[TALUS_RULE_BEFORE];
  if (!c->checker->sections) {
    refuse(c, before, "is only for the traits and procs of a pack");
    refuse(c, found[TALUS_RULE_AS], "is only for the traits and procs of a pack");
  } else if (!before && !found[TALUS_RULE_ON]) {
    refuse(c, found[TALUS_RULE_AS],
           "needs \"on\" or \"before\"; with neither, a rule fires each tick");
  }
  if (before) {
    refuse(c, found[TALUS_RULE_ON], "can't stand beside \"before\"; write two rules");
  } else {
    refuse(c, found[TALUS_RULE_SET], "needs \"before\"; an event has already happened");
    refuse(c, found[TALUS_RULE_CANCEL], "needs \"before\"; an event has already happened");
  }
  if (found[TALUS_RULE_THEN] || found[TALUS_RULE_SET] || found[TALUS_RULE_CANCEL]) return;
  talus_faults_add(c->checker->faults,
                   talus_with_code(TALUS_FAULT_MISSING_FIELD, talus_at_value(node)), "",
                   before ? "a rule needs \"set\", \"cancel\" or \"then\""
                          : "a rule needs \"then\": a list of effects");
}

static talus_part part_named(const talus_json *node) {
  const char *name = node && node->kind == TALUS_JSON_STRING ? node->string->bytes : "";
  return !strcmp(name, "target") ? TALUS_AS_TARGET
         : !strcmp(name, "any")  ? TALUS_AS_ANY
                                 : TALUS_AS_SOURCE;
}

// Unlike in the effect itself, any field may be left out.
static void compile_set(talus_compiler *c, const talus_effect *effect, const talus_json *node,
                        talus_form *form) {
  const talus_type *record = &effect->record;
  *form = (talus_form){.code = TALUS_FORM_EFFECT, .source = node, .effect = effect};
  if (!talus_json_is(node, TALUS_JSON_OBJECT)) {
    talus_check_refuse(c->checker, &c->checker->dialect->rule.fields[TALUS_RULE_SET], node);
    return;
  }
  if (!talus_compile_operands(c, form, record->field_count)) return;
  TALUS_JSON_EACH (member, node) {
    const talus_type *field = talus_type_field(record, member->key);
    if (field && field->is_fixed) {
      talus_faults_add(c->checker->faults, talus_at_key(member),
                       field->hint ? field->hint->bytes : "", "%s can be read, but not set",
                       talus_quote(member->key).text);
    } else if (field && member->kind == TALUS_JSON_NULL && !field->is_required) {
      talus_compile_expression(c, member, &form->operands[field - record->fields]);
    } else if (field) {
      talus_compile_field(c, field, member, &form->operands[field - record->fields]);
    } else {
      const talus_guess guess = talus_type_guess_field(record, member->key);
      talus_faults_add(c->checker->faults,
                       talus_with_code(TALUS_FAULT_UNKNOWN_FIELD, talus_at_key(member)),
                       talus_guess_hint(&guess).text, "%s is not a field of %s",
                       talus_quote(member->key).text, record->noun->bytes);
    }
  }
}

// `found` has the rule's members, and `intent` is what it comes before, if that is known.
static void compile_programs(talus_compiler *c, const talus_json **found,
                             const talus_effect *intent) {
  const talus_dialect *dialect = c->checker->dialect;
  talus_string *const *words = dialect->words;
  const talus_type *fields = dialect->rule.fields;
  talus_program *program = c->program;
  const talus_local source = {.name = words[TALUS_WORD_SOURCE], .sort = TALUS_SORT_ENTITY};
  // A game's own root of that name was there first.
  const talus_local target = {.outer =
                                  talus_shapes_find(&dialect->roots, source.name) ? NULL : &source,
                              .name = words[TALUS_WORD_TARGET],
                              .sort = TALUS_SORT_ENTITY};
  const talus_local subject = {
      .outer = &target,
      .name = words[found[TALUS_RULE_BEFORE] ? TALUS_WORD_INTENT : TALUS_WORD_EVENT],
      .intent = intent ? &intent->record : NULL};
  talus_compiler inner = *c;
  if (found[TALUS_RULE_ON] || found[TALUS_RULE_BEFORE]) inner.locals = &subject;
  talus_compile_field(&inner, &fields[TALUS_RULE_WHEN], found[TALUS_RULE_WHEN], &program->when);
  if (intent && found[TALUS_RULE_SET])
    compile_set(&inner, intent, found[TALUS_RULE_SET], &program->rule->set);
  talus_compile_field(&inner, &fields[TALUS_RULE_CANCEL], found[TALUS_RULE_CANCEL],
                      &program->rule->cancel);
  talus_compile_field(&inner, &fields[TALUS_RULE_THEN], found[TALUS_RULE_THEN], &program->body);

  talus_form *const forms[] = {&program->when, &program->body, &program->rule->set,
                               &program->rule->cancel};
  for (int i = 0; i < 4; i++) talus_compile_finish(program, forms[i]);
}

static talus_string *text_of(const talus_json *node) {
  return node && node->kind == TALUS_JSON_STRING ? node->string : NULL;
}

void talus_compile_rule(talus_compiler *c, const talus_json *node) {
  const talus_dialect *dialect = c->checker->dialect;
  const talus_type *fields = dialect->rule.fields;
  const talus_json *found[TALUS_MOST_FIELDS];
  talus_rule *rule = c->program->rule = talus_checker_allocate(c->checker, sizeof *rule);
  if (!rule || !talus_check_fields(c->checker, &dialect->rule, node, found)) return;
  check_together(c, node, found);
  for (uint32_t i = 0; i < dialect->rule.field_count; i++) {
    if (found[i] && i != TALUS_RULE_SET && fields[i].kind < TALUS_TYPE_EXPRESSION)
      talus_check(c->checker, &fields[i], found[i]);
  }
  rule->on = text_of(found[TALUS_RULE_ON]);
  rule->before = text_of(found[TALUS_RULE_BEFORE]);
  rule->as = part_named(found[TALUS_RULE_AS]);
  rule->priority = talus_number_or(talus_json_scalar(found[TALUS_RULE_PRIORITY]), 0);
  talus_string *name = text_of(talus_json_member(node, dialect->words[TALUS_WORD_ID]));
  if (!name) name = text_of(talus_json_member(node, dialect->words[TALUS_WORD_NAME]));
  if (name && c->checker->sections) c->program->cause = name;
  if (rule->on) check_event_name(c->checker, found[TALUS_RULE_ON], rule->as);
  compile_programs(c, found,
                   rule->before ? talus_compile_intent_name(c, found[TALUS_RULE_BEFORE]) : NULL);
}

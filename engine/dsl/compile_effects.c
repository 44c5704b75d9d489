#include <stdlib.h>
#include <string.h>

#include "dsl/checker.h"

static const talus_type effects_type = {.kind = TALUS_TYPE_EFFECTS};

static void compile_block(talus_compiler *c, const talus_json *node, talus_form *form);
static void compile_typed(talus_compiler *c, const talus_type *type, const talus_json *node,
                          talus_form *form);

static int compare_members(const void *a, const void *b) {
  return talus_key_compare(talus_string_key((*(const talus_json *const *)a)->key),
                           talus_string_key((*(const talus_json *const *)b)->key));
}

// In key order, so that dice are drawn alike whether it was written as JSON or as a Lua table.
static void compile_object(talus_compiler *c, const talus_type *type, const talus_json *node,
                           talus_form *form) {
  size_t size = sizeof(const talus_json *);
  const talus_json **members = talus_checker_allocate(c->checker, node->count * size);
  *form = (talus_form){.code = TALUS_FORM_OBJECT, .source = node, .keys = members};
  if (!members || !talus_compile_operands(c, form, node->count)) return;
  size_t count = 0;
  TALUS_JSON_EACH (member, node) members[count++] = member;
  qsort((void *)members, count, size, compare_members);
  for (size_t i = 0; i < count; i++) {
    if (type->keys && !type->is_literal)
      talus_check_id(c->checker, type->keys, talus_at_key(members[i]), members[i]->key);
    compile_typed(c, type->of, members[i], &form->operands[i]);
  }
}

static void compile_items(talus_compiler *c, const talus_type *type, const talus_json *node,
                          talus_form *form) {
  *form = (talus_form){.code = TALUS_FORM_LIST, .source = node};
  if (!talus_compile_operands(c, form, node->count)) return;
  TALUS_JSON_EACH (item, node) compile_typed(c, type->of, item, &form->operands[item->position]);
}

// An expression that must give a value of that type, which may be NULL for any.
static void compile_typed(talus_compiler *c, const talus_type *type, const talus_json *node,
                          talus_form *form) {
  talus_type_kind kind = type ? type->kind : TALUS_TYPE_ANY;
  bool is_data = !talus_json_is_container(node) || (type && type->is_literal) ||
                 (kind == TALUS_TYPE_MAP && !talus_json_is(node, TALUS_JSON_OBJECT));
  if (type && is_data) {
    size_t errors = c->checker->faults->error_count;
    talus_check(c->checker, type, node);
    if (c->checker->faults->error_count > errors || c->checker->faults->is_halted) return;
  }
  if (kind == TALUS_TYPE_MAP) {
    compile_object(c, type, node, form);
  } else if (kind == TALUS_TYPE_LIST && talus_json_is(node, TALUS_JSON_LIST)) {
    compile_items(c, type, node, form);
  } else if (kind == TALUS_TYPE_PLACE || (type && kind == TALUS_TYPE_ANY)) {
    talus_compile_list(c, node, form);
  } else {
    talus_compile_expression(c, node, form);
  }
  if (type) talus_lint_result(c, type, form);
}

static void compile_field(talus_compiler *c, const talus_type *type, const talus_json *node,
                          talus_form *form) {
  if (!node) return;
  talus_type_kind kind = type ? type->kind : TALUS_TYPE_ANY;
  if (kind == TALUS_TYPE_PREDICATE) {
    talus_compile_predicate(c, node, form);
  } else if (kind == TALUS_TYPE_EFFECTS) {
    compile_block(c, node, form);
  } else {
    compile_typed(c, type, node, form);
  }
}

// NULL if the form is not a name that a path could start with.
static const talus_string *name_to_bind(talus_compiler *c, const talus_form *form) {
  if (form->code != TALUS_FORM_CONSTANT) return NULL;
  const talus_string *name = form->source->string;
  if (name->length && !memchr(name->bytes, '.', name->length)) return name;
  talus_faults_add(c->checker->faults, talus_at_value(form->source), "",
                   "a name to bind must be one word with no dot, not %s", talus_quote(name).text);
  return NULL;
}

static void check_count(talus_compiler *c, const talus_form *times) {
  if (times->code != TALUS_FORM_CONSTANT || times->source->number <= TALUS_MOST_REPEATS) return;
  talus_faults_add(c->checker->faults, talus_as_warning(talus_at_value(times->source)), "",
                   "\"repeat\" stops after 10,000 times, so it will never reach %s",
                   talus_json_quote(times->source).text);
}

// The last field of `repeat`, `forEach` and `let`, with what each binds.
static void compile_body(talus_compiler *c, const talus_form *form, const talus_json *node) {
  const talus_form *operands = form->operands;
  talus_compiler inner = *c;
  talus_local index = {c->locals, c->checker->dialect->words[TALUS_WORD_INDEX], TALUS_SORT_NUMBER};
  talus_local named = {.outer = &index};
  inner.locals = &named;
  if (form->effect->kind == TALUS_EFFECT_REPEAT) {
    check_count(c, &operands[TALUS_REPEAT_TIMES]);
  } else if (form->effect->kind == TALUS_EFFECT_FOR_EACH) {
    named.name = name_to_bind(c, &operands[TALUS_EACH_AS]);
    if (operands[TALUS_EACH_IN].sort == TALUS_SORT_PARTY) named.sort = TALUS_SORT_ENTITY;
  } else {
    named = (talus_local){c->locals, name_to_bind(c, &operands[TALUS_LET_NAME]),
                          operands[TALUS_LET_VALUE].sort};
  }
  if (node) compile_block(&inner, node, &form->operands[form->count - 1]);
}

static void compile_call(talus_compiler *c, const talus_effect *effect, const talus_json *member,
                         talus_form *form) {
  const talus_type *record = &effect->record;
  const talus_json *found[TALUS_MOST_FIELDS];
  *form = (talus_form){.code = TALUS_FORM_EFFECT, .source = member, .effect = effect};
  if (!talus_check_fields(c->checker, record, member, found) ||
      !talus_compile_operands(c, form, record->field_count)) {
    return;
  }
  bool binds = effect->kind > TALUS_EFFECT_IF && effect->kind < TALUS_EFFECT_BUILT_IN;
  for (uint32_t i = 0; i < form->count; i++) {
    if (binds && i + 1 == form->count) {
      compile_body(c, form, found[i]);
    } else {
      compile_field(c, &record->fields[i], found[i], &form->operands[i]);
    }
  }
}

static void compile_named_effect(talus_compiler *c, const talus_json *member, talus_form *form) {
  const talus_dialect *dialect = c->checker->dialect;
  const talus_effect *effect = talus_dialect_effect(dialect, member->key);
  if (!effect) {
    talus_guess guess = talus_guess_start(member->key);
    for (uint32_t i = 0; i < dialect->effect_count; i++)
      talus_guess_try(&guess, dialect->effects[i].record.name);
    talus_fault *fault = talus_faults_add(
        c->checker->faults, talus_with_code(TALUS_FAULT_UNKNOWN_EFFECT, talus_at_key(member)),
        talus_guess_hint(&guess).text, "%s is not a valid effect", talus_quote(member->key).text);
    if (fault) fault->suggestion = guess.nearest;
    effect = talus_dialect_effect(dialect, guess.nearest);
  }
  if (effect) compile_call(c, effect, member, form);
}

static void compile_effect(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (!talus_faults_step(c->checker->faults, 1)) return;
  if (node->kind != TALUS_JSON_OBJECT || !node->count) {
    talus_faults_add(c->checker->faults, talus_at_value(node), "",
                     "an effect must be an object such as { \"heal\": { ... } }, not %s",
                     node->size > 1 || !talus_json_is_container(node) ? talus_json_quote(node).text
                                                                      : "an empty one");
    return;
  }
  const talus_json *named = node + 1;
  TALUS_JSON_EACH (member, node->count > 1 ? node : NULL) {
    if (!talus_dialect_effect(c->checker->dialect, member->key)) continue;
    named = member;
    break;
  }
  compile_named_effect(c, named, form);
  TALUS_JSON_EACH (member, node) {
    if (member == named) continue;
    talus_faults_add(c->checker->faults, talus_at_key(member),
                     "an object holds one effect, with all its fields inside it",
                     "%s can't stand beside %s", talus_quote(member->key).text,
                     talus_quote(named->key).text);
    if (talus_dialect_effect(c->checker->dialect, member->key))
      compile_named_effect(c, member, &(talus_form){0});
  }
}

static void compile_block(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (!talus_json_is(node, TALUS_JSON_LIST)) {
    talus_check_refuse(c->checker, &effects_type, node);
    if (node->kind == TALUS_JSON_OBJECT) compile_effect(c, node, &(talus_form){0});
    return;
  }
  *form = (talus_form){.code = TALUS_FORM_BLOCK, .source = node};
  if (!talus_compile_operands(c, form, node->count)) return;
  TALUS_JSON_EACH (item, node) compile_effect(c, item, &form->operands[item->position]);
}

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

static void check_event_name(talus_checker *checker, const talus_json *node) {
  static const char prefix[] = "world/";
  talus_table *events = checker->dialect->events;
  const talus_string *name = node->string;
  if (talus_table_field(events, name).kind) return;
  const talus_spot spot = talus_with_code(TALUS_FAULT_UNKNOWN_NAME, talus_at_value(node));
  if (!strncmp(name->bytes, prefix, strlen(prefix))) {
    talus_faults_add(checker->faults, spot, talus_faults_guess(checker->faults, name, events).text,
                     "the world has no event %s", talus_quote(name).text);
    return;
  }
  const talus_string *meant = find_meant_event(checker, name, prefix);
  if (meant) {
    talus_faults_add(checker->faults, talus_as_warning(spot),
                     talus_hint_of("did you mean %s?", talus_quote(meant).text).text,
                     "only an \"emit\" of that name will fire this");
  }
}

static void compile_rule(talus_compiler *c, const talus_json *node) {
  const talus_dialect *dialect = c->checker->dialect;
  const talus_type *fields = dialect->rule.fields;
  const talus_json *found[TALUS_MOST_FIELDS];
  if (!talus_check_fields(c->checker, &dialect->rule, node, found)) return;
  for (uint32_t i = 0; i < dialect->rule.field_count; i++) {
    if (found[i] && fields[i].kind < TALUS_TYPE_EXPRESSION)
      talus_check(c->checker, &fields[i], found[i]);
  }
  talus_local target = {NULL, dialect->words[TALUS_WORD_TARGET], TALUS_SORT_ENTITY};
  talus_local event = {&target, dialect->words[TALUS_WORD_EVENT], TALUS_SORT_ANY};
  talus_compiler inner = *c;
  if (found[TALUS_RULE_ON]) inner.locals = &event;
  if (found[TALUS_RULE_ON] && found[TALUS_RULE_ON]->kind == TALUS_JSON_STRING) {
    c->program->on = found[TALUS_RULE_ON]->string;
    check_event_name(c->checker, found[TALUS_RULE_ON]);
  }
  compile_field(&inner, &fields[TALUS_RULE_WHEN], found[TALUS_RULE_WHEN], &c->program->when);
  compile_field(&inner, &fields[TALUS_RULE_THEN], found[TALUS_RULE_THEN], &c->program->body);
}

static uint32_t depth_of(const talus_form *form) {
  uint32_t deepest = 0;
  for (uint32_t i = 0; i < form->count; i++) {
    const uint32_t depth = depth_of(&form->operands[i]);
    if (depth > deepest) deepest = depth;
  }
  return deepest + 1;
}

const talus_program *talus_compile(talus_checker *checker, const talus_type *type,
                                   const talus_json *node) {
  talus_program *program = talus_checker_allocate(checker, sizeof *program);
  if (!program) return NULL;
  program->type = type;
  program->source = node;
  talus_compiler c = {checker, program, NULL};
  if (type->kind == TALUS_TYPE_RULE) {
    compile_rule(&c, node);
  } else {
    compile_field(&c, type->kind == TALUS_TYPE_EXPRESSION ? type->of : type, node, &program->body);
  }
  const uint32_t when = depth_of(&program->when), body = depth_of(&program->body);
  program->depth = when > body ? when : body;
  return program;
}

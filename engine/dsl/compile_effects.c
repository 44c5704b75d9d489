#include <stdlib.h>
#include <string.h>

#include "dsl/checker.h"

static const talus_type effects_type = {.kind = TALUS_TYPE_EFFECTS};

static void compile_typed(talus_compiler *c, const talus_type *type, const talus_json *node,
                          talus_form *form);

static int compare_members(const void *a, const void *b) {
  return talus_key_compare(talus_string_key((*(const talus_json *const *)a)->key),
                           talus_string_key((*(const talus_json *const *)b)->key));
}

// In key order, so that dice are drawn alike whether it was written as JSON or as a Lua table.
const talus_json **talus_compile_sorted(talus_compiler *c, const talus_json *object) {
  const size_t size = sizeof(const talus_json *);
  const talus_json **members = talus_checker_allocate(c->checker, object->count * size);
  if (!members) return NULL;
  size_t count = 0;
  TALUS_JSON_EACH (member, object) members[count++] = member;
  qsort((void *)members, count, size, compare_members);
  return members;
}

static void compile_object(talus_compiler *c, const talus_type *type, const talus_json *node,
                           talus_form *form) {
  const talus_json **members = talus_compile_sorted(c, node);
  *form = (talus_form){.code = TALUS_FORM_OBJECT, .source = node, .keys = members};
  if (!members || !talus_compile_operands(c, form, node->count)) return;
  for (size_t i = 0; i < node->count; i++) {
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

void talus_compile_field(talus_compiler *c, const talus_type *type, const talus_json *node,
                         talus_form *form) {
  if (!node) return;
  talus_type_kind kind = type ? type->kind : TALUS_TYPE_ANY;
  if (kind == TALUS_TYPE_PREDICATE) {
    talus_compile_predicate(c, node, form);
  } else if (kind == TALUS_TYPE_EFFECTS) {
    talus_compile_block(c, node, form);
  } else {
    compile_typed(c, type, node, form);
  }
}

const talus_string *talus_compile_name(talus_compiler *c, const talus_form *form) {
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
  talus_local index = {.outer = c->locals,
                       .name = c->checker->dialect->words[TALUS_WORD_INDEX],
                       .sort = TALUS_SORT_NUMBER};
  talus_local named = {.outer = &index};
  inner.locals = &named;
  if (form->effect->kind == TALUS_EFFECT_REPEAT) {
    check_count(c, &operands[TALUS_REPEAT_TIMES]);
  } else if (form->effect->kind == TALUS_EFFECT_FOR_EACH) {
    const talus_sort list = operands[TALUS_EACH_IN].sort;
    named.name = talus_compile_name(c, &operands[TALUS_EACH_AS]);
    if (list == TALUS_SORT_PARTY || list == TALUS_SORT_IDS) named.sort = TALUS_SORT_ENTITY;
  } else {
    named = (talus_local){.outer = c->locals,
                          .name = talus_compile_name(c, &operands[TALUS_LET_NAME]),
                          .sort = operands[TALUS_LET_VALUE].sort,
                          .may_have_fraction =
                              talus_lint_may_have_fraction(c, &operands[TALUS_LET_VALUE])};
  }
  if (node) talus_compile_block(&inner, node, &form->operands[form->count - 1]);
}

// The host runs these effects when it chooses, so they are a program of their own.
static void compile_held(talus_compiler *c, const talus_type *field, const talus_json *node,
                         talus_form *form) {
  const uint32_t count = field->binds ? field->binds->count : 0;
  talus_program *held = talus_checker_allocate(c->checker, sizeof *held);
  talus_local *locals = talus_checker_allocate(c->checker, count * sizeof *locals);
  if (!held || !locals) return;
  talus_compiler inner = *c;
  for (uint32_t i = 0; i < count; i++) {
    locals[i] =
        (talus_local){.outer = inner.locals, .name = talus_table_item(field->binds, i).string};
    inner.locals = &locals[i];
  }
  talus_compile_block(&inner, node, &held->body);
  held->type = field;
  held->source = node;
  held->pack = c->program->pack;
  held->cause = c->program->cause;
  held->rolls = held->reads_world = true;
  talus_compile_finish(held, &held->body);
  *form = (talus_form){.code = TALUS_FORM_HELD, .source = node, .program = held};
}

static void compile_lists(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (!talus_json_is(node, TALUS_JSON_LIST)) {
    talus_faults_add(c->checker->faults, talus_at_value(node), "",
                     "%s takes a list of lists of effects, not %s",
                     talus_quote(form->effect->record.name).text, talus_json_quote(node).text);
  } else if (talus_compile_operands(c, form, node->count)) {
    TALUS_JSON_EACH (step, node) talus_compile_block(c, step, &form->operands[step->position]);
  }
}

bool talus_compile_start(talus_compiler *c, const talus_effect *effect, const talus_json *node,
                         const talus_json *found[TALUS_MOST_FIELDS], talus_form *form) {
  *form = (talus_form){.code = TALUS_FORM_EFFECT, .source = node, .effect = effect};
  found[0] = node;
  return (effect->is_bare || talus_check_fields(c->checker, &effect->record, node, found)) &&
         talus_compile_operands(c, form, effect->record.field_count);
}

void talus_compile_fields(talus_compiler *c, const talus_effect *effect, const talus_json *node,
                          talus_form *form) {
  const talus_json *found[TALUS_MOST_FIELDS] = {0};
  if (!talus_compile_start(c, effect, node, found, form)) return;
  const bool binds = effect->kind > TALUS_EFFECT_IF && effect->kind <= TALUS_EFFECT_LET;
  for (uint32_t i = 0; i < form->count; i++) {
    const talus_type *field = &effect->record.fields[i];
    if (binds && i + 1 == form->count) {
      compile_body(c, form, found[i]);
    } else if (effect->kind == TALUS_EFFECT_CUSTOM && field->kind == TALUS_TYPE_EFFECTS) {
      if (found[i]) compile_held(c, field, found[i], &form->operands[i]);
    } else {
      talus_compile_field(c, field, found[i], &form->operands[i]);
    }
  }
}

static const talus_effect *effect_named(const talus_compiler *c, const talus_string *name) {
  const talus_dialect *dialect = c->checker->dialect;
  const talus_effect *linked =
      c->checker->parts ? talus_dialect_effect(dialect, TALUS_LINKED_EFFECT_NAMES, name) : NULL;
  return linked ? linked : talus_dialect_effect(dialect, TALUS_EFFECT_NAMES, name);
}

// Reports the member, and returns the effect that was meant; or NULL.
TALUS_NOINLINE static const talus_effect *correct_effect(talus_compiler *c,
                                                         const talus_json *member) {
  talus_guess guess = talus_guess_start(member->key);
  talus_dialect_guess(c->checker->dialect, TALUS_EFFECT_NAMES, &guess);
  if (c->checker->parts)
    talus_dialect_guess(c->checker->dialect, TALUS_LINKED_EFFECT_NAMES, &guess);
  const bool is_for_linking =
      !c->checker->sections &&
      talus_dialect_effect(c->checker->dialect, TALUS_LINKED_EFFECT_NAMES, member->key);
  talus_fault *fault = talus_faults_add(
      c->checker->faults, talus_with_code(TALUS_FAULT_UNKNOWN_EFFECT, talus_at_key(member)),
      is_for_linking ? "only a program from talus.dsl.link has it" : talus_guess_hint(&guess).text,
      "%s is not a valid effect", talus_quote(member->key).text);
  if (fault) fault->suggestion = guess.nearest;
  return effect_named(c, guess.nearest);
}

static void compile_named_effect(talus_compiler *c, const talus_json *member, talus_form *form) {
  const talus_effect *effect = effect_named(c, member->key);
  if (!effect) effect = correct_effect(c, member);
  if (!effect) return;
  if (effect->kind == TALUS_EFFECT_STEPS) {
    *form = (talus_form){.code = TALUS_FORM_EFFECT, .source = member, .effect = effect};
    compile_lists(c, member, form);
  } else if (effect->kind == TALUS_EFFECT_PROPOSE || effect->kind == TALUS_EFFECT_LOG ||
             effect->kind == TALUS_EFFECT_FIRST_OF) {
    talus_compile_linked_effect(c, effect, member, form);
  } else {
    talus_compile_fields(c, effect, member, form);
    talus_lint_effect(c, form);
  }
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
  const talus_string *call = c->checker->dialect->words[TALUS_WORD_CALL];
  if (talus_json_member(node, call) && (c->checker->parts || !effect_named(c, call))) {
    talus_compile_call(c, node, TALUS_TYPE_EFFECTS, form);
    return;
  }
  const talus_json *named = node + 1;
  TALUS_JSON_EACH (member, node->count > 1 ? node : NULL) {
    if (!effect_named(c, member->key)) continue;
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
    if (effect_named(c, member->key)) compile_named_effect(c, member, &(talus_form){0});
  }
}

void talus_compile_block(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (!talus_json_is(node, TALUS_JSON_LIST)) {
    talus_check_refuse(c->checker, &effects_type, node);
    if (node->kind == TALUS_JSON_OBJECT) compile_effect(c, node, &(talus_form){0});
    return;
  }
  *form = (talus_form){.code = TALUS_FORM_BLOCK, .source = node};
  if (!talus_compile_operands(c, form, node->count)) return;
  TALUS_JSON_EACH (item, node) compile_effect(c, item, &form->operands[item->position]);
}

static void finish_at(talus_program *program, talus_form *form, uint32_t depth) {
  form->pack = program->pack;
  const bool has_path =
      (form->code == TALUS_FORM_REF || form->code == TALUS_FORM_EXISTS) && form->path;
  program->size += has_path ? 1 + form->path->count : form->code != TALUS_FORM_ABSENT;
  if (depth > program->depth) program->depth = depth;
  for (uint32_t i = 0; i < form->count; i++) finish_at(program, &form->operands[i], depth + 1);
}

void talus_compile_finish(talus_program *program, talus_form *form) {
  finish_at(program, form, 1);
}

const talus_program *talus_compile(talus_checker *checker, const talus_type *type,
                                   const talus_json *node) {
  talus_program *program = talus_checker_allocate(checker, sizeof *program);
  if (!program) return NULL;
  *program = (talus_program){
      .type = type, .source = node, .pack = checker->pack, .is_linked = checker->parts};
  const talus_json *id = talus_json_member(checker->entry, checker->dialect->words[TALUS_WORD_ID]);
  if (id && id->kind == TALUS_JSON_STRING && !checker->is_in_formula) program->cause = id->string;
  talus_compiler c = {checker, program, NULL};
  if (type->kind == TALUS_TYPE_RULE) {
    talus_compile_rule(&c, node);
  } else {
    talus_compile_field(&c, type->kind == TALUS_TYPE_EXPRESSION ? type->of : type, node,
                        &program->body);
    talus_compile_finish(program, &program->body);
  }
  return program;
}

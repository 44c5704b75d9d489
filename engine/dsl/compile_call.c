// A call runs another program with bindings of its own: one of a pack's formulas, or a part of a
// linked program.
#include "dsl/checker.h"

static const talus_json *member_named(const talus_dialect *dialect, const talus_json *entry,
                                      talus_word word) {
  return talus_json_field(entry, dialect->words[word]);
}

// NULL if it has none. The entry may be NULL.
static const talus_json *body_of(const talus_dialect *dialect, const talus_json *entry,
                                 talus_type_kind *kind) {
  static const talus_word words[] = {TALUS_WORD_VALUE, TALUS_WORD_HOLDS, TALUS_WORD_EFFECTS};
  for (int i = 0; i < 3; i++) {
    const talus_json *body = member_named(dialect, entry, words[i]);
    *kind = (talus_type_kind)(TALUS_TYPE_EXPRESSION + i);
    if (body) return body;
  }
  return NULL;
}

const talus_program *talus_pack_formula(const talus_pack *pack, const talus_string *id) {
  const talus_dialect *dialect = pack->dialect;
  talus_type_kind kind;
  const talus_json *body =
      body_of(dialect, talus_section_find(&pack->sections[dialect->formulas->number], id), &kind);
  return body ? body->note : NULL;
}

// The operand for it; or NULL, with the fault added, if there is no room.
static talus_form *add_argument(talus_compiler *c, talus_form *form, const talus_string *name) {
  if (form->count < TALUS_MOST_ARGUMENTS) {
    ((talus_call *)form->call)->parameters[form->count] = name;
    return &form->operands[form->count++];
  }
  talus_faults_add(c->checker->faults, talus_at_value(form->source), "",
                   "a call can have only %d arguments", TALUS_MOST_ARGUMENTS);
  return NULL;
}

static void compile_arguments(talus_compiler *c, const talus_json *with, talus_form *form) {
  if (!talus_json_is(with, TALUS_JSON_OBJECT)) {
    const talus_effect *call = c->checker->dialect->controls[TALUS_EFFECT_CALL];
    talus_check_refuse(c->checker, &call->record.fields[TALUS_CALL_WITH], with);
    return;
  }
  const talus_json **members = talus_compile_sorted(c, with);
  for (uint32_t i = 0; members && i < with->count; i++) {
    talus_form *argument = add_argument(c, form, members[i]->key);
    if (!argument) return;
    talus_compile_list(c, members[i], argument);
    // Anything but a number or a binding may be an id, which the callee could follow into the
    // world.
    c->program->reads_world |= argument->sort != TALUS_SORT_NUMBER &&
                               (argument->code != TALUS_FORM_REF || argument->count);
  }
}

static void check_argument(talus_compiler *c, const talus_json *argument, const talus_json *params,
                           const talus_string *formula) {
  talus_guess guess = talus_guess_start(argument->key);
  TALUS_JSON_EACH (param, params) {
    if (param->kind != TALUS_JSON_STRING) continue;
    if (param->string == argument->key) return;
    talus_guess_try(&guess, param->string);
  }
  talus_faults_add(c->checker->faults,
                   talus_with_code(TALUS_FAULT_UNKNOWN_FIELD, talus_at_key(argument)),
                   talus_guess_hint(&guess).text, "%s is not among the \"params\" of %s",
                   talus_quote(argument->key).text, talus_quote(formula).text);
}

// A parameter that `with` leaves out takes the caller's binding of the same name.
static void pass_on(talus_compiler *c, const talus_json *param, talus_form *form) {
  if (!talus_compile_is_bound(c, param->string)) {
    talus_faults_add(c->checker->faults,
                     talus_with_code(TALUS_FAULT_MISSING_FIELD, talus_at_value(form->source)),
                     "give it in \"with\"", "the formula %s needs %s",
                     talus_quote(form->call->name).text, talus_quote(param->string).text);
    return;
  }
  talus_form *argument = add_argument(c, form, param->string);
  if (!argument) return;
  *argument = (talus_form){.code = TALUS_FORM_REF, .source = form->source};
  if (!talus_compile_path(c, param, param->string, argument) ||
      !talus_compile_operands(c, argument, 1))
    return;
  // With an `else`, a caller that lacks it fails only if the formula reads it.
  argument->operands[0] = (talus_form){.source = form->source};
  c->program->needs |= UINT32_C(1) << argument->path->steps[0].name;
}

static void call_formula(talus_compiler *c, const talus_json *name, const talus_json *with,
                         talus_type_kind wanted, talus_form *form) {
  talus_checker *checker = c->checker;
  const talus_dialect *dialect = checker->dialect;
  talus_check_id(checker, &(talus_type){.section = dialect->formulas}, talus_at_value(name),
                 name->string);
  const talus_json *entry =
      talus_section_find(&checker->sections[dialect->formulas->number], name->string);
  const talus_json *params = member_named(dialect, entry, TALUS_WORD_PARAMS);
  if (!entry || (params && params->count > TALUS_MOST_ARGUMENTS)) return;
  talus_type_kind kind;
  if (body_of(dialect, entry, &kind) && !talus_can_stand_for(kind, wanted)) {
    talus_faults_add(checker->faults, talus_at_value(name),
                     wanted == TALUS_TYPE_PREDICATE && kind == TALUS_TYPE_EXPRESSION
                         ? "compare its value, or give it \"holds\" in place of \"value\""
                         : "",
                     "the formula %s is not %s", talus_quote(name->string).text,
                     talus_type_wanted(&(talus_type){.kind = wanted}).text);
  }
  TALUS_JSON_EACH (argument, with && with->kind == TALUS_JSON_OBJECT ? with : NULL)
    check_argument(c, argument, params, name->string);
  TALUS_JSON_EACH (param, params) {
    if (param->kind == TALUS_JSON_STRING && !talus_json_member(with, param->string))
      pass_on(c, param, form);
  }
  if (talus_faults_require(checker->faults,
                           talus_vector_reserve(checker->arena->heap, &checker->calls, 1))) {
    checker->calls.items[checker->calls.count++] =
        (talus_call_site){c->program, (talus_call *)form->call, name};
  }
}

static void call_part(talus_compiler *c, const talus_json *number, talus_type_kind wanted,
                      talus_form *form) {
  talus_checker *checker = c->checker;
  const bool is_known = talus_is_whole(number->number) && number->number >= 1 &&
                        number->number <= (double)checker->parts->count;
  const talus_program *part =
      is_known ? checker->parts->programs[(size_t)number->number - 1] : NULL;
  if (!part || !talus_can_stand_for(part->type->kind, wanted)) {
    talus_faults_add(checker->faults, talus_at_value(number), "", "what is called here must be %s",
                     talus_type_wanted(&(talus_type){.kind = wanted}).text);
  } else if (part->call_depth >= TALUS_DEEPEST_CALLS) {
    talus_faults_add(checker->faults, talus_at_value(number), "", "calls can be only %d deep",
                     TALUS_DEEPEST_CALLS);
  } else if (talus_faults_require(
                 checker->faults,
                 talus_vector_reserve(checker->arena->heap, &checker->pack->holdings, 1))) {
    checker->pack->holdings.items[checker->pack->holdings.count++] =
        (talus_pack_holding){.pack = part->pack};
    part->pack->references++;
    ((talus_call *)form->call)->callee = part;
    c->program->rolls |= part->rolls;
    if (part->call_depth >= c->program->call_depth) c->program->call_depth = part->call_depth + 1;
  }
}

void talus_compile_call(talus_compiler *c, const talus_json *object, talus_type_kind wanted,
                        talus_form *form) {
  talus_checker *checker = c->checker;
  const talus_json *found[TALUS_MOST_FIELDS];
  if (!talus_check_fields(checker, &checker->dialect->controls[TALUS_EFFECT_CALL]->record, object,
                          found))
    return;
  const talus_json *name = found[TALUS_CALL_NAME], *with = found[TALUS_CALL_WITH];
  talus_call *call = talus_checker_allocate(checker, sizeof *call);
  *form = (talus_form){.code = TALUS_FORM_CALL, .source = name, .call = call};
  if (!name || !call || !talus_compile_operands(c, form, TALUS_MOST_ARGUMENTS)) return;
  form->count = 0;
  c->program->reads_world |= !checker->sections;
  if (with) compile_arguments(c, with, form);
  if (checker->parts && name->kind == TALUS_JSON_NUMBER) {
    call_part(c, name, wanted, form);
  } else if (name->kind != TALUS_JSON_STRING) {
    talus_faults_add(checker->faults, talus_at_value(name), "",
                     "\"call\" takes the id of a formula, not %s", talus_json_quote(name).text);
  } else {
    call->name = name->string;
    call->wanted = wanted;
    if (checker->sections) call_formula(c, name, with, wanted, form);
  }
}

// Each caller learns from its callee. False if none had anything to learn.
static bool propagate(talus_checker *checker) {
  bool has_changed = false;
  for (size_t i = 0; i < checker->calls.count; i++) {
    talus_program *caller = checker->calls.items[i].caller;
    const talus_program *callee = checker->calls.items[i].call->callee;
    if (!callee) continue;
    const uint32_t depth = callee->call_depth + (callee->call_depth <= TALUS_DEEPEST_CALLS);
    has_changed |= depth > caller->call_depth || (callee->rolls && !caller->rolls) ||
                   (callee->reads_world && !caller->reads_world);
    if (depth > caller->call_depth) caller->call_depth = depth;
    caller->rolls |= callee->rolls;
    caller->reads_world |= callee->reads_world;
  }
  return has_changed;
}

// A formula that calls itself gets deeper in each round, so one limit finds both faults.
void talus_check_calls(talus_checker *checker) {
  for (size_t i = 0; i < checker->calls.count; i++) {
    talus_call *call = checker->calls.items[i].call;
    call->callee = talus_pack_formula(checker->pack, call->name);
  }
  while (talus_faults_step(checker->faults, checker->calls.count) && propagate(checker)) continue;
  for (size_t i = 0; i < checker->calls.count; i++) {
    const talus_call_site site = checker->calls.items[i];
    const talus_program *callee = site.call->callee;
    if (callee && callee->call_depth >= TALUS_DEEPEST_CALLS) {
      talus_faults_add(checker->faults, talus_at_value(site.node),
                       "a formula can't call itself, even through others",
                       "the calls from %s never end, or go more than %d deep",
                       talus_quote(site.call->name).text, TALUS_DEEPEST_CALLS);
    } else if (callee && callee->rolls && !site.caller->type->may_roll) {
      talus_faults_add(checker->faults, talus_at_value(site.node),
                       "this is read at any time, and looking must not draw dice or ask",
                       "the formula %s rolls or asks, so it can't be called here",
                       talus_quote(site.call->name).text);
    }
  }
}

// The compiler turns the JSON of a program into a tree of forms (form.h), which gains its bytecode
// (bytecode.h) only if it is run. This file compiles expressions and predicates; checker.h lists
// the others.
//
// A program is compiled once and may run millions of times, so all that its text settles is done
// here. An operator's name becomes a code, a path is split into steps, dice notation is parsed, and
// an effect's fields are put in the order of its signature (signature.h). The compiler also notes
// what callers ask before they run a program: whether it rolls, which roots it needs, and its
// size.
//
// Each form points to the JSON node that it came from, so an error at run time can give a file, a
// line and a path, as a fault at load time does. Forms are allocated in the pack's arena, and are
// freed with the pack.
//
// Compiling is also checking, and an author wants every fault in one run. So a function here adds a
// fault to the list (json/faults.h) and goes on. It compiles a misspelt operator as the one that
// was probably meant, and looks inside operands that have the wrong brackets. A form that can't be
// compiled stays ABSENT, and is never evaluated, since a pack with an error is refused.
//
// Values have no static types, because a `ref` can read anything. A form has only a `sort`: a
// number, an entity, the party, ids, or unknown. That is enough to check the steps of a path, and
// the evaluator checks the rest as it runs.
#include <string.h>

#include "dsl/checker.h"

static const talus_type predicate_type = {.kind = TALUS_TYPE_PREDICATE};

// The members that may stand beside an operator, and where each goes among its operands.
typedef struct {
  talus_form_code code;
  talus_word word;
  uint32_t position;
  bool is_required;
} neighbour;

static const neighbour neighbours[] = {
    {TALUS_FORM_REF, TALUS_WORD_ELSE, 0, false},
    {TALUS_FORM_COND, TALUS_WORD_THEN, 1, true},
    {TALUS_FORM_COND, TALUS_WORD_ELSE, 2, true},
    {TALUS_FORM_CHOOSE, TALUS_WORD_WHO, TALUS_CHOOSE_WHO, true},
    {TALUS_FORM_CHOOSE, TALUS_WORD_NAME, TALUS_CHOOSE_NAME, false},
    {TALUS_FORM_CHOOSE, TALUS_WORD_DATA, TALUS_CHOOSE_DATA, false},
};
enum { NEIGHBOUR_COUNT = sizeof neighbours / sizeof *neighbours };

static const talus_string *word(const talus_compiler *c, talus_word which) {
  return c->checker->dialect->words[which];
}

bool talus_compile_operands(talus_compiler *c, talus_form *form, uint32_t count) {
  form->operands = talus_checker_allocate(c->checker, count * sizeof *form->operands);
  form->count = form->operands ? count : 0;
  return form->operands;
}

static talus_form_code operator_named(const talus_compiler *c, const talus_string *name) {
  talus_value code = talus_table_field(c->checker->dialect->operator_numbers, name);
  return code.kind ? (talus_form_code)code.number : TALUS_FORM_ABSENT;
}

// One that has fields: a game's own, which wins over any other, or one for linked programs.
static const talus_effect *declared_operator(const talus_compiler *c, const talus_string *name) {
  const talus_dialect *dialect = c->checker->dialect;
  const talus_effect *linked =
      c->checker->parts ? talus_dialect_effect(dialect, TALUS_LINKED_OPERATOR_NAMES, name) : NULL;
  return linked ? linked : talus_dialect_effect(dialect, TALUS_OPERATOR_NAMES, name);
}

static bool is_predicate(talus_form_code code) {
  return code >= TALUS_FIRST_PREDICATE;
}

// What other languages call them. The nearest spelling would often be another operator.
static const char *usual_name_for(const talus_string *name) {
  static const char *const pairs[][2] = {
      {"and", "all"}, {"&&", "all"},   {"or", "any"},  {"||", "any"},    {"!", "not"},
      {"sum", "add"}, {"plus", "add"}, {"+", "add"},   {"-", "sub"},     {"*", "mul"},
      {"/", "div"},   {"%", "mod"},    {"==", "eq"},   {"!=", "ne"},     {"neq", "ne"},
      {">", "gt"},    {">=", "gte"},   {"ge", "gte"},  {"<", "lt"},      {"<=", "lte"},
      {"le", "lte"},  {"if", "cond"},  {"var", "ref"}, {"dice", "roll"}, {"default", "else"},
  };
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
    if (!strcmp(name->bytes, pairs[i][0])) return pairs[i][1];
  }
  return NULL;
}

// Starts from the usual name, if there is one.
static talus_guess start_guess(const talus_compiler *c, const talus_string *name) {
  const char *usual = usual_name_for(name);
  return talus_guess_start(usual ? talus_string_find(c->checker->arena->heap, usual, strlen(usual))
                                 : name);
}

static talus_guess guess_operator(const talus_compiler *c, const talus_string *name,
                                  bool wants_predicate) {
  talus_guess guess = start_guess(c, name);
  for (int code = TALUS_FIRST_OPERATOR; code <= TALUS_LAST_OPERATOR; code++) {
    const char *known = talus_operators[code].name;
    if (is_predicate((talus_form_code)code) == wants_predicate)
      talus_guess_try(&guess, talus_string_find(c->checker->arena->heap, known, strlen(known)));
  }
  talus_dialect_guess(c->checker->dialect, TALUS_OPERATOR_NAMES, &guess);
  return guess;
}

// Reports the member, and returns the operator that was meant, if that is clear.
static talus_form_code correct_operator(talus_compiler *c, const talus_json *member,
                                        bool wants_predicate) {
  talus_form_code code = operator_named(c, member->key);
  talus_guess guess = guess_operator(c, member->key, wants_predicate);
  talus_hint hint = talus_guess_hint(&guess);
  if ((code || declared_operator(c, member->key)) && wants_predicate) {
    hint = talus_hint_of("it gives a value; compare that, or wrap it in { \"test\": ... }");
  } else if (code) {
    hint =
        talus_hint_of("it is a predicate; write { \"cond\": ..., \"then\": ..., \"else\": ... }");
  } else {
    code = operator_named(c, guess.nearest);
  }
  talus_faults_add(c->checker->faults,
                   talus_with_code(TALUS_FAULT_UNKNOWN_NAME, talus_at_key(member)), hint.text,
                   "%s is not a valid %s operator", talus_quote(member->key).text,
                   wants_predicate ? "predicate" : "expression");
  return code;
}

// Beside that operator, or beside any if it is ABSENT. NULL if the key has no place there.
static const neighbour *find_neighbour(const talus_compiler *c, talus_form_code code,
                                       const talus_string *key) {
  for (const neighbour *n = neighbours; n < neighbours + NEIGHBOUR_COUNT; n++) {
    if ((!code || n->code == code) && word(c, n->word) == key) return n;
  }
  return NULL;
}

// The member that is the operator, or that must have been meant as one.
static const talus_json *find_operator(const talus_compiler *c, const talus_json *object) {
  const talus_json *unknown = NULL;
  TALUS_JSON_EACH (member, object->count > 1 ? object : NULL) {
    if (operator_named(c, member->key)) return member;
    if (!unknown && !find_neighbour(c, TALUS_FORM_ABSENT, member->key)) unknown = member;
  }
  return unknown ? unknown : object + 1;
}

static void refuse_operands(talus_compiler *c, const talus_form *form, const char *hint) {
  const talus_json *node = form->source;
  const talus_operator *op = &talus_operators[form->code];
  talus_hint found = node->kind == TALUS_JSON_LIST
                         ? talus_hint_of("a list of %u", (unsigned)node->count)
                         : talus_hint_of("%s", talus_json_quote(node).text);
  talus_faults_add(c->checker->faults, talus_at_value(node), hint, "\"%s\" takes %s, not %s",
                   op->name, op->operands, found.text);
}

static bool takes_list(const talus_form *form) {
  return form->code == TALUS_FORM_LENGTH || form->code == TALUS_FORM_CHOOSE ||
         talus_operators[form->code].takes == TALUS_TAKES_PLACES;
}

static void compile_operand(talus_compiler *c, talus_form *form, const talus_json *node,
                            uint32_t position) {
  talus_form *operand = &form->operands[position];
  talus_operand_kind takes = talus_operators[form->code].takes;
  if (takes == TALUS_TAKES_PREDICATES) {
    talus_compile_predicate(c, node, operand);
  } else if (takes_list(form) || (form->code == TALUS_FORM_IN && position == 1)) {
    talus_compile_list(c, node, operand);
  } else {
    talus_compile_expression(c, node, operand);
  }
}

// What has the wrong brackets is still compiled, for the faults within it.
static void compile_listed_operands(talus_compiler *c, talus_form *form) {
  const talus_json *list = form->source;
  const talus_operator *op = &talus_operators[form->code];
  bool is_list = talus_json_is(list, TALUS_JSON_LIST);
  if (!is_list || list->count < op->least || list->count > op->most) refuse_operands(c, form, "");
  if (!talus_compile_operands(c, form, is_list ? list->count : 1)) return;
  if (!is_list && list->kind == TALUS_JSON_OBJECT) compile_operand(c, form, list, 0);
  TALUS_JSON_EACH (item, is_list ? list : NULL) compile_operand(c, form, item, item->position);
}

static void compile_bare_operand(talus_compiler *c, talus_form *form) {
  const talus_json *node = form->source;
  uint32_t count = 1;
  for (size_t i = 0; i < NEIGHBOUR_COUNT; i++) count += neighbours[i].code == form->code;
  if (!talus_compile_operands(c, form, count)) return;
  if (node->kind == TALUS_JSON_LIST && !takes_list(form)) {
    refuse_operands(c, form, node->count == 1 ? "leave out the brackets" : "");
    TALUS_JSON_EACH (item, node) compile_operand(c, form, item, 0);
  } else {
    compile_operand(c, form, node, 0);
  }
}

static void compile_roll(talus_compiler *c, talus_form *form) {
  const talus_json *node = form->source;
  if (node->kind == TALUS_JSON_STRING) {
    talus_compile_notation(c, form);
  } else if (node->kind == TALUS_JSON_OBJECT) {
    compile_bare_operand(c, form);
  } else {
    refuse_operands(c, form, "");
  }
}

static void compile_record(talus_compiler *c, talus_form *form) {
  const talus_json *node = form->source;
  if (!talus_json_is(node, TALUS_JSON_OBJECT)) {
    refuse_operands(c, form, "");
    return;
  }
  form->keys = talus_compile_sorted(c, node);
  if (!form->keys || !talus_compile_operands(c, form, node->count)) return;
  for (uint32_t i = 0; i < form->count; i++)
    talus_compile_list(c, form->keys[i], &form->operands[i]);
}

void talus_compile_note_chance(talus_compiler *c, const talus_json *node, const char *name) {
  c->program->rolls = true;
  if (c->program->type->may_roll) return;
  bool is_gate = c->program->type->kind == TALUS_TYPE_PREDICATE;
  talus_faults_add(
      c->checker->faults, talus_at_key(node),
      !strcmp(name, "choose")
          ? "it is read at any time, and looking must not ask; ask in an effect"
          : "it is read at any time, and looking must not draw dice; roll in an effect",
      "a %s can't use \"%s\"", is_gate ? "gate" : "formula", name);
}

// Returns the one that was meant, or NULL.
static const neighbour *refuse_neighbour(talus_compiler *c, const talus_form *form,
                                         const talus_json *member) {
  talus_guess guess = start_guess(c, member->key);
  for (const neighbour *n = neighbours; n < neighbours + NEIGHBOUR_COUNT; n++) {
    if (n->code == form->code) talus_guess_try(&guess, word(c, n->word));
  }
  talus_hint hint =
      guess.nearest ? talus_guess_hint(&guess) : talus_hint_of("an object holds one operator");
  talus_faults_add(c->checker->faults, talus_at_key(member), hint.text,
                   "%s can't stand beside \"%s\"", talus_quote(member->key).text,
                   talus_operators[form->code].name);
  return find_neighbour(c, form->code, guess.nearest);
}

static void compile_neighbours(talus_compiler *c, const talus_json *object, talus_form *form) {
  bool is_given[NEIGHBOUR_COUNT] = {false};
  TALUS_JSON_EACH (member, object) {
    if (member == form->source) continue;
    const neighbour *n = find_neighbour(c, form->code, member->key);
    if (!n) n = refuse_neighbour(c, form, member);
    if (!n || n->position >= form->count) continue;
    is_given[n - neighbours] = true;
    talus_compile_list(c, member, &form->operands[n->position]);
  }
  for (const neighbour *n = neighbours; n < neighbours + NEIGHBOUR_COUNT; n++) {
    if (n->code != form->code || !n->is_required || is_given[n - neighbours]) continue;
    talus_faults_add(
        c->checker->faults, talus_with_code(TALUS_FAULT_MISSING_FIELD, talus_at_value(object)), "",
        "\"%s\" needs \"%s\" beside it", talus_operators[form->code].name, word(c, n->word)->bytes);
  }
}

static void compile_reading(talus_compiler *c, const talus_json *object, talus_form *form) {
  if (form->source->kind != TALUS_JSON_STRING &&
      !(c->checker->parts && talus_json_is(form->source, TALUS_JSON_LIST))) {
    refuse_operands(c, form, "");
    return;
  }
  if (!talus_compile_path(c, form->source, talus_string_in(talus_json_scalar(form->source)), form))
    return;
  if (object->count > 1) {
    form->sort = TALUS_SORT_ANY;
    talus_compile_operands(c, form, 1);
  } else {
    uint32_t *roots = form->code == TALUS_FORM_REF ? &c->program->needs : &c->program->tests;
    *roots |= UINT32_C(1) << form->path->steps[0].name;
  }
}

// False unless the operator is one whose operands are named.
static bool compile_with_fields(talus_compiler *c, const talus_json *object,
                                const talus_json *member, talus_form *form, bool wants_predicate) {
  const talus_effect *declared = declared_operator(c, member->key);
  const talus_form_code code = operator_named(c, member->key);
  if (declared) {
    const talus_type *gives = declared->record.of;
    if (wants_predicate && !(gives && gives->kind == TALUS_TYPE_BOOLEAN))
      correct_operator(c, member, true);
    talus_compile_declared_operator(c, declared, member, form);
  } else if (code == TALUS_FORM_CALL) {
    talus_compile_call(c, object, wants_predicate ? TALUS_TYPE_PREDICATE : TALUS_TYPE_EXPRESSION,
                       form);
  } else if (code == TALUS_FORM_SELECT) {
    if (wants_predicate) correct_operator(c, member, true);
    talus_compile_select(c, object, form);
  }
  return declared || code == TALUS_FORM_CALL || code == TALUS_FORM_SELECT;
}

static talus_sort sort_of(talus_form_code code) {
  if (code == TALUS_FORM_TOWARD || code == TALUS_FORM_AWAY) return TALUS_SORT_STEP;
  const bool gives_number = (code >= TALUS_FORM_ADD && code <= TALUS_FORM_ROLL) ||
                            code == TALUS_FORM_LENGTH || code == TALUS_FORM_DISTANCE;
  return gives_number ? TALUS_SORT_NUMBER : TALUS_SORT_ANY;
}

static void compile_operator(talus_compiler *c, const talus_json *object, talus_form *form,
                             bool wants_predicate) {
  const talus_json *member = find_operator(c, object);
  if (compile_with_fields(c, object, member, form, wants_predicate)) return;
  talus_form_code code = operator_named(c, member->key);
  if (!code || is_predicate(code) != wants_predicate)
    code = correct_operator(c, member, wants_predicate);
  if (!code || code == TALUS_FORM_CALL || code == TALUS_FORM_SELECT) return;
  const talus_operator *op = &talus_operators[code];
  *form = (talus_form){.code = code, .sort = sort_of(code), .source = member};
  c->program->reads_world |= op->takes == TALUS_TAKES_PLACES;

  if (op->takes == TALUS_TAKES_PATH) {
    compile_reading(c, object, form);
  } else if (code == TALUS_FORM_ROLL) {
    compile_roll(c, form);
  } else if (code == TALUS_FORM_RECORD) {
    compile_record(c, form);
  } else if (op->most == TALUS_BARE_OPERAND) {
    compile_bare_operand(c, form);
  } else {
    compile_listed_operands(c, form);
  }
  if (code == TALUS_FORM_ROLL || code == TALUS_FORM_CHANCE || code == TALUS_FORM_CHOOSE)
    talus_compile_note_chance(c, member, op->name);
  compile_neighbours(c, object, form);
  talus_lint_operator(c, form);
}

void talus_compile_expression(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (!talus_faults_step(c->checker->faults, 1)) return;
  if (!talus_json_is_container(node)) {
    *form = (talus_form){
        .code = TALUS_FORM_CONSTANT, .source = node, .constant = talus_json_scalar(node)};
    if (node->kind == TALUS_JSON_NUMBER) form->sort = TALUS_SORT_NUMBER;
  } else if (node->kind == TALUS_JSON_OBJECT && node->count) {
    compile_operator(c, node, form, false);
  } else {
    talus_faults_add(c->checker->faults, talus_at_value(node),
                     "to make a list, write { \"list\": [...] }",
                     "an expression must be a value or an operator, not %s",
                     node->count ? "a bare list" : "an empty list or object");
  }
}

void talus_compile_predicate(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (node->kind == TALUS_JSON_TRUE || node->kind == TALUS_JSON_FALSE) {
    talus_compile_expression(c, node, form);
  } else if (node->kind != TALUS_JSON_OBJECT || !node->count) {
    talus_check_refuse(c->checker, &predicate_type, node);
  } else if (talus_faults_step(c->checker->faults, 1)) {
    compile_operator(c, node, form, true);
  }
}

void talus_compile_list(talus_compiler *c, const talus_json *node, talus_form *form) {
  if (talus_json_is(node, TALUS_JSON_LIST)) {
    *form = (talus_form){.code = TALUS_FORM_LIST, .source = node};
    compile_listed_operands(c, form);
  } else {
    talus_compile_expression(c, node, form);
  }
}

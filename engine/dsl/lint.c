// Literals that are legal, but can't do what was meant. Outside a pack they are left for when they
// are reached, as any other value is.
#include <math.h>
#include <string.h>

#include "dsl/checker.h"

void talus_lint_warn(talus_compiler *c, const talus_form *form, const char *hint,
                     const char *message) {
  talus_faults_add(c->checker->faults, talus_as_warning(talus_at_value(form->source)), hint, "%s",
                   message);
}

static bool is_number(const talus_form *form) {
  return form->code == TALUS_FORM_CONSTANT && form->sort == TALUS_SORT_NUMBER;
}

// The operands that are the form's own value: the branches of a `cond`, or the `else` of a `ref`.
static uint32_t first_branch(const talus_form *form) {
  return form->code == TALUS_FORM_REF ? 0 : form->code == TALUS_FORM_COND ? 1 : form->count;
}

void talus_lint_need_number(talus_compiler *c, const talus_form *form, const talus_form *operand,
                            const char *wanted, bool is_warning) {
  talus_spot spot = talus_at_value(operand->source);
  talus_faults_add(c->checker->faults, is_warning ? talus_as_warning(spot) : spot,
                   talus_type_advice(&talus_number_type, operand->constant).text,
                   "\"%s\" needs %s, not %s", talus_operators[form->code].name, wanted,
                   talus_json_quote(operand->source).text);
}

static void lint_number(talus_compiler *c, const talus_form *form, const talus_form *operand) {
  if (operand->code == TALUS_FORM_CONSTANT && !is_number(operand))
    talus_lint_need_number(c, form, operand, "a number", false);
  for (uint32_t i = first_branch(operand); i < operand->count; i++)
    lint_number(c, form, &operand->operands[i]);
}

// `"target": "target"` names an entity that nobody has, and would only be refused in play.
static void lint_entity(talus_compiler *c, const talus_form *form) {
  static const char actor[] = "\"ref\": \"actor.id\"", target[] = "\"ref\": \"target.id\"",
                    enemy[] = "\"select\": \"enemies\", \"random\": true",
                    ally[] = "\"select\": \"allies\", \"random\": true";
  static const struct {
    const char *id, *meant;
  } slips[] = {{"actor", actor},   {"actor.id", actor},   {"self", actor},
               {"target", target}, {"target.id", target}, {"enemy", enemy},
               {"enemies", enemy}, {"ally", ally},        {"allies", ally}};
  if (form->sort == TALUS_SORT_ENTITY) {
    talus_faults_add(c->checker->faults, talus_at_value(form->source),
                     talus_hint_of("did you mean \"%s.id\"?", form->path->text->bytes).text,
                     "this is a whole entity, where its id is needed");
  }
  if (form->sort == TALUS_SORT_IDS) {
    talus_faults_add(c->checker->faults, talus_at_value(form->source),
                     "select one with \"least\", \"greatest\" or \"random\"; or use \"forEach\"",
                     "this is a list of entities, where one is needed");
  }
  bool is_text = form->code == TALUS_FORM_CONSTANT && form->constant.kind == TALUS_STRING;
  for (size_t i = 0; is_text && i < sizeof slips / sizeof *slips; i++) {
    if (strcmp(form->constant.string->bytes, slips[i].id) != 0) continue;
    talus_lint_warn(c, form, talus_hint_of("did you mean { %s }?", slips[i].meant).text,
                    talus_hint_of("this is the entity whose id is \"%s\"", slips[i].id).text);
  }
}

static void need(talus_compiler *c, const talus_form *operand, const char *wanted) {
  talus_faults_add(c->checker->faults, talus_at_value(operand->source), "",
                   "\"choose\" needs %s, not %s", wanted,
                   operand->code == TALUS_FORM_LIST ? "an empty one"
                                                    : talus_json_quote(operand->source).text);
}

static void lint_question(talus_compiler *c, const talus_form *form) {
  const talus_form *options = &form->operands[TALUS_CHOOSE_OPTIONS];
  if (options->code == TALUS_FORM_CONSTANT || (options->code == TALUS_FORM_LIST && !options->count))
    need(c, options, "a list of one or more options");
  for (uint32_t i = TALUS_CHOOSE_WHO; i <= TALUS_CHOOSE_NAME; i++) {
    const talus_form *text = &form->operands[i];
    if (text->code == TALUS_FORM_CONSTANT && text->constant.kind != TALUS_STRING)
      need(c, text, "a string here");
  }
  lint_entity(c, &form->operands[TALUS_CHOOSE_WHO]);
}

void talus_lint_operator(talus_compiler *c, const talus_form *form) {
  const talus_operator *op = &talus_operators[form->code];
  const talus_form *operands = form->operands;
  if (!c->checker->sections || form->count < op->least) return;
  for (uint32_t i = 0; op->takes == TALUS_TAKES_NUMBERS && i < form->count; i++)
    lint_number(c, form, &operands[i]);
  for (uint32_t i = 0; op->takes == TALUS_TAKES_PLACES && i < form->count; i++) {
    if (operands[i].sort != TALUS_SORT_ENTITY) lint_entity(c, &operands[i]);
  }
  if (form->code >= TALUS_FORM_EQ && form->code <= TALUS_FORM_IN) talus_lint_comparison(c, form);
  if ((form->code == TALUS_FORM_DIV || form->code == TALUS_FORM_MOD) && is_number(&operands[1]) &&
      operands[1].constant.number == 0) {
    talus_lint_warn(c, &operands[1], "", "dividing by zero always fails");
  }
  if (form->code == TALUS_FORM_CLAMP && is_number(&operands[1]) && is_number(&operands[2]) &&
      operands[1].constant.number > operands[2].constant.number) {
    talus_lint_warn(c, form, "it takes [value, low, high]", "a low above the high always fails");
  }
  if (form->code == TALUS_FORM_CHOOSE) lint_question(c, form);
  if (form->code == TALUS_FORM_CHANCE && is_number(operands) && operands->constant.number > 1)
    talus_lint_warn(c, form, "a chance is from 0 to 1, so 25% is 0.25", "this is always true");
  if (form->code == TALUS_FORM_TEST && operands->code == TALUS_FORM_CONSTANT &&
      operands->constant.kind == TALUS_STRING && strchr(operands->constant.string->bytes, '.')) {
    talus_lint_warn(c, form, talus_type_advice(&talus_number_type, operands->constant).text,
                    "this is always true");
  }
}

static bool is_fraction(double number) {
  return number != floor(number);
}

bool talus_lint_may_have_fraction(const talus_compiler *c, const talus_form *form) {
  const talus_form *operands = form->operands;
  if (form->code == TALUS_FORM_CONSTANT)
    return is_number(form) && is_fraction(form->constant.number);
  if (form->code == TALUS_FORM_DIV && form->count == 2) {
    return !is_number(&operands[0]) || !is_number(&operands[1]) ||
           is_fraction(operands[0].constant.number / operands[1].constant.number);
  }
  if (form->code == TALUS_FORM_REF && form->path && form->path->count == 1) {
    const talus_local *local = talus_compile_find_local(c, form->path->steps[0].text);
    if (local) return local->may_have_fraction;
  }
  const bool is_rounding = form->code >= TALUS_FORM_FLOOR && form->code <= TALUS_FORM_ROUND;
  const bool is_arithmetic = form->code >= TALUS_FORM_ADD && form->code <= TALUS_FORM_CLAMP;
  for (uint32_t i = is_arithmetic && !is_rounding ? 0 : first_branch(form); i < form->count; i++) {
    if (talus_lint_may_have_fraction(c, &operands[i])) return true;
  }
  return false;
}

static void lint_amount(talus_compiler *c, const talus_form *amount, const char *message) {
  if (talus_lint_may_have_fraction(c, amount))
    talus_lint_warn(c, amount, "wrap it in \"floor\", \"ceil\" or \"round\"", message);
}

static void lint_negative(talus_compiler *c, const talus_form *amount, const char *opposite) {
  const talus_form *operand =
      amount->code == TALUS_FORM_NEG && amount->count ? amount->operands : NULL;
  if ((is_number(amount) && amount->constant.number < 0) ||
      (operand && is_number(operand) && operand->constant.number > 0)) {
    talus_lint_warn(
        c, amount,
        talus_hint_of("write it with no minus sign; for the opposite, use \"%s\"", opposite).text,
        "a negative amount counts as 0, so this does nothing");
  }
  for (uint32_t i = first_branch(amount); i < amount->count; i++)
    lint_negative(c, &amount->operands[i], opposite);
}

void talus_lint_effect(talus_compiler *c, const talus_form *form) {
  enum { DAMAGED = 1, HEALED = 1, ADJUSTED = 2 };
  if (!c->checker->sections || form->effect->kind == TALUS_EFFECT_CUSTOM) return;
  const char *name = form->effect->record.name->bytes;
  if (form->count > DAMAGED && !strcmp(name, "damage"))
    lint_negative(c, &form->operands[DAMAGED], "heal");
  if (form->count > HEALED && !strcmp(name, "heal")) {
    lint_negative(c, &form->operands[HEALED], "damage");
    lint_amount(c, &form->operands[HEALED],
                "healing is not rounded, so this can leave a fraction of a point");
  }
  // A resource such as fuel may be kept in fractions, so a number that is written out is meant.
  if (form->count > ADJUSTED && !strcmp(name, "adjustResource") &&
      !is_number(&form->operands[ADJUSTED])) {
    lint_amount(c, &form->operands[ADJUSTED],
                "a change to a resource is not rounded, so this can leave a fraction of a point");
  }
}

void talus_lint_result(talus_compiler *c, const talus_type *type, const talus_form *form) {
  if (!c->checker->sections) return;
  if (type->kind == TALUS_TYPE_ENTITY) lint_entity(c, form);
  for (uint32_t i = first_branch(form); i < form->count; i++) {
    const talus_form *branch = &form->operands[i];
    if (branch->code == TALUS_FORM_CONSTANT && branch->constant.kind != TALUS_NULL)
      talus_check(c->checker, type, branch->source);
    talus_lint_result(c, type, branch);
  }
}

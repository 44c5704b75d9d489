// A vital resource that is missing, or that a monster has almost none of.
//
// No world exists while a pack loads, so a monster's maximum is estimated here from the arithmetic
// of its formula. Anything else makes the estimate NaN, and then nothing is said.
#include <math.h>

#include "world/lint.h"

// A pack with a huge formula and thousands of monsters gets fewer warnings, and still loads
// quickly.
enum { MOST_WORK = 2000000 };

typedef struct {
  const talus_linter *linter;
  const talus_json *scores, *bonuses; // The monster's attributes, and its ancestry's bonuses.
  double level;
  const talus_string *missing; // An attribute that was read, and that nothing gives; or NULL.
  bool is_penalised;           // The modifier of such an attribute was negative.
  size_t work;
  int depth;
} estimate;

// The names that a formula is given.
typedef struct {
  const talus_string *const *names;
  const double *values;
  uint32_t count;
} arguments;

static double value_of(estimate *e, const talus_form *form, arguments given);

static const talus_json *field(estimate *e, const talus_json *node, const talus_string *name) {
  e->work += node ? node->count : 0;
  return talus_json_field(node, name);
}

static const talus_json *term(estimate *e, const talus_json *node, talus_term name) {
  return field(e, node, e->linter->book->terms[name]);
}

static double number_or(const talus_json *node, double otherwise) {
  return talus_number_or(talus_json_scalar(node), otherwise);
}

static double formula_of(estimate *e, const talus_json *node, arguments given) {
  return node->note ? value_of(e, &((const talus_program *)node->note)->body, given)
                    : number_or(node, NAN);
}

static double attribute_of(estimate *e, const talus_pack_entry *attribute, bool wants_modifier) {
  const talus_cached_fields *cached = talus_cached_fields_of(attribute);
  const talus_json *own = field(e, e->scores, attribute->id);
  if (!own) own = term(e, attribute->node, TALUS_TERM_DEFAULT);
  if (!own) e->missing = attribute->id;
  double score = number_or(own, 0) + number_or(field(e, e->bonuses, attribute->id), 0);
  score = fmin(fmax(score, number_or(cached->min, -INFINITY)), number_or(cached->max, INFINITY));
  if (!wants_modifier || !cached->modifier) return score;
  const talus_string *name = e->linter->book->terms[TALUS_TERM_VALUE];
  const double modifier = formula_of(e, cached->modifier, (arguments){&name, &score, 1});
  e->is_penalised |= !own && modifier < 0;
  return modifier;
}

static double read_path(estimate *e, const talus_path *path, arguments given) {
  for (uint32_t i = 0; path->count == 1 && i < given.count; i++) {
    if (given.names[i] == path->text) return given.values[i];
  }
  if (path->count < 2 || path->steps[0].name != TALUS_NAME_ACTOR) return NAN;
  const talus_name member = path->steps[1].name;
  if (member == TALUS_NAME_LEVEL) return e->level;
  const bool is_attribute = member == TALUS_NAME_ATTR || member == TALUS_NAME_MOD;
  if (path->count != 3 || (!is_attribute && member != TALUS_NAME_DERIVED)) return NAN;
  const talus_pack_entry *entry = talus_section_entry(
      e->linter->book->sections[is_attribute ? TALUS_ATTRIBUTES : TALUS_DERIVED_STATS],
      path->steps[2].text);
  if (!entry) return NAN;
  return is_attribute ? attribute_of(e, entry, member == TALUS_NAME_MOD)
                      : formula_of(e, talus_cached_fields_of(entry)->formula, (arguments){0});
}

static double call_formula(estimate *e, const talus_form *form, arguments given) {
  double values[TALUS_MOST_ARGUMENTS];
  for (uint32_t i = 0; i < form->count; i++) values[i] = value_of(e, &form->operands[i], given);
  return value_of(e, &form->call->callee->body,
                  (arguments){form->call->parameters, values, form->count});
}

static double combine(talus_form_code code, double a, double b) {
  if (isnan(a) || isnan(b)) return NAN;
  switch (code) {
  case TALUS_FORM_ADD: return a + b;
  case TALUS_FORM_SUB: return a - b;
  case TALUS_FORM_MUL: return a * b;
  case TALUS_FORM_DIV: return b != 0 ? a / b : NAN;
  case TALUS_FORM_MIN: return fmin(a, b);
  case TALUS_FORM_MAX: return fmax(a, b);
  default: return NAN;
  }
}

static double calculate(estimate *e, const talus_form *form, arguments given) {
  if (form->code == TALUS_FORM_CONSTANT) return talus_number_or(form->constant, NAN);
  if (form->code == TALUS_FORM_REF) return read_path(e, form->path, given);
  if (form->code == TALUS_FORM_CALL) return call_formula(e, form, given);
  if (form->code < TALUS_FORM_ADD || form->code > TALUS_FORM_CLAMP || !form->count) return NAN;
  double value = value_of(e, form->operands, given);
  switch (form->code) {
  case TALUS_FORM_NEG: return -value;
  case TALUS_FORM_ABS: return fabs(value);
  case TALUS_FORM_FLOOR: return floor(value);
  case TALUS_FORM_CEIL: return ceil(value);
  case TALUS_FORM_ROUND: return floor(value + 0.5);
  case TALUS_FORM_CLAMP:
    value = combine(TALUS_FORM_MAX, value, value_of(e, &form->operands[1], given));
    return combine(TALUS_FORM_MIN, value, value_of(e, &form->operands[2], given));
  default:
    for (uint32_t i = 1; i < form->count && !isnan(value); i++)
      value = combine(form->code, value, value_of(e, &form->operands[i], given));
    return value;
  }
}

static double value_of(estimate *e, const talus_form *form, arguments given) {
  if (++e->work > MOST_WORK || e->depth >= TALUS_MAX_DEPTH) return NAN;
  e->depth++;
  const double value = calculate(e, form, given);
  e->depth--;
  return value;
}

// A score of 0 is a fair way to say "no bonus", as in 10 + might. So it is taken for a slip only if
// it leaves a point or less, or counts as a penalty.
static void lint_monster(talus_linter *l, estimate *e, const talus_pack_entry *monster,
                         double level) {
  const talus_string *ancestry =
      talus_string_in(talus_json_scalar(term(e, monster->node, TALUS_TERM_ANCESTRY)));
  e->scores = term(e, monster->node, TALUS_TERM_ATTRIBUTES);
  e->bonuses = ancestry ? term(e, talus_section_find(l->book->sections[TALUS_ANCESTRIES], ancestry),
                               TALUS_TERM_ATTRIBUTE_BONUSES)
                        : NULL;
  e->level = fmax(level, number_or(term(e, monster->node, TALUS_TERM_LEVEL), 1));
  e->missing = NULL;
  e->is_penalised = false;
  const talus_cached_fields *vital = talus_cached_fields_of(l->book->vital);
  const double max = formula_of(e, vital->max, (arguments){0});
  const double min = vital->min ? formula_of(e, vital->min, (arguments){0}) : 0;
  if (!e->missing || isnan(max - min) || (max - min > 1 && !e->is_penalised)) return;
  talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_value(monster->node)),
                   "add it to this monster's \"attributes\", or give the attribute a \"default\"",
                   "%s has no %s, which the maximum of %s reads, so it spawns %s",
                   talus_quote(monster->id).text, talus_quote(e->missing).text,
                   talus_quote(l->book->vital->id).text,
                   max <= min ? "dead" : "with very little of that");
}

// Only the monsters that the pack spawns are judged. Another may be a base for others to extend, or
// get its scores from the game.
void talus_lint_monsters_health(talus_linter *l) {
  const talus_pack_section *contents = l->book->sections[TALUS_MONSTERS];
  estimate e = {.linter = l};
  for (size_t i = 0; l->book->vital && i < contents->entries.count && e.work < MOST_WORK; i++) {
    const talus_pack_entry *monster = &contents->entries.items[i];
    const talus_value level = talus_table_field(l->tables[TALUS_LINT_LEVELS], monster->id);
    if (level.kind && talus_json_scalar(talus_cached_fields_of(monster)->alive).kind != TALUS_FALSE)
      lint_monster(l, &e, monster, level.number);
  }
}

// A pack with no resources at all may be a part that is meant to be laid over another.
void talus_lint_vital(talus_linter *l, const talus_form *form) {
  const talus_pack_section *resources = l->book->sections[TALUS_RESOURCES];
  if (l->book->vital || l->has_warned_of_vital || !resources->entries.count ||
      !(talus_lint_operand(form, "damage", "amount") || talus_lint_operand(form, "heal", "amount")))
    return;
  l->has_warned_of_vital = true;
  talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_key(form->source)),
                   talus_hint_of("name one in \"rules\", as in \"vitalResource\": %s",
                                 talus_quote(resources->entries.items[0].id).text)
                       .text,
                   "the pack has no vital resource, so nothing can be damaged or healed");
}

// Ids and sides that no entity will have. A game may spawn any id on any side, so only what the
// pack's encounters say counts as evidence.
#include <string.h>

#include "core/number.h"
#include "world/lint.h"

typedef void name_visitor(talus_linter *l, const talus_form *form);

static void note_side(talus_linter *l, const talus_json *side) {
  talus_lint_note(l, TALUS_LINT_SIDES,
                  talus_json_field(side, l->book->terms[TALUS_TERM_ID])->string, 1);
  TALUS_JSON_EACH (member, talus_lint_field(l, side, "members"))
    talus_lint_note(l, TALUS_LINT_MEMBERS, talus_lint_field(l, member, "monster")->string, 1);
}

void talus_lint_note_encounters(talus_linter *l) {
  const talus_section *section = talus_dialect_section_named(l->pack->dialect, "talus:encounters");
  if (!section) return;
  const talus_pack_section *contents = &l->pack->sections[section->number];
  for (size_t i = 0; i < contents->entries.count; i++) {
    TALUS_JSON_EACH (side, talus_lint_field(l, contents->entries.items[i].node, "sides"))
      note_side(l, side);
  }
}

// Visits each string that the form may give: itself, a list's items, or the branches of a `cond`.
static void visit_strings(talus_linter *l, const talus_form *form, name_visitor *visit) {
  if (talus_lint_constant(form).kind == TALUS_STRING) visit(l, form);
  if (form->code != TALUS_FORM_COND && form->code != TALUS_FORM_LIST) return;
  for (uint32_t i = form->code == TALUS_FORM_COND; i < form->count; i++)
    visit_strings(l, &form->operands[i], visit);
}

// Visits the strings that the form compares with that member of an entity.
static void visit_compared(talus_linter *l, const talus_form *form, talus_name member,
                           name_visitor *visit) {
  if (form->code != TALUS_FORM_EQ && form->code != TALUS_FORM_NE && form->code != TALUS_FORM_IN)
    return;
  for (int i = 0; i < 2; i++) {
    if (talus_lint_reads(l, &form->operands[i], member, 0))
      visit_strings(l, &form->operands[1 - i], visit);
  }
}

static void visit_read_sides(talus_linter *l, const talus_form *form, name_visitor *visit) {
  if (form->code == TALUS_FORM_SELECT) visit_strings(l, &form->operands[TALUS_SELECT_SIDE], visit);
  visit_compared(l, form, TALUS_NAME_SIDE, visit);
}

static void note_read_side(talus_linter *l, const talus_form *side) {
  talus_lint_note(l, TALUS_LINT_READ_SIDES, side->constant.string, 1);
}

static void note_spawned_side(talus_linter *l, const talus_form *side) {
  talus_lint_note(l, TALUS_LINT_SPAWNED_SIDES, side->constant.string, 1);
}

void talus_lint_note_names(talus_linter *l, const talus_form *form) {
  visit_read_sides(l, form, note_read_side);
  const talus_form *side = talus_lint_spawn_operand(l, form, "side");
  if (side) visit_strings(l, side, note_spawned_side);
}

// "team1" and "team2", or "teamA" and "teamB", may both be meant.
static bool is_of_series(const talus_string *a, const talus_string *b) {
  if (!a->length || a->length != b->length) return false;
  const char last = a->bytes[a->length - 1];
  const bool is_label = a->length == 1 || talus_is_digit(last) || (last >= 'A' && last <= 'Z') ||
                        !talus_is_letter(a->bytes[a->length - 2]);
  return is_label && !memcmp(a->bytes, b->bytes, a->length - 1);
}

// A side that the pack both spawns and reads is one of its own.
static void lint_side(talus_linter *l, const talus_form *form) {
  const talus_string *side = form->constant.string;
  talus_faults *faults = &l->pack->faults;
  if (talus_lint_has(l, TALUS_LINT_SIDES, side) || side == l->book->terms[TALUS_TERM_PARTY] ||
      side == l->book->terms[TALUS_TERM_MONSTERS] || !talus_faults_may_guess(faults) ||
      (talus_lint_has(l, TALUS_LINT_SPAWNED_SIDES, side) &&
       talus_lint_has(l, TALUS_LINT_READ_SIDES, side)))
    return;
  talus_guess guess = talus_guess_start(side);
  talus_guess_try_keys(&guess, l->pack->arena.heap, l->tables[TALUS_LINT_SIDES]);
  faults->guess_work += guess.work;
  if (guess.edits > 1 || is_of_series(side, guess.nearest)) return;
  talus_faults_add(faults, talus_as_warning(talus_at_value(form->source)),
                   talus_guess_hint(&guess).text, "no encounter has the side %s",
                   talus_quote(side).text);
}

static void lint_id(talus_linter *l, const talus_form *form) {
  const talus_string *id = form->constant.string;
  if (!talus_lint_has(l, TALUS_LINT_MEMBERS, id)) return;
  talus_faults_add(
      &l->pack->faults, talus_as_warning(talus_at_value(form->source)),
      "read an entity's id, as in { \"ref\": \"target.id\" }, or find it with \"select\"",
      "%s is a monster's id and not an entity's; an encounter numbers its members, as "
      "in \"%s_1\"",
      talus_quote(id).text, talus_excerpt_of(id->bytes, id->length).text);
}

static bool is_entity(const talus_type *type) {
  return type && type->kind == TALUS_TYPE_ENTITY;
}

void talus_lint_names(talus_linter *l, const talus_form *form) {
  visit_read_sides(l, form, lint_side);
  const talus_form *side = talus_lint_spawn_operand(l, form, "side");
  if (side) visit_strings(l, side, lint_side);

  visit_compared(l, form, TALUS_NAME_ID, lint_id);
  if (form == &l->program->body && is_entity(l->program->type->of)) visit_strings(l, form, lint_id);
  const bool has_fields = (form->code == TALUS_FORM_EFFECT || form->code == TALUS_FORM_CUSTOM) &&
                          form->effect->kind >= TALUS_EFFECT_BUILT_IN;
  for (uint32_t i = 0; has_fields && i < form->count; i++) {
    if (is_entity(&form->effect->record.fields[i])) visit_strings(l, &form->operands[i], lint_id);
  }
}

// Slips about resources: none is vital, a monster lacks what the vital one's maximum reads, one
// starts at a level that reads itself, or an ability heals an enemy.
#include <string.h>

#include "world/lint.h"

// Each is looked for among a monster's attributes, so a pack with thousands still loads quickly.
enum { MOST_ATTRIBUTES_SOUGHT = 8 };

static bool is_ref_to(const talus_form *form, const char *path) {
  return form && form->code == TALUS_FORM_REF && !strcmp(form->path->text->bytes, path);
}

static void note_attribute(talus_linter *l, const talus_form *form) {
  const talus_json *max = l->book->vital ? talus_cached_fields_of(l->book->vital)->max : NULL;
  if (!max || l->program != max->note ||
      !(talus_lint_reads(l, form, TALUS_NAME_ATTR, 1) ||
        talus_lint_reads(l, form, TALUS_NAME_MOD, 1)))
    return;
  const talus_string *id = form->path->steps[form->path->count - 1].text;
  const talus_json *attribute = talus_section_find(l->book->sections[TALUS_ATTRIBUTES], id);
  if (attribute && !talus_json_field(attribute, l->book->terms[TALUS_TERM_DEFAULT]))
    talus_lint_note(l, TALUS_LINT_VITAL_ATTRIBUTES, id, 1);
}

// An effect on its user says nothing of whom an ability is meant for.
static void note_effect(talus_linter *l, const talus_form *form) {
  const bool is_effect = form->code == TALUS_FORM_EFFECT;
  if (is_effect ? form->effect->kind == TALUS_EFFECT_IF : form->code != TALUS_FORM_CALL) return;
  if (is_effect && is_ref_to(talus_lint_operand_named(form, "target"), "actor.id")) return;
  const bool heals = is_ref_to(talus_lint_operand(form, "heal", "target"), "target.id");
  if (!heals || !talus_lint_has(l, TALUS_LINT_ONLY_HEALS, l->entry->id))
    talus_lint_note(l, TALUS_LINT_ONLY_HEALS, l->entry->id, heals);
}

void talus_lint_note_health(talus_linter *l, const talus_form *form) {
  note_attribute(l, form);
  if (l->section == l->abilities) note_effect(l, form);
}

// One that no encounter lists may be a base for others to extend, or get its scores from the game.
static void lint_attributes(talus_linter *l, const talus_pack_entry *monster) {
  const talus_table *needed = l->tables[TALUS_LINT_VITAL_ATTRIBUTES];
  if (!talus_lint_has(l, TALUS_LINT_MEMBERS, monster->id) ||
      talus_json_scalar(talus_cached_fields_of(monster)->alive).kind == TALUS_FALSE)
    return;
  const talus_json *scores = talus_json_field(monster->node, l->book->terms[TALUS_TERM_ATTRIBUTES]);
  for (uint32_t i = 0; i < needed->used && i < MOST_ATTRIBUTES_SOUGHT; i++) {
    const talus_string *attribute = talus_key_string(needed->entries[i].key);
    if (talus_json_field(scores, attribute)) continue;
    talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_value(monster->node)),
                     "add it to this monster's \"attributes\", or give the attribute a \"default\"",
                     "%s has no %s, so the maximum of %s reads it as 0",
                     talus_quote(monster->id).text, talus_quote(attribute).text,
                     talus_quote(l->book->vital->id).text);
  }
}

static void lint_aim(talus_linter *l, const talus_json *behaviour) {
  const talus_string *id =
      talus_string_in(talus_json_scalar(talus_lint_field(l, behaviour, "use")));
  if (!id || talus_json_field(behaviour, l->book->terms[TALUS_TERM_TARGET]) ||
      !talus_number_or(talus_table_field(l->tables[TALUS_LINT_ONLY_HEALS], id), 0))
    return;
  const talus_json *ability = talus_section_find(l->abilities, id);
  const talus_string *targeting =
      talus_string_in(talus_json_scalar(talus_lint_field(l, ability, "targeting")));
  if ((targeting && strcmp(targeting->bytes, "single") != 0) ||
      talus_lint_field(l, ability, "targets") || talus_lint_field(l, ability, "area"))
    return;
  talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_value(behaviour)),
                   "give the ability \"targets\": \"allies\" or \"targeting\": \"self\"; or "
                   "\"targets\": \"enemies\", if that is meant",
                   "%s only heals its target, and this behaviour aims it at an enemy",
                   talus_quote(id).text);
}

void talus_lint_monsters(talus_linter *l) {
  const talus_pack_section *contents = l->book->sections[TALUS_MONSTERS];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_pack_entry *monster = &contents->entries.items[i];
    lint_attributes(l, monster);
    TALUS_JSON_EACH (behaviour, talus_lint_field(l, monster->node, "behaviour"))
      lint_aim(l, behaviour);
  }
}

// With no `initial`, a resource starts at its maximum.
void talus_lint_first_level(talus_linter *l, const talus_form *form) {
  if (l->section != l->book->sections[TALUS_RESOURCES] ||
      !talus_lint_reads(l, form, TALUS_NAME_RES, 1) ||
      form->path->steps[0].name != TALUS_NAME_ACTOR || form->path->steps[2].text != l->entry->id)
    return;
  const talus_cached_fields *cached = talus_cached_fields_of(l->entry);
  const talus_json *first = cached->initial ? cached->initial : cached->max;
  if (!first || l->program != first->note) return;
  talus_faults_add(&l->pack->faults, talus_as_warning(talus_at_value(form->source)),
                   "give it an \"initial\" that does not read it",
                   "the level that %s starts at reads itself, so it may never settle",
                   talus_quote(l->entry->id).text);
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

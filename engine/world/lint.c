#include "world/lint.h"

#include <string.h>

typedef void visitor(talus_linter *l, const talus_form *form);

void talus_lint_note(talus_linter *l, talus_lint_table table, const talus_string *name,
                     double number) {
  talus_faults_require(&l->pack->faults,
                       talus_table_put(l->pack->arena.heap, l->tables[table],
                                       talus_string_key(name), talus_number(number)));
}

const talus_json *talus_lint_field(const talus_linter *l, const talus_json *node,
                                   const char *name) {
  const talus_string *key = talus_string_find(l->pack->arena.heap, name, strlen(name));
  return key ? talus_json_field(node, key) : NULL;
}

const talus_form *talus_lint_operand_named(const talus_form *form, const char *field) {
  // The operands of `steps` are its lists, so there may be more of them than fields.
  for (uint32_t i = 0; i < form->count && i < form->effect->record.field_count; i++) {
    if (!strcmp(form->effect->record.fields[i].name->bytes, field)) return &form->operands[i];
  }
  return NULL;
}

const talus_form *talus_lint_operand(const talus_form *form, const char *effect,
                                     const char *field) {
  const bool is_it = form->code == TALUS_FORM_EFFECT &&
                     form->effect->kind == TALUS_EFFECT_BUILT_IN &&
                     !strcmp(form->effect->signature->name, effect);
  return is_it ? talus_lint_operand_named(form, field) : NULL;
}

const talus_form *talus_lint_spawn_operand(const talus_linter *l, const talus_form *form,
                                           const char *field) {
  return form->code == TALUS_FORM_EFFECT && form->effect == l->spawn
             ? talus_lint_operand_named(form, field)
             : NULL;
}

static const talus_effect *effect_named(const talus_pack *pack, const char *name) {
  const talus_string *key = talus_string_find(pack->arena.heap, name, strlen(name));
  return key ? talus_dialect_effect(pack->dialect, TALUS_EFFECT_NAMES, key) : NULL;
}

// A slice or a component may have a field of the same name as an entity's member.
bool talus_lint_reads(const talus_linter *l, const talus_form *form, talus_name member,
                      uint32_t more) {
  if (form->code != TALUS_FORM_REF || form->path->count < more + 2) return false;
  const talus_path_step *root = form->path->steps, *last = &root[form->path->count - 1 - more];
  if (last->name != member || talus_shapes_find(&l->pack->dialect->roots, root->text)) return false;
  if (last == root + 1) return root->text != l->book->terms[TALUS_TERM_EVENT];
  return last == root + 2 && (root->name == TALUS_NAME_PARTY || root[1].name == TALUS_NAME_SOURCE ||
                              root[1].name == TALUS_NAME_TARGET);
}

static void visit_form(talus_linter *l, const talus_form *form, visitor *visit) {
  visit(l, form);
  if (form->code == TALUS_FORM_HELD) visit_form(l, &form->program->body, visit);
  for (uint32_t i = 0; i < form->count; i++) visit_form(l, &form->operands[i], visit);
}

static void visit_program(talus_linter *l, const talus_program *program, visitor *visit) {
  l->program = program;
  visit_form(l, &program->when, visit);
  visit_form(l, &program->body, visit);
  if (!program->rule) return;
  visit_form(l, &program->rule->cancel, visit);
  // A `set` looks like an effect, but only changes one.
  for (uint32_t i = 0; i < program->rule->set.count; i++)
    visit_form(l, &program->rule->set.operands[i], visit);
}

static void visit_pack(talus_linter *l, visitor *visit) {
  for (uint32_t i = 0; i < l->pack->dialect->section_count; i++) {
    const talus_pack_section *contents = &l->pack->sections[i];
    for (size_t j = 0; j < contents->entries.count; j++) {
      const talus_pack_entry *entry = &contents->entries.items[j];
      l->section = contents;
      l->entry = entry;
      l->entry_number++;
      for (const talus_json *node = entry->node; node < entry->node + entry->node->size; node++) {
        if (node->note) visit_program(l, node->note, visit);
      }
    }
  }
}

static void note_facts(talus_linter *l, const talus_form *form) {
  talus_lint_note_conditions(l, form);
  talus_lint_note_names(l, form);
  talus_lint_note_health(l, form);
}

static void warn_of_form(talus_linter *l, const talus_form *form) {
  talus_lint_conditions(l, form);
  talus_lint_names(l, form);
  talus_lint_first_level(l, form);
  talus_lint_vital(l, form);
}

void talus_warn_of_slips(talus_pack *pack, const talus_rulebook *book) {
  talus_heap *heap = pack->arena.heap;
  talus_linter l = {.pack = pack, .book = book, .spawn = effect_named(pack, "talus:spawn")};
  if (!l.spawn) l.spawn = effect_named(pack, "spawn");
  const talus_section *abilities = talus_dialect_section_named(pack->dialect, "content.abilities");
  if (abilities) l.abilities = &pack->sections[abilities->number];
  int made = 0;
  while (made < TALUS_LINT_TABLE_COUNT && (l.tables[made] = talus_table_new(heap, 0))) made++;
  if (talus_faults_require(&pack->faults, made == TALUS_LINT_TABLE_COUNT)) {
    visit_pack(&l, note_facts);
    talus_lint_note_encounters(&l);
    talus_lint_condition_entries(&l);
    talus_lint_monsters(&l);
    visit_pack(&l, warn_of_form);
  }
  while (made) talus_node_release(heap, &l.tables[--made]->node);
}

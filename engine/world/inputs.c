// Finding the stats whose formulas read nothing but an entity's scores and its level.
#include "world/rulebook.h"

static const talus_program *program_of(const talus_json *node) {
  return node && node->kind != TALUS_JSON_NUMBER ? node->note : NULL;
}

static bool is_pure(const talus_program *program) {
  return !program->reads_world && !program->rolls;
}

// False if there is no room for it.
static bool add_input(talus_stat_inputs *inputs, const talus_string *attribute) {
  for (uint32_t i = 0; i < inputs->count; i++) {
    if (inputs->attributes[i] == attribute) return true;
  }
  if (inputs->count == TALUS_MOST_INPUTS) return false;
  inputs->attributes[inputs->count++] = attribute;
  return true;
}

static bool add_path(const talus_rulebook *book, talus_stat_inputs *inputs,
                     const talus_path *path) {
  if (path->steps[0].name != TALUS_NAME_ACTOR || path->count < 2) return false;
  const talus_name member = path->steps[1].name;
  if (path->count != 3)
    return path->count == 2 && member == TALUS_NAME_LEVEL && add_input(inputs, NULL);
  const talus_pack_entry *attribute =
      talus_section_entry(book->sections[TALUS_ATTRIBUTES], path->steps[2].text);
  if (!attribute) return false;
  const talus_program *modifier = program_of(talus_cached_fields_of(attribute)->modifier);
  return (member == TALUS_NAME_ATTR ||
          (member == TALUS_NAME_MOD && (!modifier || is_pure(modifier)))) &&
         add_input(inputs, attribute->id);
}

static bool reads_only_operands(talus_form_code code) {
  return code == TALUS_FORM_COND || (code >= TALUS_FORM_ADD && code <= TALUS_FORM_CLAMP) ||
         (code >= TALUS_FORM_ALL && code <= TALUS_FORM_LTE);
}

// False if the form's value may follow from anything else.
static bool add_form(const talus_rulebook *book, talus_stat_inputs *inputs,
                     const talus_form *form) {
  const talus_form_code code = form->code;
  // A string may be an id, which a callee could follow into the world.
  if (talus_is_constant(form)) return form->constant.kind != TALUS_STRING;
  bool is_closed = code == TALUS_FORM_REF    ? add_path(book, inputs, form->path)
                   : code == TALUS_FORM_CALL ? form->call->callee && is_pure(form->call->callee)
                                             : reads_only_operands(code);
  for (uint32_t i = 0; is_closed && i < form->count; i++)
    is_closed = add_form(book, inputs, &form->operands[i]);
  return is_closed;
}

static bool find_inputs(const talus_rulebook *book, talus_world_section section,
                        const talus_pack_entry *stat, talus_stat_inputs *inputs) {
  const talus_cached_fields *cached = talus_cached_fields_of(stat);
  const talus_program *program = program_of(section == TALUS_ATTRIBUTES  ? cached->modifier
                                            : section == TALUS_RESOURCES ? cached->max
                                                                         : cached->formula);
  return program && (section == TALUS_ATTRIBUTES ? is_pure(program) && add_input(inputs, stat->id)
                                                 : add_form(book, inputs, &program->body));
}

bool talus_rulebook_find_inputs(talus_pack *pack, const talus_rulebook *book) {
  static const talus_world_section sections[] = {TALUS_ATTRIBUTES, TALUS_RESOURCES,
                                                 TALUS_DERIVED_STATS};
  enum { USUAL_SCORES = 20 };
  uint32_t first_slot = 0;
  for (size_t s = 0; s < sizeof sections / sizeof *sections; s++) {
    const talus_pack_section *contents = book->sections[sections[s]];
    for (size_t i = 0; i < contents->entries.count; i++) {
      const talus_pack_entry *stat = &contents->entries.items[i];
      talus_stat_inputs found = {.first_slot = first_slot};
      if (!find_inputs(book, sections[s], stat, &found)) continue;
      talus_stat_inputs *kept = talus_arena_allocate(&pack->arena, sizeof *kept);
      if (!kept) return false;
      *kept = found;
      ((talus_cached_fields *)stat->note)->inputs = kept;
      first_slot += USUAL_SCORES;
    }
  }
  return true;
}

#include "world/rulebook.h"

#define TEXT(name, text) text,

const char *const talus_world_section_names[TALUS_WORLD_SECTION_COUNT] = {
    [TALUS_VITAL_RESOURCE] = "rules.vitalResource",
    [TALUS_ATTRIBUTES] = "rules.attributes",
    [TALUS_RESOURCES] = "rules.resources",
    [TALUS_DERIVED_STATS] = "rules.derivedStats",
    [TALUS_DAMAGE_TYPES] = "rules.damageTypes",
    [TALUS_SENSES] = "rules.senses",
    [TALUS_CONDITIONS] = "rules.conditions",
    [TALUS_ANCESTRIES] = "content.ancestries",
    [TALUS_ITEMS] = "content.items",
    [TALUS_MONSTERS] = "content.monsters",
    [TALUS_FACTIONS] = "content.factions",
    [TALUS_LORE] = "narrative.lore",
};

const talus_section *talus_world_section_of(const talus_dialect *dialect,
                                            talus_world_section section) {
  const char *name = talus_world_section_names[section];
  return talus_dialect_section(dialect, talus_string_find(dialect->arena.heap, name, strlen(name)));
}

static bool note_rules(talus_pack *pack, talus_rulebook *book, talus_world_section section,
                       talus_term field) {
  const talus_pack_section *contents = book->sections[section];
  for (size_t i = 0; i < contents->entries.count; i++) {
    TALUS_JSON_EACH (node, talus_json_field(contents->entries.items[i].node, book->terms[field])) {
      const talus_program *rule = node->note;
      book->has_tick_rules |= !rule->on;
      if (rule->on && !talus_table_put(pack->arena.heap, book->awaited, talus_string_key(rule->on),
                                       talus_boolean(true))) {
        return false;
      }
    }
  }
  return true;
}

static bool any_resists(const talus_pack_section *contents, const talus_rulebook *book) {
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_json *entry = contents->entries.items[i].node;
    if (talus_json_field(entry, book->terms[TALUS_TERM_DAMAGE_INTERACTIONS]) ||
        talus_json_field(entry, book->terms[TALUS_TERM_CONDITION_IMMUNITIES]))
      return true;
  }
  return false;
}

static bool cache_fields(talus_pack *pack, const talus_rulebook *book,
                         talus_world_section section) {
  const talus_pack_section *contents = book->sections[section];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_json *entry = contents->entries.items[i].node;
    talus_cached_fields *cached = talus_arena_allocate(&pack->arena, sizeof *cached);
    if (!cached) return false;
    *cached = (talus_cached_fields){
        .min = talus_json_field(entry, book->terms[TALUS_TERM_MIN]),
        .max = talus_json_field(entry, book->terms[TALUS_TERM_MAX]),
        .modifier = talus_json_field(entry, book->terms[TALUS_TERM_MODIFIER]),
        .modifiers = talus_json_field(entry, book->terms[TALUS_TERM_MODIFIERS]),
        .stacking = talus_json_field(entry, book->terms[TALUS_TERM_STACKING]),
        .on_apply = talus_json_field(entry, book->terms[TALUS_TERM_ON_APPLY])};
    contents->entries.items[i].note = cached;
  }
  return true;
}

static bool fill(talus_pack *pack, talus_rulebook *book) {
  book->resists[0] = any_resists(book->sections[TALUS_ANCESTRIES], book);
  book->resists[1] = any_resists(book->sections[TALUS_MONSTERS], book);
  const talus_pack_section *setting = book->sections[TALUS_VITAL_RESOURCE];
  if (setting->entries.count) {
    book->vital = talus_section_entry(book->sections[TALUS_RESOURCES],
                                      setting->entries.items[0].node->string);
  }
  book->awaited = talus_arena_table(&pack->arena);
  book->modifiers =
      talus_arena_allocate(&pack->arena, TALUS_KNOWN_MODIFIERS * sizeof *book->modifiers);
  return book->awaited && book->modifiers && cache_fields(pack, book, TALUS_ATTRIBUTES) &&
         cache_fields(pack, book, TALUS_RESOURCES) && cache_fields(pack, book, TALUS_CONDITIONS) &&
         note_rules(pack, book, TALUS_ANCESTRIES, TALUS_TERM_TRAITS) &&
         note_rules(pack, book, TALUS_ITEMS, TALUS_TERM_PROCS);
}

static void check_bounds(talus_pack *pack, const talus_rulebook *book,
                         talus_world_section section) {
  const talus_pack_section *contents = book->sections[section];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_json *entry = contents->entries.items[i].node;
    const talus_json *min = talus_json_field(entry, book->terms[TALUS_TERM_MIN]);
    const talus_json *max = talus_json_field(entry, book->terms[TALUS_TERM_MAX]);
    if (min && max && min->kind == TALUS_JSON_NUMBER && max->kind == TALUS_JSON_NUMBER &&
        min->number > max->number) {
      talus_faults_add(&pack->faults, talus_at_value(min), "",
                       "\"min\" is above \"max\", which is %s", talus_json_quote(max).text);
    }
  }
}

void talus_rulebook_make(talus_pack *pack) {
  static const char *const terms[] = {TALUS_TERMS(TEXT)};
  if (pack->faults.is_halted) return;
  talus_rulebook *book = talus_arena_allocate(&pack->arena, sizeof *book);
  bool ok = book && talus_arena_intern_all(&pack->arena, terms, TALUS_TERM_COUNT, book->terms);
  if (!talus_faults_require(&pack->faults, ok) || !ok) return;
  for (int i = 0; i < TALUS_WORLD_SECTION_COUNT; i++)
    book->sections[i] =
        &pack->sections[talus_world_section_of(pack->dialect, (talus_world_section)i)->number];
  check_bounds(pack, book, TALUS_ATTRIBUTES);
  check_bounds(pack, book, TALUS_RESOURCES);
  talus_find_cycles(pack, book);
  if (!pack->faults.error_count && talus_faults_require(&pack->faults, fill(pack, book)))
    pack->rulebook = book;
}

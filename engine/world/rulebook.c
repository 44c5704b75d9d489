#include "world/rulebook.h"

#define TEXT(name, text) text,

const char *const talus_world_section_names[TALUS_WORLD_SECTION_COUNT] = {
    [TALUS_VITAL_RESOURCE] = "rules.vitalResource",
    [TALUS_ROUNDING] = "talus:rounding",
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
    [TALUS_TERRAINS] = "talus:terrains",
    [TALUS_DIRECTIONS] = "talus:directions",
    [TALUS_CUT_CORNERS] = "talus:cutCorners",
};

const talus_section *talus_world_section_of(const talus_dialect *dialect,
                                            talus_world_section section) {
  return talus_dialect_section_named(dialect, talus_world_section_names[section]);
}

// One section, as its entries are noted.
typedef struct {
  talus_pack *pack;
  talus_rulebook *book;
  talus_world_section section;
  const talus_type *record;
  const talus_json *entry;
} reading;

// A game may have added a field of the same name, and of any type. That is never the world's.
static const talus_json *own_field(const reading *r, talus_term term) {
  for (uint32_t i = 0; i < r->record->field_count; i++) {
    const talus_type *field = &r->record->fields[i];
    if (field->world_name == r->book->terms[term]) return talus_json_field(r->entry, field->name);
  }
  return NULL;
}

static bool note_rule(const reading *r, const talus_rule *rule, talus_cached_fields *cached) {
  talus_rulebook *book = r->book;
  const talus_origins origin = 1U << r->section;
  const talus_string *name = rule->on ? rule->on : rule->before;
  if (rule->as == TALUS_AS_ANY) {
    cached->observes = true;
    book->observing |= origin;
  }
  if (!name) book->ticking |= origin;
  if (!name) return true;
  talus_table *audiences = rule->on ? book->awaited : book->intercepted;
  const talus_audience known = talus_audience_of(audiences, name);
  const unsigned bits = (known.parts | rule->as) << TALUS_ORIGIN_COUNT | known.origins | origin;
  return talus_table_put(r->pack->arena.heap, audiences, talus_string_key(name),
                         talus_number(bits));
}

static bool note_origin(const reading *r, talus_cached_fields *cached) {
  talus_rulebook *book = r->book;
  const talus_json *ticks = own_field(r, TALUS_TERM_TICKS);
  if (ticks && strcmp(ticks->string->bytes, "clock") != 0) {
    cached->moment =
        strstr(ticks->string->bytes, "Start") ? TALUS_AT_TURN_START : TALUS_AT_TURN_END;
    cached->ticks_with_source = strstr(ticks->string->bytes, "source");
    book->has_turn_ticks = true;
    book->has_source_ticks |= cached->ticks_with_source;
  }
  cached->alive = own_field(r, TALUS_TERM_ALIVE);
  cached->components = own_field(r, TALUS_TERM_COMPONENTS);
  cached->interactions = own_field(r, TALUS_TERM_DAMAGE_INTERACTIONS);
  cached->immunities = own_field(r, TALUS_TERM_CONDITION_IMMUNITIES);
  cached->rules = own_field(r, r->section == TALUS_ITEMS ? TALUS_TERM_PROCS : TALUS_TERM_TRAITS);
  if (cached->interactions) book->resisting |= 1U << r->section;
  if (cached->immunities) book->immune |= 1U << r->section;
  TALUS_JSON_EACH (node, cached->rules) {
    if (!note_rule(r, ((const talus_program *)node->note)->rule, cached)) return false;
  }
  return true;
}

static bool cache_fields(talus_pack *pack, talus_rulebook *book, talus_world_section section) {
  const talus_pack_section *contents = book->sections[section];
  reading r = {pack, book, section, &talus_world_section_of(pack->dialect, section)->type, NULL};
  for (size_t i = 0; i < contents->entries.count; i++) {
    r.entry = contents->entries.items[i].node;
    talus_cached_fields *cached = talus_arena_allocate(&pack->arena, sizeof *cached);
    if (!cached) return false;
    *cached = (talus_cached_fields){.min = own_field(&r, TALUS_TERM_MIN),
                                    .max = own_field(&r, TALUS_TERM_MAX),
                                    .initial = own_field(&r, TALUS_TERM_INITIAL),
                                    .modifier = own_field(&r, TALUS_TERM_MODIFIER),
                                    .modifiers = own_field(&r, TALUS_TERM_MODIFIERS),
                                    .stacking = own_field(&r, TALUS_TERM_STACKING),
                                    .formula = own_field(&r, TALUS_TERM_FORMULA),
                                    .default_duration = own_field(&r, TALUS_TERM_DEFAULT_DURATION),
                                    .on_apply = own_field(&r, TALUS_TERM_ON_APPLY),
                                    .on_tick = own_field(&r, TALUS_TERM_ON_TICK),
                                    .on_expire = own_field(&r, TALUS_TERM_ON_EXPIRE)};
    contents->entries.items[i].note = cached;
    if (section < TALUS_ORIGIN_COUNT && !note_origin(&r, cached)) return false;
  }
  return true;
}

// NULL if the pack does not give it.
static const talus_json *setting(const talus_rulebook *book, talus_world_section section) {
  const talus_pack_section *contents = book->sections[section];
  return contents->entries.count ? contents->entries.items[0].node : NULL;
}

static bool fill(talus_pack *pack, talus_rulebook *book) {
  const talus_json *vital = setting(book, TALUS_VITAL_RESOURCE);
  if (vital) book->vital = talus_section_entry(book->sections[TALUS_RESOURCES], vital->string);
  book->rounding = setting(book, TALUS_ROUNDING);
  book->movement = (talus_movement){
      (int)talus_number_or(talus_json_scalar(setting(book, TALUS_DIRECTIONS)), TALUS_ALL_STEPS),
      talus_json_scalar(setting(book, TALUS_CUT_CORNERS)).kind != TALUS_FALSE};
  book->awaited = talus_arena_table(&pack->arena);
  book->intercepted = talus_arena_table(&pack->arena);
  book->known_stats =
      talus_arena_allocate(&pack->arena, TALUS_KNOWN_STATS * sizeof *book->known_stats);
  bool ok = book->awaited && book->intercepted && book->known_stats &&
            cache_fields(pack, book, TALUS_ATTRIBUTES) &&
            cache_fields(pack, book, TALUS_RESOURCES) &&
            cache_fields(pack, book, TALUS_DERIVED_STATS) && talus_rulebook_find_inputs(pack, book);
  for (int section = 0; ok && section < TALUS_ORIGIN_COUNT; section++)
    ok = cache_fields(pack, book, (talus_world_section)section);
  return ok;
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
  if (!pack->faults.error_count)
    talus_faults_require(&pack->faults,
                         talus_rulebook_read_terrains(pack, book) && fill(pack, book));
  if (pack->faults.error_count || pack->faults.is_halted) return;
  talus_warn_of_loops(pack, book);
  talus_warn_of_slips(pack, book);
  pack->rulebook = book;
}

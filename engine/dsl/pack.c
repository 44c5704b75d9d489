#include "core/hash.h"
#include "dsl/checker.h"

talus_pack *talus_pack_new(talus_heap *heap, talus_dialect *dialect) {
  talus_pack *pack = talus_heap_allocate(heap, sizeof *pack);
  if (!pack) return NULL;
  *pack = (talus_pack){.references = 1,
                       .dialect = dialect,
                       .arena = {.heap = heap},
                       .faults = talus_faults_start(heap)};
  if (dialect) dialect->references++;
  return pack;
}

void talus_pack_release(talus_pack *pack) {
  if (--pack->references) return;
  talus_heap *heap = pack->arena.heap;
  for (uint32_t i = 0; pack->sections && i < pack->dialect->section_count; i++)
    talus_vector_free(heap, &pack->sections[i].entries);
  for (size_t i = 0; i < pack->files.count; i++) talus_document_free(pack->files.items[i].document);
  talus_vector_free(heap, &pack->files);
  for (size_t i = 0; i < pack->holdings.count; i++) {
    const talus_pack_holding held = pack->holdings.items[i];
    if (held.pack) talus_pack_release(held.pack);
    if (held.wording) talus_wording_release(heap, held.wording);
  }
  talus_vector_free(heap, &pack->holdings);
  talus_faults_free(&pack->faults);
  talus_arena_free(&pack->arena);
  if (pack->dialect) talus_dialect_release(pack->dialect);
  talus_heap_free(heap, pack, sizeof *pack);
}

talus_document *talus_pack_add_file(talus_pack *pack, talus_string *name, size_t layer) {
  if (!talus_vector_reserve(pack->arena.heap, &pack->files, 1)) return NULL;
  talus_document *document = talus_document_new(pack->arena.heap, name);
  if (!document) return NULL;
  document->rank = pack->files.count;
  pack->files.items[pack->files.count++] = (talus_pack_file){document, layer};
  return document;
}

static bool start_checker(talus_checker *checker, talus_pack *pack) {
  *checker = (talus_checker){.dialect = pack->dialect,
                             .faults = &pack->faults,
                             .pack = pack,
                             .arena = &pack->arena,
                             .path_numbers = talus_arena_table(&pack->arena),
                             .notation_numbers = talus_arena_table(&pack->arena)};
  return talus_faults_require(&pack->faults, checker->path_numbers && checker->notation_numbers);
}

static void forget_entry(talus_checker *checker) {
  if (checker->inner_ids) talus_node_release(checker->arena->heap, &checker->inner_ids->node);
  checker->inner_ids = NULL;
  checker->entry = NULL;
}

static void end_checker(talus_checker *checker) {
  talus_vector_free(checker->arena->heap, &checker->unchecked);
  talus_vector_free(checker->arena->heap, &checker->parsed);
  talus_vector_free(checker->arena->heap, &checker->calls);
}

static size_t layer_of(const talus_pack *pack, const talus_json *node) {
  return pack->files.items[talus_json_document(node)->rank].layer;
}

static void report_repeat(talus_pack *pack, const talus_section *section, const talus_json *id,
                          const talus_json *first) {
  talus_document *document = talus_json_document(first);
  talus_place place = talus_document_place(document, first->offset);
  talus_excerpt file = talus_excerpt_of(document->name->bytes, document->name->length);
  talus_hint hint =
      place.line ? talus_hint_of("the first is in %s, line %u", file.text, (unsigned)place.line)
                 : talus_hint_of("the first is at %s", talus_json_path_of(first).text);
  if (section->type.kind == TALUS_TYPE_RECORD) {
    talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_REPEATED_ID, talus_at_value(id)),
                     hint.text, "the %s %s is repeated", section->noun->bytes,
                     talus_json_quote(id).text);
  } else {
    talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_REPEATED_ID, talus_at_key(id)),
                     hint.text, "%s is repeated", section->name->bytes);
  }
}

// `named_by` is the entry's id, or a setting itself.
static void add_entry(talus_pack *pack, const talus_section *section, talus_pack_entry entry,
                      const talus_json *named_by) {
  talus_heap *heap = pack->arena.heap;
  talus_pack_section *contents = &pack->sections[section->number];
  talus_value number = talus_table_field(contents->numbers, entry.id);
  if (number.kind) {
    talus_pack_entry *earlier = &contents->entries.items[(size_t)number.number];
    if (layer_of(pack, earlier->node) == layer_of(pack, entry.node)) {
      report_repeat(pack, section, named_by, earlier->node);
    } else {
      *earlier = entry;
    }
  } else if (talus_faults_require(
                 &pack->faults,
                 talus_vector_reserve(heap, &contents->entries, 1) &&
                     talus_table_put(heap, contents->numbers, talus_string_key(entry.id),
                                     talus_number((double)contents->entries.count)))) {
    contents->entries.items[contents->entries.count++] = entry;
  }
}

static void add_entries(talus_pack *pack, talus_unchecked found) {
  const talus_section *section = found.section;
  if (section->type.kind != TALUS_TYPE_RECORD) {
    add_entry(pack, section, (talus_pack_entry){found.node, section->key, section->key, NULL},
              found.node);
    return;
  }
  TALUS_JSON_EACH (entry, found.node) {
    const talus_json *id = talus_json_member(entry, pack->dialect->words[TALUS_WORD_ID]);
    if (!id || id->kind != TALUS_JSON_STRING) continue;
    const talus_json *name = talus_json_member(entry, pack->dialect->words[TALUS_WORD_NAME]);
    if (!name || name->kind != TALUS_JSON_STRING) name = id;
    add_entry(pack, section, (talus_pack_entry){entry, id->string, name->string, NULL}, id);
  }
}

static void check_section(talus_checker *checker, talus_unchecked found) {
  const talus_type *type = &found.section->type;
  if (type->kind != TALUS_TYPE_RECORD) {
    talus_check(checker, type, found.node);
    return;
  }
  checker->is_in_formula = found.section == checker->dialect->formulas;
  TALUS_JSON_EACH (entry, found.node) {
    checker->entry = entry;
    talus_check(checker, type, entry);
    forget_entry(checker);
  }
}

// What a newer format holds would only be reported as nonsense.
static bool is_readable(talus_pack *pack, const talus_document *document) {
  if (!document->is_whole) return false;
  const talus_json *format =
      talus_json_member(talus_document_root(document), pack->dialect->words[TALUS_WORD_FORMAT]);
  if (!format || format->kind != TALUS_JSON_NUMBER || format->number <= TALUS_PACK_FORMAT)
    return true;
  talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_NEWER_FORMAT, talus_at_value(format)),
                   "it needs a newer Talus",
                   "this pack is of format %s, and the newest that is known is %d",
                   talus_json_quote(format).text, TALUS_PACK_FORMAT);
  return false;
}

static bool make_sections(talus_pack *pack) {
  uint32_t count = pack->dialect->section_count;
  pack->sections = talus_arena_allocate(&pack->arena, count * sizeof *pack->sections);
  for (uint32_t i = 0; pack->sections && i < count; i++) {
    pack->sections[i].numbers = talus_arena_table(&pack->arena);
    if (!pack->sections[i].numbers) return false;
  }
  return pack->sections;
}

void talus_pack_check(talus_pack *pack) {
  talus_checker checker;
  if (!start_checker(&checker, pack) || !talus_faults_require(&pack->faults, make_sections(pack)))
    return;
  checker.sections = pack->sections;
  checker.knows_every_id = true;
  for (size_t i = 0; i < pack->files.count; i++) {
    const talus_document *document = pack->files.items[i].document;
    if (is_readable(pack, document)) {
      talus_check(&checker, &pack->dialect->pack, talus_document_root(document));
    } else {
      checker.knows_every_id = false;
    }
  }
  for (size_t i = 0; i < checker.unchecked.count; i++)
    add_entries(pack, checker.unchecked.items[i]);
  for (size_t i = 0; i < checker.unchecked.count; i++)
    check_section(&checker, checker.unchecked.items[i]);
  talus_check_calls(&checker);
  end_checker(&checker);
}

static uint64_t fingerprint_of(const talus_json *node) {
  uint64_t sum = talus_checksum(talus_json_scalar(node));
  TALUS_JSON_EACH (child, node) {
    uint64_t key = child->key ? talus_checksum(talus_string_value(child->key)) : child->position;
    sum += talus_seed_derive(key, fingerprint_of(child));
  }
  return sum;
}

uint64_t talus_pack_fingerprint(talus_pack *pack) {
  for (uint32_t i = 0, count = pack->fingerprint ? 0 : pack->dialect->section_count; i < count;
       i++) {
    uint64_t section = talus_checksum(talus_string_value(pack->dialect->sections[i].name));
    for (size_t j = 0; j < pack->sections[i].entries.count; j++)
      pack->fingerprint +=
          talus_seed_derive(section, fingerprint_of(pack->sections[i].entries.items[j].node));
  }
  return pack->fingerprint;
}

const talus_program *talus_pack_compile(talus_pack *pack, talus_type_kind kind,
                                        const talus_parts *parts) {
  static const talus_type types[] = {{.kind = TALUS_TYPE_EXPRESSION, .may_roll = true},
                                     {.kind = TALUS_TYPE_PREDICATE, .may_roll = true},
                                     {.kind = TALUS_TYPE_EFFECTS, .may_roll = true},
                                     {.kind = TALUS_TYPE_RULE, .may_roll = true}};
  talus_checker checker;
  if (!start_checker(&checker, pack)) return NULL;
  checker.parts = parts;
  const talus_program *program = talus_compile(&checker, &types[kind - TALUS_TYPE_EXPRESSION],
                                               talus_document_root(pack->files.items[0].document));
  end_checker(&checker);
  return program;
}

void talus_pack_check_data(const talus_pack *pack, const talus_type *type, const talus_json *node,
                           talus_faults *faults) {
  talus_checker checker = {.dialect = pack->dialect,
                           .faults = faults,
                           .sections = pack->sections,
                           .knows_every_id = true};
  talus_check(&checker, type, node);
}

#include "core/hash.h"
#include "dsl/revisions.h"
#include "dsl/sheet.h"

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
  pack->files.items[pack->files.count++] = (talus_pack_file){.document = document, .layer = layer};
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

static void check_entry(talus_checker *checker, const talus_section *section,
                        const talus_json *node) {
  checker->is_in_formula = section == checker->dialect->formulas;
  checker->entry = section->type.kind == TALUS_TYPE_RECORD ? node : NULL;
  talus_check(checker, &section->type, node);
  forget_entry(checker);
}

// The written entries come first, so that a fault in one is not laid to an entry that inherits it.
static void check_entries(talus_checker *checker, const talus_revision *revisions) {
  for (const talus_revision *r = revisions; r; r = r->next) {
    if (r->merged == r->written) check_entry(checker, r->section, r->written);
  }
  for (const talus_revision *r = revisions; r; r = r->next) {
    if (r->merged && r->merged != r->written) check_entry(checker, r->section, r->merged);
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
  talus_revision *revisions = talus_index_entries(&checker);
  for (const talus_revision *r = revisions; r; r = r->next)
    talus_sheet_match_keys(pack, &r->section->type, r->written);
  talus_resolve_revisions(&checker, revisions);
  check_entries(&checker, revisions);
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

const talus_pack_entry *talus_section_search(const talus_pack_section *contents,
                                             const talus_string *id) {
  const talus_entry *number = talus_table_find(contents->numbers, talus_string_key(id));
  if (!number) return NULL;
  const size_t position = (size_t)number->value.number;
  contents->entries.items[position].id->entry_hint = (uint16_t)position;
  return &contents->entries.items[position];
}

#include "dsl/revisions.h"

typedef struct {
  talus_checker *checker;
  talus_revision **last; // Where the next is linked in.
} indexer;

talus_word talus_entry_directive(const talus_dialect *dialect, const talus_type *record,
                                 const talus_string *key) {
  static const talus_word directives[] = {TALUS_WORD_EXTENDS, TALUS_WORD_PATCH};
  for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
    const talus_word word = directives[i];
    if (key != dialect->words[word] && key != dialect->words[word + 1]) continue;
    const bool is_refused = record->refused && talus_table_field(record->refused, key).kind;
    if (!is_refused && !talus_type_field(record, key)) return word;
  }
  return TALUS_WORD_COUNT;
}

void talus_guess_directive(const talus_dialect *dialect, talus_guess *guess) {
  if (guess->nearest) return;
  talus_guess own = talus_guess_start(guess->name);
  talus_guess_try(&own, dialect->words[TALUS_WORD_EXTENDS]);
  talus_guess_try(&own, dialect->words[TALUS_WORD_PATCH]);
  guess->nearest = own.nearest;
}

// The member that is that directive; NULL if there is none.
static const talus_json *directive_of(const talus_dialect *dialect, const talus_section *section,
                                      const talus_json *entry, talus_word word) {
  TALUS_JSON_EACH (member, section->type.kind == TALUS_TYPE_RECORD ? entry : NULL) {
    if (member->key && talus_entry_directive(dialect, &section->type, member->key) == word)
      return member;
  }
  return NULL;
}

static bool is_patch(const talus_dialect *dialect, const talus_section *section,
                     const talus_json *entry) {
  const talus_json *patch = directive_of(dialect, section, entry, TALUS_WORD_PATCH);
  return patch && patch->kind == TALUS_JSON_TRUE;
}

static size_t layer_of(const talus_pack *pack, const talus_json *node) {
  return pack->files.items[talus_json_document(node)->rank].layer;
}

// The node that faults of the revision as a whole point to: its id, or a setting itself.
static const talus_json *named_by(const talus_dialect *dialect, const talus_revision *revision) {
  if (revision->section->type.kind != TALUS_TYPE_RECORD) return revision->written;
  return talus_json_member(revision->written, dialect->words[TALUS_WORD_ID]);
}

static void report_repeat(talus_pack *pack, const talus_revision *repeat, const talus_json *first) {
  const talus_section *section = repeat->section;
  const talus_json *id = named_by(pack->dialect, repeat);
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

// Within a layer, an id may be written once whole and patched once.
static bool is_repeat(const talus_pack *pack, const talus_revision *revision,
                      const talus_json *earlier) {
  return layer_of(pack, earlier) == layer_of(pack, revision->written) &&
         is_patch(pack->dialect, revision->section, earlier) ==
             is_patch(pack->dialect, revision->section, revision->written);
}

static void index_revision(talus_pack *pack, talus_revision *revision, talus_string *id) {
  talus_heap *heap = pack->arena.heap;
  talus_pack_section *contents = &pack->sections[revision->section->number];
  const talus_pack_entry entry = {revision->written, id, id, NULL, revision};
  talus_value number = talus_table_field(contents->numbers, id);
  revision->id = id;
  if (number.kind) {
    talus_pack_entry *earlier = &contents->entries.items[(size_t)number.number];
    revision->earlier = earlier->revision;
    if (is_repeat(pack, revision, earlier->node)) {
      report_repeat(pack, revision, earlier->node);
    } else {
      *earlier = entry;
    }
  } else if (talus_faults_require(
                 &pack->faults,
                 talus_vector_reserve(heap, &contents->entries, 1) &&
                     talus_table_put(heap, contents->numbers, talus_string_key(id),
                                     talus_number((double)contents->entries.count)))) {
    contents->entries.items[contents->entries.count++] = entry;
  }
}

static void add_revision(indexer *x, const talus_section *section, const talus_json *node) {
  talus_revision *revision = talus_checker_allocate(x->checker, sizeof *revision);
  if (!revision) return;
  *revision = (talus_revision){.section = section, .written = node};
  *x->last = revision;
  x->last = &revision->next;
  const talus_json *id = named_by(x->checker->dialect, revision);
  if (section->type.kind != TALUS_TYPE_RECORD) {
    index_revision(x->checker->pack, revision, section->key);
  } else if (id && id->kind == TALUS_JSON_STRING) {
    index_revision(x->checker->pack, revision, id->string);
  }
}

static void add_revisions(indexer *x, talus_unchecked found, bool wants_patches) {
  if (found.section->type.kind != TALUS_TYPE_RECORD) {
    if (!wants_patches) add_revision(x, found.section, found.node);
    return;
  }
  TALUS_JSON_EACH (entry, found.node) {
    if (is_patch(x->checker->dialect, found.section, entry) == wants_patches)
      add_revision(x, found.section, entry);
  }
}

// A layer's patches come after its other entries, so the names of its files don't matter.
talus_revision *talus_index_entries(talus_checker *checker) {
  talus_revision *first = NULL;
  indexer x = {checker, &first};
  const talus_unchecked *found = checker->unchecked.items;
  for (size_t start = 0, end = 0; start < checker->unchecked.count; start = end) {
    const size_t layer = layer_of(checker->pack, found[start].node);
    for (; end < checker->unchecked.count && layer_of(checker->pack, found[end].node) == layer;
         end++)
      add_revisions(&x, found[end], false);
    for (size_t i = start; i < end; i++) add_revisions(&x, found[i], true);
  }
  return first;
}

// Null is the same as leaving it out.
static const talus_json *given(const talus_json *member) {
  return member && member->kind != TALUS_JSON_NULL ? member : NULL;
}

// Finds what the revision is merged into, which is NULL for a plain one. False, with a fault, if
// that does not exist.
static bool find_base(talus_checker *checker, const talus_revision *revision,
                      talus_revision **base) {
  static const talus_type boolean = {.kind = TALUS_TYPE_BOOLEAN};
  const talus_section *section = revision->section;
  const talus_type id_type = {.kind = TALUS_TYPE_ID, .section = section};
  const talus_json *extends =
      given(directive_of(checker->dialect, section, revision->written, TALUS_WORD_EXTENDS));
  const talus_json *patch =
      given(directive_of(checker->dialect, section, revision->written, TALUS_WORD_PATCH));
  *base = NULL;
  if (patch) talus_check(checker, &boolean, patch);
  if (extends) talus_check(checker, &id_type, extends);
  if (patch && patch->kind != TALUS_JSON_FALSE) {
    if (patch->kind != TALUS_JSON_TRUE) return false;
    if (extends) {
      talus_faults_add(checker->faults, talus_at_key(extends),
                       "\"patch\" changes the entry that has this id; \"extends\" makes a new one",
                       "an entry can't have both \"patch\" and \"extends\"");
      return false;
    }
    *base = revision->earlier;
    return *base;
  }
  if (extends && extends->kind == TALUS_JSON_STRING) {
    const talus_pack_entry *parent =
        talus_section_entry(&checker->sections[section->number], extends->string);
    *base = parent ? parent->revision : NULL;
  }
  return !extends || *base;
}

static void report_nothing_to_patch(talus_checker *checker, const talus_revision *revision) {
  const talus_pack_section *contents = &checker->sections[revision->section->number];
  if (!revision->id) {
    talus_faults_add(checker->faults,
                     talus_with_code(TALUS_FAULT_MISSING_FIELD, talus_at_value(revision->written)),
                     "", "a patch needs \"id\": that of the entry which it changes");
    return;
  }
  if (!checker->knows_every_id || contents->is_unreadable) return;
  talus_guess guess = talus_guess_start(revision->id);
  for (size_t i = 0; i < contents->entries.count && talus_faults_may_guess(checker->faults); i++) {
    if (contents->entries.items[i].id != revision->id)
      talus_guess_try(&guess, contents->entries.items[i].id);
  }
  checker->faults->guess_work += guess.work;
  const talus_hint hint =
      guess.nearest ? talus_guess_hint(&guess)
                    : talus_hint_of("load the pack that has it first; or for a new entry, remove "
                                    "\"patch\"");
  talus_faults_add(
      checker->faults,
      talus_with_code(TALUS_FAULT_UNKNOWN_ID, talus_at_value(named_by(checker->dialect, revision))),
      hint.text, "there is no %s %s to patch", revision->section->noun->bytes,
      talus_quote(revision->id).text);
}

// `last` needs `first`, which is waiting for it through the chain of dependents.
static void report_cycle(talus_checker *checker, const talus_revision *first,
                         const talus_revision *last) {
  enum { MOST_NAMED = 8 };
  talus_hint path = talus_hint_of("%s", talus_excerpt_of(first->id->bytes, first->id->length).text);
  const talus_json *at = NULL;
  size_t length = 0;
  for (const talus_revision *r = last, *end = first->dependent; r != end; r = r->dependent) {
    const talus_json *extends =
        given(directive_of(checker->dialect, r->section, r->written, TALUS_WORD_EXTENDS));
    if (!extends) continue;
    at = extends;
    if (++length < MOST_NAMED || r->id == first->id) {
      path = talus_hint_of("%s > %s%s", talus_excerpt_of(r->id->bytes, r->id->length).text,
                           length > MOST_NAMED ? "... > " : "", path.text);
    }
  }
  talus_faults_add(checker->faults, talus_at_value(at ? at : first->written),
                   length == 1 ? "to change an entry that exists, write \"patch\": true"
                               : "one of them must be written out, with no \"extends\"",
                   "\"extends\" forms a cycle: %s", path.text);
}

static void merge(talus_checker *checker, talus_revision *revision, const talus_revision *base) {
  const talus_section *section = revision->section;
  const bool has_directives =
      directive_of(checker->dialect, section, revision->written, TALUS_WORD_EXTENDS) ||
      directive_of(checker->dialect, section, revision->written, TALUS_WORD_PATCH);
  if (!has_directives) {
    revision->merged = revision->written;
  } else if (!base || base->merged) {
    revision->merged = talus_merge_entry(checker->pack, &section->type, base ? base->merged : NULL,
                                         revision->written);
  }
}

// A chain may be as long as the pack, so this goes down it and back up with no recursion.
static void resolve(talus_checker *checker, talus_revision *revision) {
  talus_revision *base = NULL;
  bool ok;
  for (;; revision = base) {
    revision->is_started = true;
    ok = find_base(checker, revision, &base);
    if (!base || base->is_started) break;
    base->dependent = revision;
  }
  if (base && !base->is_resolved) {
    report_cycle(checker, base, revision);
  } else if (!ok && is_patch(checker->dialect, revision->section, revision->written) &&
             !revision->earlier) {
    report_nothing_to_patch(checker, revision);
  }
  for (; revision; base = revision, revision = revision->dependent) {
    if (ok) merge(checker, revision, base);
    revision->is_resolved = true;
  }
}

static void adopt(const talus_dialect *dialect, talus_pack_entry *entry) {
  if (entry->revision->merged) entry->node = entry->revision->merged;
  if (entry->revision->section->type.kind != TALUS_TYPE_RECORD) return;
  const talus_json *name = talus_json_member(entry->node, dialect->words[TALUS_WORD_NAME]);
  if (name && name->kind == TALUS_JSON_STRING) entry->name = name->string;
}

static bool may_drop_fields(const talus_pack *pack, const talus_revision *r) {
  return r->section->type.kind == TALUS_TYPE_RECORD && r->merged && r->earlier &&
         r->earlier->merged && layer_of(pack, r->written) != layer_of(pack, r->earlier->written) &&
         !given(directive_of(pack->dialect, r->section, r->written, TALUS_WORD_PATCH));
}

void talus_resolve_revisions(talus_checker *checker, talus_revision *revisions) {
  talus_pack *pack = checker->pack;
  for (talus_revision *r = revisions; r; r = r->next) {
    if (!r->is_resolved) resolve(checker, r);
  }
  for (const talus_revision *r = revisions; r; r = r->next) {
    if (may_drop_fields(pack, r)) {
      talus_warn_of_dropped_fields(pack, r->section, r->earlier->merged, r->merged,
                                   named_by(pack->dialect, r));
    }
  }
  for (uint32_t i = 0; i < pack->dialect->section_count; i++) {
    for (size_t j = 0; j < pack->sections[i].entries.count; j++)
      adopt(pack->dialect, &pack->sections[i].entries.items[j]);
  }
}

#include <string.h>

#include "dsl/revisions.h"

void *talus_checker_allocate(talus_checker *checker, size_t size) {
  if (checker->faults->is_halted) return NULL;
  void *block = talus_arena_allocate(checker->arena, size);
  talus_faults_require(checker->faults, block);
  return block;
}

const void *talus_checker_recall(const talus_checker *checker, const talus_table *numbers,
                                 const talus_string *text) {
  talus_value number = talus_table_field(numbers, text);
  return number.kind ? checker->parsed.items[(size_t)number.number] : NULL;
}

void talus_checker_remember(talus_checker *checker, talus_table *numbers, const talus_string *text,
                            const void *parsed) {
  talus_heap *heap = checker->arena->heap;
  if (talus_faults_require(checker->faults,
                           talus_vector_reserve(heap, &checker->parsed, 1) &&
                               talus_table_put(heap, numbers, talus_string_key(text),
                                               talus_number((double)checker->parsed.count)))) {
    checker->parsed.items[checker->parsed.count++] = parsed;
  }
}

// What a message calls the node: `"amount"`, or `an item of "tags"`.
static talus_hint subject_of(const talus_json *node) {
  const talus_json *parent = node - node->parent;
  if (node->key) return talus_hint_of("%s", talus_quote(node->key).text);
  if (parent->key) return talus_hint_of("an item of %s", talus_quote(parent->key).text);
  return talus_hint_of("this");
}

void talus_check_refuse(talus_checker *checker, const talus_type *type, const talus_json *node) {
  talus_hint hint = talus_type_advice(
      type, node->kind == TALUS_JSON_NULL ? talus_nil() : talus_json_scalar(node));
  bool wants_list = type->kind == TALUS_TYPE_LIST || type->kind == TALUS_TYPE_EFFECTS ||
                    type->kind == TALUS_TYPE_SECTION;
  if (wants_list && !type->hint &&
      (node->kind == TALUS_JSON_OBJECT || node->kind == TALUS_JSON_STRING))
    hint = talus_hint_of("a list needs its brackets, even for one item");
  const bool has_noun = type->kind == TALUS_TYPE_RECORD && type->noun;
  talus_hint subject = has_noun ? talus_hint_of("%s", type->noun->bytes) : subject_of(node);
  talus_faults_add(checker->faults, talus_at_value(node), hint.text, "%s must be %s, not %s",
                   subject.text, talus_type_wanted(type).text, talus_json_quote(node).text);
}

bool talus_check_knows(const talus_checker *checker, const talus_section *section,
                       const talus_string *id) {
  if (!checker->knows_every_id) return true;
  const talus_pack_section *contents = &checker->sections[section->number];
  return contents->is_unreadable || talus_section_find(contents, id);
}

talus_hint talus_check_guess_id(talus_checker *checker, const talus_section *section,
                                const talus_string *id) {
  talus_table *known = checker->sections[section->number].numbers;
  if (!known->count) return talus_hint_of("define it in %s, which is empty", section->name->bytes);
  return talus_faults_guess(checker->faults, id, known);
}

static const talus_string *id_of(const talus_checker *checker, const talus_json *item) {
  const talus_json *id = talus_json_member(item, checker->dialect->words[TALUS_WORD_ID]);
  return id && id->kind == TALUS_JSON_STRING ? id->string : NULL;
}

// The caller owns the set; NULL once the faults are halted. A repeat is reported if
// `reports_repeats`.
static talus_table *gather_ids(talus_checker *checker, const talus_json *list,
                               bool reports_repeats) {
  talus_heap *heap = checker->faults->budget.heap;
  talus_table *ids = talus_table_new(heap, 0);
  if (!ids) {
    talus_faults_require(checker->faults, false);
    return NULL;
  }
  TALUS_JSON_EACH (item, list) {
    const talus_string *id = id_of(checker, item);
    if (!id) continue;
    if (reports_repeats && talus_table_field(ids, id).kind) {
      talus_faults_add(checker->faults,
                       talus_with_code(TALUS_FAULT_REPEATED_ID, talus_at_value(item)), "",
                       "the id %s is repeated", talus_quote(id).text);
    }
    talus_faults_require(checker->faults,
                         talus_table_put(heap, ids, talus_string_key(id), talus_null()));
  }
  return ids;
}

static talus_table *inner_ids(talus_checker *checker, const talus_string *list) {
  talus_heap *heap = checker->faults->budget.heap;
  if (!checker->inner_ids) checker->inner_ids = talus_table_new(heap, 0);
  if (!talus_faults_require(checker->faults, checker->inner_ids)) return NULL;
  talus_value known = talus_table_field(checker->inner_ids, list);
  if (known.kind) return known.table;
  talus_table *ids = gather_ids(checker, talus_json_member(checker->entry, list), false);
  bool ok = ids && talus_table_put(heap, checker->inner_ids, talus_string_key(list),
                                   talus_table_value(ids));
  return talus_faults_require(checker->faults, ok) ? ids : NULL;
}

void talus_check_id(talus_checker *checker, const talus_type *type, talus_spot spot,
                    const talus_string *id) {
  spot = talus_with_code(TALUS_FAULT_UNKNOWN_ID, spot);
  if (type->section && !talus_check_knows(checker, type->section, id)) {
    talus_faults_add(checker->faults, spot, talus_check_guess_id(checker, type->section, id).text,
                     "there is no %s %s", type->section->noun->bytes, talus_quote(id).text);
  }
  talus_table *known = type->within && checker->entry ? inner_ids(checker, type->within) : NULL;
  if (known && !talus_table_field(known, id).kind) {
    talus_faults_add(checker->faults, spot, talus_faults_guess(checker->faults, id, known).text,
                     "there is no %s among this entry's %s", talus_quote(id).text,
                     type->within->bytes);
  }
}

// The section that the key names, if the record is one that holds sections or their groups.
static const talus_section *stray_section(const talus_checker *checker, const talus_type *record,
                                          const talus_string *key) {
  bool is_outer = record == &checker->dialect->pack ||
                  (record->field_count && record->fields[0].kind == TALUS_TYPE_SECTION);
  return is_outer ? talus_dialect_section(checker->dialect, key) : NULL;
}

// Whether the record refuses the member by name. If so, any fault has been reported.
static bool check_refused_field(talus_checker *checker, const talus_type *record,
                                const talus_json *member) {
  if (!record->refused || !record->refused->count) return false;
  // As for a field that exists, null is the same as leaving it out.
  if (member->kind == TALUS_JSON_NULL && talus_table_field(record->refused, member->key).kind)
    return true;
  talus_heap *heap = checker->faults->budget.heap;
  for (const talus_entry *entry = talus_table_next(heap, record->refused, TALUS_NO_KEY); entry;
       entry = talus_table_next(heap, record->refused, entry->key)) {
    const talus_string *name = talus_string_in(talus_key_value(entry->key));
    if (!name || !talus_is_same_name(name->bytes, member->key->bytes)) continue;
    talus_faults_add(
        checker->faults, talus_with_code(TALUS_FAULT_UNKNOWN_FIELD, talus_at_key(member)), "",
        "%s is refused: %s", talus_quote(member->key).text, entry->value.string->bytes);
    return true;
  }
  return false;
}

static void check_unknown_field(talus_checker *checker, const talus_type *record,
                                const talus_json *member, const talus_json **found) {
  if (check_refused_field(checker, record, member)) return;
  const talus_section *stray = stray_section(checker, record, member->key);
  talus_guess guess = talus_type_guess_field(record, member->key);
  const talus_type *meant = stray ? NULL : talus_type_field(record, guess.nearest);
  bool stands_in = meant && !found[meant - record->fields];
  if (record->is_open && !stands_in) return;
  if (stands_in) found[meant - record->fields] = member;
  if (stray)
    talus_check(checker, &(talus_type){.kind = TALUS_TYPE_SECTION, .section = stray}, member);
  if (!meant && member - member->parent == checker->entry)
    talus_guess_directive(checker->dialect, &guess);
  talus_hint hint = stray ? talus_hint_of("it belongs in %s", talus_quote(stray->group).text)
                          : talus_guess_hint(&guess);
  talus_fault *fault = talus_faults_add(
      checker->faults, talus_with_code(TALUS_FAULT_UNKNOWN_FIELD, talus_at_key(member)), hint.text,
      "%s is not a field of %s", talus_quote(member->key).text, record->noun->bytes);
  if (fault && meant) fault->suggestion = meant->name;
}

bool talus_check_fields(talus_checker *checker, const talus_type *record, const talus_json *node,
                        const talus_json *found[TALUS_MOST_FIELDS]) {
  if (!talus_json_is(node, TALUS_JSON_OBJECT)) {
    talus_check_refuse(checker, record, node);
    if (checker->sections && !checker->entry && checker->arena) checker->knows_every_id = false;
    return false;
  }
  for (uint32_t i = 0; i < record->field_count; i++) found[i] = NULL;
  uint32_t known = 0;
  TALUS_JSON_EACH (member, node) {
    const talus_type *field = talus_type_field(record, member->key);
    if (field && !found[field - record->fields]) found[field - record->fields] = member;
    known += field != NULL;
  }
  TALUS_JSON_EACH (member, known < node->count ? node : NULL) {
    if (!talus_faults_step(checker->faults, record->field_count)) return false;
    if (!talus_type_field(record, member->key)) check_unknown_field(checker, record, member, found);
  }
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    bool is_null = found[i] && found[i]->kind == TALUS_JSON_NULL;
    if (is_null && !field->is_required && field->kind != TALUS_TYPE_ANY) found[i] = NULL;
    if (found[i] || !field->is_required) continue;
    talus_faults_add(checker->faults,
                     talus_with_code(TALUS_FAULT_MISSING_FIELD, talus_at_value(node)), "",
                     "%s needs %s: %s", record->noun->bytes, talus_quote(field->name).text,
                     talus_type_wanted(field).text);
  }
  return true;
}

static void check_record(talus_checker *checker, const talus_type *record, const talus_json *node) {
  const talus_json *found[TALUS_MOST_FIELDS];
  if (!talus_check_fields(checker, record, node, found)) return;
  for (uint32_t i = 0; i < record->field_count; i++) {
    if (found[i]) talus_check(checker, &record->fields[i], found[i]);
  }
}

static void refuse_empty(talus_checker *checker, const talus_type *type, const talus_json *node) {
  talus_faults_add(checker->faults, talus_at_value(node), type->hint ? type->hint->bytes : "",
                   "%s can't be empty", subject_of(node).text);
}

static void check_list(talus_checker *checker, const talus_type *type, const talus_json *node) {
  if (!node->count && type->is_non_empty) refuse_empty(checker, type, node);
  TALUS_JSON_EACH (item, node) talus_check(checker, type->of, item);
  if (node->count < 2 || type->of->kind != TALUS_TYPE_RECORD ||
      !talus_type_field(type->of, checker->dialect->words[TALUS_WORD_ID]))
    return;
  talus_table *ids = gather_ids(checker, node, true);
  if (ids) talus_node_release(checker->faults->budget.heap, &ids->node);
}

static void check_map(talus_checker *checker, const talus_type *type, const talus_json *node) {
  if (!node->count && type->is_non_empty) refuse_empty(checker, type, node);
  TALUS_JSON_EACH (member, node) {
    if (type->keys) talus_check_id(checker, type->keys, talus_at_key(member), member->key);
    talus_check(checker, type->of, member);
  }
}

static void defer_section(talus_checker *checker, const talus_type *type, const talus_json *node) {
  if (talus_faults_require(checker->faults,
                           talus_vector_reserve(checker->arena->heap, &checker->unchecked, 1))) {
    checker->unchecked.items[checker->unchecked.count++] = (talus_unchecked){type->section, node};
  }
}

static bool is_coordinate(const talus_json *node) {
  return talus_type_admits(&talus_storable_number_type, talus_json_scalar(node));
}

static bool is_cell(const talus_json *node) {
  return node->kind == TALUS_JSON_LIST && (node->count == 2 || node->count == 3) &&
         is_coordinate(node + 1) && is_coordinate(node + 2) &&
         (node->count == 2 || talus_key_of(talus_json_scalar(node + 3)));
}

static bool has_right_form(const talus_type *type, const talus_json *node) {
  switch (type->kind) {
  case TALUS_TYPE_ANY: return true;
  case TALUS_TYPE_LIST: return talus_json_is(node, TALUS_JSON_LIST);
  case TALUS_TYPE_RECORD:
  case TALUS_TYPE_MAP: return talus_json_is(node, TALUS_JSON_OBJECT);
  case TALUS_TYPE_SECTION:
    return type->section->type.kind != TALUS_TYPE_RECORD || talus_json_is(node, TALUS_JSON_LIST);
  case TALUS_TYPE_PLACE: return node->kind == TALUS_JSON_STRING || is_cell(node);
  default: return talus_type_admits(type, talus_json_scalar(node));
  }
}

const talus_type *talus_union_choose(const talus_type *type, const talus_json *node) {
  for (uint32_t i = 0; i < type->field_count; i++) {
    if (has_right_form(&type->fields[i], node)) return &type->fields[i];
  }
  return NULL;
}

static void check_union(talus_checker *checker, const talus_type *type, const talus_json *node) {
  const talus_type *chosen = talus_union_choose(type, node);
  if (chosen) {
    talus_check(checker, chosen, node);
  } else {
    talus_check_refuse(checker, type, node);
  }
}

static void check_program(talus_checker *checker, const talus_type *type, const talus_json *node) {
  if (type->is_literal && !talus_json_is_container(node)) {
    talus_check(checker, type->of, node);
  } else {
    ((talus_json *)node)->note = talus_compile(checker, type, node);
  }
}

void talus_check(talus_checker *checker, const talus_type *type, const talus_json *node) {
  if (!talus_faults_step(checker->faults, 1)) return;
  if (type->kind >= TALUS_TYPE_EXPRESSION) {
    check_program(checker, type, node);
  } else if (type->kind == TALUS_TYPE_RECORD) {
    check_record(checker, type, node);
  } else if (type->kind == TALUS_TYPE_UNION) {
    check_union(checker, type, node);
  } else if (!has_right_form(type, node)) {
    talus_check_refuse(checker, type, node);
    if (type->kind == TALUS_TYPE_SECTION)
      checker->sections[type->section->number].is_unreadable = true;
  } else if (type->kind == TALUS_TYPE_ID) {
    talus_check_id(checker, type, talus_at_value(node), node->string);
  } else if (type->kind == TALUS_TYPE_LIST) {
    check_list(checker, type, node);
  } else if (type->kind == TALUS_TYPE_MAP) {
    check_map(checker, type, node);
  } else if (type->kind == TALUS_TYPE_SECTION) {
    defer_section(checker, type, node);
  }
}

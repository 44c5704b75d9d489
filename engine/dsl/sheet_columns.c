#include <stdlib.h>
#include <string.h>

#include "dsl/revisions.h"
#include "dsl/sheet.h"

enum { MOST_STEPS = 32, LONGEST_POSITION = 9, COMPARISONS_IN_A_STEP = 16 };

// One step of a header, as it will be written in the entry.
typedef struct {
  talus_string *key;
  const talus_type *type;
  long long position;
} step;

static bool is_for_notes(const talus_type *record, const char *header) {
  static const char *const words[] = {"note", "notes", "comment", "comments"};
  for (uint32_t i = 0; i < record->field_count; i++) {
    if (talus_is_same_name(record->fields[i].name->bytes, header)) return false;
  }
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (talus_is_same_name(words[i], header)) return true;
  }
  return header[0] == '#' && !talus_sheet_is_error(header);
}

static const talus_type *find_field(const talus_type *record, const talus_string *name) {
  const talus_type *field = talus_type_field(record, name);
  for (uint32_t i = 0; !field && i < record->field_count; i++) {
    if (talus_is_same_name(record->fields[i].name->bytes, name->bytes)) field = &record->fields[i];
  }
  return field;
}

// Gives the step the spelling of the dialect's word, if it is that word.
static bool is_word(const talus_sheet *sheet, step *s, talus_word word) {
  talus_string *text = sheet->pack->dialect->words[word];
  if (!talus_is_same_name(text->bytes, s->key->bytes)) return false;
  s->key = text;
  return true;
}

static const talus_type *directive_type(const talus_sheet *sheet, step *s) {
  static const talus_type id = {.kind = TALUS_TYPE_ID}, boolean = {.kind = TALUS_TYPE_BOOLEAN};
  if (is_word(sheet, s, TALUS_WORD_EXTENDS) || is_word(sheet, s, TALUS_WORD_PREFIXED_EXTENDS))
    return &id;
  return is_word(sheet, s, TALUS_WORD_PATCH) || is_word(sheet, s, TALUS_WORD_PREFIXED_PATCH)
             ? &boolean
             : NULL;
}

static void refuse_field(talus_sheet *sheet, const talus_type *record, const talus_string *name,
                         const talus_cell *header) {
  talus_guess guess = talus_type_guess_field(record, name);
  if (record == sheet->root.type) talus_guess_directive(sheet->pack->dialect, &guess);
  const talus_value reason =
      record->refused ? talus_table_field(record->refused, name) : talus_nil();
  const talus_hint hint =
      reason.kind == TALUS_STRING ? talus_hint_of("%s", reason.string->bytes)
      : guess.nearest
          ? talus_guess_hint(&guess)
          : talus_hint_of("a header is a field's whole path, as attributes.brawn or extra.price; "
                          "for a column of notes, start it with #");
  talus_fault *fault = talus_faults_add(
      &sheet->pack->faults, talus_sheet_spot(sheet, header, TALUS_FAULT_UNKNOWN_FIELD), hint.text,
      "%s is not a field of %s", talus_quote(name).text, record->noun->bytes);
  if (fault) fault->suggestion = guess.nearest;
}

static bool has_parts(const talus_type *type) {
  return type->kind == TALUS_TYPE_ANY || type->kind == TALUS_TYPE_PLACE ||
         type->kind >= TALUS_TYPE_LIST;
}

// Of a union, the type that the step goes into: a list for a number, and an object for a name.
static const talus_type *container_for(const talus_type *type, bool is_number) {
  if (type->kind != TALUS_TYPE_UNION) return type;
  const talus_type *found = &type->fields[0];
  for (uint32_t i = type->field_count; i--;) {
    const talus_type *choice = container_for(&type->fields[i], is_number);
    const bool is_apt = (choice->kind == TALUS_TYPE_LIST) == is_number;
    if (has_parts(choice) && (is_apt || !has_parts(found))) found = choice;
  }
  return found;
}

// False, with a fault, if the parent has no such part.
static bool follow(talus_sheet *sheet, const talus_column *parent, const talus_cell *header,
                   step *s) {
  const bool is_number =
      s->key->length <= LONGEST_POSITION && strspn(s->key->bytes, "0123456789") == s->key->length;
  const talus_type *type = container_for(parent->type, is_number);
  if (type->kind == TALUS_TYPE_RECORD) {
    s->type = find_field(type, s->key);
    if (s->type) s->key = s->type->name;
    if (!s->type && !parent->parent) s->type = directive_type(sheet, s);
    if (!s->type) refuse_field(sheet, type, s->key, header);
    return s->type;
  }
  if (!has_parts(type)) {
    talus_faults_add(&sheet->pack->faults,
                     talus_sheet_spot(sheet, header, TALUS_FAULT_UNKNOWN_FIELD), "",
                     "%s is %s, and has no part %s", talus_quote(parent->key).text,
                     talus_type_wanted(type).text, talus_quote(s->key).text);
    return false;
  }
  const bool is_list = type->kind == TALUS_TYPE_LIST || type->kind == TALUS_TYPE_EFFECTS;
  s->type =
      type->kind == TALUS_TYPE_LIST || type->kind == TALUS_TYPE_MAP ? type->of : &talus_any_type;
  if (is_number && type->kind != TALUS_TYPE_MAP) s->position = strtoll(s->key->bytes, NULL, 10);
  if (is_list && (is_word(sheet, s, TALUS_WORD_APPEND) || is_word(sheet, s, TALUS_WORD_PREPEND)))
    s->type = type;
  return true;
}

static bool comes_before(const talus_column *column, step s, const talus_cell *header) {
  return s.position < 0 ? column->header->column < header->column
                        : column->position >= 0 && column->position < s.position;
}

// Items are kept in the order of their numbers, and fields in the order of their headers.
static talus_column *child_for(talus_sheet *sheet, talus_column *parent, step s,
                               const talus_cell *header) {
  talus_faults *faults = &sheet->pack->faults;
  talus_column **link = &parent->first_child;
  size_t count = 0;
  for (talus_column *other = parent->first_child; other; other = other->next) {
    if (s.position < 0 ? other->key == s.key : other->position == s.position) return other;
    if (++count % COMPARISONS_IN_A_STEP == 0 && !talus_faults_step(faults, 1)) return NULL;
    if (comes_before(other, s, header)) link = &other->next;
  }
  talus_column *column = talus_arena_allocate(&sheet->arena, sizeof *column);
  if (!talus_faults_require(faults, column) || !column) return NULL;
  *column = (talus_column){s.key, s.type, s.position, parent, NULL, *link, .header = header};
  return *link = column;
}

// In "Extra.Price", the field is known to be "extra", but nothing says how the game spells its key.
static void warn_of_case(talus_sheet *sheet, const talus_type *parent, const talus_string *key,
                         const talus_cell *header) {
  const bool is_known =
      parent->kind == TALUS_TYPE_RECORD || (parent->keys && parent->keys->section);
  if (is_known || key->bytes[0] < 'A' || key->bytes[0] > 'Z') return;
  talus_faults_add(&sheet->pack->faults,
                   talus_as_warning(talus_sheet_spot(sheet, header, TALUS_FAULT_INVALID_CSV)),
                   "write the whole header as JSON would have it",
                   "the key %s keeps its capitals, since it is the game's own",
                   talus_quote(key).text);
}

// Brackets are taken for dots, so "loot[0]" is "loot.0".
static talus_column *follow_path(talus_sheet *sheet, const char *path, const talus_cell *header) {
  talus_column *column = &sheet->root;
  bool is_respelt = false;
  for (int count = 0; column && *path;) {
    const char *start = path, *end = path + strcspn(path, ".[]");
    path = end + (*end != '\0');
    talus_csv_trim(&start, &end);
    if (start == end) continue;
    if (++count > MOST_STEPS) {
      talus_faults_add(&sheet->pack->faults,
                       talus_sheet_spot(sheet, header, TALUS_FAULT_INVALID_CSV),
                       "write the inner part as JSON, in one cell",
                       "a header can't have more than %d steps", MOST_STEPS);
      return NULL;
    }
    step s = {talus_arena_intern(&sheet->arena, start, (size_t)(end - start)), NULL, -1};
    if (!talus_faults_require(&sheet->pack->faults, s.key) || !s.key) return NULL;
    const talus_string *written = s.key;
    if (!follow(sheet, column, header, &s)) return NULL;
    is_respelt |= s.key != written;
    if (is_respelt && s.key == written) warn_of_case(sheet, column->type, s.key, header);
    column = child_for(sheet, column, s, header);
  }
  return column;
}

talus_column *talus_sheet_find_column(talus_sheet *sheet, const talus_cell *header) {
  const char *path = talus_sheet_text(sheet, header);
  talus_column *column =
      is_for_notes(sheet->root.type, path) ? NULL : follow_path(sheet, path, header);
  if (!column) return NULL;
  if (column->parent && !column->has_own_cells) {
    column->has_own_cells = true;
    return column;
  }
  talus_faults_add(&sheet->pack->faults, talus_sheet_spot(sheet, header, TALUS_FAULT_INVALID_CSV),
                   column->parent ? "the items of a list are numbered, as in abilities.0" : "",
                   "the header %s %s", talus_excerpt_of(path, strlen(path)).text,
                   column->parent ? "is repeated" : "names no field");
  return NULL;
}

// NULL unless exactly one of the section's ids differs from the key only in case and spacing.
static talus_string *id_for(talus_pack *pack, const talus_section *section,
                            const talus_string *key) {
  enum { LONGEST_MATCHED = 64 }; // So that a comparison is never slow.
  const talus_pack_section *contents = &pack->sections[section->number];
  talus_string *found = NULL;
  if (key->length > LONGEST_MATCHED || talus_section_entry(contents, key) ||
      !talus_faults_step(&pack->faults, contents->entries.count / COMPARISONS_IN_A_STEP))
    return NULL;
  for (size_t i = 0; i < contents->entries.count; i++) {
    talus_string *id = contents->entries.items[i].id;
    if (id->length > LONGEST_MATCHED || !talus_is_same_name(id->bytes, key->bytes)) continue;
    if (found) return NULL;
    found = id;
  }
  return found;
}

static void match_keys(talus_pack *pack, const talus_type *type, const talus_json *node) {
  while (type && type->kind == TALUS_TYPE_UNION) type = talus_union_choose(type, node);
  if (!type || type->kind < TALUS_TYPE_LIST || type->kind > TALUS_TYPE_RECORD) return;
  TALUS_JSON_EACH (child, node) {
    // A key that was written as JSON comes before its value. One from a header has no such place.
    const bool is_from_header = child->key && child->key_offset == child->offset;
    talus_string *id = is_from_header && type->keys && type->keys->section
                           ? id_for(pack, type->keys->section, child->key)
                           : NULL;
    if (id && !talus_json_member(node, id)) {
      talus_string_release(pack->arena.heap, child->key);
      ((talus_json *)child)->key = talus_retain(talus_string_value(id)).string;
    }
    match_keys(pack,
               type->kind == TALUS_TYPE_RECORD ? talus_type_field(type, child->key) : type->of,
               child);
  }
}

void talus_sheet_match_keys(talus_pack *pack, const talus_type *record, const talus_json *entry) {
  if (talus_json_document(entry)->cells.count) match_keys(pack, record, entry);
}

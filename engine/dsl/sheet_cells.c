#include <math.h>
#include <string.h>

#include "core/number.h"
#include "dsl/sheet.h"

// Spreadsheets write their booleans in the user's language.
static const char true_words[] = "TRUE WAHR VRAI VERDADERO VERDADEIRO VERO WAAR PRAWDA SANT ИСТИНА";
static const char false_words[] = "FALSE FALSCH FAUX FALSO ONWAAR FAŁSZ FALSKT ЛОЖЬ";

static int upper(char c) {
  return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

// The words are in capitals, with spaces between them.
static bool is_among(const char *text, const char *words, bool takes_any_case) {
  for (const char *word = words; *word; word += strspn(word, " ")) {
    const size_t length = strcspn(word, " ");
    size_t same = 0;
    while (same < length && (takes_any_case ? upper(text[same]) : text[same]) == word[same]) same++;
    if (same == length && !text[length]) return true;
    word += length;
  }
  return false;
}

// Most are a word in capitals, in the user's language, between "#" and "!" or "?".
bool talus_sheet_is_error(const char *text) {
  const size_t length = strlen(text);
  if (text[0] != '#')
    return !strncmp(text, "Err:5", strlen("Err:5")) && length == strlen("Err:500");
  return is_among(text, "#N/A #NV #N/D", false) || (length > 3 && strchr("!?", text[length - 1]) &&
                                                    !strpbrk(text, " abcdefghijklmnopqrstuvwxyz"));
}

static bool is_text(const talus_type *type) {
  switch (type->kind) {
  case TALUS_TYPE_STRING:
  case TALUS_TYPE_TEXT:
  case TALUS_TYPE_ID:
  case TALUS_TYPE_ENTITY:
  case TALUS_TYPE_EVENT: return true;
  default: return false;
  }
}

static bool is_numeric(const talus_type *type) {
  return type->kind == TALUS_TYPE_NUMBER || type->kind == TALUS_TYPE_WHOLE;
}

// The type that a cell which holds no JSON is read by.
static const talus_type *plain_type(const talus_type *type) {
  return type->kind == TALUS_TYPE_EXPRESSION && type->of ? type->of : type;
}

// Where the type does not ask for a number, "007" is a code.
static talus_csv_number number_in(const talus_type *type, const char *text) {
  const bool is_code = text[0] == '0' && talus_is_digit(text[1]) && !is_numeric(type);
  if (is_code || is_text(type) || type->kind == TALUS_TYPE_LIST) return (talus_csv_number){0};
  return talus_csv_read_number(text);
}

static unsigned bit_of(char mark) {
  return mark == '.' ? 1 : 2;
}

// Locales with a decimal comma separate cells with semicolons.
static char usual_mark(const talus_sheet *sheet) {
  return sheet->layout.separator == ';' ? ',' : '.';
}

// Where any value may stand, "3,4" may be a cell of a map and "1.2" a version. So there a lone mark
// that is not the usual one says nothing sure of the other columns.
void talus_sheet_survey_cell(talus_sheet *sheet, talus_column *column, const talus_cell *cell) {
  const talus_type *type = plain_type(column->type);
  const char *text = talus_sheet_text(sheet, cell);
  const talus_csv_number number = number_in(type, text);
  ++*(number.is_number ? &column->number_count : &column->text_count);
  if (!number.is_number || !number.decimal_mark || number.if_thousands != 0) return;
  const bool is_odd = !is_numeric(type) && number.decimal_mark != usual_mark(sheet) &&
                      !strpbrk(strpbrk(text, ".,") + 1, ".,");
  *(is_odd ? &column->marks : &sheet->marks) |= bit_of(number.decimal_mark);
  sheet->has_odd_mark |= is_odd;
}

// What "1,234" means is settled by the file's other numbers; failing that by its separator; and
// failing that by a field that must be whole.
static double settle(talus_sheet *sheet, const talus_column *column, talus_csv_number number) {
  const talus_cell *cell = column->own_cell;
  const unsigned marks = sheet->marks | column->marks, own = bit_of(number.decimal_mark);
  if (number.if_thousands == 0 || marks == own) return number.value;
  if (marks && !(marks & own)) return number.if_thousands;
  if (!marks && !sheet->has_odd_mark && number.decimal_mark == usual_mark(sheet))
    return number.value;
  if (plain_type(column->type)->kind == TALUS_TYPE_WHOLE &&
      number.decimal_mark != usual_mark(sheet))
    return number.if_thousands;
  const char *text = sheet->text.items;
  talus_faults_add(&sheet->pack->faults, talus_sheet_spot(sheet, cell, TALUS_FAULT_INVALID_CSV),
                   talus_hint_of("write %s with no separator, or %s0 for the fraction",
                                 talus_numeral_of(number.if_thousands).text, text)
                       .text,
                   "%s may mean %s or %s, and nothing in the file says which", text,
                   talus_numeral_of(number.if_thousands).text, talus_numeral_of(number.value).text);
  return number.value;
}

static talus_json *node_of(const talus_sheet *sheet) {
  return &sheet->document->nodes.items[sheet->node];
}

static void set_value(talus_sheet *sheet, talus_value value) {
  talus_json *node = node_of(sheet);
  node->kind = (talus_json_kind)value.kind;
  if (value.kind == TALUS_STRING) node->string = talus_retain(value).string;
  if (value.kind == TALUS_NUMBER) node->number = value.number;
}

// An enum's choice may be written in any case, and with any spacing.
static talus_value spelt_as_choice(const talus_type *type, talus_value text) {
  if (type->kind != TALUS_TYPE_ENUM || talus_type_admits(type, text)) return text;
  for (uint32_t i = 0; i < type->choices->count; i++) {
    const talus_value choice = talus_table_item(type->choices, i);
    if (choice.kind == TALUS_STRING && talus_is_same_name(choice.string->bytes, text.string->bytes))
      return choice;
  }
  return text;
}

static void set_text(talus_sheet *sheet, const talus_type *type, const char *start,
                     const char *end) {
  talus_heap *heap = sheet->document->heap;
  talus_string *text = talus_string_intern(heap, start, (size_t)(end - start));
  talus_faults_require(&sheet->pack->faults, text);
  if (!text) return;
  set_value(sheet, spelt_as_choice(type, talus_string_value(text)));
  talus_string_release(heap, text);
}

static void read_names(talus_sheet *sheet, const talus_type *of, const talus_cell *cell) {
  node_of(sheet)->kind = TALUS_JSON_LIST;
  for (const char *at = sheet->text.items; *at;) {
    const char *start = at, *end = at + strcspn(at, ",;\n");
    at = end + (*end != '\0');
    talus_csv_trim(&start, &end);
    if (start == end || !talus_sheet_enter(sheet, NULL, cell->offset)) continue;
    set_text(sheet, of, start, end);
    talus_sheet_leave(sheet);
  }
}

// Turns offsets in a cell's own text, which are asked for in order, into offsets in the file.
typedef struct {
  const char *file;
  bool is_quoted;
  uint32_t own, in_file;
} offset_map;

static uint32_t map_offset(offset_map *map, uint32_t own) {
  for (; map->own < own; map->own++) {
    const char *at = map->file + map->in_file;
    map->in_file += 1 + ((map->is_quoted && at[0] == '"') || (at[0] == '\r' && at[1] == '\n'));
  }
  return map->in_file;
}

// False if it is too deep.
static bool copy_json(talus_sheet *sheet, const talus_json *from, offset_map *map, int depth) {
  if (!talus_json_is_container(from)) {
    set_value(sheet, talus_json_scalar(from));
    return true;
  }
  node_of(sheet)->kind = from->kind;
  bool ok = depth < TALUS_MAX_DEPTH;
  TALUS_JSON_EACH (child, from) {
    if (!ok ||
        !talus_sheet_enter(sheet, child->key, map_offset(map, child->key ? child->key_offset : 0)))
      break;
    node_of(sheet)->offset = map_offset(map, child->offset);
    ok = copy_json(sheet, child, map, depth + 1);
    talus_sheet_leave(sheet);
  }
  return ok;
}

static void report_json_fault(talus_sheet *sheet, const talus_cell *cell, const talus_fault *fault,
                              offset_map *map) {
  talus_spot spot = talus_sheet_spot(sheet, cell, TALUS_FAULT_INVALID_JSON);
  spot.offset = map_offset(map, fault->offset);
  const bool may_be_cut = !cell->is_quoted && fault->offset == sheet->text.count;
  talus_faults_add(&sheet->pack->faults, spot,
                   may_be_cut
                       ? "if it holds the separator, put the whole cell in quotes, and write "
                         "each quote within it twice"
                   : sheet->text.items[0] == '[' && talus_is_letter(sheet->text.items[1])
                       ? "in a list, each string needs double quotes; or if the cell is text, put "
                         "it all in double quotes"
                       : fault->hint->bytes,
                   "in this cell's JSON, %s", fault->message->bytes);
}

static void read_json(talus_sheet *sheet, const talus_cell *cell, int depth) {
  talus_faults *faults = &sheet->pack->faults;
  talus_document *own = talus_document_new(sheet->document->heap, NULL);
  if (!own) {
    talus_faults_require(faults, false);
    return;
  }
  talus_faults own_faults = talus_faults_start(own->heap);
  offset_map map = {sheet->document->text.items, cell->is_quoted, 0, cell->offset};
  talus_json_read(own, sheet->text.items, sheet->text.count, &own_faults);
  if (talus_faults_broke_down(&own_faults)) {
    talus_faults_require(faults, false);
  } else if (own_faults.list.count) {
    report_json_fault(sheet, cell, &own_faults.list.items[0], &map);
  } else if (!copy_json(sheet, talus_document_root(own), &map, depth)) {
    talus_faults_add(faults, talus_sheet_spot(sheet, cell, TALUS_FAULT_INVALID_JSON), "",
                     "lists and objects can't be more than %d deep", TALUS_MAX_DEPTH);
  }
  talus_faults_step(faults, own_faults.budget.steps);
  talus_faults_free(&own_faults);
  talus_document_free(own);
}

talus_value talus_sheet_boolean(const talus_type *type, const char *text) {
  const bool is_wanted = type->kind == TALUS_TYPE_BOOLEAN || type->kind == TALUS_TYPE_PREDICATE;
  if (is_text(type)) return talus_nil();
  if (is_among(text, is_wanted ? "TRUE YES Y X 1" : "TRUE", true) ||
      is_among(text, true_words, is_wanted))
    return talus_boolean(true);
  if (is_among(text, is_wanted ? "FALSE NO N 0" : "FALSE", true) ||
      is_among(text, false_words, is_wanted))
    return talus_boolean(false);
  return talus_nil();
}

static bool is_list_of_names(const talus_type *type) {
  return type->kind == TALUS_TYPE_LIST && (is_text(type->of) || type->of->kind == TALUS_TYPE_ENUM);
}

static bool holds_json(const talus_sheet *sheet, const talus_type *type, const char *text) {
  if (!strcmp(text, "null")) return sheet->is_in_overlay || !is_text(type);
  const bool is_string =
      text[0] == '"' && sheet->text.count > 1 && text[sheet->text.count - 1] == '"';
  return !is_text(type) && (text[0] == '[' || text[0] == '{' || is_string);
}

// Whether the type has a place for that scalar, so that a union of text and lists reads "12" as
// text.
static bool may_hold(const talus_type *type, talus_value value) {
  if (type->kind == TALUS_TYPE_PLACE) return false;
  if (type->kind == TALUS_TYPE_ENUM) return talus_type_admits(type, value);
  if (type->kind != TALUS_TYPE_UNION) return true;
  const talus_json node = {.kind = (talus_json_kind)value.kind, .size = 1, .number = value.number};
  return talus_union_choose(type, &node);
}

// What a type does not admit is kept as text, for the pack's check to refuse in its usual words.
void talus_sheet_read_cell(talus_sheet *sheet, const talus_column *column, int depth) {
  const talus_cell *cell = column->own_cell;
  const talus_type *type = plain_type(column->type);
  const char *text = talus_sheet_text(sheet, cell);
  const talus_csv_number number = number_in(type, text);
  const talus_value boolean = talus_sheet_boolean(type, text);
  const talus_spot spot = talus_sheet_spot(sheet, cell, TALUS_FAULT_INVALID_CSV);
  if (sheet->pack->faults.is_halted) return;
  if (talus_sheet_is_error(text)) {
    talus_faults_add(&sheet->pack->faults, spot,
                     "mend the cell's formula, and save the sheet again",
                     "this cell holds the spreadsheet's error %s", text);
  } else if (holds_json(sheet, column->type, text)) {
    read_json(sheet, cell, depth);
  } else if (boolean.kind && may_hold(type, boolean)) {
    set_value(sheet, boolean);
  } else if (number.is_number && may_hold(type, talus_number(number.value))) {
    if (sheet->is_in_overlay && text[0] == '+') {
      talus_faults_add(&sheet->pack->faults, talus_as_warning(spot),
                       "write the new value, with no +",
                       "%s replaces the value, and is not added to it", text);
    }
    set_value(sheet, talus_number(settle(sheet, column, number)));
  } else if (number.is_too_long && is_numeric(type)) {
    talus_faults_add(&sheet->pack->faults, spot,
                     "round it, or write it with an exponent, as in 1.5e-9",
                     "this number is %zu bytes long, and the most that a cell's can be is %d",
                     strlen(text), TALUS_CSV_NUMBER_SIZE - 1);
    // A number stands in for it, so that the pack's check does not refuse it again as text.
    set_value(sheet, talus_number(fmin(fmax(0, type->min), type->max)));
  } else if (is_list_of_names(type)) {
    read_names(sheet, type->of, cell);
  } else {
    if (type->kind == TALUS_TYPE_ANY && column->number_count > column->text_count) {
      talus_faults_add(&sheet->pack->faults, talus_as_warning(spot),
                       "write a plain number; or if text is meant, put it in double quotes",
                       "%s is read as text, though most of its column is numbers",
                       talus_excerpt_of(text, sheet->text.count).text);
    }
    set_text(sheet, type, text, text + sheet->text.count);
  }
}

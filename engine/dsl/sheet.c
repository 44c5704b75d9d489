#include "dsl/sheet.h"

#include <string.h>

#include "dsl/revisions.h"

enum { EXTENSION_LENGTH = 4, ENTRY_DEPTH = 3 };

// The cells of one row that are not blank.
typedef struct {
  const talus_cell *first, *end;
} row;

typedef struct {
  bool is_followed;     // A header is followed when its column first has a cell.
  talus_column *column; // NULL if the cells are passed over.
} heading;

typedef struct {
  talus_sheet sheet;
  row header;
  heading *headings; // By the place of its cell in the header.
  uint32_t id_column;
  uint32_t least_width; // Of the rows that are entries.
  bool has_warned_of_no_header;
  TALUS_VECTOR(row) entries;
} reader;

bool talus_is_sheet_name(const talus_string *name) {
  if (name->length < EXTENSION_LENGTH) return false;
  const char *extension = name->bytes + name->length - EXTENSION_LENGTH;
  return talus_is_same_name(extension, ".csv") || talus_is_same_name(extension, ".tsv");
}

// A spreadsheet may put the workbook's name before the sheet's, as in "Game - content.items.csv".
static bool is_named_for(const talus_string *file, const talus_string *name) {
  char ending[TALUS_EXCERPT_SIZE] = "";
  const size_t stem = file->length - EXTENSION_LENGTH;
  if (name->length > stem || name->length >= sizeof ending) return false;
  const char *start = file->bytes + stem - name->length;
  const bool is_within_word =
      start > file->bytes && (talus_is_letter(start[-1]) || talus_is_digit(start[-1]));
  return !is_within_word && talus_is_same_name(memcpy(ending, start, name->length), name->bytes);
}

// By its whole name; or else, if `by_key`, by the last part of that.
static const talus_section *section_for(const talus_dialect *dialect, const talus_string *file,
                                        bool by_key) {
  for (uint32_t i = 0; i < dialect->section_count; i++) {
    const talus_section *section = &dialect->sections[i];
    if (section->type.kind == TALUS_TYPE_RECORD &&
        is_named_for(file, by_key ? section->key : section->name))
      return section;
  }
  return NULL;
}

static void pass_over_file(talus_pack *pack, talus_document *document, bool is_alone) {
  const talus_section *meant = section_for(pack->dialect, document->name, true);
  talus_spot spot = talus_at_value(talus_document_root(document));
  spot.is_warning = !is_alone;
  talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_PASSED_OVER, spot),
                   talus_hint_of("to have it read, end its name as in %s.csv",
                                 meant ? meant->name->bytes : "content.monsters")
                       .text,
                   "this file is passed over, since it is not named for a section of entries");
}

const char *talus_sheet_text(talus_sheet *sheet, const talus_cell *cell) {
  const bool ok = talus_csv_text(sheet->document, cell, &sheet->text);
  return talus_faults_require(&sheet->pack->faults, ok) ? sheet->text.items : "";
}

bool talus_sheet_enter(talus_sheet *sheet, talus_string *key, uint32_t offset) {
  if (!talus_faults_step(&sheet->pack->faults, 1)) return false;
  if (key) key->references++;
  const uint32_t number = talus_document_add(sheet->document, sheet->node, key);
  if (!talus_faults_require(&sheet->pack->faults, number)) return false;
  talus_json *node = &sheet->document->nodes.items[sheet->node = number];
  node->offset = offset;
  if (key) node->key_offset = offset;
  return true;
}

void talus_sheet_leave(talus_sheet *sheet) {
  talus_json *node = &sheet->document->nodes.items[sheet->node];
  node->size = (uint32_t)sheet->document->nodes.count - sheet->node;
  sheet->node -= node->parent;
}

static bool enter_container(talus_sheet *sheet, talus_string *key, uint32_t offset,
                            talus_json_kind kind) {
  if (!talus_sheet_enter(sheet, key, offset)) return false;
  sheet->document->nodes.items[sheet->node].kind = kind;
  return true;
}

// An empty row if there are no more.
static row row_at(const talus_document *document, const talus_cell *first) {
  row found = {first, first};
  const talus_cell *last = document->cells.items + document->cells.count;
  while (found.end < last && found.end->row == first->row) found.end++;
  return found;
}

// NULL if it is blank.
static const talus_cell *cell_in(row cells, uint32_t column) {
  while (cells.first < cells.end) {
    const talus_cell *middle = cells.first + (cells.end - cells.first) / 2;
    if (middle->column == column) return middle;
    cells = middle->column < column ? (row){middle + 1, cells.end} : (row){cells.first, middle};
  }
  return NULL;
}

static void warn(reader *r, const talus_cell *cell, const char *hint, const char *message) {
  const talus_spot spot = talus_sheet_spot(&r->sheet, cell, TALUS_FAULT_PASSED_OVER);
  talus_faults_add(&r->sheet.pack->faults, talus_as_warning(spot), hint, "%s", message);
}

// Joining two files leaves the second's header among the entries. It may have other columns.
static void check_header_again(reader *r, row cells) {
  const char *text = r->sheet.document->text.items;
  bool is_same = cells.end - cells.first == r->header.end - r->header.first;
  for (const talus_cell *a = cells.first, *b = r->header.first; is_same && a < cells.end;
       a++, b++) {
    is_same = a->column == b->column && a->length == b->length &&
              !memcmp(text + a->offset, text + b->offset, a->length);
  }
  if (is_same) return;
  talus_faults_add(&r->sheet.pack->faults,
                   talus_sheet_spot(&r->sheet, cells.first, TALUS_FAULT_INVALID_CSV),
                   "a file holds one table; give the other its own file",
                   "this is a second header, and it differs from the first");
}

static bool has_word_character(const char *text) {
  for (; *text; text++) {
    if (talus_is_letter(*text) || talus_is_digit(*text) || (signed char)*text < 0) return true;
  }
  return false;
}

// Whether it is one of the last rows, and is a total, a ruled line, or a sentence that is set
// apart.
static bool is_footer(const reader *r, row cells, const char *id) {
  enum { LAST_ROWS = 4 };
  static const char *const totals[] = {"Total", "Totals", "Grand Total", "Sum", "Average"};
  const talus_document *document = r->sheet.document;
  if (cells.first->row + LAST_ROWS <= document->cells.items[document->cells.count - 1].row)
    return false;
  for (size_t i = 0; i < sizeof totals / sizeof *totals; i++) {
    if (id[0] == totals[i][0] && talus_is_same_name(id, totals[i])) return true;
  }
  const talus_cell *before = cells.first - 1;
  const bool is_set_apart = before->row + 1 < cells.first->row &&
                            before->row > r->header.first->row && before->column != r->id_column;
  return cells.end == cells.first + 1 &&
         (!has_word_character(id) || (is_set_apart && strchr(id, ' ')));
}

static bool is_entry(reader *r, row cells) {
  const talus_cell *id = cell_in(cells, r->id_column);
  const char *text = talus_sheet_text(&r->sheet, id ? id : cells.first);
  // A row that lacks its id may well start with a cell such as "#1".
  const bool may_be_comment = id || !strncmp(text, "# ", 2) || cells.end == cells.first + 1;
  if (text[0] == '#' && may_be_comment && !talus_sheet_is_error(text)) return false;
  if (!id) return true;
  if (talus_is_same_name(text, "id")) {
    check_header_again(r, cells);
    return false;
  }
  if (!is_footer(r, cells, text)) return true;
  warn(r, id, "start it with # if it is a note; or if it is an entry, move it up",
       "this row is passed over, since it looks like a total or a note");
  return false;
}

// Sorting a sheet with its header included moves the header down among the entries.
static void check_title(reader *r, row cells) {
  const ptrdiff_t filled = cells.end - cells.first;
  const talus_cell *id = cell_in(cells, r->id_column);
  if (!id || filled < 2 || 2 * filled < r->header.end - r->header.first ||
      talus_sheet_text(&r->sheet, id)[0] == '#')
    return;
  warn(r, id, "move the header above it; or if it is a title, start it with #",
       "this row is passed over, since it is above the header");
}

static void check_headless_cell(reader *r, const talus_cell *cell) {
  if (cell->column > r->header.first->row_width) {
    talus_faults_add(&r->sheet.pack->faults,
                     talus_sheet_spot(&r->sheet, cell, TALUS_FAULT_INVALID_CSV),
                     "if a cell to its left holds the separator, put that cell in quotes",
                     "this cell is past the last column of the header");
  } else if (!r->has_warned_of_no_header) {
    r->has_warned_of_no_header = true;
    warn(r, cell, "give it one; for a column of notes, start that with #",
         "this column is passed over, as is any other that has no header");
  }
}

// NULL if the cell is passed over.
static talus_column *column_of(reader *r, const talus_cell *cell) {
  const talus_cell *header = cell_in(r->header, cell->column);
  if (!header) return NULL;
  heading *h = &r->headings[header - r->header.first];
  if (!h->is_followed) *h = (heading){true, talus_sheet_find_column(&r->sheet, header)};
  return h->column;
}

// Whether the row patches or extends another entry.
static bool is_overlay(reader *r, row cells) {
  for (const talus_cell *cell = cells.first; cell < cells.end; cell++) {
    const talus_column *column = column_of(r, cell);
    if (!column || column->parent != &r->sheet.root) continue;
    const talus_word word =
        talus_entry_directive(r->sheet.pack->dialect, r->sheet.root.type, column->key);
    if (word == TALUS_WORD_EXTENDS ||
        (word == TALUS_WORD_PATCH &&
         talus_sheet_boolean(column->type, talus_sheet_text(&r->sheet, cell)).kind == TALUS_TRUE))
      return true;
  }
  return false;
}

static void survey_row(reader *r, row cells) {
  talus_pack *pack = r->sheet.pack;
  const bool is_plain = !is_overlay(r, cells);
  bool has_field = false;
  for (const talus_cell *cell = cells.first; cell < cells.end; cell++) {
    talus_column *column = column_of(r, cell);
    if (column) talus_sheet_survey_cell(&r->sheet, column, cell);
    if (!cell_in(r->header, cell->column)) check_headless_cell(r, cell);
    has_field |= column != NULL;
    for (; column && is_plain; column = column->parent) column->has_plain_cells = true;
  }
  if (!has_field ||
      !talus_faults_require(&pack->faults, talus_vector_reserve(pack->arena.heap, &r->entries, 1)))
    return;
  r->entries.items[r->entries.count++] = cells;
  if (cells.first->row_width < r->least_width) r->least_width = cells.first->row_width;
}

// A separator within a cell that has no quotes moves the later cells along. If the row's last cell
// is blank, only its width shows that. Some programs end every row with a separator, though.
static void check_width(reader *r, row cells) {
  const uint32_t width = cells.first->row_width, usual = r->header.first->row_width;
  if (width <= usual || width == r->least_width || cells.end[-1].column > usual) return;
  const talus_spot spot = talus_sheet_spot(&r->sheet, cells.first, TALUS_FAULT_INVALID_CSV);
  talus_faults_add(&r->sheet.pack->faults, talus_as_warning(spot),
                   "if a cell holds the separator, put it in quotes; or else remove the last ones",
                   "this row has %u cells, and the header has %u", (unsigned)width,
                   (unsigned)usual);
}

static void fill_columns(reader *r, row cells) {
  r->sheet.is_in_overlay = is_overlay(r, cells);
  for (const talus_cell *cell = cells.first; cell < cells.end; cell++) {
    talus_column *column = column_of(r, cell);
    if (!column) continue;
    for (talus_column *step = column; step && step->filled_row != cell->row; step = step->parent) {
      step->filled_row = cell->row;
      step->first_cell = cell;
      step->own_cell = NULL;
    }
    column->own_cell = cell;
  }
}

static bool is_filled(const talus_column *part) {
  return part->filled_row == part->parent->filled_row;
}

// A row that is laid over another entry edits a list by position. Any other row closes the gaps, so
// the two agree on which item is which only if the numbers start at 0.
static void check_positions(talus_sheet *sheet, talus_column *list, bool is_edit) {
  long long first = -1, last = -1, count = 0;
  bool is_shared = false;
  for (const talus_column *part = list->first_child; part; part = part->next) {
    if (part->position < 0) continue;
    if (!count++) first = part->position;
    last = part->position;
    is_shared |= part->has_plain_cells;
  }
  const talus_spot spot = talus_sheet_spot(sheet, list->header, TALUS_FAULT_INVALID_CSV);
  if (is_edit && is_shared && first > 0) {
    talus_faults_add(&sheet->pack->faults, spot, "number those headers from 0",
                     "a row changes the items of %s by their positions, which count from 0",
                     talus_quote(list->key).text);
    list->has_warned = true;
  } else if (list->type->kind == TALUS_TYPE_ANY && count && (first > 1 || last - first >= count)) {
    talus_faults_add(&sheet->pack->faults, talus_as_warning(spot),
                     "if the numbers are meant as keys, write the object as JSON, in one cell",
                     "%s is read as a list, so the numbers in its headers are lost",
                     talus_quote(list->key).text);
    list->has_warned = true;
  }
}

// What the parts that this row has filled make.
static talus_json_kind kind_of_parts(talus_sheet *sheet, talus_column *column) {
  const bool is_edit = sheet->is_in_overlay && (column->type->kind == TALUS_TYPE_LIST ||
                                                column->type->kind == TALUS_TYPE_EFFECTS);
  bool has_names = false, has_numbers = false;
  for (const talus_column *part = column->first_child; part; part = part->next) {
    if (is_filled(part)) *(part->position < 0 ? &has_names : &has_numbers) = true;
  }
  if (has_numbers && !column->has_warned) check_positions(sheet, column, is_edit);
  return is_edit || has_names ? TALUS_JSON_OBJECT : TALUS_JSON_LIST;
}

// `key` is NULL in a list.
static void add_column(talus_sheet *sheet, talus_column *column, talus_string *key, int depth) {
  enum { COLUMNS_IN_A_STEP = 8 };
  const talus_cell *own = column->own_cell, *first = own ? own : column->first_cell;
  const talus_json_kind kind = own ? TALUS_JSON_NULL : kind_of_parts(sheet, column);
  if (!first || !enter_container(sheet, key, first->offset, kind)) return;
  const bool was_in_overlay = sheet->is_in_overlay;
  if (own) talus_sheet_read_cell(sheet, column, depth);
  size_t count = 0;
  for (talus_column *part = column->first_child; part; part = part->next, count++) {
    if (!is_filled(part)) continue;
    // Only "append" and "prepend" have the type of their list. What they add is new, and edits
    // nothing.
    sheet->is_in_overlay =
        was_in_overlay && (part->type != column->type || part->type->kind == TALUS_TYPE_ANY);
    if (!own) {
      add_column(sheet, part, kind == TALUS_JSON_OBJECT ? part->key : NULL, depth + 1);
    } else {
      talus_faults_add(&sheet->pack->faults,
                       talus_sheet_spot(sheet, part->first_cell, TALUS_FAULT_INVALID_CSV),
                       "empty one of the two cells", "this row gives %s both whole and in parts",
                       talus_quote(column->key).text);
    }
  }
  sheet->is_in_overlay = was_in_overlay;
  talus_faults_step(&sheet->pack->faults, count / COLUMNS_IN_A_STEP);
  talus_sheet_leave(sheet);
}

static bool find_header(reader *r) {
  const talus_document *document = r->sheet.document;
  r->header = row_at(document, document->cells.items);
  while (r->header.first->row < r->sheet.layout.header_row)
    r->header = row_at(document, r->header.end);
  for (const talus_cell *cell = r->header.end; cell-- > r->header.first;) {
    if (talus_is_same_name(talus_sheet_text(&r->sheet, cell), "id")) r->id_column = cell->column;
  }
  const size_t count = (size_t)(r->header.end - r->header.first);
  r->headings = talus_arena_allocate(&r->sheet.arena, count * sizeof *r->headings);
  return talus_faults_require(&r->sheet.pack->faults, r->headings);
}

static void read_rows(reader *r) {
  talus_sheet *sheet = &r->sheet;
  const talus_faults *faults = &sheet->pack->faults;
  for (row cells = row_at(sheet->document, sheet->document->cells.items);
       cells.first < cells.end && !faults->is_halted; cells = row_at(sheet->document, cells.end)) {
    if (cells.first < r->header.first) check_title(r, cells);
    if (cells.first > r->header.first && is_entry(r, cells)) survey_row(r, cells);
  }
  for (size_t i = 0; i < r->entries.count && !faults->is_halted; i++) {
    check_width(r, r->entries.items[i]);
    fill_columns(r, r->entries.items[i]);
    add_column(sheet, &sheet->root, NULL, ENTRY_DEPTH);
  }
}

void talus_sheet_read(talus_pack *pack, talus_document *document, const char *bytes, size_t length,
                      bool is_alone) {
  const talus_section *section = section_for(pack->dialect, document->name, false);
  reader r = {.sheet = {pack, document, .arena = {.heap = document->heap}},
              .least_width = UINT32_MAX};
  talus_sheet *sheet = &r.sheet;
  if (!enter_container(sheet, NULL, 0, TALUS_JSON_OBJECT)) return;
  if (!section) {
    pass_over_file(pack, document, is_alone);
    document->is_whole = true;
  } else if (talus_csv_split(document, bytes, length, "id", &pack->faults, &sheet->layout) &&
             find_header(&r) && enter_container(sheet, section->group, 0, TALUS_JSON_OBJECT) &&
             enter_container(sheet, section->key, 0, TALUS_JSON_LIST)) {
    sheet->root = (talus_column){.type = &section->type, .position = -1};
    read_rows(&r);
    document->is_whole = !pack->faults.is_halted;
  }
  while (sheet->node) talus_sheet_leave(sheet);
  talus_vector_free(document->heap, &r.entries);
  talus_vector_free(document->heap, &sheet->text);
  talus_arena_free(&sheet->arena);
}

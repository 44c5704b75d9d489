#include "json/csv.h"

#include <string.h>

typedef struct {
  const char *at, *end;
  char separator;
  uint32_t row, column; // Of the cell that is next.
} cursor;

typedef struct {
  const char *start, *end;
  uint32_t row, column;
  bool is_quoted;
  const char *flaw; // What is wrong with its quotes; or NULL.
} raw_cell;

// U+00A0, U+200B, U+202F, U+3000 and U+FEFF.
static const char *const odd_spaces[] = {"\xC2\xA0", "\xE2\x80\x8B", "\xE2\x80\xAF", "\xE3\x80\x80",
                                         "\xEF\xBB\xBF"};

// The bytes of the blank character at one end of the text; or 0.
static size_t blank_width(const char *start, const char *end, bool is_at_end) {
  if (start == end) return 0;
  const char edge = *(is_at_end ? end - 1 : start);
  if ((signed char)edge >= 0) return edge == ' ' || edge == '\t' || edge == '\r' || edge == '\n';
  for (size_t i = 0; i < sizeof odd_spaces / sizeof *odd_spaces; i++) {
    const size_t width = strlen(odd_spaces[i]);
    if ((size_t)(end - start) >= width &&
        !memcmp(is_at_end ? end - width : start, odd_spaces[i], width))
      return width;
  }
  return 0;
}

void talus_csv_trim(const char **start, const char **end) {
  for (size_t width; (width = blank_width(*start, *end, false));) *start += width;
  for (size_t width; (width = blank_width(*start, *end, true));) *end -= width;
}

static const char *find_cell_end(const cursor *c, const char *at) {
  while (at < c->end && *at != c->separator && *at != '\n' && *at != '\r') at++;
  return at;
}

// The end of the text if there is none.
static const char *find_closing_quote(const char *at, const char *end) {
  for (; at < end; at++) {
    if (*at == '"' && *++at != '"') return at - 1;
  }
  return end;
}

// Some programs write a cell such as `"Old" Tom` with no quotes around it. That is taken as it
// stands, unless the quotes hold the end of a cell, and so leave in doubt where this one ends.
static void read_quoted(cursor *c, raw_cell *cell) {
  const char *opening = cell->start, *closing = find_closing_quote(opening + 1, c->end);
  if (closing == c->end) {
    cell->flaw = "this quote is never closed";
    c->at = c->end;
    return;
  }
  const char *rest = closing + 1, *rest_end = find_cell_end(c, rest);
  const bool spans_cells = closing > c->at;
  c->at = rest_end;
  talus_csv_trim(&rest, &rest_end);
  if (rest < rest_end) {
    if (spans_cells) cell->flaw = "the text of this cell goes on after its closing quote";
    return;
  }
  *cell = (raw_cell){opening + 1, closing, cell->row, cell->column, true, NULL};
  talus_csv_trim(&cell->start, &cell->end);
}

static raw_cell next_cell(cursor *c) {
  raw_cell cell = {c->at, find_cell_end(c, c->at), c->row, c->column, false, NULL};
  c->at = cell.end;
  talus_csv_trim(&cell.start, &cell.end);
  if (cell.start < cell.end && *cell.start == '"') read_quoted(c, &cell);
  if (*c->at == c->separator) {
    c->column++;
  } else {
    c->at += c->at[0] == '\r' && c->at[1] == '\n';
    c->row++;
    c->column = 1;
  }
  c->at++;
  return cell;
}

static bool is_named(raw_cell cell, const char *name) {
  char text[16] = "";
  const size_t length = (size_t)(cell.end - cell.start);
  return length < sizeof text && talus_is_same_name(memcpy(text, cell.start, length), name);
}

static cursor start_of(const talus_document *document, char separator) {
  const char *text = document->text.items;
  return (cursor){text, text + document->text.count, separator, 1, 1};
}

static talus_csv_layout find_layout(const talus_document *document, const char *key_column) {
  talus_csv_layout best = {0, UINT32_MAX};
  for (const char *separator = ",;\t|"; *separator; separator++) {
    cursor c = start_of(document, *separator);
    while (c.at <= c.end && c.row < best.header_row) {
      const raw_cell cell = next_cell(&c);
      if (is_named(cell, key_column)) best = (talus_csv_layout){*separator, cell.row};
    }
  }
  return best;
}

static talus_spot spot_at(const talus_document *document, const char *at) {
  return (talus_spot){.node = talus_document_root(document),
                      .offset = (uint32_t)(at - document->text.items),
                      .code = TALUS_FAULT_INVALID_CSV};
}

static bool check_encoding(const talus_document *document, talus_faults *faults) {
  const char *text = document->text.items, *end = text + document->text.count;
  if (!strncmp(text, "PK\3\4", 4) || !strncmp(text, "\xD0\xCF\x11\xE0", 4)) {
    talus_faults_add(faults, spot_at(document, text), "in the spreadsheet, save it as CSV UTF-8",
                     "this is a workbook or an archive, and not CSV text");
    return false;
  }
  for (size_t width; text < end; text += width) {
    width = *text ? talus_utf8_width(text, (size_t)(end - text)) : 0;
    if (width) continue;
    talus_faults_add(faults, spot_at(document, text),
                     "save it as CSV UTF-8, or with the encoding UTF-8", "this text is not UTF-8%s",
                     *text ? "" : ": it holds a zero byte");
    return false;
  }
  return true;
}

static bool add_cell(talus_document *document, raw_cell cell, talus_faults *faults) {
  if (!talus_faults_step(faults, 1) ||
      !talus_faults_require(faults, talus_vector_reserve(document->heap, &document->cells, 1)))
    return false;
  document->cells.items[document->cells.count++] =
      (talus_cell){.offset = (uint32_t)(cell.start - document->text.items),
                   .length = (uint32_t)(cell.end - cell.start),
                   .row = cell.row,
                   .column = cell.column,
                   .is_quoted = cell.is_quoted};
  if (!cell.flaw) return true;
  talus_faults_add(faults, spot_at(document, cell.start),
                   "put the whole cell in quotes, and write each quote within it twice", "%s",
                   cell.flaw);
  return false;
}

static bool add_cells(talus_document *document, char separator, talus_faults *faults) {
  size_t first_of_row = 0;
  for (cursor c = start_of(document, separator); c.at <= c.end;) {
    const raw_cell cell = next_cell(&c);
    if (cell.start < cell.end && !add_cell(document, cell, faults)) return false;
    for (; c.row != cell.row && first_of_row < document->cells.count; first_of_row++)
      document->cells.items[first_of_row].row_width = cell.column;
  }
  return true;
}

bool talus_csv_split(talus_document *document, const char *bytes, size_t length,
                     const char *key_column, talus_faults *faults, talus_csv_layout *layout) {
  if (length > TALUS_LONGEST_JSON) {
    const talus_spot spot = talus_at_value(talus_document_root(document));
    talus_faults_add(faults, talus_with_code(TALUS_FAULT_INVALID_CSV, spot), "",
                     "a CSV file can't be longer than 256 MiB");
    return false;
  }
  if (!talus_faults_require(faults, talus_json_decode_text(document, bytes, length)) ||
      !check_encoding(document, faults))
    return false;
  *layout = find_layout(document, key_column);
  if (layout->separator) return add_cells(document, layout->separator, faults);
  // A quote that is never closed may have swallowed the header.
  if (!add_cells(document, ',', faults)) return false;
  talus_faults_add(faults, spot_at(document, document->text.items),
                   "a header names each column; commas, semicolons or tabs separate the cells",
                   "no row is a header with a column \"%s\"", key_column);
  return false;
}

bool talus_csv_text(const talus_document *document, const talus_cell *cell, talus_buffer *text) {
  text->count = 0;
  if (!talus_vector_reserve(document->heap, text, cell->length + 1)) return false;
  const char *at = document->text.items + cell->offset;
  for (const char *end = at + cell->length; at < end; at++) {
    at += (cell->is_quoted && at[0] == '"') || (at[0] == '\r' && at[1] == '\n');
    text->items[text->count++] = (char)(*at == '\r' ? '\n' : *at);
  }
  text->items[text->count] = '\0';
  return true;
}

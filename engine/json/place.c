#include "json/place.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A landmark every so many bytes keeps a place cheap to find, in a file of one long line too.
enum { LANDMARK_SPACING = 1024, SHOWN_BEFORE = 64, SHOWN_IN_ALL = 96 };

static void add_steps(talus_json_path *path, const talus_json *node) {
  if (node->kind == TALUS_JSON_DOCUMENT) return;
  const talus_json *parent = node - node->parent;
  if (parent->kind == TALUS_JSON_DOCUMENT) return;
  add_steps(path, parent);
  size_t used = strlen(path->text), room = sizeof path->text - used;
  const char *dot = used ? "." : "";
  if (node->key) {
    snprintf(path->text + used, room, "%s%s", dot,
             talus_excerpt_of(node->key->bytes, node->key->length).text);
  } else {
    snprintf(path->text + used, room, "%s%" PRIu32, dot, node->position);
  }
}

talus_json_path talus_json_path_of(const talus_json *node) {
  talus_json_path path = {""};
  add_steps(&path, talus_json_origin(node));
  return path;
}

static bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

static bool continues_character(char c) {
  return ((unsigned char)c & 0xC0) == 0x80;
}

static talus_place advance(const char *text, talus_place place, uint32_t offset) {
  for (; place.offset < offset; place.offset++) {
    char c = text[place.offset];
    if (c == '\n' || (c == '\r' && text[place.offset + 1] != '\n')) {
      place.line++;
      place.column = 1;
    } else {
      place.column += !continues_character(c);
    }
  }
  return place;
}

talus_place talus_document_place(talus_document *document, uint32_t offset) {
  const char *text = document->text.items;
  if (!text) return (talus_place){0};
  size_t wanted = offset / LANDMARK_SPACING, known = document->landmarks.count;
  talus_place place = {0, 1, 1};
  if (wanted && known) place = document->landmarks.items[(wanted < known ? wanted : known) - 1];
  const talus_error error = document->heap->error; // It may be the one that is being placed.
  while (known < wanted && talus_vector_reserve(document->heap, &document->landmarks, 1)) {
    place = advance(text, place, (uint32_t)(++known * LANDMARK_SPACING));
    document->landmarks.items[document->landmarks.count++] = place;
  }
  document->heap->error = error;
  return advance(text, place, offset);
}

talus_cell_name talus_document_cell(const talus_document *document, uint32_t offset) {
  enum { LETTERS = 26 };
  size_t low = 0, high = document->cells.count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (document->cells.items[middle].offset <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (!low) return (talus_cell_name){0};
  const talus_cell *cell = &document->cells.items[low - 1];
  talus_cell_name name = {.row = cell->row};
  for (uint32_t rest = cell->column; rest; rest = (rest - 1) / LETTERS) {
    memmove(name.column + 1, name.column, sizeof name.column - 2);
    name.column[0] = (char)('A' + (rest - 1) % LETTERS);
  }
  return name;
}

talus_source_line talus_document_line(const talus_document *document, uint32_t offset) {
  const char *text = document->text.items, *end = text + document->text.count;
  const char *fault = text + offset, *at = fault;
  while (at > text && !is_line_end(at[-1]) && fault - at < SHOWN_BEFORE) at--;
  talus_source_line line = {.caret = 1};
  size_t written = 0, columns = 0;
  if (at > text && !is_line_end(at[-1])) {
    while (at < fault && continues_character(*at)) at++;
    written = columns = (size_t)snprintf(line.text, sizeof line.text, "...");
  }
  while (at < end && !is_line_end(*at) && (at <= fault || columns < SHOWN_IN_ALL)) {
    char shown[5] = " ";
    size_t read = *at == '\t' ? 1 : talus_printable_character(at, (size_t)(end - at), shown);
    size_t width = strlen(shown);
    memcpy(line.text + written, shown, width + 1);
    written += width;
    columns += width == read ? 1 : width;
    at += read;
    if (at <= fault) line.caret = columns + 1;
  }
  if (at < end && !is_line_end(*at)) memcpy(line.text + written, "...", sizeof "...");
  return line;
}

// The end of a long name says more than its start.
static talus_json_path prefix_of(talus_document *document, uint32_t offset) {
  enum { LONGEST_NAME = 300 };
  talus_json_path prefix = {""};
  talus_place place = talus_document_place(document, offset);
  const talus_string *name = document->name;
  size_t used = 0;
  if (name) {
    size_t skipped = name->length > LONGEST_NAME ? name->length - LONGEST_NAME : 0;
    used = (size_t)snprintf(prefix.text, sizeof prefix.text, "%s%s:", skipped ? "..." : "",
                            name->bytes + skipped);
  }
  if (place.line) {
    snprintf(prefix.text + used, sizeof prefix.text - used, "%" PRIu32 ":%" PRIu32 ":", place.line,
             place.column);
  }
  return prefix;
}

void talus_error_place(talus_error *error, talus_document *document, uint32_t offset,
                       const char *path, const char *hint) {
  const talus_error plain = *error;
  talus_json_path prefix = prefix_of(document, offset);
  bool has_path = path[0], has_hint = hint[0];
  const talus_cell_name cell = talus_document_cell(document, offset);
  const talus_hint closing =
      cell.row ? talus_hint_of("; row %" PRIu32 ", column %s)", cell.row, cell.column)
               : talus_hint_of(")");
  talus_error_set(error, plain.code, "%s%s%s%s%s%s%s%s", prefix.text, prefix.text[0] ? " " : "",
                  plain.message, has_path ? " (at " : "", path, has_path ? closing.text : "",
                  has_hint ? "\n  " : "", hint);
  snprintf(error->path, sizeof error->path, "%s", path);
  error->is_placed = true;
}

void talus_json_locate_error(talus_error *error, const talus_json *node, const char *hint) {
  if (!node || error->is_placed || error->code == TALUS_HOST_ERROR) return;
  talus_error_place(error, talus_json_document(node), node->key ? node->key_offset : node->offset,
                    talus_json_path_of(node).text, hint);
}

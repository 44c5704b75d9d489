// Saying where a node is: its dotted path, its line and column, and the text around it.
#ifndef TALUS_JSON_PLACE_H
#define TALUS_JSON_PLACE_H

#include "core/guess.h"
#include "json/document.h"

typedef struct {
  char text[TALUS_ERROR_TEXT_SIZE];
} talus_json_path;

// Of its origin, as `content.items.2.onUse`; empty for the root.
talus_json_path talus_json_path_of(const talus_json *node);

// The line is 0 if the document has no text.
talus_place talus_document_place(talus_document *document, uint32_t offset);

// A cell as a spreadsheet names it.
typedef struct {
  uint32_t row; // 0 if the document is not a CSV file.
  char column[8];
} talus_cell_name;

talus_cell_name talus_document_cell(const talus_document *document, uint32_t offset);

typedef struct {
  char text[TALUS_ERROR_TEXT_SIZE];
  size_t caret; // The column in `text`.
} talus_source_line;

// Printable, and cut to fit a terminal. The document has text.
talus_source_line talus_document_line(const talus_document *document, uint32_t offset);

// Makes the error's message read `file:line:column: message (at path)`, with the hint, if there is
// one, on a second line. In a CSV file the row and column follow the path.
void talus_error_place(talus_error *error, talus_document *document, uint32_t offset,
                       const char *path, const char *hint);

// The same for a node, at its key if it has one. An error that has a place keeps it.
TALUS_COLD void talus_json_locate_error(talus_error *error, const talus_json *node,
                                        const char *hint);

#endif

// Reading CSV as spreadsheets save it and as people type it. This part knows cells and numbers;
// dsl/sheet.h makes a pack's entries of them.
//
// Cells are separated by commas, semicolons, tabs or bars: whichever first gives a row that has the
// header's key column.
#ifndef TALUS_JSON_CSV_H
#define TALUS_JSON_CSV_H

#include "json/read.h"

typedef struct {
  char separator;
  uint32_t header_row;
} talus_csv_layout;

// Fills the text and the cells of a document that has its root. Each cell that is not blank costs a
// step. False, with a fault, if the text can't be read or no row has a cell named `key_column`.
bool talus_csv_split(talus_document *document, const char *bytes, size_t length,
                     const char *key_column, talus_faults *faults, talus_csv_layout *layout);

// Replaces what is in `text` with the cell's own text, and puts a NUL after its end. False with
// `heap->error` set.
bool talus_csv_text(const talus_document *document, const talus_cell *cell, talus_buffer *text);

// Moves the two ends past spaces, line ends, and the invisible spaces of pasted text.
void talus_csv_trim(const char **start, const char **end);

// A number is read in a buffer of this size, which holds its terminator too.
enum { TALUS_CSV_NUMBER_SIZE = 80 };

// A number as some locale writes it: `1.5`, `1,5`, `1 234,5`, `1,234.5`, `2E-3` or `15%`.
typedef struct {
  bool is_number;
  bool is_too_long;  // It has only the characters of a number, but too many to be read.
  char decimal_mark; // `.` or `,`; 0 if the text does not show which its locale has.
  double value;
  // In `1,234` the mark may as well separate thousands. Then this is the value if it does; else 0.
  double if_thousands;
} talus_csv_number;

talus_csv_number talus_csv_read_number(const char *text);

#endif

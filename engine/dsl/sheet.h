// Sheets: the entries of one section, in a CSV file that is named for it.
//
// A sheet is read into the same nodes as JSON would be, so all that follows is the same for both.
// Its header gives each column a path in an entry, and so a type, by which the cells are read.
//
//   sheet.c          finds the section, tells entries from other rows, and builds each entry
//   sheet_columns.c  follows a header to its field
//   sheet_cells.c    reads a cell by its type
//
// None of it returns a failure: see json/faults.h.
#ifndef TALUS_DSL_SHEET_H
#define TALUS_DSL_SHEET_H

#include "dsl/pack.h"
#include "json/csv.h"

// Whether the name ends with .csv or .tsv.
bool talus_is_sheet_name(const talus_string *name);

// Fills a new document of the pack. If its name is no section's, it is left empty, with a warning;
// or with an error if it `is_alone` in its layer.
void talus_sheet_read(talus_pack *pack, talus_document *document, const char *bytes, size_t length,
                      bool is_alone);

// A header such as "Attributes.Brawn" names an id, which is known only once all files are indexed.
// This gives such keys of an entry the spelling of their ids. It does nothing to one from JSON.
void talus_sheet_match_keys(talus_pack *pack, const talus_type *record, const talus_json *entry);

// The rest is for the files of this module.

// A step of one or more headers. They form a tree, whose root is the entry.
typedef struct talus_column {
  talus_string *key;
  const talus_type *type;
  long long position; // If it is an item of a list; or else -1.
  struct talus_column *parent, *first_child, *next;
  const talus_cell *header; // The first that has this step.
  bool has_own_cells;       // Whether a header ends with this step.
  bool has_plain_cells;     // Whether it, or a step below it, has one in a row that is no overlay.
  bool has_warned;
  uint32_t number_count, text_count;
  unsigned marks;      // The decimal marks that only this column goes by.
  uint32_t filled_row; // The latest row in which it, or a step below it, has a cell.
  const talus_cell *first_cell, *own_cell; // In that row. The second may be NULL.
} talus_column;

typedef struct {
  talus_pack *pack;
  talus_document *document;
  talus_csv_layout layout;
  talus_arena arena;
  talus_column root;
  talus_buffer text; // Of the cell that was last loaded.
  uint32_t node;     // The one that a fault belongs to.
  // The decimal marks that its numbers have: a bit for the point and one for the comma.
  unsigned marks;
  bool has_odd_mark;  // Whether some column has a mark of its own.
  bool is_in_overlay; // Whether the row patches or extends another entry.
} talus_sheet;

static inline talus_spot talus_sheet_spot(const talus_sheet *sheet, const talus_cell *cell,
                                          talus_fault_code code) {
  return (talus_spot){.node = &sheet->document->nodes.items[sheet->node],
                      .offset = cell->offset,
                      .code = (uint8_t)code};
}

// Adds a child to the sheet's node, and makes that the sheet's node. `key` is borrowed. False once
// the faults are halted.
bool talus_sheet_enter(talus_sheet *sheet, talus_string *key, uint32_t offset);

// Goes back to the node that holds this one, which is now whole.
void talus_sheet_leave(talus_sheet *sheet);

// The cell's text, which lasts until another is loaded. Empty once the faults are halted.
const char *talus_sheet_text(talus_sheet *sheet, const talus_cell *cell);

// The column that the header names. NULL if it holds notes, or has a fault.
talus_column *talus_sheet_find_column(talus_sheet *sheet, const talus_cell *header);

// Notes what the cell shows of how the file writes numbers. All cells are surveyed before any is
// read.
void talus_sheet_survey_cell(talus_sheet *sheet, talus_column *column, const talus_cell *cell);

// Reads the column's own cell into the sheet's node, which is `depth` levels down.
void talus_sheet_read_cell(talus_sheet *sheet, const talus_column *column, int depth);

// Nil if the text is no boolean. Only a type that wants one takes "yes", "x" or "1".
talus_value talus_sheet_boolean(const talus_type *type, const char *text);

// Whether it is what a spreadsheet shows for a formula that failed, as "#REF!".
bool talus_sheet_is_error(const char *text);

#endif

// Reports: what the world can tell of, each as an event, a line in the log, or both.
//
// The code that makes a report defines it, and lists it with its applier or its action. Lua
// declares its event and its sentence under the same name.
#ifndef TALUS_WORLD_REPORTS_H
#define TALUS_WORLD_REPORTS_H

#include "core/log.h"
#include "dsl/signature.h"

typedef struct {
  talus_signature signature;
  bool is_loss; // Its sentence says so, and its last field is an amount, shown with no sign.
} talus_report;

// A report as one world makes it.
typedef struct {
  const talus_report *report;
  talus_value event; // Or nil. It is borrowed from the declaration.
  // Its names are the report's own, and then `source`, `who` and `what`.
  talus_wording *wording;
  bool has_line;             // If not, the wording's template is nil.
  bool is_awaited, is_heard; // By a rule of the pack; by the host.
} talus_report_form;

// All zeros is empty.
typedef struct {
  TALUS_VECTOR(talus_report_form) forms;
  uint8_t positions[256]; // By the address of a report, where its form is likely to be.
} talus_reports;

// Adds the form of a report, unless it is there. `declared` has the declarations by name. False
// with `heap->error` set.
bool talus_reports_add(talus_heap *heap, talus_reports *reports, const talus_table *declared,
                       const talus_report *report);
void talus_reports_free(talus_heap *heap, talus_reports *reports);

#endif

// Reading JSON as people save it: with comments and trailing commas, with or without a byte-order
// mark, in UTF-8 or UTF-16.
//
// A near miss, such as single quotes or a missing comma, is a fault that names its cause, and
// reading goes on as if it had been mended. A repeated key is a fault too.
#ifndef TALUS_JSON_READ_H
#define TALUS_JSON_READ_H

#include "json/faults.h"

// Offsets are 32 bits, and UTF-16 can grow by half.
enum { TALUS_LONGEST_JSON = 1 << 28 };

// Fills the document's text, or sets `heap->error`.
bool talus_json_decode_text(talus_document *document, const char *bytes, size_t length);

// Fills a new document. Each value costs a step.
void talus_json_read(talus_document *document, const char *bytes, size_t length,
                     talus_faults *faults);

#endif

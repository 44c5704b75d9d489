// What the files of the reader share:
//
//   encoding.c  turns a file's bytes into UTF-8
//   scalars.c   reads strings, numbers and words
//   read.c      reads lists and objects, and what lies between values
//
// A function that returns false has added a fault that ends the reading, or has halted the list.
#ifndef TALUS_JSON_READER_H
#define TALUS_JSON_READER_H

#include "json/read.h"

typedef struct {
  talus_document *document;
  talus_faults *faults;
  const char *at, *end; // There is a NUL at the end.
  uint32_t node;        // The one that a fault belongs to.
  int depth;
  talus_buffer scratch;
} talus_reader;

static inline uint32_t talus_reader_offset(const talus_reader *r, const char *at) {
  return (uint32_t)(at - r->document->text.items);
}

static inline talus_spot talus_reader_spot(const talus_reader *r, const char *at) {
  return (talus_spot){.node = &r->document->nodes.items[r->node],
                      .offset = talus_reader_offset(r, at),
                      .code = TALUS_FAULT_INVALID_JSON};
}

#define talus_reader_fault(r, at, ...)                                                             \
  talus_faults_add((r)->faults, talus_reader_spot(r, at), __VA_ARGS__)

// Whether a string, a number or a word starts here, or a near miss of one.
bool talus_reader_sees_scalar(const talus_reader *r);

// One starts here. The first sets the reader's node, and the second gives a string to own.
bool talus_reader_read_scalar(talus_reader *r);
talus_string *talus_reader_read_key(talus_reader *r);

#endif

// A question: somebody is to choose one of some options.
#ifndef TALUS_CORE_QUESTION_H
#define TALUS_CORE_QUESTION_H

#include "core/budget.h"
#include "core/table.h"

#define TALUS_NO_ANSWER SIZE_MAX

// How deep its options and data may be nested, since a save holds them some levels down.
enum { TALUS_QUESTION_LEVELS = TALUS_MAX_DEPTH - 4 };

// It borrows its values.
typedef struct {
  talus_value who, name; // Strings; the name may be nil.
  talus_table *options;  // A list, in which no two are equal.
  talus_value data;      // Or nil.
} talus_question;

// The list without its repeats, which the caller owns. That is the list itself if it has none. NULL
// with `heap->error` set.
talus_table *talus_options_distinct(talus_budget *budget, talus_table *list);

// The position, from 0, of the first item that is equal to the value; or TALUS_NO_ANSWER.
size_t talus_options_find(const talus_table *list, talus_value value);

uint64_t talus_question_checksum(const talus_question *question);

// A table of `who`, `name`, `options` and `data` that shares those values, and is only to be read.
// The caller owns it; NULL with `heap->error` set.
talus_table *talus_question_to_table(talus_heap *heap, const talus_question *question);

// The reverse. False if the table is not of that form.
bool talus_question_from_table(const talus_heap *heap, const talus_table *table,
                               talus_question *question);

#endif

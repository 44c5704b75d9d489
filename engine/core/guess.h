// "Did you mean ...?": finding the known name that is nearest to a misspelt one.
#ifndef TALUS_CORE_GUESS_H
#define TALUS_CORE_GUESS_H

#include "core/table.h"

// A line that says how to mend a fault; it may be empty.
typedef struct {
  char text[256];
} talus_hint;

talus_hint talus_hint_of(const char *format, ...) TALUS_PRINTF(1, 2);

enum { TALUS_MOST_GUESS_WORK = 4000000 };

// It borrows all the names.
typedef struct {
  const talus_string *name;
  const talus_string *nearest; // NULL until one is close. The earliest of equals wins.
  size_t edits;                // A name must be fewer edits away than this to be nearer.
  size_t tried;
  size_t work;        // Letters compared. Past TALUS_MOST_GUESS_WORK no more names are.
  talus_hint choices; // All that were tried, while they fit.
  bool may_look_alike;
} talus_guess;

talus_guess talus_guess_start(const talus_string *name);
void talus_guess_try(talus_guess *guess, const talus_string *known);

// Tries each string key in order, or with talus_guess_try_items each string of a list.
void talus_guess_try_keys(talus_guess *guess, talus_heap *heap, talus_table *table);
void talus_guess_try_items(talus_guess *guess, const talus_table *list);

// The nearest name, or else all the choices if they are few.
talus_hint talus_guess_hint(const talus_guess *guess);

#endif

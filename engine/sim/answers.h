// Listeners for the answers that are given in trials: one counts them, and one lists them.
//
// For each, all zeros is empty, and freeing leaves it so. The counts also need the heap of the
// store.
#ifndef TALUS_SIM_ANSWERS_H
#define TALUS_SIM_ANSWERS_H

#include "binding/runtime/runtime.h"
#include "core/store.h"
#include "core/text.h"

// So that memory does not grow with the number of trials. The counts hold one more than this, which
// is how lua/talus/cli/lab/counts.lua knows that the limit was passed.
enum { TALUS_MOST_QUESTIONS = 1000, TALUS_MOST_OPTIONS = 1000 };

// Of a question, which is known by who is asked and by its name; or of one of its options.
typedef struct {
  size_t text_start, text_length; // Its JSON, in `texts`.
  size_t question;                // For an option, the position of its question, from 1; or 0.
  size_t option_count;
  double offered, taken; // In the trials that have ended, each by its weight.
  uint64_t offered_in_trial, taken_in_trial;
} talus_option_count;

typedef struct {
  talus_answer_listener listener;
  talus_heap *heap;
  TALUS_VECTOR(talus_option_count) list; // A question comes before its options.
  talus_table *positions;                // In that list, from 1, by checksum.
  TALUS_VECTOR(size_t) in_trial;         // The positions that the running trial has counted.
  talus_buffer texts;
  size_t question_count;
} talus_option_counts;

talus_answer_listener *talus_option_counts_listener(talus_option_counts *counts);

// Adds what the trial has counted. The weight is 1 for a sample, or the chance of an exact run.
void talus_option_counts_end_trial(talus_option_counts *counts, double weight);

// Pushes a talus.OptionCounts; see lua/meta/runner.lua. `L` may be any Lua state.
void talus_option_counts_push(lua_State *L, const talus_option_counts *counts);

void talus_option_counts_free(talus_option_counts *counts);

enum { TALUS_MOST_LISTED_ANSWERS = 1000 };

typedef struct {
  talus_answer_listener listener;
  talus_store *store;
  talus_table *latest; // By their numbers, from 1.
  int64_t count;
} talus_answer_list;

talus_answer_listener *talus_answer_list_listener(talus_answer_list *list, talus_store *store);

// Pushes the tagged JSON of a table of talus.GivenAnswer. Only the binding's own functions could
// push the table itself, since it may hold a grid.
void talus_answer_list_push(lua_State *L, talus_runtime *runtime, const talus_answer_list *list);

void talus_answer_list_free(talus_answer_list *list);

#endif

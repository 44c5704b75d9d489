// A continuation: a run that has come to a question, kept so that it can go on from there.
//
// It has the changes that lead back to the start of the run, and the inputs that lead from there to
// the question again (transcript.h). A store is paused while it has one as its `pause`. That is set
// through the journal, so undo, redo and rollback need to know nothing of questions.
//
// Calls that fail have set `heap->error`; roll back.
#ifndef TALUS_CORE_CONTINUATION_H
#define TALUS_CORE_CONTINUATION_H

#include "core/edit.h"

// It is counted, and does not change once it is a store's pause.
struct talus_continuation {
  size_t references;
  talus_value action; // Nil if the host has it, as when a search looks ahead from a live question.
  talus_table *question; // As from talus_question_to_table.
  talus_inputs inputs;
  talus_edit edit; // From the start of the run.
  // What the run had come to, by which a replay is checked.
  uint64_t question_checksum, path, changes_checksum, seed;
  // A save has only the action, the question and the inputs. The store is at the start of the run,
  // and the replay is to pause at any equal question, since the rules may have been changed.
  bool is_from_save;
};

// Of the run in progress, at that question. The caller owns it; NULL on failure.
talus_continuation *talus_continuation_capture(talus_store *store, const talus_question *question);

// Both accept NULL.
talus_continuation *talus_continuation_retain(talus_continuation *c);
void talus_continuation_release(talus_heap *heap, talus_continuation *c);

// Takes a paused store back to the start of its run, through the journal. It is then not paused.
bool talus_continuation_rewind(talus_store *store);

// The same, and sets up the replay. The host then takes a savepoint as the transcript's `start`,
// and runs the action. `answer` is an option, or nil to leave the question open. From the question
// on, the run has the dice that the store has now; with `restarts`, from the start of their
// streams.
bool talus_continuation_resume(talus_store *store, talus_value answer, bool restarts);

// For the transcript.
bool talus_continuation_is_reached(const talus_continuation *c, const talus_store *store,
                                   const talus_question *question);

// For the store's hash.
uint64_t talus_continuation_checksum(const talus_continuation *c);

// As a save holds it (docs/saves.md). The table shares its values. The caller owns each result,
// which is NULL on failure. Nothing in a table that is read is trusted.
talus_table *talus_continuation_to_table(talus_heap *heap, const talus_continuation *c);
talus_continuation *talus_continuation_from_table(talus_heap *heap, const talus_table *table);

#endif

// The transcript of a run: the answers that its questions have had.
//
// A run is one action with all that follows from it, whether a transaction or a round of a
// lookahead. Lua can't be suspended within a call from C, and a suspended rule could not be saved
// or copied anyway. So to go on from a question, Talus takes the store back to the start of the run
// and runs the action again (continuation.h). The dice fall as they did, and the questions on the
// way are answered from the transcript: that is the replay. When it comes to the question that was
// open, the run resumes, and is live from there.
//
// The transcript has every question in the order it was asked, even those whose part of the run was
// rolled back, since the replay will come to those too.
//
// Calls that return false have set `heap->error`.
#ifndef TALUS_CORE_TRANSCRIPT_H
#define TALUS_CORE_TRANSCRIPT_H

#include "core/chance.h"
#include "core/question.h"

struct talus_store;

// From one question on, the dice come from elsewhere. So a replay can have the dice that really
// fell, and what follows it can have imagined ones, or faces that a test has forced meanwhile.
typedef struct {
  size_t question;   // From 1; or 0 for the start of the run.
  talus_value faces; // A list of those that are forced; or nil.
  talus_oracle *oracle;
  bool restarts; // Whether the streams start again, from `seed`.
  uint64_t seed;
} talus_dice_switch;

// What a run has been given. It owns the values; all zeros is empty.
typedef struct {
  TALUS_VECTOR(talus_value) answers;
  TALUS_VECTOR(talus_dice_switch) switches;
  // If the handler of a rule's error has changed something, a replay must call it again.
  bool has_handler_acted;
} talus_inputs;

// Decides questions in place of the host, as a solver does. It may leave `*index` as it is.
typedef struct talus_chooser {
  bool (*choose)(struct talus_chooser *chooser, const talus_question *question, size_t *index);
} talus_chooser;

// Is told of each answer that is really given: not in a replay, nor in a lookahead.
typedef struct talus_answer_listener {
  bool (*hear)(struct talus_answer_listener *listener, const talus_question *question,
               size_t index);
} talus_answer_listener;

// All zeros is an empty one.
typedef struct {
  const struct talus_savepoint *start;
  // A hash of the results of all its draws and its answers. With the state at the start, it tells
  // the run apart from any other that has got as far, whatever the rule keeps in its own variables.
  uint64_t path;
  talus_inputs inputs;
  size_t answered, switched;            // How many of each it has come to.
  struct talus_continuation *replaying; // Owned. NULL once the run has resumed.
  size_t old_answers, old_events;       // Those from before it resumed, which are no news.
  // How many draws the real dice have made in this run at most, rollbacks aside; or 0 unless it has
  // been replayed. An oracle can't take over from fewer, since the rule may know how those fall.
  uint64_t most_real_draws;

  size_t outer_answers; // Those of the runs that this one looks ahead from.
  int policy_depth;     // How many of those look ahead from within a policy.
  talus_chooser *chooser;
  talus_answer_listener *listener;
  bool is_lookahead, is_playout; // In a playout of a search, anyone without a policy is random.
  bool imagines;                 // If so, the host deals again what is hidden as the run resumes.
} talus_transcript;

typedef enum {
  TALUS_ASK_FAILED,
  TALUS_ASK_DIVERGED, // The replay has not come to the question that it should have.
  TALUS_ASK_REPLAYED, // `*index` is the earlier answer, and there is nothing more to do.
  TALUS_ASK_RESUMED,  // The replay ends here. `*index` is the new answer, if one was given.
  TALUS_ASK_REOPENED, // The same, but the run is to pause here again.
  TALUS_ASK_LIVE,
} talus_ask_status;

// Begins a question with more than one option. `*index` is TALUS_NO_ANSWER unless it is said here.
talus_ask_status talus_transcript_ask(struct talus_store *store, const talus_question *question,
                                      size_t *index);

// Ends it with that option.
bool talus_transcript_answer(struct talus_store *store, const talus_question *question,
                             size_t index);

// Counts the questions since the dice were seeded. It follows the store through undo and saves.
uint32_t talus_question_number(const struct talus_store *store);

// Makes the next switch of dice, if that is due at this question.
bool talus_transcript_switch_dice(struct talus_store *store, size_t question);

// Forgets the run, but keeps who is told of answers and who gives them.
void talus_transcript_clear(talus_heap *heap, talus_transcript *transcript);
void talus_transcript_free(talus_heap *heap, talus_transcript *transcript);

// `to` is empty. Free it even if this fails.
bool talus_inputs_copy(talus_heap *heap, talus_inputs *to, const talus_inputs *from);
void talus_inputs_free(talus_heap *heap, talus_inputs *inputs);

// A test's answers, for the next questions, in place of any forced before. `options` is a list or
// NULL. They are used up through the journal, so a rollback brings them back.
bool talus_answers_force(struct talus_store *store, const talus_table *options);

// The next of those, which is valid until the transaction ends; or nil.
bool talus_answers_take_forced(struct talus_store *store, talus_value *option);

// The list of those that are left, last first; or NULL.
talus_table *talus_answers_forced(const struct talus_store *store);

#endif

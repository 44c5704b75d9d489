// A lookahead: an action is run, judged and rolled back, perhaps many times. Previews, odds, the
// solver and the search are made of it. It can start at rest, within a thunk, or within a policy,
// and nothing that it does is committed or heard.
//
// Each round is a run of its own (core/transcript.h), so the transcript of any run in progress is
// set aside meanwhile. Within a policy, the store is paused at the policy's question for as long.
//
// The functions here are for a closure with the store's upvalues, whose first argument is a script.
#ifndef TALUS_BINDING_ODDS_LOOKAHEAD_H
#define TALUS_BINDING_ODDS_LOOKAHEAD_H

#include "binding/dispatch/dispatch.h"
#include "odds/game.h"

// A script is a list of these.
enum {
  TALUS_SCRIPT_ACTION = 1,
  // It is called with whether the game must end here, and the action's results. For a game it
  // returns the outcome as a number, or nothing if the game is not over.
  TALUS_SCRIPT_JUDGE,
  TALUS_SCRIPT_POLICIES, // Those that answer in it; or false.
  // For a paused store, the action that answers it; or false, to leave the question open.
  TALUS_SCRIPT_ANSWER,
  // The lookahead keeps what two of the store's slots had here.
  TALUS_SCRIPT_OUTER_POLICIES,
  TALUS_SCRIPT_OUTER_ACTION,
};

typedef struct {
  talus_transaction t;
  talus_game game;
  lua_State *L;
  double tolerance; // See talus_explorer_skip_overrun.
  bool has_raised;  // A round has failed, and its error is on top of the stack.
  talus_value answer;

  // About the rounds that are open.
  bool is_open, has_played;
  talus_savepoint before_rounds, round_start;
  const talus_explorer *explorer;

  // What it has set aside, to be put back.
  talus_activity outer;
  talus_savepoint before_pause;
  talus_transcript transcript;
  talus_budget budget;
  talus_work work;
  talus_table *notes, *transient;
  size_t next_job, traced, held;
  bool is_outermost, has_own_budget, was_notifying, had_policies;
} talus_lookahead;

// `label` names it in errors. This may raise, but nothing may from then until it is finished.
void talus_lookahead_start(lua_State *L, talus_lookahead *a, const char *label);

// Plays once on the store's own dice and rolls back, pushing what the judge returns or the error.
bool talus_lookahead_preview(talus_lookahead *a);

// Returns the number of results pushed since it started; or raises, unless it is `ok`.
int talus_lookahead_finish(talus_lookahead *a, bool ok);

// The position of the store's question in its sequence, as talus_question_number would give it.
uint32_t talus_lookahead_question_number(const talus_lookahead *a);

// For a function whose arguments are a store, a script and `count - 1` more. It calls `function`
// with the store's upvalues and all but the store. The library has checked that it may.
int talus_lua_call_lookahead(lua_State *L, lua_CFunction function, int count);

#endif

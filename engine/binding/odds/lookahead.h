// A lookahead: an action is run, judged and rolled back, perhaps many times. Previews and odds are
// made of it. It can start at rest or within a thunk, and nothing that it does is committed or
// heard.
//
// The functions here are for a closure with the store's upvalues, whose first argument is a script.
#ifndef TALUS_BINDING_ODDS_LOOKAHEAD_H
#define TALUS_BINDING_ODDS_LOOKAHEAD_H

#include "binding/dispatch/dispatch.h"
#include "odds/game.h"

// A script is a list of these. The judge is called with the action's results. For a game it returns
// the outcome as a number, or nothing if the game is not over.
enum { TALUS_SCRIPT_ACTION = 1, TALUS_SCRIPT_JUDGE };

typedef struct {
  talus_transaction t;
  talus_game game;
  lua_State *L;
  double tolerance; // See talus_explorer_skip_overrun.
  bool has_raised;  // A round has failed, and its error is on top of the stack.

  // About the round that is open.
  bool is_open, has_played;
  const talus_explorer *explorer;

  // What it has set aside, to be put back.
  talus_activity outer;
  talus_table *notes;
  size_t next_job, traced, held;
  bool is_outermost, was_notifying;
} talus_lookahead;

// `label` names it in errors. Nothing may raise from here until it is finished.
void talus_lookahead_start(lua_State *L, talus_lookahead *a, const char *label);

// Plays once on the store's own dice and rolls back, pushing what the judge returns or the error.
bool talus_lookahead_preview(talus_lookahead *a);

// Returns the number of results pushed since it started; or raises, unless it is `ok`.
int talus_lookahead_finish(talus_lookahead *a, bool ok);

#endif

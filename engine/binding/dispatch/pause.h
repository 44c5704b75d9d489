// Pausing a dispatch at a question, and going on from there.
//
// To pause, the question raises an error, and the Lua stack unwinds. Until it has, every rollback
// goes only as far as the question, so nothing before that is lost, and nothing that a rule does
// after catching the error is kept. The outermost dispatch then commits, with a continuation
// (core/continuation.h) as the store's pause.
//
// An answer is a transaction that takes the store back to the start of the run, and runs the paused
// action again. If it fails, its rollback brings the pause back.
#ifndef TALUS_BINDING_DISPATCH_PAUSE_H
#define TALUS_BINDING_DISPATCH_PAUSE_H

#include "binding/dispatch/dispatch.h"
#include "core/continuation.h"

#define TALUS_ANSWER_TYPE "talus/answer"

// The run is about to halt at that question. If memory has run out, it fails in place of pausing.
void talus_lua_start_pausing(talus_lua_store *self, const talus_question *question);

// For an outermost dispatch whose run has halted, with any error on top. True if it has paused, and
// is to commit. Otherwise the error on top is the one that halted it.
bool talus_lua_end_halted_run(lua_State *L, talus_transaction *t);

// The question that the store is paused at, or that its policy is answering. False if there is
// none.
bool talus_lua_open_question(const talus_lua_store *self, talus_question *question);

// Checks that the action answers the question, and returns the option, which is borrowed. May
// raise.
talus_value talus_lua_check_answer(lua_State *L, talus_runtime *runtime,
                                   const talus_question *question, int action);

// A step for the action of a paused store. It sets up the replay, and returns the paused action.
talus_step talus_lua_resume;

// A step for a run that has ended. It raises if its replay never came to the question.
talus_step talus_lua_check_resumed;

// The built-in step of an answer, which is reached only if no question is open.
talus_step talus_lua_refuse_answer;

void talus_lua_open_pausing(lua_State *L);

#endif

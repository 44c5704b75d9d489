// Asking a question: `talus.choose`, and finding who answers it.
//
// The first of these that can answer does so: the transcript, in a replay (core/transcript.h); a
// solver or a search; an answer that a test has forced; the asker's policy. If none can, the run
// pauses (pause.h).
//
// A question that gets no answer leaves no trace in the transcript, so a rule that caught the error
// and went on could not be replayed. That is why a pause and a failure both halt the run.
#ifndef TALUS_BINDING_DISPATCH_ASK_H
#define TALUS_BINDING_DISPATCH_ASK_H

#include "binding/dispatch/store.h"

// A question that a policy is answering. Its draws have a generator of their own.
struct talus_asking {
  talus_lua_store *store;
  const talus_question *question;
  talus_generator generator;
  bool is_seeded;
};

// The store's closure that does the part of asking that may raise.
int talus_lua_find_answer(lua_State *L);

// The dice of the policy that is running.
talus_source talus_lua_policy_source(talus_asking *asking);

// Raises an error about a question, in the words of lua/talus/questions.lua. The value on top is
// the answer, if the reason has one.
_Noreturn void talus_lua_refuse_question(lua_State *L, const char *reason,
                                         const talus_question *question);

// The position of the value on top among the options, or TALUS_NO_ANSWER. May raise.
size_t talus_lua_find_option(lua_State *L, talus_runtime *runtime, const talus_table *options);

void talus_lua_push_question(lua_State *L, talus_runtime *runtime, const talus_question *question);

void talus_lua_open_asking(lua_State *L);

#endif

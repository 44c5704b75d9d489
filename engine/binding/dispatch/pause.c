#include "binding/dispatch/pause.h"

#include "binding/dispatch/ask.h"
#include "binding/runtime/held.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "core/journal.h"
#include <string.h>

// A recording holds a save, which holds the action some levels down.
enum { ACTION_LEVELS = TALUS_MAX_DEPTH - 2 };

static talus_question question_of(const talus_store *store, const talus_continuation *pause) {
  talus_question question;
  (void)talus_question_from_table(store->heap, pause->question, &question);
  return question;
}

void talus_lua_start_pausing(talus_lua_store *self, const talus_question *question) {
  self->is_pausing = true;
  self->pausing.continuation = talus_continuation_capture(&self->core, question);
  self->pausing.savepoint = talus_store_savepoint(&self->core);
  self->pausing.traced = self->traced;
}

static void keep_pause(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  talus_store *store = &self->core;
  talus_continuation *pause = self->pausing.continuation;
  if (!pause) talus_lua_fail(L, TALUS_OUT_OF_MEMORY, "not enough memory to pause");
  talus_budget budget = talus_budget_start(store->heap, store->budget.limits);
  if (!talus_lua_import(L, self->runtime, TALUS_ACTION_INDEX,
                        &(talus_import){&budget, .levels = ACTION_LEVELS, .refuses_state = true},
                        &pause->action)) {
    pause->action = talus_nil();
    const talus_error fault = store->heap->error;
    if (fault.code == TALUS_INVALID_VALUE) {
      talus_error_set(&store->heap->error, TALUS_UNANSWERED,
                      "the action can't wait for an answer, since only plain data can be saved: %s",
                      fault.message);
      memcpy(store->heap->error.path, fault.path, sizeof fault.path);
    }
    talus_lua_raise_at(L, "action");
  }
  // Going back to the start of the run would otherwise bring back the answers that it has used.
  if (!talus_store_check(store, &t->savepoint) ||
      (talus_answers_forced(store) && !talus_answers_force(store, NULL)) ||
      !talus_journal_set_pause(store, pause))
    talus_lua_raise(L);
}

bool talus_lua_end_halted_run(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  lua_settop(L, t->handler);
  if (!self->is_pausing) {
    talus_lua_push_slot(L, TALUS_SLOT_HALT);
    return false;
  }
  talus_lua_roll_back(self, &t->savepoint, self->traced);
  self->is_pausing = false;
  self->core.budget.passed = TALUS_WITHIN_LIMITS;
  lua_copy(L, talus_lua_first_action(t), TALUS_ACTION_INDEX);
  const bool ok = talus_lua_protect(L, t, keep_pause);
  talus_continuation_release(self->core.heap, self->pausing.continuation);
  return ok;
}

static bool is_answer(lua_State *L, talus_runtime *runtime, int action) {
  lua_pushvalue(L, action);
  const int copy = lua_gettop(L);
  if (talus_lua_classify(L, runtime, copy) != TALUS_ACTION_PLAIN ||
      strcmp(lua_tostring(L, -1), TALUS_ANSWER_TYPE) != 0)
    return false;
  (void)lua_getfield(L, copy, "option");
  return true;
}

bool talus_lua_open_question(const talus_lua_store *self, talus_question *question) {
  const talus_asking *asking = self->runtime->activity.asking;
  const bool is_asking = asking && asking->store == self;
  const bool is_paused = !self->is_dispatching && self->core.pause;
  if (is_asking) *question = *asking->question;
  if (is_paused) *question = question_of(&self->core, self->core.pause);
  return is_asking || is_paused;
}

talus_value talus_lua_check_answer(lua_State *L, talus_runtime *runtime,
                                   const talus_question *question, int action) {
  if (!is_answer(L, runtime, action)) talus_lua_refuse_question(L, "paused", question);
  const size_t index = talus_lua_find_option(L, runtime, question->options);
  if (index == TALUS_NO_ANSWER) talus_lua_refuse_question(L, "answer", question);
  return talus_table_item(question->options, index);
}

void talus_lua_resume(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  const talus_question question = question_of(&self->core, self->core.pause);
  const talus_value answer =
      self->core.pause->is_from_save
          ? talus_nil()
          : talus_lua_check_answer(L, self->runtime, &question, TALUS_ACTION_INDEX);
  const talus_value action = self->core.pause->action;
  talus_lua_push_copy(L, self->runtime, action);
  if (!talus_continuation_resume(&self->core, answer, false)) talus_lua_raise(L);
  talus_string_release(self->core.heap, t->frame.name);
  t->frame.name = talus_retain(talus_table_get_named(self->core.heap, action.table, "type")).string;
  t->result_count = 1;
}

void talus_lua_check_resumed(lua_State *L, talus_transaction *t) {
  const talus_store *store = &t->store->core;
  if (!store->transcript.replaying) return;
  const talus_question question = question_of(store, store->transcript.replaying);
  talus_lua_refuse_question(L, "diverged", &question);
}

void talus_lua_refuse_answer(lua_State *L, talus_transaction *t) {
  (void)t;
  talus_lua_fail(L, TALUS_NOT_ALLOWED,
                 "there is no question to answer; check store:pending() first, and answer from "
                 "outside any rule");
}

// pending(store, wantsAction): the open question, and the action that has asked it; or nothing.
static int native_pending(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  const bool wants_action = lua_toboolean(L, 2);
  talus_lua_note_unlisted(self->runtime);
  talus_question question;
  if (!talus_lua_open_question(self, &question)) return 0;
  talus_lua_push_question(L, self->runtime, &question);
  if (wants_action && self->is_dispatching) {
    talus_lua_push_slot_of(L, 1, TALUS_SLOT_ACTION);
  } else if (wants_action) {
    talus_lua_push_copy(L, self->runtime, self->core.pause->action);
  }
  return 1 + wants_action;
}

// isReplaying(store): whether what is running has been run before, on the way to a question.
static int native_is_replaying(lua_State *L) {
  lua_pushboolean(L, talus_lua_check_store(L)->core.transcript.replaying != NULL);
  return 1;
}

void talus_lua_open_pausing(lua_State *L) {
  static const luaL_Reg functions[] = {{"pending", native_pending},

                                       {"isReplaying", native_is_replaying},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

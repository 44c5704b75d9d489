#include "binding/dispatch/ask.h"

#include <stdlib.h>

#include "binding/content/context.h"
#include "binding/dispatch/pause.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/strings.h"
#include "core/dice.h"

// The stack of `talus.choose`. Making a Lua string is slow, so it hands on its own to
// talus_lua_find_answer, which takes the request in place of the details.
enum { WHO = 1, OPTIONS, DETAILS, NAME, DATA, REQUEST = DETAILS };

typedef struct {
  talus_asking asking;
  bool has_arguments;
  talus_ask_status status;
  size_t index;
  talus_budget rule_budget; // Kept here while a policy has the store's. Otherwise it has no heap.
} request;

void talus_lua_push_question(lua_State *L, talus_runtime *runtime, const talus_question *question) {
  lua_createtable(L, 0, 2 + !!question->name.kind + !!question->data.kind);
  talus_lua_push_value(L, runtime, question->who);
  lua_setfield(L, -2, "who");
  talus_lua_push_copy(L, runtime, talus_table_value(question->options));
  lua_setfield(L, -2, "options");
  if (question->name.kind) {
    talus_lua_push_value(L, runtime, question->name);
    lua_setfield(L, -2, "name");
  }
  if (question->data.kind) {
    talus_lua_push_copy(L, runtime, question->data);
    lua_setfield(L, -2, "data");
  }
}

void talus_lua_refuse_question(lua_State *L, const char *reason, const talus_question *question) {
  talus_lua_push_shared(L, TALUS_SHARED_REFUSE_QUESTION);
  lua_pushstring(L, reason);
  talus_lua_push_question(L, talus_lua_runtime(L), question);
  lua_pushvalue(L, -4);
  lua_call(L, 3, 0);
  abort(); // That function always raises.
}

size_t talus_lua_find_option(lua_State *L, talus_runtime *runtime, const talus_table *options) {
  talus_string *known = talus_lua_known_string(L, runtime, -1);
  if (known) return talus_options_find(options, talus_string_value(known));
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value given;
  if (!talus_lua_import(L, runtime, -1, &(talus_import){&budget, .levels = TALUS_QUESTION_LEVELS},
                        &given)) {
    if (runtime->heap.error.code == TALUS_OUT_OF_MEMORY) talus_lua_raise(L);
    return TALUS_NO_ANSWER;
  }
  const size_t index = talus_options_find(options, given);
  talus_release(&runtime->heap, given);
  return index;
}

talus_source talus_lua_policy_source(talus_asking *asking) {
  talus_store *store = &asking->store->core;
  if (store->oracle) {
    store->oracle->stream = TALUS_POLICY_STREAM;
    return (talus_source){.oracle = store->oracle, .budget = &store->budget};
  }
  // Seeding it afresh for each question leaves nothing to save or to undo but their count.
  if (!asking->is_seeded) {
    asking->generator = talus_generator_seeded(talus_seed_derive(
        talus_seed_derive(store->totals.seed, TALUS_POLICY_STREAM), talus_question_number(store)));
    asking->is_seeded = true;
  }
  return (talus_source){.generator = &asking->generator, .budget = &store->budget};
}

static void check(lua_State *L, bool ok) {
  if (!ok) talus_lua_raise(L);
}

// Pushes the asker's policy, if there is one.
static bool push_policy(lua_State *L, const request *r) {
  if (!r->asking.store->has_policies) return false;
  if (!r->has_arguments) {
    talus_lua_push_value(L, r->asking.store->runtime, r->asking.question->who);
    lua_replace(L, WHO);
  }
  talus_lua_push_slot(L, TALUS_SLOT_POLICIES);
  lua_pushvalue(L, WHO);
  return lua_rawget(L, -2) != LUA_TNIL || lua_getfield(L, -2, "*") != LUA_TNIL;
}

// A copy of the options, the name and the data.
static void push_question_parts(lua_State *L, const request *r) {
  talus_runtime *runtime = r->asking.store->runtime;
  const talus_question *question = r->asking.question;
  lua_createtable(L, (int)question->options->count, 0);
  for (uint32_t i = 1; i <= question->options->count; i++) {
    const talus_value option = talus_table_item(question->options, i - 1);
    if (r->has_arguments && option.kind == TALUS_STRING) {
      (void)lua_rawgeti(L, OPTIONS, i);
    } else {
      talus_lua_push_copy(L, runtime, option);
    }
    lua_rawseti(L, -2, i);
  }
  if (r->has_arguments) {
    lua_pushvalue(L, NAME);
  } else {
    talus_lua_push_value(L, runtime, question->name);
  }
  if (question->data.kind) {
    talus_lua_push_copy(L, runtime, question->data);
  } else {
    lua_pushnil(L);
  }
}

// The policy is on top. It has a budget of its own, since a replay does not call it, and what it
// spends must not change what the rule may do.
static void ask_policy(lua_State *L, request *r) {
  talus_lua_store *self = r->asking.store;
  talus_runtime *runtime = self->runtime;
  r->rule_budget = self->core.budget;
  self->core.budget.steps = 0;
  runtime->activity.mode = TALUS_IN_OBSERVER;
  runtime->activity.subject = &self->core.state->node;
  runtime->activity.asking = &r->asking;
  talus_lua_push_shared(L, TALUS_SHARED_CALL_POLICY);
  lua_insert(L, -2);
  talus_lua_push_slot(L, TALUS_SLOT_STATE);
  lua_pushvalue(L, WHO);
  push_question_parts(L, r);
  lua_call(L, 6, 1);
  check(L, talus_budget_check(&self->core.budget));
  // A recording's policy gives the store itself where the player was asked.
  if (lua_touserdata(L, -1) == self) return;
  r->index = talus_lua_find_option(L, runtime, r->asking.question->options);
  if (r->index == TALUS_NO_ANSWER) talus_lua_refuse_question(L, "policy", r->asking.question);
}

static void take_forced(lua_State *L, request *r) {
  talus_lua_store *self = r->asking.store;
  talus_value option;
  check(L, talus_answers_take_forced(&self->core, &option));
  if (!option.kind) return;
  r->index = talus_options_find(r->asking.question->options, option);
  if (r->index != TALUS_NO_ANSWER) return;
  talus_lua_push_copy(L, self->runtime, option);
  talus_lua_refuse_question(L, "forced", r->asking.question);
}

static void answer_at_random(lua_State *L, request *r) {
  const talus_source source = talus_lua_policy_source(&r->asking);
  int64_t face;
  check(L, talus_draw_face(&source, 0, r->asking.question->options->count - 1, &face));
  r->index = (size_t)face;
}

// The questions that the action itself asks are not the search's to decide.
static void imagine(lua_State *L, talus_transcript *transcript) {
  talus_chooser *chooser = transcript->chooser;
  transcript->chooser = NULL;
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  talus_lua_push_slot(L, TALUS_SLOT_IMAGINE);
  lua_call(L, 1, 0);
  transcript->chooser = chooser;
}

static void find_live_answer(lua_State *L, request *r) {
  talus_lua_store *self = r->asking.store;
  talus_transcript *transcript = &self->core.transcript;
  const talus_question *question = r->asking.question;
  if (transcript->chooser)
    check(L, transcript->chooser->choose(transcript->chooser, question, &r->index));
  if (r->index == TALUS_NO_ANSWER && !self->core.oracle) take_forced(L, r);
  if (r->index == TALUS_NO_ANSWER && push_policy(L, r)) ask_policy(L, r);
  if (r->index == TALUS_NO_ANSWER && transcript->is_playout) answer_at_random(L, r);
}

// Why the run can't pause; or NULL.
static const char *why_not_pause(const talus_lua_store *self) {
  if (self->core.transcript.is_lookahead) return "lookahead";
  if (self->core.is_in_trial) return "trial";
  if (!self->runs_plain_action) return "function";
  return self->has_run_changed_listeners ? "listeners" : NULL;
}

int talus_lua_find_answer(lua_State *L) {
  request *r = lua_touserdata(L, REQUEST);
  talus_lua_store *self = r->asking.store;
  const talus_question *question = r->asking.question;
  check(L, r->status != TALUS_ASK_FAILED);
  if (r->status == TALUS_ASK_DIVERGED) talus_lua_refuse_question(L, "diverged", question);
  if (r->status == TALUS_ASK_RESUMED && self->core.transcript.imagines)
    imagine(L, &self->core.transcript);
  if (r->status != TALUS_ASK_REOPENED && r->index == TALUS_NO_ANSWER) find_live_answer(L, r);
  if (r->index != TALUS_NO_ANSWER) {
    check(L, talus_transcript_answer(&self->core, question, r->index));
    return 0;
  }
  const char *reason = r->status == TALUS_ASK_REOPENED ? NULL : why_not_pause(self);
  if (reason) talus_lua_refuse_question(L, reason, question);
  return 0;
}

// Within a thunk of that store. The options are distinct, and more than one. It does not raise: on
// failure the run has halted, and the error is on top of the stack, which has room for eight more.
static bool ask(lua_State *L, talus_lua_store *self, const talus_question *question,
                bool has_arguments, size_t *index) {
  talus_store *store = &self->core;
  request r = {.asking = {.store = self, .question = question}, .has_arguments = has_arguments};
  r.status = talus_budget_check(&store->budget) ? talus_transcript_ask(store, question, &r.index)
                                                : TALUS_ASK_FAILED;
  *index = r.index;
  if (r.status == TALUS_ASK_REPLAYED) return true;

  const talus_activity outer = self->runtime->activity;
  talus_lua_push_dispatch(L, store);
  const int dispatch = lua_gettop(L), handler = dispatch + 1, slots = dispatch + 2;
  talus_lua_push_upvalue(L, dispatch, TALUS_ON_ERROR_UPVALUE);
  talus_lua_push_upvalue(L, dispatch, TALUS_SLOTS_UPVALUE);
  (void)lua_rawgeti(L, slots, TALUS_SLOT_FIND_ANSWER);
  for (int i = WHO; i <= NAME; i++) {
    if (i != REQUEST && has_arguments) {
      lua_pushvalue(L, i);
    } else {
      lua_pushlightuserdata(L, &r);
    }
  }
  const bool ok = lua_pcall(L, NAME, 0, handler) == LUA_OK;
  self->runtime->activity = outer;
  if (r.rule_budget.heap) store->budget = r.rule_budget;
  *index = r.index;
  if (ok && r.index != TALUS_NO_ANSWER) {
    lua_settop(L, dispatch - 1);
    return true;
  }
  if (ok) talus_lua_push_shared(L, TALUS_SHARED_PAUSED);
  if (!store->budget.passed) {
    if (ok) talus_lua_start_pausing(self, question);
    talus_budget_set_passed(&store->budget, TALUS_HALTED);
    lua_pushvalue(L, -1);
    lua_rawseti(L, slots, TALUS_SLOT_HALT);
  }
  lua_replace(L, dispatch);
  lua_settop(L, dispatch);
  return false;
}

bool talus_lua_ask_for_program(talus_evaluation *ev, const talus_question *question,
                               size_t *index) {
  talus_lua_context *lc = (talus_lua_context *)ev;
  return talus_lua_make_room(lc) &&
         (ask(lc->L, talus_lua_store_of(ev->dice), question, false, index) ||
          talus_lua_host_failed(lc));
}

static talus_value hold_string(lua_State *L, talus_runtime *runtime, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, "a string");
  talus_string *string = talus_lua_intern(L, runtime, index);
  check(L, string);
  talus_lua_hold(L, runtime, talus_string_value(string));
  return talus_string_value(string);
}

static void read_details(lua_State *L, talus_lua_store *self, talus_question *question) {
  if (!lua_istable(L, DETAILS)) {
    talus_lua_refuse(L, DETAILS, TALUS_INVALID_ARGUMENT, "what follows the options",
                     "a table such as { name = \"react\", data = 3 }");
  }
  for (lua_pushnil(L); lua_next(L, DETAILS); lua_pop(L, 1)) {
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    const int place = !strcmp(key, "name") ? NAME : !strcmp(key, "data") ? DATA : 0;
    if (place) {
      lua_copy(L, -1, place);
      continue;
    }
    talus_lua_fail(
        L, TALUS_INVALID_ARGUMENT,
        "what follows the options may have only `name` and `data`; put the rest in `data`");
  }
  if (!lua_isnil(L, NAME))
    question->name = hold_string(L, self->runtime, NAME, "a question's name");
  if (!lua_isnil(L, DATA)) {
    question->data = talus_lua_import_held(L, self->runtime, DATA, &self->core.budget,
                                           TALUS_QUESTION_LEVELS, "data");
  }
}

static talus_table *read_options(lua_State *L, talus_lua_store *self) {
  const talus_value options = talus_lua_import_held(L, self->runtime, OPTIONS, &self->core.budget,
                                                    TALUS_QUESTION_LEVELS, "options");
  if (options.kind != TALUS_TABLE)
    talus_lua_refuse(L, OPTIONS, TALUS_INVALID_ARGUMENT, "the options", "a list");
  if (!options.table->count) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "there is nothing to choose from: the list of options is empty");
  }
  if (!talus_table_is_list(options.table)) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "the options must be a list, with no gaps and no named keys");
  }
  return options.table;
}

// choose(who, options, details)
static int native_choose(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  if (runtime->activity.mode != TALUS_IN_THUNK)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "%s", talus_lua_why_not_ask(&runtime->activity));
  talus_lua_store *self = talus_lua_store_of(runtime->activity.store);
  if (lua_gettop(L) > DETAILS) lua_settop(L, DETAILS);
  lua_settop(L, DATA);
  const size_t mark = runtime->held.count;
  const uint64_t built = self->core.budget.built;
  talus_question question = {.who = hold_string(L, runtime, WHO, "who is asked")};
  talus_table *options = read_options(L, self);
  if (!lua_isnil(L, DETAILS)) read_details(L, self, &question);
  question.options = talus_options_distinct(&self->core.budget, options);
  check(L, question.options);
  talus_lua_hold(L, runtime, talus_table_value(question.options));
  self->core.budget.built = built; // None of it is kept.

  size_t index = 0;
  const bool is_as_given = question.options == options && lua_istable(L, OPTIONS);
  if (question.options->count > 1 && !ask(L, self, &question, is_as_given, &index))
    talus_lua_raise_again(L, runtime);
  if (question.options != options)
    index = talus_options_find(options, talus_table_item(question.options, index));
  talus_lua_release_held(runtime, mark);
  lua_pushinteger(L, (lua_Integer)index + 1);
  lua_gettable(L, OPTIONS);
  return 1;
}

// policies(store): those that would answer now; or nil.
static int native_policies(lua_State *L) {
  const talus_lua_store *self = talus_lua_check_store(L);
  talus_lua_push_slot_of(L, 1, TALUS_SLOT_POLICIES);
  return self->has_policies;
}

// wireQuestions(refuse, callPolicy, paused): see lua/talus/questions.lua.
static int native_wire_questions(lua_State *L) {
  lua_settop(L, 3);
  talus_lua_set_shared(L, TALUS_SHARED_PAUSED);
  talus_lua_set_shared(L, TALUS_SHARED_CALL_POLICY);
  talus_lua_set_shared(L, TALUS_SHARED_REFUSE_QUESTION);
  return 0;
}

void talus_lua_open_asking(lua_State *L) {
  static const luaL_Reg functions[] = {{"choose", native_choose},
                                       {"policies", native_policies},
                                       {"wireQuestions", native_wire_questions},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

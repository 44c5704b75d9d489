#include "binding/dispatch/dispatch.h"

#include "binding/content/pack.h"
#include "binding/dispatch/pause.h"
#include "binding/dispatch/strict.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/memo.h"
#include "binding/values/strings.h"
#include "binding/values/thunk.h"
#include "binding/values/view.h"
#include "core/draft.h"

static talus_action_kind classify_untyped(lua_State *L, int index) {
  lua_pushnil(L);
  if (!lua_next(L, index)) return TALUS_ACTION_NOTHING;
  lua_pop(L, 2);
  return TALUS_ACTION_INVALID;
}

// Some class libraries make every instance callable, so one whose type a slice handles is still a
// plain action. Its type is on top.
static talus_action_kind classify_callable(lua_State *L, talus_runtime *runtime) {
  if (lua_type(L, -1) != LUA_TSTRING) {
    lua_pushnil(L);
    lua_replace(L, -2);
    return TALUS_ACTION_FUNCTION;
  }
  const talus_lua_store *store = lua_touserdata(L, TALUS_STORE_UPVALUE);
  size_t length;
  const char *bytes = lua_tolstring(L, -1, &length);
  const talus_string *type = talus_string_find(&runtime->heap, bytes, length);
  return type && talus_table_field(store->route_numbers, type).kind ? TALUS_ACTION_PLAIN
                                                                    : TALUS_ACTION_CALLABLE;
}

// The metatable is on top, and is replaced by the type.
static talus_action_kind classify_object(lua_State *L, talus_runtime *runtime, int index) {
  if (lua_topointer(L, -1) == runtime->thunk_metatable) {
    lua_pop(L, 1);
    return lua_rawgeti(L, index, TALUS_THUNK_TYPE) == LUA_TSTRING ? TALUS_ACTION_THUNK
                                                                  : TALUS_ACTION_INVALID;
  }
  lua_pushliteral(L, "__call");
  const bool is_callable = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  const bool has_type = lua_getfield(L, index, "type") == LUA_TSTRING; // It may be inherited.
  if (is_callable) return classify_callable(L, runtime);
  return has_type ? TALUS_ACTION_PLAIN : classify_untyped(L, index);
}

static talus_action_kind classify_table(lua_State *L, talus_runtime *runtime, int index) {
  if (lua_getmetatable(L, index)) return classify_object(L, runtime, index);
  lua_pushvalue(L, TALUS_TYPE_KEY_UPVALUE);
  return lua_rawget(L, index) == LUA_TSTRING ? TALUS_ACTION_PLAIN : classify_untyped(L, index);
}

talus_action_kind talus_lua_classify(lua_State *L, talus_runtime *runtime, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TTABLE) return classify_table(L, runtime, index);
  const talus_view *view =
      type == LUA_TUSERDATA ? talus_lua_test(L, index, &talus_table_view_class) : NULL;
  if (view) {
    talus_lua_push_copy(L, runtime, talus_node_value(view->node));
    lua_replace(L, index);
    return classify_table(L, runtime, index);
  }
  lua_pushnil(L);
  if (type == LUA_TFUNCTION) return TALUS_ACTION_FUNCTION;
  return type == LUA_TNIL || type == LUA_TNONE ? TALUS_ACTION_NOTHING : TALUS_ACTION_INVALID;
}

void talus_lua_refuse_action(lua_State *L, int index) {
  if (talus_lua_test(L, index, &talus_program_class)) {
    talus_lua_fail(L, TALUS_INVALID_ACTION,
                   "a program is not an action; give talus.dsl.actions.run(program, bindings)");
  }
  if (!lua_istable(L, index)) {
    talus_lua_refuse(L, index, TALUS_INVALID_ACTION, "an action",
                     "a table such as { type = \"score/add\" }, a thunk or nil");
  }
  (void)lua_getfield(L, index, "type");
  talus_error_set(&talus_lua_runtime(L)->heap.error, TALUS_INVALID_ACTION,
                  "an action's type must be a string, not %s", talus_lua_describe(L, -1).text);
  talus_lua_raise_at(L, "action.type");
}

int talus_lua_run_step(lua_State *L) {
  talus_transaction *t = lua_touserdata(L, 2);
  lua_settop(L, TALUS_ACTION_INDEX);
  t->result_count = 0;
  t->step(L, t);
  return t->result_count;
}

bool talus_lua_protect(lua_State *L, talus_transaction *t, talus_step *step) {
  // If there is no room, a thunk has returned more results than Lua can hold, so they are dropped.
  if (!lua_checkstack(L, 3)) lua_settop(L, t->handler);
  t->step = step;
  talus_lua_push_slot(L, TALUS_SLOT_RUN_STEP);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  lua_pushlightuserdata(L, t);
  return lua_pcall(L, 2, LUA_MULTRET, t->handler) == LUA_OK;
}

void talus_lua_raise_reported(lua_State *L, talus_transaction *t) {
  (void)t;
  talus_lua_raise(L);
}

bool talus_lua_report(lua_State *L, talus_transaction *t) {
  return talus_lua_protect(L, t, talus_lua_raise_reported);
}

static void trace(lua_State *L, talus_transaction *t) {
  talus_lua_push_slot(L, TALUS_SLOT_TRACE);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  lua_rawseti(L, -2, (lua_Integer)++t->store->traced);
}

static bool run(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  if (t->frame.is_handed_on) return talus_lua_route(L, t);
  if (!talus_budget_dispatch(&self->core.budget, self->runtime->activity.nesting))
    return talus_lua_report(L, t);
  if (self->is_tracing && !self->core.transcript.replaying && !talus_lua_protect(L, t, trace))
    return false;
  if (!self->has_middleware) return talus_lua_route(L, t);
  talus_lua_push_slot(L, TALUS_SLOT_MIDDLEWARE);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  return lua_pcall(L, 1, LUA_MULTRET, t->handler) == LUA_OK;
}

void talus_lua_roll_back(talus_lua_store *self, const talus_savepoint *savepoint, size_t traced) {
  talus_draft_abandon(&self->core);
  talus_store_rollback(&self->core, self->is_pausing ? &self->pausing.savepoint : savepoint);
  self->traced = self->is_pausing ? self->pausing.traced : traced;
}

static bool check_strictly(lua_State *L, talus_transaction *t) {
  return !t->store->is_strict || talus_lua_check_generator(L, t);
}

static bool run_nested(lua_State *L, talus_transaction *t) {
  size_t traced = t->store->traced;
  t->savepoint = talus_store_savepoint(&t->store->core);
  if (run(L, t) && check_strictly(L, t)) return true;
  talus_lua_roll_back(t->store, &t->savepoint, traced);
  return false;
}

// The frame is kept in the transaction, since the message handler reads it after an error has left
// the step.
static bool drain(lua_State *L, talus_transaction *t) {
  talus_activity *activity = &t->store->runtime->activity, outer = *activity;
  t->deferred = talus_lua_deferred_frame(t);
  activity->frame = &t->deferred;
  activity->nesting--; // Deferred work is not nested in what queued it.
  bool ok = talus_lua_protect(L, t, talus_lua_drain);
  *activity = outer;
  return ok;
}

static bool run_to_the_end(lua_State *L, talus_transaction *t) {
  talus_store *store = &t->store->core;
  if (!run(L, t)) return false;
  if ((store->jobs.count || t->store->has_settlers) && !drain(L, t)) return false;
  return check_strictly(L, t) &&
         (talus_store_check(store, &t->savepoint) || talus_lua_report(L, t));
}

void talus_lua_drop_callbacks(lua_State *L, talus_lua_store *self) {
  if (!self->has_callbacks || !lua_checkstack(L, 1)) return;
  lua_pushnil(L);
  lua_rawseti(L, TALUS_SLOTS_UPVALUE, TALUS_SLOT_CALLBACKS);
  self->has_callbacks = false;
}

// The transaction's action answers the store's question. It is replaced by the paused action, and
// the transaction's savepoint by the start of that run.
static bool resume(lua_State *L, talus_transaction *t) {
  if ((t->store->is_tracing && !talus_lua_protect(L, t, trace)) ||
      !talus_lua_protect(L, t, talus_lua_resume))
    return false;
  lua_replace(L, TALUS_ACTION_INDEX);
  t->savepoint = talus_store_savepoint(&t->store->core);
  return true;
}

static bool run_or_pause(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  if (self->core.pause && !resume(L, t)) return false;
  self->core.transcript.start = &t->savepoint;
  self->runs_plain_action = t->kind == TALUS_ACTION_PLAIN;
  self->has_run_changed_listeners = false;
  lua_copy(L, TALUS_ACTION_INDEX, talus_lua_first_action(t));
  if (self->has_policies) {
    lua_pushvalue(L, TALUS_ACTION_INDEX);
    lua_rawseti(L, TALUS_SLOTS_UPVALUE, TALUS_SLOT_ACTION);
  }
  if (run_to_the_end(L, t))
    return !self->core.transcript.replaying || talus_lua_protect(L, t, talus_lua_check_resumed);
  return self->core.budget.passed == TALUS_HALTED && talus_lua_end_halted_run(L, t);
}

static void start_recorded(lua_State *L, talus_transaction *t) {
  if (t->kind == TALUS_ACTION_INVALID) return;
  talus_lua_push_slot(L, TALUS_SLOT_RECORDER);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  lua_call(L, 1, 0);
}

static void finish_recorded(lua_State *L, talus_transaction *t) {
  const talus_transcript *transcript = &t->store->core.transcript;
  // Recording must not change what a rule may do, so this is not charged to it.
  t->store->core.budget.steps = 0;
  talus_lua_push_slot(L, TALUS_SLOT_RECORDER);
  lua_pushnil(L);
  lua_newtable(L);
  for (size_t i = transcript->old_answers; i < transcript->inputs.answers.count; i++) {
    talus_lua_push_copy(L, t->store->runtime, transcript->inputs.answers.items[i]);
    lua_rawseti(L, -2, (lua_Integer)(i - transcript->old_answers) + 1);
  }
  lua_call(L, 2, 0);
}

static bool run_recorded(lua_State *L, talus_transaction *t) {
  return talus_lua_protect(L, t, start_recorded) && run_or_pause(L, t) &&
         talus_lua_protect(L, t, finish_recorded);
}

static bool run_outermost(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  const size_t traced = self->traced;
  const talus_savepoint start = t->savepoint = talus_store_begin(&self->core);
  self->is_dispatching = true;
  bool ok = self->is_recording ? run_recorded(L, t) : run_or_pause(L, t);
  self->is_dispatching = false;
  if (ok) {
    talus_store_commit(&self->core, &start);
  } else {
    talus_lua_roll_back(self, &start, traced);
  }
  talus_lua_drop_callbacks(L, self);
  if (ok && self->has_subscribers && !self->is_quiet)
    ok = talus_lua_tell_subscribers(L, t, self->core.pause ? "question" : "commit");
  talus_store_end(&self->core);
  return ok;
}

static void check_may_dispatch(lua_State *L, const talus_lua_store *self) {
  const char *refusal = NULL;
  talus_mode mode = self->runtime->activity.mode;
  if (!self->class) {
    refusal = "this store has been collected";
  } else if (mode == TALUS_IN_REDUCER) {
    refusal = "a reducer can't dispatch; do it in one of the slice's thunks, or in a reaction";
  } else if (self->runtime->activity.asking) {
    refusal = "a policy can't dispatch; it can only look, and return one of the options";
  } else if (mode == TALUS_IN_OBSERVER) {
    refusal = "a selector or observer can't dispatch; it can only look";
  } else if (self->is_notifying) {
    refusal = "a subscriber can't dispatch; to act on what happens, add a reaction with "
              "store:onAction or store:onEvent";
  }
  if (refusal) talus_lua_fail(L, TALUS_NOT_ALLOWED, "%s", refusal);
}

// Finds the kind and the name of the action. False if there is nothing to do. It may raise.
static bool identify(lua_State *L, talus_transaction *t) {
  talus_runtime *runtime = t->store->runtime;
  if (t->kind == TALUS_ACTION_PROGRAM) {
    t->frame.name = talus_retain(talus_string_value(t->store->run_type)).string;
    return true;
  }
  t->kind = talus_lua_classify(L, runtime, TALUS_ACTION_INDEX);
  // `{ type = Types.MISSPELT }` is an empty table.
  if (t->kind == TALUS_ACTION_NOTHING && t->store->is_strict && lua_istable(L, TALUS_ACTION_INDEX))
    t->kind = TALUS_ACTION_INVALID;
  if (t->kind == TALUS_ACTION_NOTHING) return false;
  if (t->kind != TALUS_ACTION_FUNCTION && t->kind != TALUS_ACTION_INVALID) {
    t->frame.name = talus_lua_intern(L, runtime, -1);
    if (!t->frame.name) talus_lua_raise(L);
  } else if (t->kind == TALUS_ACTION_INVALID) {
    t->frame.format = "(invalid action)";
  }
  return true;
}

// `kind` is PROGRAM for one of those, and otherwise is yet to be found.
static int transact(lua_State *L, talus_lua_store *self, talus_action_kind kind,
                    bool is_handed_on) {
  talus_runtime *runtime = self->runtime;
  const talus_activity outer = runtime->activity;
  talus_transaction t;
  t.store = self;
  t.frame = (talus_frame){.outer = outer.frame, .is_handed_on = is_handed_on};
  t.kind = kind;
  check_may_dispatch(L, self);
  if (identify(L, &t)) {
    lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
    t.handler = lua_gettop(L);
    if (!outer.store && runtime->held.count) talus_lua_release_leftovers(L, runtime);
    size_t held = runtime->held.count;
    bool is_outermost = !self->is_dispatching;
    runtime->activity = (talus_activity){.store = &self->core,
                                         .world = self->world,
                                         .frame = &t.frame,
                                         .mode = TALUS_IN_THUNK,
                                         .nesting = outer.nesting + !is_handed_on,
                                         .is_strict = self->is_strict};
    if (self->is_strict) t.generator_hash = talus_lua_hash_generator(runtime);
    const talus_work work = self->core.work;
    bool ok = is_outermost ? run_outermost(L, &t) : run_nested(L, &t);
    self->core.work = work;
    runtime->activity = outer;
    talus_lua_release_held(runtime, held);
    if (t.frame.name) talus_string_release(&runtime->heap, t.frame.name);
    if (!ok) talus_lua_raise_again(L, runtime);
    if (is_outermost) talus_lua_report_growth(L, runtime);
    if (runtime->is_sweep_due && !outer.store) talus_lua_drop_stale_memos(L, runtime);
    int results = lua_gettop(L) - t.handler;
    if (results) return results;
  }
  lua_pushnil(L);
  return 1;
}

int talus_lua_dispatch(lua_State *L) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  const void *first = lua_touserdata(L, 1);
  if (first && first == self) { // It was called as a method.
    lua_remove(L, 1);
    if (!lua_gettop(L)) lua_pushnil(L);
  }
  const bool is_program = first && talus_lua_test(L, TALUS_ACTION_INDEX, &talus_program_class);
  return transact(L, self, is_program ? talus_lua_take_program(L, self) : TALUS_ACTION_PLAIN,
                  false);
}

int talus_lua_hand_on(lua_State *L) {
  lua_settop(L, 1);
  return transact(L, lua_touserdata(L, TALUS_STORE_UPVALUE), TALUS_ACTION_PLAIN, true);
}

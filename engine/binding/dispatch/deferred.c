#include "binding/dispatch/dispatch.h"
#include "binding/dispatch/world_steps.h"
#include "binding/runtime/held.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "core/journal.h"
#include "core/queue.h"

// A job's Lua side is two entries of the callbacks: its function, and any argument that could not
// be copied into the core.
enum { CALLBACK_FUNCTION = -1, CALLBACK_ARGUMENT = 0 };

static void set_callback(lua_State *L, talus_lua_store *self, int part, int index) {
  if (!self->has_callbacks) {
    lua_newtable(L);
    lua_rawseti(L, TALUS_SLOTS_UPVALUE, TALUS_SLOT_CALLBACKS);
    self->has_callbacks = true;
  }
  talus_lua_push_slot(L, TALUS_SLOT_CALLBACKS);
  lua_pushvalue(L, index);
  lua_rawseti(L, -2, (lua_Integer)self->core.jobs.count * 2 + part);
  lua_pop(L, 1);
}

static void push_callback(lua_State *L, size_t job, int part) {
  talus_lua_push_slot(L, TALUS_SLOT_CALLBACKS);
  (void)lua_rawgeti(L, -1, (lua_Integer)job * 2 + part);
  lua_replace(L, -2);
}

// The plain action at `index` as it is now. One that holds functions or objects is legal, but can't
// go into the core: it is replaced by a copy in Lua, and the result is nil.
static talus_value snapshot_action(lua_State *L, talus_lua_store *self, int index) {
  talus_import how = {.budget = &self->core.budget, .levels = TALUS_MAX_DEPTH};
  talus_value action;
  if (talus_lua_import(L, self->runtime, index, &how, &action)) {
    talus_lua_hold(L, self->runtime, action);
    return action;
  }
  if (self->core.heap->error.code != TALUS_INVALID_VALUE) talus_lua_raise_at(L, "action");
  talus_lua_push_slot(L, TALUS_SLOT_LISTENERS);
  (void)lua_getfield(L, -1, "snapshot");
  lua_pushvalue(L, index);
  lua_call(L, 1, 2);
  uint64_t weight = (uint64_t)lua_tointeger(L, -1) * TALUS_ENTRY_WEIGHT;
  if (!talus_budget_build(&self->core.budget, weight)) talus_lua_raise_at(L, "action");
  lua_pop(L, 1);
  lua_replace(L, index);
  lua_pop(L, 1);
  return talus_nil();
}

void talus_lua_queue_later(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "action");
  int action = lua_gettop(L);
  talus_action_kind kind = talus_lua_classify(L, self->runtime, action);
  if (kind == TALUS_ACTION_NOTHING) return;
  if (kind == TALUS_ACTION_INVALID) talus_lua_refuse_action(L, action);
  talus_value name = talus_lua_import_held(L, self->runtime, -1, &self->core.budget, 0, "type");
  talus_value payload = kind == TALUS_ACTION_PLAIN ? snapshot_action(L, self, action) : talus_nil();
  if (!talus_queue_add(&self->core, TALUS_JOB_LATER, name, payload)) talus_lua_raise(L);
  if (payload.kind == TALUS_NIL) set_callback(L, self, CALLBACK_ARGUMENT, action);
}

// Pushes the listeners of a kind under a name. Returns whether there are any.
static bool push_listeners(lua_State *L, talus_runtime *runtime, const char *kind,
                           talus_value name) {
  talus_lua_push_slot(L, TALUS_SLOT_LISTENERS);
  (void)lua_getfield(L, -1, kind);
  talus_lua_push_value(L, runtime, name);
  return lua_rawget(L, -2) == LUA_TTABLE;
}

// Queues each of the list on top.
static void queue_reactions(lua_State *L, talus_lua_store *self, talus_job_kind kind,
                            talus_value name, talus_value payload) {
  for (int i = 1; talus_lua_push_next_listener(L, -1, &i); i++) {
    (void)lua_getfield(L, -1, "callback");
    if (!talus_queue_add(&self->core, kind, name, payload)) talus_lua_raise(L);
    set_callback(L, self, CALLBACK_FUNCTION, lua_gettop(L));
    if (kind == TALUS_JOB_ACTION_REACTION && payload.kind == TALUS_NIL) {
      set_callback(L, self, CALLBACK_ARGUMENT, TALUS_ACTION_INDEX);
    }
    lua_pop(L, 2);
  }
}

void talus_lua_queue_action_reactions(lua_State *L, talus_transaction *t) {
  talus_value name = talus_string_value(t->frame.name);
  if (!push_listeners(L, t->store->runtime, "actions", name)) return;
  talus_value payload = talus_nil();
  if (t->kind == TALUS_ACTION_PLAIN) payload = snapshot_action(L, t->store, TALUS_ACTION_INDEX);
  queue_reactions(L, t->store, TALUS_JOB_ACTION_REACTION, name, payload);
}

void talus_lua_queue_event_reactions(lua_State *L, talus_lua_store *self, talus_value name,
                                     talus_value data) {
  if (!push_listeners(L, self->runtime, "events", name)) return;
  queue_reactions(L, self, TALUS_JOB_EVENT_REACTION, name, data);
}

// It counts as a dispatch, so that endless work is stopped.
static void count_call(lua_State *L, talus_lua_store *self) {
  if (!talus_budget_dispatch(&self->core.budget, 0)) talus_lua_raise(L);
}

// Calls the function under the arguments. If that fails, it is rolled back alone and reported to
// onRuleError. The jobs that it queues are treated in the same way.
static bool call_recovering(lua_State *L, talus_lua_store *self, int arguments) {
  int handler = lua_gettop(L) - arguments;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  lua_insert(L, handler);
  size_t traced = self->traced;
  talus_savepoint savepoint = talus_store_savepoint(&self->core);
  bool ok = lua_pcall(L, arguments, 0, handler) == LUA_OK;
  if (ok) {
    talus_queue_mark_recoverable(&self->core, savepoint.jobs);
  } else if (!talus_lua_recover(L, self, &savepoint, traced)) {
    talus_lua_raise_again(L, self->runtime);
  }
  lua_pop(L, 1);
  return ok;
}

bool talus_lua_recover(lua_State *L, talus_lua_store *self, const talus_savepoint *savepoint,
                       size_t traced) {
  if (self->core.budget.passed) return false;
  talus_lua_roll_back(self, savepoint, traced);
  talus_store *store = &self->core;
  talus_transcript *transcript = &store->transcript;
  if (transcript->replaying && !transcript->inputs.has_handler_acted) {
    lua_pop(L, 1);
    return true;
  }
  const uint64_t dispatches = store->budget.dispatches, path = transcript->path;
  int handler = lua_gettop(L);
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  lua_insert(L, handler);
  talus_lua_push_slot(L, TALUS_SLOT_ON_RULE_ERROR);
  lua_insert(L, -2);
  bool ok = lua_pcall(L, 1, 0, handler) == LUA_OK;
  lua_remove(L, handler);
  transcript->inputs.has_handler_acted |=
      store->budget.dispatches != dispatches || transcript->path != path || store->budget.passed;
  return ok;
}

// Returns whether it did not fail.
static bool call(lua_State *L, talus_lua_store *self, int arguments, bool is_recoverable) {
  if (is_recoverable) return call_recovering(L, self, arguments);
  lua_call(L, arguments, 0);
  return true;
}

void talus_lua_attempt(lua_State *L, talus_transaction *t) {
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "action");
  lua_pushboolean(L, call(L, t->store, 1, t->store->recovers));
  t->result_count = 1;
}

static void run_job(lua_State *L, talus_transaction *t, size_t number) {
  talus_lua_store *self = t->store;
  talus_job job = talus_queue_job(&self->core, number);
  if (job.kind == TALUS_JOB_TRIGGER) {
    talus_lua_run_trigger(L, t, job);
    return;
  }
  int function = lua_gettop(L) + 1;
  if (job.kind == TALUS_JOB_LATER) {
    lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  } else {
    count_call(L, self);
    push_callback(L, number, CALLBACK_FUNCTION);
    talus_lua_push_api(L);
  }
  if (job.kind == TALUS_JOB_EVENT_REACTION) {
    talus_lua_push_event(L, self->runtime, job.name, job.payload);
  } else if (job.payload.kind == TALUS_NIL) {
    push_callback(L, number, CALLBACK_ARGUMENT);
  } else {
    talus_lua_push_copy(L, self->runtime, job.payload);
  }
  call(L, self, lua_gettop(L) - function, job.is_recoverable);
}

static void run_settlers(lua_State *L, talus_lua_store *self, talus_frame *frame) {
  talus_lua_push_slot(L, TALUS_SLOT_SETTLERS);
  for (int i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i += 2) {
    size_t length;
    const char *slice = lua_tolstring(L, -1, &length);
    frame->name = talus_string_find(self->core.heap, slice, length); // The state has it as a key.
    count_call(L, self);
    (void)lua_rawgeti(L, -2, i + 1);
    talus_lua_push_api(L);
    lua_call(L, 2, 0);
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
}

// Runs those that are waiting after the first `*passed`, and all that they queue.
static void run_jobs(lua_State *L, talus_transaction *t, size_t *passed) {
  talus_store *store = &t->store->core;
  const size_t running = store->work.job;
  while ((t->deferred.job = talus_queue_take(store, passed))) {
    store->work.job = t->deferred.job;
    run_job(L, t, t->deferred.job);
  }
  store->work.job = running;
}

void talus_lua_drain(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  uint64_t writes = t->savepoint.totals.state_writes;
  for (;;) {
    run_jobs(L, t, &self->core.next_job);
    if (!self->has_settlers || writes == self->core.totals.state_writes) return;
    writes = self->core.totals.state_writes;
    run_settlers(L, self, &t->deferred);
  }
}

void talus_lua_run_jobs_since(lua_State *L, talus_transaction *t, size_t count) {
  talus_activity *activity = &t->store->runtime->activity;
  const talus_frame *outer = activity->frame;
  t->deferred = talus_lua_deferred_frame(t);
  activity->frame = &t->deferred;
  run_jobs(L, t, &count);
  activity->frame = outer;
}

void talus_lua_resolve(lua_State *L, talus_transaction *t) {
  const size_t count = t->store->core.jobs.count;
  const int below = lua_gettop(L);
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "action");
  lua_call(L, 1, LUA_MULTRET);
  const int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, "resolving an action");
  talus_lua_run_jobs_since(L, t, count);
  lua_settop(L, top);
  t->result_count = top - below;
}

void talus_lua_run_scheduled(lua_State *L, talus_transaction *t) {
  const int top = lua_gettop(L);
  for (uint32_t i = 1; i <= t->due->count; i++) {
    const talus_value action = talus_table_get(t->due, talus_whole_key(i));
    // An action that the pack no longer allows is skipped, since an error here would fail every
    // later tick. One that has just been cancelled is false.
    const bool is_stale = action.kind == TALUS_FALSE ||
                          (action.kind == TALUS_TABLE && !talus_lua_is_allowed(L, t, action.table));
    lua_settop(L, top);
    if (is_stale) continue;
    lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
    talus_lua_push_copy(L, t->store->runtime, action);
    if (talus_table_get_named(t->store->core.heap, talus_table_in(action), TALUS_SCHEDULED_NAME)
            .kind) {
      lua_pushnil(L);
      lua_setfield(L, -2, TALUS_SCHEDULED_NAME);
      if (!talus_journal_set_field(&t->store->core, t->due, talus_whole_key(i),
                                   talus_boolean(false)))
        talus_lua_raise(L);
    }
    call(L, t->store, 1, t->store->recovers);
  }
}

#include "lua/dispatch.h"

#include "core/draft.h"
#include "lua/arguments.h"
#include "lua/export.h"
#include "lua/view.h"

// One dispatch. The frame comes first, so that talus_lua_perform can find the rest.
typedef struct {
  talus_frame frame;
  talus_action_kind kind;
  bool is_outermost;
  talus_savepoint savepoint;
} transaction;

static bool is_empty(lua_State *L, int index) {
  lua_pushnil(L);
  if (!lua_next(L, index)) return true;
  lua_pop(L, 2);
  return false;
}

static talus_action_kind classify_table(lua_State *L, const talus_runtime *runtime, int index) {
  if (lua_getfield(L, index, "type") != LUA_TSTRING) {
    return is_empty(L, index) ? TALUS_ACTION_NOTHING : TALUS_ACTION_INVALID;
  }
  if (!lua_getmetatable(L, index)) return TALUS_ACTION_PLAIN;
  bool is_thunk = lua_topointer(L, -1) == runtime->thunk_metatable;
  lua_pop(L, 1);
  return is_thunk ? TALUS_ACTION_THUNK : TALUS_ACTION_PLAIN;
}

talus_action_kind talus_lua_classify(lua_State *L, talus_runtime *runtime, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TTABLE) return classify_table(L, runtime, index);
  const talus_view *view = talus_lua_test(L, index, &talus_table_view_class);
  if (view) {
    talus_lua_push_copy(L, runtime, talus_node_value(view->node));
    lua_replace(L, index);
    return classify_table(L, runtime, index);
  }
  lua_pushnil(L);
  if (type == LUA_TFUNCTION) return TALUS_ACTION_FUNCTION;
  return type == LUA_TNIL ? TALUS_ACTION_NOTHING : TALUS_ACTION_INVALID;
}

void talus_lua_refuse_action(lua_State *L, int index) {
  if (!lua_istable(L, index)) {
    talus_lua_refuse(L, index, TALUS_INVALID_ACTION, "an action",
                     "a table such as { type = \"score/add\" }, a thunk or nil");
  }
  (void)lua_getfield(L, index, "type");
  talus_error_set(&talus_lua_runtime(L)->heap.error, TALUS_INVALID_ACTION,
                  "an action's type must be a string, not %s", talus_lua_describe(L, -1).text);
  talus_lua_raise_at(L, "action.type");
}

static void trace(lua_State *L, talus_lua_store *self) {
  talus_lua_push_slot(L, TALUS_SLOT_TRACE);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  lua_rawseti(L, -2, (lua_Integer)++self->traced);
  lua_pop(L, 1);
}

static int run(lua_State *L, talus_lua_store *self, const transaction *t) {
  if (t->frame.is_handed_on) return talus_lua_route(L, self, t->kind);
  if (!talus_budget_dispatch(&self->core.budget, self->runtime->activity.nesting))
    talus_lua_raise(L);
  if (self->is_tracing) trace(L, self);
  if (!self->has_middleware) return talus_lua_route(L, self, t->kind);
  talus_lua_push_slot(L, TALUS_SLOT_MIDDLEWARE);
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  lua_call(L, 1, LUA_MULTRET);
  return lua_gettop(L) - TALUS_TYPE_INDEX;
}

int talus_lua_perform(lua_State *L) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  if (self->is_notifying) {
    talus_lua_notify(L, self);
    return 0;
  }
  const transaction *t = (const transaction *)self->runtime->activity.frame;
  int results = run(L, self, t);
  if (t->is_outermost) {
    luaL_checkstack(L, LUA_MINSTACK, "after a thunk's results");
    if (self->core.jobs.count || self->has_settlers)
      talus_lua_drain(L, self, t->savepoint.totals.state_writes);
    if (!talus_store_check(&self->core, &t->savepoint)) talus_lua_raise(L);
  }
  return results;
}

static void check_may_dispatch(lua_State *L, const talus_lua_store *self) {
  const char *refusal = NULL;
  talus_mode mode = self->runtime->activity.mode;
  if (!self->class) {
    refusal = "this store has been collected";
  } else if (mode == TALUS_IN_REDUCER) {
    refusal = "a reducer can't dispatch; do it in one of the slice's thunks, or in a reaction";
  } else if (mode == TALUS_IN_OBSERVER) {
    refusal = "a selector or observer can't dispatch; it can only look";
  } else if (self->is_notifying) {
    refusal = "a subscriber can't dispatch; to act on what happens, add a reaction with "
              "store:onAction or store:onEvent";
  }
  if (refusal) talus_lua_fail(L, TALUS_NOT_ALLOWED, "%s", refusal);
}

// Leaves an error on top if it returns other than LUA_OK.
static int notify(lua_State *L, talus_lua_store *self, int slots) {
  self->runtime->activity = (talus_activity){.mode = TALUS_AT_REST};
  self->is_notifying = true;
  (void)lua_rawgeti(L, slots, TALUS_SLOT_PERFORM);
  int status = lua_pcall(L, 0, 0, 0);
  self->is_notifying = false;
  return status;
}

static int finish_outermost(lua_State *L, talus_lua_store *self, int slots, int status) {
  self->is_dispatching = false;
  lua_checkstack(L, 2); // Can't fail: talus_lua_perform had more room above the same results.
  if (self->has_callbacks) {
    self->has_callbacks = false;
    lua_pushnil(L);
    lua_rawseti(L, slots, TALUS_SLOT_CALLBACKS);
  }
  if (status == LUA_OK) {
    talus_store_commit(&self->core);
    if (self->has_subscribers) status = notify(L, self, slots);
  }
  talus_store_end(&self->core);
  return status;
}

// The message handler, talus_lua_perform and its two arguments are on top. From here until the
// activity is put back, nothing may raise but under a protected call.
static int run_protected(lua_State *L, talus_lua_store *self, int slots, transaction *t) {
  talus_runtime *runtime = self->runtime;
  const talus_activity outer = runtime->activity;
  size_t held = runtime->held.count, traced = self->traced;
  t->is_outermost = !self->is_dispatching;
  t->savepoint =
      t->is_outermost ? talus_store_begin(&self->core) : talus_store_savepoint(&self->core);
  self->is_dispatching = true;
  runtime->activity = (talus_activity){.store = self,
                                       .frame = &t->frame,
                                       .mode = TALUS_IN_THUNK,
                                       .nesting = outer.nesting + !t->frame.is_handed_on};

  int status = lua_pcall(L, 2, LUA_MULTRET, -4);
  if (status != LUA_OK) {
    talus_draft_abandon(&self->core);
    talus_store_rollback(&self->core, &t->savepoint);
    self->traced = traced;
  }
  if (t->is_outermost) status = finish_outermost(L, self, slots, status);
  talus_lua_let_go(runtime, held);
  runtime->activity = outer;
  return status;
}

static int transact(lua_State *L, talus_lua_store *self, int slots, int action, bool is_handed_on) {
  check_may_dispatch(L, self);
  talus_runtime *runtime = self->runtime;
  (void)lua_rawgeti(L, slots, TALUS_SLOT_ON_ERROR);
  int handler = lua_gettop(L);
  (void)lua_rawgeti(L, slots, TALUS_SLOT_PERFORM);
  lua_pushvalue(L, action);
  transaction t;
  t.kind = talus_lua_classify(L, runtime, handler + 2);
  if (t.kind == TALUS_ACTION_NOTHING) {
    lua_pushnil(L);
    return 1;
  }
  t.frame = (talus_frame){.outer = runtime->activity.frame,
                          .name = t.kind == TALUS_ACTION_INVALID ? "(invalid action)"
                                                                 : lua_tostring(L, -1),
                          .is_handed_on = is_handed_on};
  if (run_protected(L, self, slots, &t) != LUA_OK) talus_lua_raise_again(L, runtime);
  if (t.is_outermost) talus_lua_report_growth(L, runtime);
  return lua_gettop(L) - handler;
}

int talus_lua_dispatch_method(lua_State *L) {
  talus_lua_store *self = talus_lua_check_self(L, &talus_store_class);
  lua_settop(L, 2);
  lua_getuservalue(L, 1);
  return transact(L, self, 3, 2, false);
}

int talus_lua_dispatch(lua_State *L) {
  lua_settop(L, 1);
  return transact(L, lua_touserdata(L, TALUS_STORE_UPVALUE), TALUS_SLOTS_UPVALUE, 1, false);
}

int talus_lua_hand_on(lua_State *L) {
  lua_settop(L, 1);
  return transact(L, lua_touserdata(L, TALUS_STORE_UPVALUE), TALUS_SLOTS_UPVALUE, 1, true);
}

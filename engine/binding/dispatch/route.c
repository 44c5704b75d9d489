#include "binding/dispatch/dispatch.h"
#include "binding/dispatch/world_steps.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/thunk.h"
#include "binding/values/view.h"
#include "core/draft.h"

static int push_handler(lua_State *L, int position) {
  return lua_rawgeti(L, TALUS_HANDLERS_UPVALUE, position);
}

// The reducer and its state are on top. Leaves its result, or its error.
static int call_reducer(lua_State *L, talus_runtime *runtime, int handler) {
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  runtime->activity.mode = TALUS_IN_REDUCER;
  int status = lua_pcall(L, 2, 1, handler);
  runtime->activity.mode = TALUS_IN_THUNK;
  return status;
}

// The reducer and its slice's view are on top.
static bool run_case_reducer(lua_State *L, talus_transaction *t) {
  talus_store *store = &t->store->core;
  talus_node *slice = ((talus_view *)lua_touserdata(L, -1))->node;
  talus_draft_open(store, slice);
  if (call_reducer(L, t->store->runtime, t->handler) != LUA_OK) return false;
  bool wrote = store->journal.count > store->draft.first_change;
  if (!talus_draft_close(store)) {
    talus_error_prepend(&store->heap->error, "state");
    return talus_lua_report(L, t);
  }
  if (!wrote && lua_istable(L, -1)) {
    talus_error_set(&store->heap->error, TALUS_INVALID_VALUE,
                    "a case reducer returned a table, which would be lost; write to its state "
                    "argument in place, or make the slice a classic `reducer`");
    talus_lua_locate(t->store->runtime, slice);
    return talus_lua_report(L, t);
  }
  lua_pop(L, 1);
  return true;
}

// Makes the value on top the slice's state, or sets the heap's error.
static bool adopt(lua_State *L, talus_lua_store *self, talus_key slice) {
  talus_store *store = &self->core;
  if (lua_isnil(L, -1)) {
    return talus_fail(
        &store->heap->error, TALUS_INVALID_VALUE,
        "a classic reducer returned nil; return the state for actions that it ignores");
  }
  uint64_t built = store->budget.built;
  talus_value state;
  if (!talus_lua_import(L, self->runtime, -1,
                        &(talus_import){.budget = &store->budget, .levels = TALUS_MAX_DEPTH},
                        &state)) {
    return false;
  }
  store->budget.built = built; // Only what is merged in stays.
  talus_draft_open(store, &store->state->node);
  bool ok = talus_draft_merge(store, store->state, slice, state) && talus_draft_close(store);
  talus_release(store->heap, state);
  return ok;
}

static void run_classic_reducer(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  push_handler(L, t->reducer + 1);
  size_t length;
  const char *name = luaL_checklstring(L, -1, &length);
  talus_key slice = talus_string_key(talus_string_find(self->core.heap, name, length));
  luaL_argcheck(L, slice, 1, "no such slice");
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  push_handler(L, t->reducer);
  talus_lua_push_copy(L, self->runtime, talus_table_get(self->core.state, slice));
  if (call_reducer(L, self->runtime, -4) != LUA_OK) talus_lua_raise_again(L, self->runtime);
  if (adopt(L, self, slice)) return;
  talus_error_prepend_key(&self->core.heap->error, slice);
  talus_lua_raise_at(L, "state");
}

static bool run_reducers(lua_State *L, talus_transaction *t, const talus_route *route) {
  for (t->reducer = route->first_reducer; t->reducer < route->first_thunk; t->reducer += 2) {
    push_handler(L, t->reducer);
    if (push_handler(L, t->reducer + 1) == LUA_TUSERDATA) {
      if (!run_case_reducer(L, t)) return false;
    } else {
      lua_pop(L, 2);
      if (!talus_lua_protect(L, t, run_classic_reducer)) return false;
    }
  }
  return true;
}

// The results are those of the built-in step, or else of the last thunk that returns any.
static bool run_thunks(lua_State *L, talus_transaction *t, const talus_route *route) {
  const int base = route->first_thunk < route->end ? lua_gettop(L) : 0;
  for (int i = route->first_thunk; i < route->end; i++) {
    if (!lua_checkstack(L, 4)) lua_settop(L, base);
    int earlier = lua_gettop(L);
    push_handler(L, i);
    talus_lua_push_api(L);
    lua_pushvalue(L, TALUS_ACTION_INDEX);
    if (lua_pcall(L, 3, base > t->handler ? 0 : LUA_MULTRET, t->handler) != LUA_OK) return false;
    if (lua_gettop(L) == earlier) continue;
    for (; earlier > base; earlier--) lua_remove(L, earlier);
  }
  return true;
}

static bool queue_reactions(lua_State *L, talus_transaction *t) {
  return !t->store->has_action_reactions ||
         talus_lua_protect(L, t, talus_lua_queue_action_reactions);
}

static bool route_plain(lua_State *L, talus_transaction *t) {
  const talus_lua_store *self = t->store;
  talus_value number = talus_table_get(self->route_numbers, talus_string_key(t->frame.name));
  const talus_route route = number.kind == TALUS_NUMBER ? self->routes.items[(size_t)number.number]
                                                        : self->route_for_others;
  t->due = NULL;
  t->route_result = TALUS_ROUTE_CONTINUE;
  if (route.builtin && !talus_lua_protect(L, t, route.builtin)) return false;
  if (route.runs_program && !talus_lua_run_program(L, t)) return false;
  if (t->route_result == TALUS_ROUTE_DENIED) return true;
  if (t->route_result == TALUS_ROUTE_SPAWNED) lua_replace(L, TALUS_ACTION_INDEX);
  return run_reducers(L, t, &route) &&
         (t->route_result != TALUS_ROUTE_SPAWNED ||
          talus_lua_protect(L, t, talus_lua_finish_spawn)) &&
         queue_reactions(L, t) && run_thunks(L, t, &route) &&
         (!t->due || talus_lua_protect(L, t, talus_lua_run_scheduled));
}

static void refuse_action(lua_State *L, talus_transaction *t) {
  (void)t;
  talus_lua_refuse_action(L, TALUS_ACTION_INDEX);
}

bool talus_lua_route(lua_State *L, talus_transaction *t) {
  if (t->kind == TALUS_ACTION_PLAIN) return route_plain(L, t);
  if (t->kind == TALUS_ACTION_PROGRAM) return talus_lua_run_program(L, t);
  if (t->kind == TALUS_ACTION_INVALID) return talus_lua_protect(L, t, refuse_action);
  int arguments = 2;
  if (t->kind != TALUS_ACTION_FUNCTION && !queue_reactions(L, t)) return false;
  if (t->kind == TALUS_ACTION_THUNK) {
    (void)lua_rawgeti(L, TALUS_ACTION_INDEX, TALUS_THUNK_FUNCTION);
    talus_lua_push_api(L);
    arguments += talus_lua_push_thunk_arguments(L, TALUS_ACTION_INDEX);
  } else {
    if (t->store->is_strict) talus_lua_push_slot(L, TALUS_SLOT_RUN_FUNCTION);
    arguments += t->store->is_strict;
    lua_pushvalue(L, TALUS_ACTION_INDEX);
    talus_lua_push_api(L);
  }
  return lua_pcall(L, arguments, LUA_MULTRET, t->handler) == LUA_OK;
}

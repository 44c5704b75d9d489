#include "core/draft.h"
#include "lua/arguments.h"
#include "lua/dispatch.h"
#include "lua/export.h"
#include "lua/import.h"
#include "lua/view.h"

// A route is made by lua/talus/routes.lua, and follows the action and its type on the stack.
enum { ROUTE_BUILTIN = 1, ROUTE_REDUCERS, ROUTE_THUNKS };
enum { ROUTE_FOR_OTHER_TYPES = 1, ROUTE_INDEX = TALUS_TYPE_INDEX + 2 };

// Calls the reducer under its state, leaving one result.
static void call_reducer(lua_State *L, talus_runtime *runtime) {
  lua_pushvalue(L, TALUS_ACTION_INDEX);
  runtime->activity.mode = TALUS_IN_REDUCER;
  lua_call(L, 2, 1);
  runtime->activity.mode = TALUS_IN_THUNK;
}

// The reducer and its slice's view are on top.
static void run_case_reducer(lua_State *L, talus_lua_store *self, talus_node *slice) {
  talus_store *store = &self->core;
  talus_draft_open(store, slice);
  call_reducer(L, self->runtime);
  bool wrote = store->journal.count > store->draft.first_change;
  if (!talus_draft_close(store)) talus_lua_raise_at(L, "state");
  if (!wrote && lua_istable(L, -1)) {
    talus_error_set(&store->heap->error, TALUS_INVALID_VALUE,
                    "a case reducer returned a table, which would be lost; write to its state "
                    "argument in place, or make the slice a classic `reducer`");
    talus_lua_locate(self->runtime, slice);
    talus_lua_raise(L);
  }
  lua_pop(L, 1);
}

// Makes the value on top the slice's state.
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

// The reducer and its slice's name are on top.
static void run_classic_reducer(lua_State *L, talus_lua_store *self) {
  size_t length;
  const char *name = luaL_checklstring(L, -1, &length);
  talus_key slice = talus_string_key(talus_string_find(self->core.heap, name, length));
  luaL_argcheck(L, slice, 1, "no such slice");
  lua_pop(L, 1);
  talus_lua_push_copy(L, self->runtime, talus_table_get(self->core.state, slice));
  call_reducer(L, self->runtime);
  if (!adopt(L, self, slice)) {
    talus_error_prepend_key(&self->core.heap->error, slice);
    talus_lua_raise_at(L, "state");
  }
  lua_pop(L, 1);
}

// The list is on top.
static void run_reducers(lua_State *L, talus_lua_store *self) {
  for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i += 2) {
    if (lua_rawgeti(L, -2, i + 1) == LUA_TUSERDATA) {
      run_case_reducer(L, self, ((talus_view *)lua_touserdata(L, -1))->node);
    } else {
      run_classic_reducer(L, self);
    }
  }
}

// The list is on top. The results are those of the last thunk that returns any.
static int run_thunks(lua_State *L) {
  int list = lua_gettop(L), results = 0;
  for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++) {
    talus_lua_call_thunk(L, TALUS_ACTION_INDEX, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, "after a thunk's results");
    if (lua_gettop(L) == list + results) continue;
    for (; results > 0; results--) lua_remove(L, list + 1);
    results = lua_gettop(L) - list;
  }
  lua_pop(L, 1);
  return results;
}

static int route_plain(lua_State *L, talus_lua_store *self) {
  talus_lua_push_slot(L, TALUS_SLOT_ROUTES);
  lua_pushvalue(L, TALUS_TYPE_INDEX);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    lua_pop(L, 1);
    if (lua_rawgeti(L, -1, ROUTE_FOR_OTHER_TYPES) == LUA_TNIL) return 1;
  }
  talus_value due = talus_nil();
  if (lua_rawgeti(L, ROUTE_INDEX, ROUTE_BUILTIN) == LUA_TNUMBER) {
    due = talus_lua_run_builtin(L, self, lua_tointeger(L, -1));
    lua_settop(L, ROUTE_INDEX);
  }
  if (lua_rawgeti(L, ROUTE_INDEX, ROUTE_REDUCERS) == LUA_TTABLE) run_reducers(L, self);
  if (self->has_action_reactions) talus_lua_queue_action_reactions(L, self);
  int results = lua_rawgeti(L, ROUTE_INDEX, ROUTE_THUNKS) == LUA_TTABLE ? run_thunks(L) : 0;
  if (due.kind == TALUS_TABLE) talus_lua_run_scheduled(L, self, due.table);
  if (results) return results;
  lua_pushnil(L);
  return 1;
}

int talus_lua_route(lua_State *L, talus_lua_store *self, talus_action_kind kind) {
  if (kind == TALUS_ACTION_PLAIN) return route_plain(L, self);
  if (kind == TALUS_ACTION_INVALID) talus_lua_refuse_action(L, TALUS_ACTION_INDEX);
  if (kind == TALUS_ACTION_THUNK) {
    if (self->has_action_reactions) talus_lua_queue_action_reactions(L, self);
    (void)lua_getfield(L, TALUS_ACTION_INDEX, "run");
  } else {
    lua_pushvalue(L, TALUS_ACTION_INDEX);
  }
  talus_lua_call_thunk(L, 0, LUA_MULTRET);
  return lua_gettop(L) - TALUS_TYPE_INDEX;
}

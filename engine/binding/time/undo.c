#include "binding/time/time.h"

#include <string.h>

#include "binding/values/arguments.h"
#include "core/history.h"
#include "core/snapshot.h"

talus_lua_store *talus_lua_check_at_rest(lua_State *L, const char *name, bool only_looks) {
  talus_lua_store *self = talus_lua_check_store(L);
  const talus_mode mode = self->runtime->activity.mode;
  const char *where = mode == TALUS_IN_REDUCER || mode == TALUS_IN_OBSERVER
                          ? "in a reducer, selector or observer"
                      : self->is_dispatching              ? "during a dispatch"
                      : self->is_notifying && !only_looks ? "by a subscriber"
                                                          : NULL;
  // At rest, only `talus sim --exact` leaves an oracle in place of the dice.
  if (!where && self->core.oracle && (!only_looks || !strcmp(name, "fork")))
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "store:%s would repeat dice, so --exact can't follow it; sample this scenario",
                   name);
  if (!where) return self;
  talus_lua_fail(L, TALUS_NOT_ALLOWED, "store:%s can't be called %s%s", name, where,
                 self->is_dispatching
                     ? "; to look ahead in a thunk, use talus.preview or talus.odds"
                     : "; call it once the dispatch has returned");
}

// announce(cause), with the store's upvalues.
static int announce(lua_State *L) {
  talus_transaction t = {.store = lua_touserdata(L, TALUS_STORE_UPVALUE)};
  const talus_activity outer = t.store->runtime->activity;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  t.handler = lua_gettop(L);
  bool ok = talus_lua_tell_subscribers(L, &t, lua_tostring(L, 1));
  t.store->runtime->activity = outer;
  if (!ok) talus_lua_raise_again(L, t.store->runtime);
  return 0;
}

// announce(store, cause)
static int native_announce(lua_State *L) {
  const char *cause = luaL_checkstring(L, 2);
  const talus_lua_store *self = talus_lua_check_store(L);
  if (!self->has_subscribers || self->is_quiet) return 0;
  talus_lua_push_store_function(L, 1, announce);
  lua_pushstring(L, cause);
  lua_call(L, 1, 0);
  return 0;
}

// undoOrRedo(store, "undo" or "redo"): whether there was a step to take.
static int native_undo_or_redo(lua_State *L) {
  static const char *const names[] = {"undo", "redo", NULL};
  const int is_forward = luaL_checkoption(L, 2, NULL, names);
  bool has_moved;
  if (!talus_history_step(&talus_lua_check_at_rest(L, names[is_forward], false)->core, is_forward,
                          &has_moved))
    talus_lua_raise(L);
  lua_pushboolean(L, has_moved);
  return 1;
}

// history(store, limit): how many steps can be undone and redone. With a limit, that is set first.
static int native_history(lua_State *L) {
  talus_store *store = &talus_lua_check_store(L)->core;
  if (!lua_isnoneornil(L, 2))
    talus_history_set_limit(store,
                            (size_t)talus_lua_check_whole(L, 2, "history", 0, TALUS_MAX_WHOLE));
  talus_lua_note_unlisted(talus_lua_runtime(L));
  lua_pushinteger(L, (lua_Integer)(store->history.next - store->history.first));
  lua_pushinteger(L, (lua_Integer)(store->history.edits.count - store->history.next));
  return 2;
}

// checkAtRest(store, name, onlyLooks)
static int native_check_at_rest(lua_State *L) {
  talus_lua_check_at_rest(L, luaL_checkstring(L, 2), lua_toboolean(L, 3));
  return 0;
}

// copyDiceAndLog(fork, original)
static int native_copy_dice_and_log(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  const talus_lua_store *original = talus_lua_test(L, 2, &talus_store_class);
  luaL_argcheck(L, original && !self->core.log.count && self->core.streams.count == 1, 2,
                "expected a store and its fork");
  if (!talus_snapshot_copy_dice_and_log(&self->core, &original->core)) talus_lua_raise(L);
  return 0;
}

// setQuiet(store, isQuiet): whether its subscribers hear nothing.
static int native_set_quiet(lua_State *L) {
  talus_lua_check_store(L)->is_quiet = lua_toboolean(L, 2);
  return 0;
}

// configOf(store, config): what the library keeps with the store. With a second argument, it is
// set.
static int native_config_of(lua_State *L) {
  talus_lua_check_store(L);
  if (lua_gettop(L) == 2) talus_lua_set_slot_of(L, 1, TALUS_SLOT_CONFIG);
  talus_lua_push_slot_of(L, 1, TALUS_SLOT_CONFIG);
  return 1;
}

void talus_lua_open_undo(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"announce", native_announce},
      {"undoOrRedo", native_undo_or_redo},
      {"history", native_history},
      {"checkAtRest", native_check_at_rest},
      {"copyDiceAndLog", native_copy_dice_and_log},
      {"setQuiet", native_set_quiet},
      {"configOf", native_config_of},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
}

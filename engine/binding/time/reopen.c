#include "binding/time/time.h"
#include "core/continuation.h"
#include "core/history.h"
#include "core/journal.h"

// Outside any transaction, so it can't be undone.
static bool set_pause(talus_store *store, talus_continuation *pause) {
  const bool ok = talus_journal_set_pause(store, pause);
  talus_store_keep(store);
  return ok;
}

// reopen(store, pause, answer): the pause is part of a decoded save, whose state the store has. The
// answer is an action with no option. If that raises, the store is left as it was.
static int native_reopen(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "restore", false);
  talus_store *store = &self->core;
  talus_continuation *pause =
      talus_continuation_from_table(store->heap, talus_lua_check_decoded(L, 2));
  const bool is_set = pause && set_pause(store, pause);
  talus_continuation_release(store->heap, pause);
  if (!is_set) talus_lua_raise(L);
  const bool was_quiet = self->is_quiet, was_recording = self->is_recording;
  self->is_quiet = true;
  self->is_recording = false;
  talus_lua_push_slot_of(L, 1, TALUS_SLOT_DISPATCH);
  lua_pushvalue(L, 3);
  const bool ok = lua_pcall(L, 1, 0, 0) == LUA_OK;
  self->is_quiet = was_quiet;
  self->is_recording = was_recording;
  talus_history_clear(store);
  if (ok) return 0;
  if (!set_pause(store, NULL)) talus_lua_raise(L);
  return lua_error(L);
}

// checkPause(store, pause): raises if that part of a decoded save is damaged.
static int native_check_pause(lua_State *L) {
  talus_heap *heap = talus_lua_check_store(L)->core.heap;
  talus_continuation *pause = talus_continuation_from_table(heap, talus_lua_check_decoded(L, 2));
  if (!pause) talus_lua_raise(L);
  talus_continuation_release(heap, pause);
  return 0;
}

void talus_lua_open_reopening(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"reopen", native_reopen}, {"checkPause", native_check_pause}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

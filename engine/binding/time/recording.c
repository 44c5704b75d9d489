// What lua/talus/recording.lua is built on.
#include "binding/time/time.h"
#include "core/history.h"

// setRecorder(store, recorder): it is called with each outermost action; and if that is about to
// commit, with nil and a list of the answers that policies gave. Starting one clears the history.
static int native_set_recorder(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "record", lua_isnoneornil(L, 2));
  lua_settop(L, 2);
  const talus_totals *totals = &self->core.totals;
  if (!lua_isnil(L, 2) && totals->next_forced < totals->forced_end) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "forced dice are not recorded; use them up, or force none, before recording");
  }
  self->is_recording = !lua_isnil(L, 2);
  if (self->is_recording) talus_history_clear(&self->core);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_RECORDER);
  return 0;
}

static int native_is_recording(lua_State *L) {
  lua_pushboolean(L, talus_lua_check_store(L)->is_recording);
  return 1;
}

void talus_lua_open_recording(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"setRecorder", native_set_recorder}, {"isRecording", native_is_recording}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

#include "cli/line.h"

#include "cli/platform.h"
#include "sim/trial.h"

// A signal handler can reach nothing else.
static lua_State *volatile interruptible;

static void stop(lua_State *L, lua_Debug *event) {
  (void)event;
  talus_guard_stop(L, "interrupted");
}

static void on_interrupt(int number) {
  (void)number;
  // As in Lua's own interpreter, this is all that is safe here.
  if (interruptible) lua_sethook(interruptible, stop, LUA_MASKCOUNT, 1);
}

// call(fn): as pcall, with the error as text. Ctrl-C is an error.
static int line_call(lua_State *L) {
  lua_pushcfunction(L, talus_trial_on_error);
  lua_insert(L, 1);
  const talus_interrupt_handler before = talus_platform_on_interrupt(on_interrupt);
  interruptible = L;
  const bool ok = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1) == LUA_OK;
  interruptible = NULL;
  talus_platform_on_interrupt(before);
  lua_sethook(L, NULL, 0, 0);
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, ok);
  lua_replace(L, 1);
  return lua_gettop(L);
}

int luaopen_talus_cli_line(lua_State *L) {
  lua_newtable(L);
  lua_pushcfunction(L, line_call);
  lua_setfield(L, -2, "call");
  talus_platform_push_line_editor(L);
  lua_setfield(L, -2, "edit");
  return 1;
}

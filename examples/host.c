// A C program that hosts Lua, with Talus built in.
//
//   cc host.c $(pkg-config --cflags --libs talus) -o host
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <talus.h>

static const char RULES[] = "local talus = require 'talus'\n"
                            "local Skills = require 'talus.rules.skills'\n"
                            "local store = talus.createStore { seed = 2, strict = true }\n"
                            "store:dispatch(Skills.actions.taskCheck { 1 })\n"
                            "return store:messages()[1].text";

int main(void) {
  lua_State *L = luaL_newstate();
  if (!L) return 1;
  luaL_openlibs(L);
  talus_preload(L);
  const int has_failed = luaL_dostring(L, RULES);
  // Talus's errors are tables, which this turns into text.
  fprintf(has_failed ? stderr : stdout, "%s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  return has_failed;
}

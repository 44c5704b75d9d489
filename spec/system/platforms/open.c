// Lua's own interpreter is compiled to call this in place of luaL_openlibs, which gives Node a Lua
// with Talus built in.
#include <lua.h>
#include <lualib.h>

#include "include/talus.h"

void open_with_talus(lua_State *L);

void open_with_talus(lua_State *L) {
  luaL_openlibs(L);
  talus_preload(L);
}

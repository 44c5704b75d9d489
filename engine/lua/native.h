// `talus.native`: the private module on which the Lua library is built.
#ifndef TALUS_NATIVE_H
#define TALUS_NATIVE_H

#include "include/talus.h"
#include "lua/runtime.h"

TALUS_API int luaopen_talus_native(lua_State *L);

// Each talus_lua_open_ function adds its part to the module, which is on top.
void talus_lua_open_dice(lua_State *L);
void talus_lua_open_lists(lua_State *L);

const char *talus_lua_why_not_roll(talus_mode mode);

#endif

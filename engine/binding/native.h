// `talus.native`: the private module on which the Lua library is built.
#ifndef TALUS_BINDING_NATIVE_H
#define TALUS_BINDING_NATIVE_H

#include "binding/runtime/runtime.h"
#include "include/talus.h"

TALUS_API int luaopen_talus_native(lua_State *L);

#endif

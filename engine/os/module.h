// `talus.os`: the private module that asks libuv about the machine.
#ifndef TALUS_OS_MODULE_H
#define TALUS_OS_MODULE_H

#include "include/talus.h"

TALUS_API int luaopen_talus_os(struct lua_State *L);

#endif

// `talus.os`: the private module for files, folders and facts about the machine, through libuv.
#ifndef TALUS_OS_MODULE_H
#define TALUS_OS_MODULE_H

#include "include/talus.h"

TALUS_API int luaopen_talus_os(struct lua_State *L);

#endif

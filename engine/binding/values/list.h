// Lists that must have no gaps: their length, and their sum.
#ifndef TALUS_BINDING_VALUES_LIST_H
#define TALUS_BINDING_VALUES_LIST_H

#include "binding/runtime/runtime.h"

// Gives the length of the list or view at that index, which is absolute; or raises.
lua_Integer talus_lua_check_list(lua_State *L, int list, const char *what);

void talus_lua_open_lists(lua_State *L);

#endif

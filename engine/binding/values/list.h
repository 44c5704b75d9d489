// Lists that must have no gaps: their length, and their sum.
#ifndef TALUS_BINDING_VALUES_LIST_H
#define TALUS_BINDING_VALUES_LIST_H

#include "binding/runtime/runtime.h"

void talus_lua_open_lists(lua_State *L);

#endif

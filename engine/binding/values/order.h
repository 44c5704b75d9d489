// The order of keys, extended to plain Lua tables: numbers, strings by bytes, booleans, the rest.
#ifndef TALUS_BINDING_VALUES_ORDER_H
#define TALUS_BINDING_VALUES_ORDER_H

#include "binding/runtime/runtime.h"

// Pushes the list of a plain table's keys, in that order. May raise.
void talus_lua_push_keys(lua_State *L, int table);

void talus_lua_open_order(lua_State *L);

#endif

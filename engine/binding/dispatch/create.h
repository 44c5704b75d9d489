// Making a store: its state, its routes and its closures; and its simplest methods.
#ifndef TALUS_BINDING_DISPATCH_CREATE_H
#define TALUS_BINDING_DISPATCH_CREATE_H

#include "binding/dispatch/store.h"

void talus_lua_open_stores(lua_State *L);

#endif

// talus.pluck, for a view.
#ifndef TALUS_BINDING_VALUES_PLUCK_H
#define TALUS_BINDING_VALUES_PLUCK_H

#include "binding/runtime/runtime.h"

void talus_lua_open_plucking(lua_State *L);

#endif

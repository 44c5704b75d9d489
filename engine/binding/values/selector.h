// Memoised selectors, and the guard under which they and other observers run.
#ifndef TALUS_BINDING_VALUES_SELECTOR_H
#define TALUS_BINDING_VALUES_SELECTOR_H

#include "binding/runtime/runtime.h"

void talus_lua_open_selectors(lua_State *L);

#endif

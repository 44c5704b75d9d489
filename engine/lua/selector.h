// Memoised selectors, and the guard under which they and other observers run.
#ifndef TALUS_SELECTOR_H
#define TALUS_SELECTOR_H

#include "lua/runtime.h"

void talus_lua_open_selectors(lua_State *L);

#endif

// Memoised selectors, and the guard under which they and other observers run.
#ifndef TALUS_SELECTOR_H
#define TALUS_SELECTOR_H

#include "lua/runtime.h"

// Pushes the cache for a store's state. It lasts for as long as the caller keeps it.
void talus_lua_new_selector_cache(lua_State *L, const talus_table *state);

void talus_lua_open_selectors(lua_State *L);

#endif

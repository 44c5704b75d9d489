// What lua/talus/random needs in order to branch once for each result of several draws.
#ifndef TALUS_BINDING_ODDS_MERGING_H
#define TALUS_BINDING_ODDS_MERGING_H

#include "binding/runtime/runtime.h"

void talus_lua_open_merging(lua_State *L);

#endif

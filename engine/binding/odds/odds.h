// What lua/talus/odds.lua is built on.
#ifndef TALUS_BINDING_ODDS_ODDS_H
#define TALUS_BINDING_ODDS_ODDS_H

#include "binding/runtime/runtime.h"

void talus_lua_open_odds(lua_State *L);

#endif

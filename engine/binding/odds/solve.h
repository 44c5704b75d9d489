// The solver and the search (engine/solver), as lua/talus/solve.lua and policies.lua call them.
#ifndef TALUS_BINDING_ODDS_SOLVE_H
#define TALUS_BINDING_ODDS_SOLVE_H

#include "binding/runtime/runtime.h"

void talus_lua_open_solver(lua_State *L);

#endif

// What Lua can do with the view of a grid, and `talus.grid`.
#ifndef TALUS_BINDING_VALUES_GRID_VIEW_H
#define TALUS_BINDING_VALUES_GRID_VIEW_H

#include "binding/values/view.h"

void talus_lua_open_grids(lua_State *L);

#endif

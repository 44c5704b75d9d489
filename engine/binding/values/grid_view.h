// What Lua can do with the view of a grid, and `talus.grid`.
#ifndef TALUS_BINDING_VALUES_GRID_VIEW_H
#define TALUS_BINDING_VALUES_GRID_VIEW_H

#include "binding/values/view.h"
#include "space/cells.h"

// The value at `index`, held (runtime/held.h). It raises unless a cell can hold it.
talus_value talus_lua_hold_cell(lua_State *L, const talus_view *view, int index);

// The point is in the grid. It raises unless the grid may be written now.
void talus_lua_write_cell(lua_State *L, const talus_view *view, talus_point at, talus_value value);

void talus_lua_open_grids(lua_State *L);

#endif

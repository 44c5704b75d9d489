// What Lua can do with the view of a grid, and `talus.grid`.
#ifndef TALUS_BINDING_VALUES_GRID_VIEW_H
#define TALUS_BINDING_VALUES_GRID_VIEW_H

#include "binding/values/view.h"
#include "space/cells.h"

// The value at `index`, held (runtime/held.h). It raises unless a cell can hold it.
talus_value talus_lua_hold_cell(lua_State *L, const talus_view *view, int index);

// Sets each of the cells, which are in the grid, to the same cell of `source`; or if that is NULL,
// to the value. It raises unless the grid may be written now.
void talus_lua_write_cell_set(lua_State *L, const talus_view *view, const talus_cells *cells,
                              const talus_grid *source, talus_value value);

void talus_lua_open_grids(lua_State *L);

#endif

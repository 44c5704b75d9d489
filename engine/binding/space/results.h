// What the functions of `talus.space` give to Lua: sets of cells, and distance maps. Each is all in
// its userdata, and refers to no grid. So it stays as it was made, and needs no finalizer.
#ifndef TALUS_BINDING_SPACE_RESULTS_H
#define TALUS_BINDING_SPACE_RESULTS_H

#include "binding/runtime/runtime.h"
#include "space/distances.h"

// Pushes an empty set.
talus_cells *talus_lua_new_cells(lua_State *L, talus_box box);

// Pushes a map for that box of that grid, which the caller fills.
talus_distances *talus_lua_new_distances(lua_State *L, talus_box box, const talus_grid *grid);

// The module is on top.
void talus_lua_open_cell_sets(lua_State *L);
void talus_lua_open_distance_maps(lua_State *L);

#endif

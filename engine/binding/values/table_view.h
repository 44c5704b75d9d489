// What Lua can do with the view of a table: index it, write it, measure it and iterate over it.
#ifndef TALUS_BINDING_VALUES_TABLE_VIEW_H
#define TALUS_BINDING_VALUES_TABLE_VIEW_H

#include "binding/values/view.h"

// For the views of grids too.
int talus_lua_finalize_view(lua_State *L);
void talus_lua_open_views(lua_State *L);

#endif

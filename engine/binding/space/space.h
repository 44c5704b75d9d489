// The functions of `talus.space`, and the world's selectors of who is where.
#ifndef TALUS_BINDING_SPACE_SPACE_H
#define TALUS_BINDING_SPACE_SPACE_H

#include "binding/runtime/runtime.h"

// Each sets its functions in the table on top.
void talus_lua_open_geometry(lua_State *L);
void talus_lua_open_pathfinding(lua_State *L);
void talus_lua_open_entity_queries(lua_State *L);

#endif

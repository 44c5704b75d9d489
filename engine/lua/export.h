// Giving the core's values to Lua. Each pushes one value, and may raise.
#ifndef TALUS_EXPORT_H
#define TALUS_EXPORT_H

#include "lua/runtime.h"

// A scalar as itself, and a node as its view.
void talus_lua_push_value(lua_State *L, talus_runtime *runtime, talus_value value);

// A deep copy in plain tables and loose grids. Within a dispatch it costs steps.
void talus_lua_push_copy(lua_State *L, talus_runtime *runtime, talus_value value);

// A node of a document that the caller keeps alive, in plain tables.
void talus_lua_push_json(lua_State *L, talus_runtime *runtime, const talus_json *node);

// Pushes nothing: charges the running dispatch, if there is one, for work on a grid.
void talus_lua_spend_on_cells(lua_State *L, talus_runtime *runtime, uint64_t cells);

// Frees the buffer. If `is_complete` is false, raises the error that cut it short.
void talus_lua_push_buffer(lua_State *L, talus_runtime *runtime, talus_buffer *buffer,
                           bool is_complete);

#endif

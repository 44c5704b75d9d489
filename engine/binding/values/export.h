// Giving the core's values to Lua. Each pushes one value, and may raise.
#ifndef TALUS_BINDING_VALUES_EXPORT_H
#define TALUS_BINDING_VALUES_EXPORT_H

#include "binding/runtime/runtime.h"

// A scalar as itself, and a node as its view.
void talus_lua_push_value(lua_State *L, talus_runtime *runtime, talus_value value);

// A deep copy in plain tables and loose grids. Within a dispatch it costs steps.
void talus_lua_push_copy(lua_State *L, talus_runtime *runtime, talus_value value);

// A node of a document that the caller keeps alive, in plain tables.
void talus_lua_push_json(lua_State *L, talus_runtime *runtime, const talus_json *node);

// These push nothing. They charge the running dispatch, if there is one, and may raise.
void talus_lua_spend(lua_State *L, talus_runtime *runtime, uint64_t steps);
// For visiting each element of a table. A short one is free, so that lua/talus/compiled.lua can add
// it up without calling C.
static inline void talus_lua_spend_on_elements(lua_State *L, uint64_t count) {
  if (count > 64) talus_lua_spend(L, talus_lua_runtime(L), count);
}
void talus_lua_spend_on_cells(lua_State *L, talus_runtime *runtime, uint64_t cells);

// Frees the buffer. If `is_complete` is false, raises the error that cut it short.
void talus_lua_push_buffer(lua_State *L, talus_runtime *runtime, talus_buffer *buffer,
                           bool is_complete);

#endif

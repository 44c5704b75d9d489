// Lua modules compiled into a program. tools/embed.lua writes the lists.
#ifndef TALUS_BINDING_EMBEDDED_H
#define TALUS_BINDING_EMBEDDED_H

#include "binding/runtime/compat.h"

// A list ends with a NULL name.
typedef struct {
  const char *name, *chunk_name;
  const unsigned char *source;
  size_t length;
} talus_embedded;

extern const talus_embedded talus_embedded_library[];

// Each is compiled when it is first required.
void talus_lua_preload_embedded(lua_State *L, const talus_embedded *modules);

void talus_lua_preload_function(lua_State *L, const char *name, lua_CFunction open);

#endif

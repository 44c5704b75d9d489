// Lua modules compiled into a program. tools/embed.lua writes the lists.
#ifndef TALUS_BINDING_EMBEDDED_H
#define TALUS_BINDING_EMBEDDED_H

#include "binding/runtime/compat.h"

// A list ends with a NULL name.
typedef struct {
  const char *name, *chunk_name;
  const unsigned char *source, *bytecode;
  size_t source_size, bytecode_size;
} talus_embedded;

// Compiling the source would be half of the time that the program takes to start. The bytecode is
// that of the Lua which ran the build, and a page's download is kept small.
#if LUA_VERSION_NUM == 504 && !defined(__EMSCRIPTEN__)
#define TALUS_EMBEDS_BYTECODE 1
#define TALUS_EMBEDDED(name, chunk_name, source, bytecode)                                         \
  { name, chunk_name, source, bytecode, sizeof(source), sizeof(bytecode) }
#else
#define TALUS_EMBEDS_BYTECODE 0
#define TALUS_EMBEDDED(name, chunk_name, source, bytecode)                                         \
  { name, chunk_name, source, NULL, sizeof(source), 0 }
#endif

extern const talus_embedded talus_embedded_library[];

// Each is loaded when it is first required.
void talus_lua_preload_embedded(lua_State *L, const talus_embedded *modules);

void talus_lua_preload_function(lua_State *L, const char *name, lua_CFunction open);

#endif

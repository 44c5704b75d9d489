#include "binding/embedded.h"
#include "binding/native.h"
#include "os/module.h"

// Pops the loader.
static void set_loader(lua_State *L, const char *name) {
  lua_getglobal(L, "package");
  (void)lua_getfield(L, -1, "preload");
  lua_pushvalue(L, -3);
  lua_setfield(L, -2, name);
  lua_pop(L, 3);
}

static int load_embedded(lua_State *L) {
  const talus_embedded *module = lua_touserdata(L, lua_upvalueindex(1));
  const char *name = module->chunk_name;
  // Lua refuses bytecode from a machine with another byte order, or with other sizes of number.
  const bool is_loaded =
      (module->bytecode &&
       luaL_loadbuffer(L, (const char *)module->bytecode, module->bytecode_size, name) == LUA_OK) ||
      luaL_loadbuffer(L, (const char *)module->source, module->source_size, name) == LUA_OK;
  if (!is_loaded) return lua_error(L);
  lua_pushstring(L, module->name);
  lua_call(L, 1, 1);
  return 1;
}

void talus_lua_preload_embedded(lua_State *L, const talus_embedded *modules) {
  for (; modules->name; modules++) {
    lua_pushlightuserdata(L, (void *)modules);
    lua_pushcclosure(L, load_embedded, 1);
    set_loader(L, modules->name);
  }
}

void talus_lua_preload_function(lua_State *L, const char *name, lua_CFunction open) {
  lua_pushcfunction(L, open);
  set_loader(L, name);
}

void talus_preload(lua_State *L) {
  luaL_checkstack(L, 4, "preloading Talus");
  talus_lua_preload_function(L, "talus.native", luaopen_talus_native);
#ifndef __EMSCRIPTEN__ // libuv does not run in a browser.
  talus_lua_preload_function(L, "talus.os", luaopen_talus_os);
#endif
  talus_lua_preload_embedded(L, talus_embedded_library);
}

// Runs starve.lua in a C host whose allocator, which serves both Lua and the core, can fail.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#include "binding/runtime/runtime.h"
#include "include/talus.h"

typedef struct {
  size_t bytes;
  lua_Integer until_failure, failures_left, failures;
} allocator;

static void *allocate(void *host, void *block, size_t old_size, size_t new_size) {
  allocator *a = host;
  if (!block) old_size = 0;
  if (!new_size) {
    a->bytes -= old_size;
    free(block);
    return NULL;
  }
  if (--a->until_failure <= 0 && a->failures < a->failures_left) {
    a->failures++;
    return NULL;
  }
  void *resized = realloc(block, new_size);
  if (resized) a->bytes += new_size - old_size;
  return resized;
}

// starve(first, count, fn): calls it with so many allocations failing, from that one on. Gives
// whether any did, and then as pcall.
static int starve(lua_State *L) {
  allocator *a;
  lua_getallocf(L, (void **)&a);
  talus_heap_close(&talus_lua_find_runtime(L)->heap); // A spare block would never fail.
  *a = (allocator){a->bytes, luaL_checkinteger(L, 1), luaL_checkinteger(L, 2), 0};
  bool ok = lua_pcall(L, 0, 1, 0) == LUA_OK;
  a->failures_left = 0;
  lua_pushboolean(L, a->failures > 0);
  lua_pushboolean(L, ok);
  lua_pushvalue(L, -3);
  return 3;
}

int main(void) {
  allocator a = {0};
  lua_State *L = lua_newstate(allocate, &a);
  luaL_openlibs(L);
  talus_preload(L);
  lua_register(L, "starve", starve);
  const char *complaint = lua_gettop(L) ? "talus_preload changed the stack" : NULL;
  if (luaL_dofile(L, "spec/engine/starve.lua")) complaint = luaL_tolstring(L, -1, NULL);
  if (complaint) fprintf(stderr, "%s\n", complaint);
  lua_close(L);
  if (a.bytes) fprintf(stderr, "%zu bytes were leaked\n", a.bytes);
  return complaint || a.bytes;
}

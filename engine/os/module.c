#include "os/module.h"

#include <uv.h>

#include "lua/compat.h"

// Those that this process may use.
static int os_cores(lua_State *L) {
#if UV_VERSION_HEX >= 0x012C00
  lua_pushinteger(L, uv_available_parallelism());
#else
  uv_cpu_info_t *cores;
  int count = 1;
  if (!uv_cpu_info(&cores, &count)) uv_free_cpu_info(cores, count);
  lua_pushinteger(L, count > 0 ? count : 1);
#endif
  return 1;
}

// isTerminal(descriptor)
static int os_is_terminal(lua_State *L) {
  lua_pushboolean(L, uv_guess_handle((uv_file)luaL_checkinteger(L, 1)) == UV_TTY);
  return 1;
}

static int os_random_seed(lua_State *L) {
  uint32_t seed;
  int status = uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
  if (status) return luaL_error(L, "the system has no randomness to give: %s", uv_strerror(status));
  lua_pushinteger(L, seed);
  return 1;
}

int luaopen_talus_os(lua_State *L) {
  static const luaL_Reg functions[] = {{"cores", os_cores},
                                       {"isTerminal", os_is_terminal},
                                       {"randomSeed", os_random_seed},
                                       {NULL, NULL}};
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}

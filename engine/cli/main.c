// The talus program: a Lua state with everything built in, which runs main.lua.
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "binding/embedded.h"
#include "cli/line.h"
#include "cli/platform.h"
#include "cli/process.h"
#include "cli/unicode.h"
#include "sim/module.h"
#include "sim/trial.h"

extern const talus_embedded talus_embedded_cli[];

// `talus.cli.library`: the library's sources, by path.
static int open_library(lua_State *L) {
  lua_newtable(L);
  for (const talus_embedded *module = talus_embedded_library; module->name; module++) {
    lua_pushlstring(L, (const char *)module->source, module->source_size);
    lua_setfield(L, -2, module->chunk_name + 1);
  }
  return 1;
}

// start(argc, argv): returns the exit code.
static int start(lua_State *L) {
  int count = (int)lua_tointeger(L, 1);
  char **words = lua_touserdata(L, 2);
  lua_pushcfunction(L, talus_trial_open_state);
  lua_call(L, 0, 0);
  talus_platform_open(L);
  talus_lua_preload_embedded(L, talus_embedded_cli);
  talus_lua_preload_function(L, "talus.sim.runner", luaopen_talus_sim_runner);
  talus_lua_preload_function(L, "talus.cli.line", luaopen_talus_cli_line);
  talus_lua_preload_function(L, "talus.cli.process", luaopen_talus_cli_process);
  talus_lua_preload_function(L, "talus.cli.unicode", luaopen_talus_cli_unicode);
  talus_lua_preload_function(L, "talus.cli.library", open_library);

  lua_getglobal(L, "require");
  lua_pushliteral(L, "talus.cli.main");
  lua_call(L, 1, 1);
  lua_createtable(L, count, 1);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, words[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

// Talus's errors are tables, and one is raised as the library loads if its declarations are wrong.
static int error_to_text(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  return 1;
}

// Output that was lost is a failure. This runs at exit, since a script may end by `os.exit`.
static void check_output(void) {
  if (!fflush(stdout) && !ferror(stdout)) return;
  fputs("talus: can't write to standard output\n", stderr);
  fflush(NULL); // _Exit would not write out a script's other files.
  _Exit(1);
}

int main(int argc, char **argv) {
  const int status = talus_platform_start();
  if (status) {
    fprintf(stderr, "talus: a standard stream is closed, and /dev/null can't take its place: %s\n",
            uv_strerror(status));
    return 1;
  }
  atexit(check_output);
  lua_State *L = luaL_newstate();
  if (!L) {
    fputs("talus: out of memory\n", stderr);
    return 1;
  }
  lua_pushcfunction(L, error_to_text);
  lua_pushcfunction(L, start);
  lua_pushinteger(L, argc);
  lua_pushlightuserdata(L, (void *)argv);
  int code = 1;
  if (lua_pcall(L, 2, 1, 1) == LUA_OK) {
    code = (int)lua_tointeger(L, -1);
  } else {
    fprintf(stderr, "talus: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "internal error");
  }
  lua_close(L);
  return code;
}

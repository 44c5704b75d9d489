// libFuzzer's way into one of spec/fuzz/targets, which TALUS_FUZZ_TARGET names.
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "binding/embedded.h"
#include "cli/unicode.h"
#include "sim/module.h"
#include "sim/trial.h"

extern const talus_embedded talus_embedded_cli[];

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

// What stays on the stack.
enum { RUN = 1, MUTATE };

static lua_State *L;

static void insist(int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
  abort();
}

// So that whatever is still allocated is a leak.
static void close_lua(void) {
  lua_close(L);
}

int LLVMFuzzerInitialize(const int *count, char ***words) {
  L = luaL_newstate();
  lua_pushcfunction(L, talus_trial_open_state);
  insist(lua_pcall(L, 0, 0, 0));
  talus_lua_preload_embedded(L, talus_embedded_cli);
  talus_lua_preload_function(L, "talus.sim.runner", luaopen_talus_sim_runner);
  talus_lua_preload_function(L, "talus.cli.unicode", luaopen_talus_cli_unicode);
  insist(luaL_loadfile(L, "spec/fuzz/start.lua"));
  lua_pushstring(L, getenv("TALUS_FUZZ_TARGET"));
  lua_pushstring(L, (*words)[*count - 1]);
  insist(lua_pcall(L, 2, MUTATE, 0));
  return atexit(close_lua);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  lua_pushvalue(L, RUN);
  lua_pushlstring(L, (const char *)data, size);
  insist(lua_pcall(L, 1, 0, 0));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  lua_pushvalue(L, MUTATE);
  lua_pushlstring(L, (const char *)data, size);
  lua_pushinteger(L, seed);
  insist(lua_pcall(L, 2, 1, 0));
  size_t length;
  const char *mutant = lua_tolstring(L, -1, &length);
  if (mutant && length <= room) {
    memcpy(data, mutant, length);
  } else {
    length = LLVMFuzzerMutate(data, size, room);
  }
  lua_pop(L, 1);
  return length;
}

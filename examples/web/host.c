// A host for WebAssembly, with Talus built in. page.js calls `run`.
#include <lauxlib.h>
#include <lualib.h>
#include <talus.h>

// A page has one thread, so a loop that never ends must be stopped.
enum { MOST_INSTRUCTIONS = 200 * 1000 * 1000 };

// Gives JSON: the odds that the rule returns as `rows`, or else an `error`.
static const char RUNNER[] =
    "local talus = require 'talus'\n"
    "local isDone, rows = pcall(function(source)\n"
    "  local odds, rows = assert(load(source, '=rule', 't'))(), {}\n"
    "  assert(type(odds) == 'table' and odds.values, 'end with: return store:odds(...)')\n"
    "  for i, value in ipairs(odds.values) do\n"
    "    local label = type(value) == 'number' and talus.formatNumber(value) or tostring(value)\n"
    "    rows[i] = { label = label, p = odds.p[value] }\n"
    "  end\n"
    "  return rows\n"
    "end, ...)\n"
    "debug.sethook()\n"
    "return talus.json.encode(isDone and { rows = rows } or { error = tostring(rows) })";

static void stop(lua_State *L, lua_Debug *event) {
  (void)event;
  luaL_error(L, "stopped; look for a loop that never ends");
}

// The text lasts until the next call.
const char *run(const char *source) {
  static lua_State *L;
  if (L) lua_close(L);
  L = luaL_newstate();
  if (!L) return "{\"error\": \"out of memory\"}";
  luaL_openlibs(L);
  talus_preload(L);
  lua_sethook(L, stop, LUA_MASKCOUNT, MOST_INSTRUCTIONS);
  luaL_loadstring(L, RUNNER);
  lua_pushstring(L, source);
  return lua_pcall(L, 1, 1, 0) == LUA_OK ? lua_tostring(L, -1)
                                         : "{\"error\": \"the result can't be shown\"}";
}

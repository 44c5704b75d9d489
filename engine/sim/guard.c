#include "sim/guard.h"

#include <string.h>

#include "binding/embedded.h"
#include "binding/runtime/runtime.h"
#include "core/guess.h"
#include "core/number.h"

enum { INSTRUCTIONS_BETWEEN_CHECKS = 1000 };

// One for each Lua state. Its user value says where a guard last stopped the code.
typedef struct {
  talus_guard *guard;         // Of the running call; or NULL.
  uint64_t most_instructions; // Of the last call, for finalizers that run outside any.
  bool has_new_finalizers;
  bool has_runaway_finalizer; // Outside any call. The next call fails, and no other is run.
} guard_state;

static const char state_key = 0;

// Every coroutine inherits the main thread's extra space.
static guard_state *state_of(lua_State *L) {
  return *(guard_state **)lua_getextraspace(L);
}

void talus_guard_stop(lua_State *L, const char *reason) {
  // A message handler is left to finish, since stopping it would hide where the error was.
  lua_Debug call;
  if (lua_getstack(L, 0, &call) && lua_getinfo(L, "S", &call) &&
      !strcmp(call.source, "@talus/sim/failure.lua"))
    return;
  luaL_where(L, 0);
  lua_pushstring(L, reason);
  lua_concat(L, 2);
  lua_error(L);
}

// Returns the count that the latest instructions belong to.
static uint64_t count_instructions(lua_State *L, talus_guard *guard) {
  const talus_runtime *runtime = talus_lua_find_runtime(L);
  const uint64_t count = (uint64_t)lua_gethookcount(L);
  if (!runtime || !runtime->bot_depth) return guard->instructions += count;
  if (guard->bot_round != runtime->bot_rounds) guard->bot_instructions = 0;
  guard->bot_round = runtime->bot_rounds;
  return guard->bot_instructions += count;
}

static bool is_wanted(const talus_guard *guard) {
  return !guard->last_wanted ||
         guard->trial <= atomic_load_explicit(guard->last_wanted, memory_order_relaxed);
}

static void check_guard(lua_State *L, lua_Debug *event) {
  (void)event;
  talus_guard *guard = state_of(L)->guard;
  if (!guard) return;
  const uint64_t instructions = count_instructions(L, guard);
  if (instructions > guard->highest_count) guard->highest_count = instructions;
  if (is_wanted(guard) && !guard->has_stopped && instructions < guard->most_instructions) return;
  // From now on at every instruction, so that a pcall in a loop can't swallow the error.
  lua_sethook(L, check_guard, LUA_MASKCOUNT, 1);
  const talus_hint reason =
      talus_hint_of("stopped after %s Lua instructions; look for a loop that never ends, or raise "
                    "--max-instructions",
                    talus_numeral_of((double)guard->most_instructions).text);
  if (!guard->has_stopped) {
    guard->has_stopped = true;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
    luaL_where(L, 0);
    lua_pushstring(L, reason.text);
    lua_concat(L, 2);
    lua_setuservalue(L, -2);
    lua_pop(L, 1);
  }
  talus_guard_stop(L, reason.text);
}

// Lua allows a signal handler to set a hook.
static void end_grace(talus_guard *guard) {
  lua_State *L = atomic_exchange(&guard->uncounted, NULL);
  if (!L) return;
  lua_sethook(L, check_guard, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
  guard->uncounted_time = talus_grace_used(&guard->grace);
}

void talus_guard_watch(talus_guard *guard) {
  if (guard->uncounted &&
      (!is_wanted(guard) || talus_grace_used(&guard->grace) > guard->grace.length))
    end_grace(guard);
}

static bool call_with_grace(lua_State *L, talus_guard *guard, int arguments, int results,
                            int handler) {
  atomic_store_explicit(&guard->uncounted, L, memory_order_release);
  const bool ok = lua_pcall(L, arguments, results, handler) == LUA_OK;
  const bool was_counted = !atomic_exchange(&guard->uncounted, NULL);
  const uint64_t whole = talus_grace_end_trial(&guard->grace);
  if (!was_counted) atomic_store_explicit(&guard->uncounted_time, whole, memory_order_relaxed);
  return ok;
}

static void judge_grace(talus_guard *guard) {
  const uint64_t most = guard->highest_count + talus_instructions_in(guard->uncounted_time);
  guard->is_in_doubt = most >= guard->most_instructions && is_wanted(guard);
  // Later calls are likely to be as long, and should not be made twice.
  if (guard->is_in_doubt) guard->grace.length = 0;
}

static bool call_counted(lua_State *L, int arguments, int results, int handler) {
  lua_sethook(L, check_guard, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
  return lua_pcall(L, arguments, results, handler) == LUA_OK;
}

bool talus_guard_call(lua_State *L, talus_guard *guard, int arguments, int results, int handler) {
  guard_state *state = state_of(L);
  const int base = lua_gettop(L) - arguments - 1;
  guard->instructions = guard->highest_count = 0;
  guard->has_stopped = guard->is_in_doubt = false;
  state->guard = guard;
  state->most_instructions = guard->most_instructions;
  const bool ok = guard->grace.length ? call_with_grace(L, guard, arguments, results, handler)
                                      : call_counted(L, arguments, results, handler);
  lua_sethook(L, NULL, 0, 0);
  if (ok && state->has_new_finalizers) {
    state->has_new_finalizers = false;
    lua_gc(L, LUA_GCCOLLECT);
  }
  state->guard = NULL;
  if (guard->grace.length) judge_grace(guard);
  // The error of a coroutine or a finalizer may never have reached the call.
  if (!ok || !(guard->has_stopped || state->has_runaway_finalizer)) return ok;
  lua_settop(L, base);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
  lua_getuservalue(L, -1);
  lua_replace(L, -2);
  return false;
}

// The upvalue is the scenario's handler.
static int handle_unless_stopped(lua_State *L) {
  const talus_guard *guard = state_of(L)->guard;
  lua_settop(L, 1);
  if (guard && guard->has_stopped) return 1;
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

// The upvalue is Lua's own.
static int guarded_xpcall(lua_State *L) {
  if (lua_isfunction(L, 2)) {
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, handle_unless_stopped, 1);
    lua_replace(L, 2);
  }
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

// The upvalues of `setmetatable` and of a proxy's finalizer. A proxy is a userdata that is
// finalized in place of a table, which is its user value. They are kept by that table, which is a
// weak key.
#define PROXIES lua_upvalueindex(1)
#define PROXY_METATABLE lua_upvalueindex(2)
#define LUAS_SETMETATABLE lua_upvalueindex(3)

static int finalize_proxy(lua_State *L) {
  enum { TABLE = 2 };
  guard_state *state = state_of(L);
  lua_getuservalue(L, 1);
  lua_pushvalue(L, TABLE);
  lua_pushnil(L);
  lua_rawset(L, PROXIES);
  lua_State *thread = lua_newthread(L);
  if (state->has_runaway_finalizer || luaL_getmetafield(L, TABLE, "__gc") == LUA_TNIL) return 0;
  lua_pushvalue(L, TABLE);
  lua_xmove(L, thread, 2);

  talus_guard *outer = state->guard, own = {.most_instructions = state->most_instructions};
  talus_guard *guard = state->guard = outer ? outer : &own;
  lua_sethook(thread, check_guard, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
  int count;
  if (!guard->has_stopped) lua_resume(thread, L, 1, &count);
  state->guard = outer;
  state->has_runaway_finalizer = own.has_stopped;
  return 0;
}

static void add_proxy(lua_State *L) {
  lua_pushvalue(L, 1);
  if (lua_rawget(L, PROXIES) != LUA_TNIL) return;
  lua_pushvalue(L, 1);
  lua_newuserdatauv(L, 0, 1);
  lua_pushvalue(L, 1);
  lua_setuservalue(L, -2);
  lua_pushvalue(L, PROXY_METATABLE);
  lua_setmetatable(L, -2);
  lua_rawset(L, PROXIES);
  state_of(L)->has_new_finalizers = true;
}

static int guarded_setmetatable(lua_State *L) {
  enum { METATABLE = 2, GC_KEY, FINALIZER };
  if (lua_istable(L, 1) && lua_istable(L, METATABLE)) {
    lua_settop(L, METATABLE);
    lua_pushliteral(L, "__gc");
    lua_pushvalue(L, GC_KEY);
    lua_rawget(L, METATABLE);
    if (!lua_isnil(L, FINALIZER) && luaL_getmetafield(L, 1, "__metatable") == LUA_TNIL) {
      add_proxy(L);
      // Lua marks a table for finalizing only if its new metatable has a __gc at that moment.
      lua_pushvalue(L, GC_KEY);
      lua_pushnil(L);
      lua_rawset(L, METATABLE);
      lua_pushvalue(L, METATABLE);
      lua_setmetatable(L, 1);
      lua_settop(L, FINALIZER);
      lua_rawset(L, METATABLE);
      lua_settop(L, 1);
      return 1;
    }
  }
  return lua_tocfunction(L, LUAS_SETMETATABLE)(L);
}

// The upvalue is Lua's `coroutine.create` or `coroutine.wrap`.
static int make_guarded_coroutine(lua_State *L) {
  if (state_of(L)->guard) end_grace(state_of(L)->guard);
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static void guard_coroutines(lua_State *L, const char *maker) {
  lua_getglobal(L, "coroutine");
  lua_getfield(L, -1, maker);
  lua_pushcclosure(L, make_guarded_coroutine, 1);
  lua_setfield(L, -2, maker);
}

static int install(lua_State *L) {
  lua_getglobal(L, "xpcall");
  if (lua_tocfunction(L, -1) == guarded_xpcall) return 0;
  lua_pushcclosure(L, guarded_xpcall, 1);
  lua_setglobal(L, "xpcall");
  guard_coroutines(L, "create");
  guard_coroutines(L, "wrap");

  talus_lua_new_weak_table(L, "k");
  lua_newtable(L);
  lua_pushvalue(L, -2);
  lua_pushcclosure(L, finalize_proxy, 1);
  lua_setfield(L, -2, "__gc");
  lua_getglobal(L, "setmetatable");
  lua_pushcclosure(L, guarded_setmetatable, 3);
  lua_setglobal(L, "setmetatable");
  return 0;
}

static int open_module(lua_State *L) {
  lua_pushcfunction(L, install);
  return 1;
}

void talus_guard_open(lua_State *L) {
  guard_state *state = lua_newuserdatauv(L, sizeof *state, 1);
  *state = (guard_state){.most_instructions = UINT64_MAX};
  lua_rawsetp(L, LUA_REGISTRYINDEX, &state_key);
  *(guard_state **)lua_getextraspace(L) = state;
  talus_lua_preload_function(L, "talus.sim.guard", open_module);
}

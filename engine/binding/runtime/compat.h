// Every difference between the versions of Lua. The rest of the binding is written for 5.4.
//
// The part for 5.1 calls only what stock 5.1 has. LuaJIT has all of that, so a module that was
// built for either one loads in both.
#ifndef TALUS_BINDING_RUNTIME_COMPAT_H
#define TALUS_BINDING_RUNTIME_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#include "core/value.h"

static inline void *talus_lua_new_userdata(lua_State *L, size_t size, bool has_user_value) {
#if LUA_VERSION_NUM >= 504
  return lua_newuserdatauv(L, size, has_user_value);
#else
  (void)has_user_value;
  return lua_newuserdata(L, size);
#endif
}

// Has the collector work as if Lua had allocated so many bytes, unless the host has stopped it.
static inline void talus_lua_step_collector(lua_State *L, size_t bytes) {
  enum { IS_RUNNING = 9 }; // LUA_GCISRUNNING, which stock 5.1 answers with -1.
#if LUA_VERSION_NUM == 505
  if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, bytes);
#else
  const int is_running = lua_gc(L, IS_RUNNING, 0);
  if (is_running == 1) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
  if (is_running < 0 && LUA_VERSION_NUM == 501) {
    // A step would restart a stopped collector. Garbage of that size does not.
    talus_lua_new_userdata(L, bytes, false);
    lua_pop(L, 1);
  }
#endif
}

#if LUA_VERSION_NUM >= 503 && LUA_VERSION_NUM <= 505

// A whole number is an integer.
static inline void talus_lua_push_number(lua_State *L, double number) {
  if (talus_is_whole(number)) {
    lua_pushinteger(L, (lua_Integer)number);
  } else {
    lua_pushnumber(L, number);
  }
}

// False if the number at `index` can't be stored.
static inline bool talus_lua_to_storable(lua_State *L, int index, double *number) {
  *number = lua_tonumber(L, index);
  // The integer 2^53 + 1 has just been rounded to 2^53.
  bool is_at_limit = *number == (double)TALUS_MAX_WHOLE || *number == -(double)TALUS_MAX_WHOLE;
  return is_at_limit ? lua_tointeger(L, index) == (lua_Integer)*number : talus_is_storable(*number);
}

#elif LUA_VERSION_NUM == 501

static inline void talus_lua_push_number(lua_State *L, double number) {
  lua_pushnumber(L, number);
}

static inline bool talus_lua_to_storable(lua_State *L, int index, double *number) {
  *number = lua_tonumber(L, index);
  return talus_is_storable(*number);
}

static inline int lua_absindex(lua_State *L, int index) {
  return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

static inline int lua_isinteger(lua_State *L, int index) {
  (void)L;
  (void)index;
  return 0;
}

// In 5.4 these return the type of what they push.
#define lua_getfield(L, index, name) ((lua_getfield)(L, index, name), lua_type(L, -1))
#define lua_rawget(L, index) ((lua_rawget)(L, index), lua_type(L, -1))
#define lua_rawgeti(L, index, n) ((lua_rawgeti)(L, index, (int)(n)), lua_type(L, -1))
#define lua_rawseti(L, index, n) (lua_rawseti)(L, index, (int)(n))

static inline int lua_rawgetp(lua_State *L, int index, const void *key) {
  index = lua_absindex(L, index);
  lua_pushlightuserdata(L, (void *)key);
  return lua_rawget(L, index);
}

static inline void lua_rawsetp(lua_State *L, int index, const void *key) {
  index = lua_absindex(L, index);
  lua_pushlightuserdata(L, (void *)key);
  lua_insert(L, -2);
  lua_rawset(L, index);
}

static inline int lua_geti(lua_State *L, int index, lua_Integer n) {
  index = lua_absindex(L, index);
  lua_pushinteger(L, n);
  lua_gettable(L, index);
  return lua_type(L, -1);
}

static inline void talus_lua_copy(lua_State *L, int from, int to) {
  to = lua_absindex(L, to);
  lua_pushvalue(L, from);
  lua_replace(L, to);
}

#define lua_copy talus_lua_copy
// A lua_Integer of 5.1 has only 32 bits in WebAssembly.
#define lua_pushinteger(L, n) lua_pushnumber(L, (lua_Number)(n))
#define lua_rawlen lua_objlen

// 5.1 has no such check, but a module built for it needs symbols that no later Lua has.
#define luaL_checkversion(L) ((void)(L))

// Only a table will do, and until one is set it is shared with other userdata.
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv

#ifndef LUA_OK
#define LUA_OK 0
#endif

#else
#error "Talus needs Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT"
#endif

#endif

// Every difference between Lua 5.4 and LuaJIT. The rest of the binding is written for 5.4.
#ifndef TALUS_BINDING_RUNTIME_COMPAT_H
#define TALUS_BINDING_RUNTIME_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#include "core/value.h"

#if LUA_VERSION_NUM == 504

static inline void *talus_lua_new_userdata(lua_State *L, size_t size, bool has_user_value) {
  return lua_newuserdatauv(L, size, has_user_value);
}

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

static inline void *talus_lua_new_userdata(lua_State *L, size_t size, bool has_user_value) {
  (void)has_user_value;
  return lua_newuserdata(L, size);
}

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

#define lua_rawlen lua_objlen

// LuaJIT has no such check, but a module built for it needs symbols that no other Lua has.
#define luaL_checkversion(L) ((void)(L))

// Only a table will do, and until one is set it is shared with other userdata.
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv

#ifndef LUA_OK
#define LUA_OK 0
#endif

#else
#error "Talus needs Lua 5.4 or LuaJIT"
#endif

#endif

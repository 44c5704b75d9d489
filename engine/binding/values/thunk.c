#include "binding/values/thunk.h"

#include <string.h>

#include "binding/values/arguments.h"

int talus_lua_push_thunk_arguments(lua_State *L, int thunk) {
  (void)lua_rawgeti(L, thunk, TALUS_THUNK_ARGUMENT_COUNT);
  lua_Integer count = lua_tointeger(L, -1);
  lua_pop(L, 1);
  int pushed = 0;
  for (; pushed < count && pushed < TALUS_MOST_THUNK_ARGUMENTS; pushed++) {
    (void)lua_rawgeti(L, thunk, TALUS_THUNK_ARGUMENTS + pushed);
  }
  return pushed;
}

// thunk(type, fn, ...)
static int native_thunk(lua_State *L) {
  int count = lua_gettop(L) - 2;
  if (lua_type(L, 1) != LUA_TSTRING)
    talus_lua_refuse(L, 1, TALUS_INVALID_ARGUMENT, "a thunk's type", "a string");
  if (!lua_isfunction(L, 2))
    talus_lua_refuse(L, 2, TALUS_INVALID_ARGUMENT, "a thunk's body", "a function");
  if (count > TALUS_MOST_THUNK_ARGUMENTS) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "a thunk carries at most %d arguments; put them in a table",
                   TALUS_MOST_THUNK_ARGUMENTS);
  }
  lua_createtable(L, TALUS_THUNK_ARGUMENT_COUNT + count, 0);
  lua_pushvalue(L, TALUS_OWN_UPVALUE(1));
  lua_setmetatable(L, -2);
  lua_insert(L, 1);
  for (int i = count; i > 0; i--) lua_rawseti(L, 1, TALUS_THUNK_ARGUMENT_COUNT + i);
  lua_pushinteger(L, count);
  lua_rawseti(L, 1, TALUS_THUNK_ARGUMENT_COUNT);
  lua_rawseti(L, 1, TALUS_THUNK_FUNCTION);
  lua_rawseti(L, 1, TALUS_THUNK_TYPE);
  return 1;
}

// thunk(dispatch, getState)
static int thunk_call(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 3);
  (void)lua_rawgeti(L, 1, TALUS_THUNK_FUNCTION);
  lua_insert(L, 2);
  lua_call(L, 2 + talus_lua_push_thunk_arguments(L, 1), LUA_MULTRET);
  return lua_gettop(L) - 1;
}

static int thunk_index(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  if (lua_type(L, 2) != LUA_TSTRING || strcmp(lua_tostring(L, 2), "type") != 0) return 0;
  (void)lua_rawgeti(L, 1, TALUS_THUNK_TYPE);
  return 1;
}

static int thunk_tostring(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushliteral(L, "thunk ");
  (void)lua_rawgeti(L, 1, TALUS_THUNK_TYPE);
  lua_concat(L, 2);
  return 1;
}

static int native_is_thunk(lua_State *L) {
  lua_pushboolean(L, lua_istable(L, 1) && lua_getmetatable(L, 1) &&
                         lua_topointer(L, -1) == talus_lua_runtime(L)->thunk_metatable);
  return 1;
}

void talus_lua_open_thunks(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__call", thunk_call},
                                         {"__index", thunk_index},
                                         {"__tostring", thunk_tostring},
                                         {NULL, NULL}};
  static const luaL_Reg functions[] = {{"isThunk", native_is_thunk}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  lua_newtable(L);
  talus_lua_set_functions(L, metamethods);
  talus_lua_runtime(L)->thunk_metatable = lua_topointer(L, -1);
  talus_lua_push_function(L, native_thunk, 1);
  lua_setfield(L, -2, "thunk");
}

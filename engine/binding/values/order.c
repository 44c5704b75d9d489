#include "binding/values/order.h"
#include "binding/values/export.h"

#include <stdlib.h>

// All that a value is ordered by. The bytes belong to Lua.
typedef struct {
  int rank;
  double number;
  lua_Integer integer; // Tells apart those that are one double.
  const char *bytes;
  size_t length;
  lua_Integer position; // In the list that is being sorted.
} sortable;

static sortable sortable_at(lua_State *L, int index) {
  sortable value = {.rank = lua_type(L, index), .bytes = ""};
  if (value.rank == LUA_TNUMBER) {
    value.rank = -3;
    value.number = lua_tonumber(L, index);
    value.integer = lua_tointeger(L, index);
  } else if (value.rank == LUA_TSTRING) {
    value.rank = -2;
    value.bytes = lua_tolstring(L, index, &value.length);
  } else if (value.rank == LUA_TBOOLEAN) {
    value.rank = -1;
    value.number = lua_toboolean(L, index);
  }
  return value;
}

static int compare(const void *left, const void *right) {
  const sortable *a = left, *b = right;
  if (a->rank != b->rank) return a->rank - b->rank;
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  if (a->integer != b->integer) return a->integer < b->integer ? -1 : 1;
  return talus_bytes_compare(a->bytes, a->length, b->bytes, b->length);
}

void talus_lua_push_keys(lua_State *L, int table) {
  size_t count = 0;
  lua_newtable(L);
  int unsorted = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, unsorted, (lua_Integer)++count);
  }
  sortable *keys = talus_lua_new_userdata(L, count * sizeof *keys, false);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, unsorted, (lua_Integer)i + 1);
    keys[i] = sortable_at(L, -1);
    keys[i].position = (lua_Integer)i + 1;
    lua_pop(L, 1);
  }
  qsort(keys, count, sizeof *keys, compare);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, unsorted, keys[i].position);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_replace(L, unsorted);
  lua_pop(L, 1);
}

static int native_keys(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  talus_lua_push_keys(L, 1);
  talus_lua_spend_on_elements(L, lua_rawlen(L, -1));
  return 1;
}

static int native_comes_before(lua_State *L) {
  sortable a = sortable_at(L, 1), b = sortable_at(L, 2);
  lua_pushboolean(L, compare(&a, &b) < 0);
  return 1;
}

void talus_lua_open_order(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"keys", native_keys}, {"comesBefore", native_comes_before}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

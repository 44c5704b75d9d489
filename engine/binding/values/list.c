// Lists that must be whole. With a gap, `#` is one thing on Lua 5.4 and another on LuaJIT, and what
// lies beyond it would be passed over in silence.
#include <math.h>

#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/list.h"
#include "binding/values/view.h"

enum { LIST = 1 };

static bool is_table(lua_State *L, int index) {
  return lua_istable(L, index) || talus_lua_test(L, index, &talus_table_view_class);
}

static const char *name_at(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "list";
}

// A list has no gaps if every key is from 1 to the number of keys.
static bool measure_plain(lua_State *L, int list, lua_Integer *length) {
  int64_t highest = 0;
  *length = 0;
  for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) {
    int64_t key;
    if (!talus_lua_to_whole(L, -2, &key) || key < 1) return false;
    if (key > highest) highest = key;
    ++*length;
  }
  return highest == *length;
}

lua_Integer talus_lua_check_list(lua_State *L, int list, const char *what) {
  lua_Integer length;
  if (lua_istable(L, list)) {
    if (measure_plain(L, list, &length)) return length;
  } else {
    const talus_view *view = talus_lua_test(L, list, &talus_table_view_class);
    if (!view) talus_lua_refuse(L, list, TALUS_INVALID_ARGUMENT, what, "a list");
    talus_table *table = (talus_table *)view->node;
    talus_lua_note_version(view->runtime, view->node);
    if (talus_table_length(table) == table->count) return table->count;
  }
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                 "%s must be a list with no gaps and no named fields; look for a nil in it", what);
}

// listLength(list, name)
static int native_list_length(lua_State *L) {
  lua_settop(L, 2);
  lua_pushinteger(L, talus_lua_check_list(L, LIST, name_at(L, 2)));
  return 1;
}

enum { SUM_FIELD = 2, SUM_NAME };

static _Noreturn void refuse_item(lua_State *L, lua_Integer position) {
  talus_error *error = &talus_lua_runtime(L)->heap.error;
  bool has_field = lua_type(L, SUM_FIELD) == LUA_TSTRING;
  talus_error_set(error, TALUS_INVALID_ARGUMENT, "an item must be a finite number%s%s, not %s",
                  has_field ? ", or a table with one as its " : "",
                  has_field ? lua_tostring(L, SUM_FIELD) : "", talus_lua_describe(L, -1).text);
  talus_error_prepend_key(error, talus_whole_key(position));
  talus_lua_raise_at(L, name_at(L, SUM_NAME));
}

// Pops the item.
static double amount_of(lua_State *L, int type, lua_Integer position) {
  if (type != LUA_TNUMBER && lua_type(L, SUM_FIELD) == LUA_TSTRING && is_table(L, -1)) {
    type = lua_getfield(L, -1, lua_tostring(L, SUM_FIELD));
    lua_replace(L, -2);
  }
  double amount = type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  if (!isfinite(amount)) refuse_item(L, position);
  lua_pop(L, 1);
  return amount;
}

// Most lists are plain numbers that `next` gives in order, and one pass then checks and adds them.
static bool sum_in_one_pass(lua_State *L, double *sum, lua_Integer *length) {
  lua_pushnil(L);
  while (lua_next(L, LIST)) {
    if (lua_type(L, -2) != LUA_TNUMBER || lua_tonumber(L, -2) != (double)++*length ||
        lua_type(L, -1) != LUA_TNUMBER)
      return false;
    *sum += lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
  return isfinite(*sum);
}

// sum(list, field, name). Rules sum a list for nearly every roll, and asking each item's type from
// Lua would cost more than the roll.
static int native_sum(lua_State *L) {
  int count = lua_gettop(L);
  double sum = 0;
  lua_Integer length = 0;
  if (!lua_istable(L, LIST) || !sum_in_one_pass(L, &sum, &length)) {
    lua_settop(L, count);
    lua_settop(L, SUM_NAME);
    sum = 0;
    length = talus_lua_check_list(L, LIST, name_at(L, SUM_NAME));
    for (lua_Integer i = 1; i <= length; i++) sum += amount_of(L, lua_geti(L, LIST, i), i);
  }
  talus_lua_spend_on_elements(L, (uint64_t)length);
  talus_lua_push_number(L, sum);
  return 1;
}

// spendOnElements(count)
static int native_spend_on_elements(lua_State *L) {
  talus_lua_spend_on_elements(L, (uint64_t)luaL_checkinteger(L, 1));
  return 0;
}

void talus_lua_open_lists(lua_State *L) {
  static const luaL_Reg functions[] = {{"listLength", native_list_length},
                                       {"sum", native_sum},
                                       {"spendOnElements", native_spend_on_elements},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

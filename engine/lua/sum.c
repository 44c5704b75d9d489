// talus.sum. Modifiers are summed for every check, and asking each one's type from Lua costs more
// than the roll.
#include <math.h>

#include "lua/arguments.h"
#include "lua/native.h"
#include "lua/view.h"

enum { LIST = 1, FIELD };

static bool is_table(lua_State *L, int index) {
  return lua_istable(L, index) || talus_lua_test(L, index, &talus_table_view_class);
}

static _Noreturn void refuse_item(lua_State *L, lua_Integer position) {
  talus_error *error = &talus_lua_runtime(L)->heap.error;
  bool has_field = lua_type(L, FIELD) == LUA_TSTRING;
  talus_error_set(error, TALUS_INVALID_ARGUMENT,
                  "an item to be summed must be a finite number%s%s, not %s",
                  has_field ? ", or have one as its " : "", has_field ? lua_tostring(L, FIELD) : "",
                  talus_lua_describe(L, -1).text);
  talus_error_prepend_key(error, talus_whole_key(position));
  talus_lua_raise_at(L, "list");
}

// Pops the item.
static double amount_of(lua_State *L, int type, lua_Integer position) {
  if (type != LUA_TNUMBER && lua_type(L, FIELD) == LUA_TSTRING && is_table(L, -1)) {
    type = lua_getfield(L, -1, lua_tostring(L, FIELD));
    lua_replace(L, -2);
  }
  double amount = type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
  if (!isfinite(amount)) refuse_item(L, position);
  lua_pop(L, 1);
  return amount;
}

// A gap, or a key that is a name, would otherwise be passed over in silence.
static void check_whole_list(lua_State *L, lua_Integer count) {
  const talus_node *node = talus_lua_to_node(L, LIST);
  lua_pushnil(L);
  bool has_more = node ? ((const talus_table *)node)->count > count : lua_next(L, LIST);
  if (!has_more) return;
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                 "what is summed must be a list with no gaps, such as { 1, -2 }");
}

// sum(list, field)
static int native_sum(lua_State *L) {
  lua_settop(L, FIELD);
  bool is_plain = lua_istable(L, LIST);
  if (!is_plain && !is_table(L, LIST))
    talus_lua_refuse(L, LIST, TALUS_INVALID_ARGUMENT, "what is summed", "a list");
  talus_node *node = is_plain ? NULL : talus_lua_to_node(L, LIST);
  if (node) talus_lua_note_version(talus_lua_runtime(L), node);
  lua_Integer count =
      node ? talus_table_length((talus_table *)node) : (lua_Integer)lua_rawlen(L, LIST);
  if (node || !count) check_whole_list(L, count);
  double sum = 0;
  for (lua_Integer i = 1; i <= count; i++) sum += amount_of(L, lua_geti(L, LIST, i), i);
  talus_lua_push_number(L, sum);
  return 1;
}

void talus_lua_open_sum(lua_State *L) {
  static const luaL_Reg functions[] = {{"sum", native_sum}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

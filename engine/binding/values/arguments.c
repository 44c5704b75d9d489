#include "binding/values/arguments.h"

#include <stdio.h>

#include "binding/values/view.h"
#include "core/number.h"

enum { LONGEST_QUOTED = 40 };

talus_excerpt talus_lua_describe(lua_State *L, int index) {
  talus_excerpt out;
  size_t length;
  switch (lua_type(L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: snprintf(out.text, sizeof out.text, "nil"); break;
  case LUA_TBOOLEAN:
    snprintf(out.text, sizeof out.text, lua_toboolean(L, index) ? "true" : "false");
    break;
  case LUA_TNUMBER:
    snprintf(out.text, sizeof out.text, "%s", talus_numeral_of(lua_tonumber(L, index)).text);
    break;
  case LUA_TSTRING: {
    const char *text = lua_tolstring(L, index, &length);
    bool is_cut = length > LONGEST_QUOTED;
    snprintf(out.text, sizeof out.text, "\"%.80s%s\"",
             talus_excerpt_of(text, is_cut ? LONGEST_QUOTED : length).text, is_cut ? "..." : "");
    break;
  }
  default: {
    const talus_node *node = talus_lua_to_node(L, index);
    const char *kind = !node ? luaL_typename(L, index) : node->kind == TALUS_GRID ? "grid" : "view";
    snprintf(out.text, sizeof out.text, "a %s", kind);
  }
  }
  return out;
}

void talus_lua_refuse(lua_State *L, int index, talus_code code, const char *what,
                      const char *wanted) {
  talus_lua_fail(L, code, "%s must be %s, not %s", what, wanted, talus_lua_describe(L, index).text);
}

bool talus_lua_to_whole(lua_State *L, int index, int64_t *whole) {
  if (lua_isinteger(L, index)) {
    *whole = lua_tointeger(L, index);
    return *whole >= -TALUS_MAX_WHOLE && *whole <= TALUS_MAX_WHOLE;
  }
  double number;
  if (lua_type(L, index) != LUA_TNUMBER || !talus_lua_to_storable(L, index, &number)) return false;
  *whole = (int64_t)number;
  return (double)*whole == number;
}

static talus_numeral bound(int64_t limit) {
  if (limit == TALUS_MAX_WHOLE) return (talus_numeral){"2^53"};
  if (limit == -TALUS_MAX_WHOLE) return (talus_numeral){"-2^53"};
  return talus_numeral_of((double)limit);
}

int64_t talus_lua_check_whole(lua_State *L, int index, const char *what, int64_t low,
                              int64_t high) {
  int64_t whole;
  if (talus_lua_to_whole(L, index, &whole) && whole >= low && whole <= high) return whole;
  char wanted[128];
  snprintf(wanted, sizeof wanted, "a whole number from %s to %s", bound(low).text,
           bound(high).text);
  talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, wanted);
}

const char *talus_lua_check_text(lua_State *L, int index, const char *what, size_t *length) {
  if (lua_type(L, index) != LUA_TSTRING)
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, "a string");
  return lua_tolstring(L, index, length);
}

uint64_t talus_lua_check_seed(lua_State *L, int index) {
  int64_t whole;
  if (talus_lua_to_whole(L, index, &whole) && whole >= 0) return (uint64_t)whole;
  if (lua_type(L, index) != LUA_TSTRING) {
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "a seed",
                     "a whole number from 0 to 2^53, or a string");
  }
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  return talus_seed_of_text(text, length);
}

void *talus_lua_check_self(lua_State *L, const talus_class *class) {
  void *self = talus_lua_test(L, 1, class);
  if (self) return self;
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "expected %s, not %s; %s", class->name,
                 talus_lua_describe(L, 1).text,
                 lua_isuserdata(L, 1) ? "it is of another kind, or has been collected"
                                      : "call its methods with a colon, not a dot");
}

#include "cli/unicode.h"

#include <utf8proc.h>

#include "binding/runtime/compat.h"

typedef struct {
  size_t bytes;
  lua_Integer columns;
} extent;

// Measures the longest start of the text that fits in so many columns. A combining mark takes no
// column, so it stays with its letter. A byte that is not UTF-8 takes one.
static extent measure(const char *text, size_t length, lua_Integer most_columns) {
  extent taken = {0, 0};
  while (taken.bytes < length) {
    utf8proc_int32_t character;
    const utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text + taken.bytes,
                         (utf8proc_ssize_t)(length - taken.bytes), &character);
    const int columns = size > 0 ? utf8proc_charwidth(character) : 1;
    if (taken.columns + columns > most_columns) break;
    taken.bytes += size > 0 ? (size_t)size : 1;
    taken.columns += columns;
  }
  return taken;
}

// width(text): in columns.
static int unicode_width(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_pushinteger(L, measure(text, length, LUA_MAXINTEGER).columns);
  return 1;
}

// truncate(text, columns): as much of its start as fits.
static int unicode_truncate(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_pushlstring(L, text, measure(text, length, luaL_checkinteger(L, 2)).bytes);
  return 1;
}

int luaopen_talus_cli_unicode(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"width", unicode_width}, {"truncate", unicode_truncate}, {NULL, NULL}};
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}

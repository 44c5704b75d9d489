// Checking what Lua passes in. `what` names the argument, as in "the grid's width".
#ifndef TALUS_BINDING_VALUES_ARGUMENTS_H
#define TALUS_BINDING_VALUES_ARGUMENTS_H

#include "binding/runtime/errors.h"

// The value as an error quotes it: `1.5`, `"text"`, `nil`, `a table`.
talus_excerpt talus_lua_describe(lua_State *L, int index);

// Raises "<what> must be <wanted>, not <the value>".
_Noreturn void talus_lua_refuse(lua_State *L, int index, talus_code code, const char *what,
                                const char *wanted);

// False unless it is a whole number within 2^53 of zero.
bool talus_lua_to_whole(lua_State *L, int index, int64_t *whole);

int64_t talus_lua_check_whole(lua_State *L, int index, const char *what, int64_t low, int64_t high);
const char *talus_lua_check_text(lua_State *L, int index, const char *what, size_t *length);
uint64_t talus_lua_check_seed(lua_State *L, int index);

// The first argument of a method.
void *talus_lua_check_self(lua_State *L, const talus_class *class);

// Quicker, for a metamethod, which only the debug library could call with another first argument.
static inline void *talus_lua_metamethod_self(lua_State *L, const talus_class *class) {
  const void **object = lua_touserdata(L, 1);
  return object && *object == class ? (void *)object : talus_lua_check_self(L, class);
}

#endif

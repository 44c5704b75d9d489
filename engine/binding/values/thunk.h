// What talus.thunk makes: a function, its type and its arguments, in one small list.
#ifndef TALUS_BINDING_VALUES_THUNK_H
#define TALUS_BINDING_VALUES_THUNK_H

#include "binding/runtime/runtime.h"

enum {
  TALUS_THUNK_TYPE = 1,
  TALUS_THUNK_FUNCTION,
  TALUS_THUNK_ARGUMENT_COUNT,
  TALUS_THUNK_ARGUMENTS
};

// They fit on the stack that any C function is given.
enum { TALUS_MOST_THUNK_ARGUMENTS = 8 };

// Returns how many. Never raises.
int talus_lua_push_thunk_arguments(lua_State *L, int thunk);

void talus_lua_open_thunks(lua_State *L);

#endif

// Errors as Lua sees them: tables with `code`, `message`, `path`, `where` and `chain`.
#ifndef TALUS_BINDING_RUNTIME_ERRORS_H
#define TALUS_BINDING_RUNTIME_ERRORS_H

#include "binding/runtime/runtime.h"

// Raises the error that the core has just reported.
_Noreturn void talus_lua_raise(lua_State *L);

// The same, with `prefix` put before its path.
_Noreturn void talus_lua_raise_at(lua_State *L, const char *prefix);

#define talus_lua_fail(L, ...)                                                                     \
  (talus_error_set(&talus_lua_runtime(L)->heap.error, __VA_ARGS__), talus_lua_raise(L))

bool talus_lua_is_error(lua_State *L, int index);

// Raises the value on top again, after cleaning up.
_Noreturn void talus_lua_raise_again(lua_State *L, talus_runtime *runtime);

// For a host's message handler: pushes a line for each Lua call under the error at `index`, from
// where it was first raised if `keeps_tracebacks` is set. It needs no upvalues.
void talus_lua_push_traceback(lua_State *L, int index);

// Pushes the file and line of the game's code that is running, passing over Talus's own Lua; or
// nil.
void talus_lua_push_where(lua_State *L);

void talus_lua_open_errors(lua_State *L);

#endif

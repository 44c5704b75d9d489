// The sources that talus.random draws from (dice.c), and cups (cup.c).
#ifndef TALUS_BINDING_DISPATCH_DICE_H
#define TALUS_BINDING_DISPATCH_DICE_H

#include "binding/runtime/runtime.h"
#include "core/chance.h"

// A stream of whichever store is running, the dice of whichever policy is, or a generator of its
// own.
typedef struct {
  const talus_class *class;
  talus_runtime *runtime;
  talus_string *stream; // NULL for the main one.
  bool is_free, is_for_policies;
  talus_generator generator;
} talus_lua_source;

// It is the first argument.
talus_lua_source *talus_lua_check_source(lua_State *L);

// No Lua code may run between this and the draws. A free generator's draws are charged to `spare`.
talus_source talus_lua_open_source(lua_State *L, talus_lua_source *from, talus_budget *spare);

// The caller owns it.
talus_string *talus_lua_intern_argument(lua_State *L, int index, const char *what);

void talus_lua_open_dice(lua_State *L);
void talus_lua_open_cups(lua_State *L);

#endif

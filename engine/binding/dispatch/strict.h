// What the core does for a strict store. lua/talus/strict.lua has the rest, and says what is
// refused.
#ifndef TALUS_BINDING_DISPATCH_STRICT_H
#define TALUS_BINDING_DISPATCH_STRICT_H

#include "binding/dispatch/dispatch.h"

// A hash of the state of `math.random`; or 0 on a Lua that hides it, as 5.1 and 5.3 do. A change
// shows that it was called, even through a local that was set before the store replaced it.
uint64_t talus_lua_hash_generator(const talus_runtime *runtime);

// Fails if that has changed since the transaction began.
bool talus_lua_check_generator(lua_State *L, talus_transaction *t);

void talus_lua_open_strict(lua_State *L);

#endif

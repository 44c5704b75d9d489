// Mirrors: a view that is read often, and seldom written, gets a Lua table of its fields as its
// `__index`. A read then stays in the VM, where LuaJIT can compile it.
//
// Two things keep a mirror true. The core tells of any write or rollback as it happens (heap.h),
// and the mirror is dropped. And reads that must be noted, for a selector or for odds, can't go
// through one, so all are covered first; they are enabled_mirrors as they are read again.
#ifndef TALUS_BINDING_VALUES_MIRROR_H
#define TALUS_BINDING_VALUES_MIRROR_H

#include "binding/values/view.h"

// Few enough that a loop soon gains, and enough that a view which is read once or twice pays
// nothing.
enum { TALUS_READS_BETWEEN_OFFERS = 16 };

// The view is the first argument, and has been read so many times more. It may raise.
void talus_lua_offer_mirror(lua_State *L, talus_view *view);

// These can't fail.
void talus_lua_disable_mirrors(talus_runtime *runtime);
void talus_lua_drop_mirror(const talus_view *view); // As it is finalized.

// The metatable of views is on top.
void talus_lua_open_mirrors(lua_State *L);

#endif

// A mirror is a plain Lua table with the fields of a view, which serves as that view's `__index`.
//
// Reading a view is a call into C, which is slow on Lua 5.4 and ends a trace on LuaJIT. A read
// through a mirror stays in the VM. Making a mirror costs as much as reading every field, so only a
// view that is read often and seldom written gets one. The view counts its reads, and is offered a
// mirror every so often; each time that a mirror is dropped, the next takes twice as many reads.
//
// A mirror must never be stale. The core tells of any write or rollback to a mirrored table as it
// happens (core/heap.h), and the mirror is dropped then.
//
// A read through a mirror can't be seen, but a selector must note what it reads, and odds must
// notice a read of the clock. So all mirrors are disabled before those run. Each is enabled again
// when its view is next read often.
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

// The binding as the host of a world that is being written: it runs hooks, dispatches and
// reactions for it. See content/context.h.
#ifndef TALUS_BINDING_DISPATCH_WORLD_HOST_H
#define TALUS_BINDING_DISPATCH_WORLD_HOST_H

#include "binding/content/context.h"
#include "binding/dispatch/dispatch.h"

// Within a step.
void talus_lua_start_writing(lua_State *L, talus_transaction *t, talus_lua_context *lc);

#endif

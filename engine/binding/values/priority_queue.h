// talus.priorityQueue, on a table of the state.
#ifndef TALUS_BINDING_VALUES_PRIORITY_QUEUE_H
#define TALUS_BINDING_VALUES_PRIORITY_QUEUE_H

#include "binding/runtime/runtime.h"

void talus_lua_open_priority_queues(lua_State *L);

#endif

// The steps that act on the world.
#ifndef TALUS_BINDING_DISPATCH_WORLD_STEPS_H
#define TALUS_BINDING_DISPATCH_WORLD_STEPS_H

#include "binding/dispatch/dispatch.h"

// The steps of the world/ actions.
talus_step talus_lua_perform, talus_lua_finish_spawn;

// Within a step.
talus_step talus_lua_tick_world;
// Whether the pack allows an action, if it is one of the world's. If not, `heap->error` says why.
bool talus_lua_is_allowed(lua_State *L, talus_transaction *t, talus_table *action);
void talus_lua_queue_triggers(lua_State *L, talus_transaction *t, talus_value name,
                              talus_value data);
void talus_lua_run_trigger(lua_State *L, talus_transaction *t, talus_job job);

#endif

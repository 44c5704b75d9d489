// A store's world as Lua holds it, in world.c; and the steps that act on it, in world_steps.c.
#ifndef TALUS_LUA_WORLD_H
#define TALUS_LUA_WORLD_H

#include "lua/dispatch.h"

// Pushes a blank one. Once the store has its state, the world at `index` is founded on it, with the
// pack and the names (world/world.h) that are at those places.
void talus_lua_new_world(lua_State *L);
void talus_lua_found_world(lua_State *L, talus_lua_store *store, int index, int pack, int names);

// Pushes a world of the same state, and of the pack at that place. To swap it with the store's own
// can't fail.
talus_world *talus_lua_push_other_world(lua_State *L, const talus_lua_store *store, int pack);
void talus_lua_swap_worlds(lua_State *L, talus_lua_store *store, talus_world *other, int pack);

// Each pushes a value that keeps the world alive. The first raises unless it is given a view of a
// state, or of a part of one. The second finds the world of the running selector or dispatch, if
// any.
const talus_world *talus_lua_push_world_of(lua_State *L, int index);
const talus_world *talus_lua_push_present_world(lua_State *L);

// What talus/run does. It is too frequent to be a step: see dispatch.h.
bool talus_lua_run_program(lua_State *L, talus_transaction *t);

// The steps of talus/apply and the world/ actions.
talus_step talus_lua_apply_intents, talus_lua_perform, talus_lua_finish_spawn;

// Within a step.
talus_step talus_lua_tick_world;
// Whether the pack allows an action, if it is one of the world's. If not, `heap->error` says why.
bool talus_lua_is_allowed(lua_State *L, talus_transaction *t, talus_table *action);
void talus_lua_queue_triggers(lua_State *L, talus_transaction *t, talus_value name,
                              talus_value data);
void talus_lua_run_trigger(lua_State *L, talus_transaction *t, talus_job job);

void talus_lua_open_worlds(lua_State *L);

#endif

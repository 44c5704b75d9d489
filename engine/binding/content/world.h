// A store's world as Lua holds it.
#ifndef TALUS_BINDING_CONTENT_WORLD_H
#define TALUS_BINDING_CONTENT_WORLD_H

#include "binding/runtime/runtime.h"
#include "world/world.h"

// Pushes a blank one. Once the store has its state, the world at `index` is attached to it, with
// the pack and the names (world/world.h) that are at those places.
void talus_lua_new_world(lua_State *L);
talus_world *talus_lua_attach_world(lua_State *L, talus_store *store, int index, int pack,
                                    int names);

// Pushes a world of the same state, and of the pack at that place. To swap it with the store's own
// can't fail.
talus_world *talus_lua_push_other_world(lua_State *L, const talus_store *store,
                                        const talus_world *world, int pack);
void talus_lua_swap_worlds(lua_State *L, talus_world *world, talus_world *other, int pack);

// Each may push a value that keeps the world alive. The first raises unless it is given a view of a
// state, or of a part of one. The second finds the world of the running selector or dispatch, if
// any.
const talus_world *talus_lua_find_world_of(lua_State *L, const talus_activity *activity, int index);
const talus_world *talus_lua_find_present_world(lua_State *L, const talus_activity *activity);

void talus_lua_open_worlds(lua_State *L);

#endif

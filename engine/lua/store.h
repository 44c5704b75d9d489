// A store as Lua sees it: the core's store, and the Lua functions that drive it.
#ifndef TALUS_LUA_STORE_H
#define TALUS_LUA_STORE_H

#include "core/store.h"
#include "lua/errors.h"

struct talus_lua_store {
  const talus_class *class;
  talus_runtime *runtime;
  talus_store core;
  bool is_dispatching, is_notifying;
  // What the slots hold, so that a dispatch need not look.
  bool has_middleware, has_settlers, has_action_reactions, has_event_reactions, has_subscribers;
  bool has_callbacks, listeners_changed, is_tracing;
  size_t traced;
};

extern const talus_class talus_store_class;

// The store's user value is a list of these. Were they in the registry, a rule that refers to its
// own store would keep it alive for ever.
typedef enum {
  TALUS_SLOT_STATE = 1, // The root view.
  TALUS_SLOT_DISPATCH,
  TALUS_SLOT_GET_STATE,
  TALUS_SLOT_PERFORM,  // What a dispatch calls in protected mode...
  TALUS_SLOT_ON_ERROR, // ...and its message handler.
  TALUS_SLOT_ROUTES,   // See lua/talus/routes.lua.
  TALUS_SLOT_MIDDLEWARE,
  TALUS_SLOT_SETTLERS, // A slice's name, its settle thunk, and so on.
  TALUS_SLOT_ON_RULE_ERROR,
  TALUS_SLOT_LISTENERS, // See lua/talus/listeners.lua.
  TALUS_SLOT_CHECKPOINT_LISTENERS,
  TALUS_SLOT_CALLBACKS, // By the number of their job.
  TALUS_SLOT_TRACE,
  TALUS_SLOT_SELECTOR_CACHE,
  TALUS_SLOT_COUNT = TALUS_SLOT_SELECTOR_CACHE,
} talus_slot;

// The closures that belong to one store have these upvalues, and so has all that they call.
#define TALUS_STORE_UPVALUE TALUS_OWN_UPVALUE(1)
#define TALUS_SLOTS_UPVALUE TALUS_OWN_UPVALUE(2)

static inline int talus_lua_push_slot(lua_State *L, talus_slot slot) {
  return lua_rawgeti(L, TALUS_SLOTS_UPVALUE, slot);
}

// For a simulation. The store is at `index`, and at rest. These need no upvalues.
void talus_lua_take_checkpoint(lua_State *L, int index);
void talus_lua_start_trial(lua_State *L, int index, uint64_t run_seed, uint64_t trial);

void talus_lua_open_stores(lua_State *L);

#endif

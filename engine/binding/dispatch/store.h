// A store as Lua sees it: the core's store, and the Lua functions that drive it.
#ifndef TALUS_BINDING_DISPATCH_STORE_H
#define TALUS_BINDING_DISPATCH_STORE_H

#include "binding/runtime/errors.h"
#include "core/store.h"
#include "world/world.h"

typedef struct talus_transaction talus_transaction;
typedef void talus_step(lua_State *L, talus_transaction *t); // See dispatch.h.

#define TALUS_RUN_TYPE "talus/run"

// What a plain action of one type does. The positions are in the list of handlers, which has each
// reducer followed by its slice's view (or, for a classic one, name), and then the thunks.
typedef struct {
  talus_step *builtin; // NULL unless the type is one of the core's.
  bool runs_program;
  int first_reducer, first_thunk, end;
} talus_route;

typedef struct talus_lua_store {
  const talus_class *class;
  talus_runtime *runtime;
  talus_store core;
  talus_world *world; // The view of the state keeps it alive.
  TALUS_VECTOR(talus_route) routes;
  talus_table *route_numbers; // By action type.
  talus_string *run_type;     // Borrowed from those.
  talus_route route_for_others;
  bool is_dispatching, is_notifying;
  // What the slots hold, so that a dispatch need not look.
  bool has_middleware, has_settlers, has_action_reactions, has_event_reactions, has_subscribers;
  bool has_log_handlers, has_emit_handlers, has_tick_handlers, has_run_handlers;
  bool has_callbacks, listeners_changed, is_tracing, recovers;
  bool is_recording, is_quiet, has_policies, has_world_log, is_strict;
  size_t traced;

  // See pause.h.
  bool runs_plain_action, has_run_changed_listeners, is_pausing;
  struct {
    talus_continuation *continuation;
    talus_savepoint savepoint;
    size_t traced;
  } pausing;
} talus_lua_store;

static inline talus_lua_store *talus_lua_store_of(talus_store *core) {
  return (talus_lua_store *)((char *)core - offsetof(talus_lua_store, core));
}

// Whether any of the game's code sees every action.
static inline bool talus_lua_sees_all_actions(const talus_lua_store *store) {
  return store->has_middleware || store->has_action_reactions || store->is_tracing;
}

extern const talus_class talus_store_class;

// The store's user value is a list of these. Were they in the registry, a rule that refers to its
// own store would keep it alive for ever.
typedef enum {
  TALUS_SLOT_DISPATCH = 1,
  TALUS_SLOT_GET_STATE,
  TALUS_SLOT_HANDLERS,
  TALUS_SLOT_RUN_STEP,
  TALUS_SLOT_MIDDLEWARE,
  TALUS_SLOT_SETTLERS, // A slice's name, its settle thunk, and so on.
  TALUS_SLOT_ON_RULE_ERROR,
  TALUS_SLOT_BEFORE,    // The function that offers an intent to the slices.
  TALUS_SLOT_WORLD_LOG, // The function that says who may read a line of the world's.
  TALUS_SLOT_LISTENERS, // See lua/talus/listeners.lua.
  TALUS_SLOT_CHECKPOINT_LISTENERS,
  TALUS_SLOT_CALLBACKS, // By the number of their job.
  TALUS_SLOT_TRACE,
  TALUS_SLOT_RECORDER,
  TALUS_SLOT_CONFIG, // See lua/talus/store.lua.
  TALUS_SLOT_SELECTOR_CACHE,
  TALUS_SLOT_STATE,
  TALUS_SLOT_FIND_ANSWER,
  TALUS_SLOT_POLICIES, // By who they answer for: those of the listeners, or of a lookahead.
  TALUS_SLOT_ACTION,   // That of the run in progress, if there are policies: a search replays it.
  TALUS_SLOT_IMAGINE,  // The action that a search runs before each playout.
  TALUS_SLOT_RUN_FUNCTION, // A strict store runs a function through this. See lua/talus/strict.lua.
  TALUS_SLOT_HALT,         // The error that has halted the run.
  TALUS_SLOT_COUNT = TALUS_SLOT_HALT,
} talus_slot;

// The closures that dispatch have these upvalues: what is needed too often to be looked up.
#define TALUS_STORE_UPVALUE TALUS_OWN_UPVALUE(1)
#define TALUS_SLOTS_UPVALUE TALUS_OWN_UPVALUE(2)
#define TALUS_DISPATCH_UPVALUE TALUS_OWN_UPVALUE(3)
#define TALUS_GET_STATE_UPVALUE TALUS_OWN_UPVALUE(4)
#define TALUS_HANDLERS_UPVALUE TALUS_OWN_UPVALUE(5)
#define TALUS_ON_ERROR_UPVALUE TALUS_OWN_UPVALUE(6)
#define TALUS_TYPE_KEY_UPVALUE TALUS_OWN_UPVALUE(7)
#define TALUS_PROGRAM_KEY_UPVALUE TALUS_OWN_UPVALUE(8)
#define TALUS_BINDINGS_KEY_UPVALUE TALUS_OWN_UPVALUE(9)
#define TALUS_SOURCE_KEY_UPVALUE TALUS_OWN_UPVALUE(10)

static inline int talus_lua_push_slot(lua_State *L, talus_slot slot) {
  return lua_rawgeti(L, TALUS_SLOTS_UPVALUE, slot);
}

// For code that has only the running store's address.
void talus_lua_push_dispatch(lua_State *L, const talus_store *store);

// One of those upvalues, of the closure at `index`.
static inline void talus_lua_push_upvalue(lua_State *L, int index, int upvalue) {
  (void)lua_getupvalue(L, index, lua_upvalueindex(0) - upvalue);
}

// Pushes a closure with those upvalues, for the store at `index`.
void talus_lua_push_store_function(lua_State *L, int index, lua_CFunction function);

// The first argument.
talus_lua_store *talus_lua_check_store(lua_State *L);

// For the store at `index`, from any function. The last two pop their value.
int talus_lua_push_slot_of(lua_State *L, int index, talus_slot slot);
void talus_lua_set_slot_of(lua_State *L, int index, talus_slot slot);
void talus_lua_set_listeners(lua_State *L, int index, talus_lua_store *self);

#endif

// The way of a dispatch, shared by the files that make it up:
//
//   dispatch.c  makes each one a transaction, and hands it to middleware
//   route.c     runs a thunk, or a plain action's reducers and thunks
//   builtins.c  does what the talus/ actions ask
//   deferred.c  queues and runs reactions and later work, and tells subscribers
//
// But for the entry points, all of these run under talus_lua_perform, and may raise.
#ifndef TALUS_DISPATCH_H
#define TALUS_DISPATCH_H

#include "lua/store.h"

// Where talus_lua_perform has the action, and its type (nil for a bare function).
enum { TALUS_ACTION_INDEX = 1, TALUS_TYPE_INDEX = 2 };

typedef enum {
  TALUS_ACTION_NOTHING,
  TALUS_ACTION_PLAIN,
  TALUS_ACTION_FUNCTION,
  TALUS_ACTION_THUNK,
  TALUS_ACTION_INVALID,
} talus_action_kind;

// Entry points: store:dispatch, a thunk's `dispatch`, and the `next` of the last middleware.
int talus_lua_dispatch_method(lua_State *L);
int talus_lua_dispatch(lua_State *L);
int talus_lua_hand_on(lua_State *L);

int talus_lua_perform(lua_State *L);

// Pushes the action's type, or nil. A view at `index` is replaced by a plain copy.
talus_action_kind talus_lua_classify(lua_State *L, talus_runtime *runtime, int index);
_Noreturn void talus_lua_refuse_action(lua_State *L, int index);

// Pushes the action's results, and returns how many.
int talus_lua_route(lua_State *L, talus_lua_store *self, talus_action_kind kind);

// Calls the function on top with dispatch, getState and, unless it is 0, the value at `argument`.
static inline void talus_lua_call_thunk(lua_State *L, int argument, int results) {
  talus_lua_push_slot(L, TALUS_SLOT_DISPATCH);
  talus_lua_push_slot(L, TALUS_SLOT_GET_STATE);
  if (argument) lua_pushvalue(L, argument);
  lua_call(L, argument ? 3 : 2, results);
}

// Returns the list of actions that are now due, or nil.
talus_value talus_lua_run_builtin(lua_State *L, talus_lua_store *self, lua_Integer builtin);
void talus_lua_open_builtins(lua_State *L);

void talus_lua_queue_later(lua_State *L, talus_lua_store *self, int action);
void talus_lua_queue_action_reactions(lua_State *L, talus_lua_store *self);
void talus_lua_queue_event_reactions(lua_State *L, talus_lua_store *self, int name_index,
                                     talus_value name, talus_value data);
void talus_lua_run_scheduled(lua_State *L, talus_lua_store *self, talus_table *due);

// Runs the queue, and the settle thunks if the state's count of writes is no longer `writes`.
void talus_lua_drain(lua_State *L, talus_lua_store *self, uint64_t writes);

// Calls each subscriber, and then raises what any of them raised.
void talus_lua_notify(lua_State *L, talus_lua_store *self);

#endif

// The way of a dispatch, shared by the files that make it up:
//
//   dispatch.c     makes each one a transaction, and hands it to middleware
//   route.c        runs a thunk, or a plain action's reducers and thunks
//   builtins.c     does what the talus/ actions ask
//   world_steps.c  does the same for those of the world
//   programs.c     runs a program, whether or not it comes in an action
//   deferred.c     queues and runs reactions, later work and scheduled actions
//   ask.c          finds the answer to a question
//   pause.c        stops at a question that has none, and goes on when it gets one
//   notify.c       tells subscribers of a commit
//   strict.c       looks for the slips that a strict store refuses
//
// Once a transaction has begun, an error must not jump past its clean-up. So a function here that
// returns bool never raises: it gives false, with the error on top of the stack. The game's
// functions are called with lua_pcall, and C that may raise is a step, run by talus_lua_protect.
#ifndef TALUS_BINDING_DISPATCH_DISPATCH_H
#define TALUS_BINDING_DISPATCH_DISPATCH_H

#include "binding/dispatch/store.h"

// Where the action is, in a dispatch and in each of its steps.
enum { TALUS_ACTION_INDEX = 1 };

typedef enum {
  TALUS_ACTION_NOTHING,
  TALUS_ACTION_PLAIN,
  TALUS_ACTION_FUNCTION, // Or a callable table with no type.
  TALUS_ACTION_CALLABLE, // A callable table with a type.
  TALUS_ACTION_THUNK,    // What talus.thunk makes.
  TALUS_ACTION_PROGRAM,  // With its actor and its target after it, in place of a talus/run.
  TALUS_ACTION_INVALID,
} talus_action_kind;

// What the step of a built-in action asks of the rest of its route.
typedef enum {
  TALUS_ROUTE_CONTINUE,
  TALUS_ROUTE_DENIED,  // Nothing more happens.
  TALUS_ROUTE_SPAWNED, // Its last result replaces the action.
} talus_route_result;

struct talus_transaction {
  talus_frame frame;    // It owns the action's type.
  talus_frame deferred; // For the job or settle thunk that is running.
  talus_lua_store *store;
  talus_action_kind kind;
  int handler; // Where the message handler is. The results go above it.
  talus_savepoint savepoint;
  talus_step *step;
  const void *step_arg; // For a step, from whoever runs it.
  int result_count;     // A step sets it last of all, to keep so many values from its top.
  talus_route_result route_result;
  talus_value spawned;
  talus_table *due;        // The actions that a tick has found scheduled.
  int reducer;             // Where the classic reducer to be run is among the handlers.
  uint64_t generator_hash; // In a strict store, as the transaction began.
};

// Where an outermost dispatch keeps its action as it was given, since a spawn replaces that.
static inline int talus_lua_first_action(const talus_transaction *t) {
  return t->handler - 1;
}

// The store's closures: `dispatch`, the `next` of the last middleware, and what runs a step.
int talus_lua_dispatch(lua_State *L);
int talus_lua_hand_on(lua_State *L);
int talus_lua_run_step(lua_State *L);

bool talus_lua_protect(lua_State *L, talus_transaction *t, talus_step *step);

// The same within a step, from whose stack the transaction's handler can't be reached.
static inline bool talus_lua_protect_within(lua_State *L, talus_transaction *t, talus_step *step) {
  const int outer = t->handler;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  t->handler = lua_gettop(L);
  bool ok = talus_lua_protect(L, t, step);
  lua_remove(L, t->handler);
  t->handler = outer;
  return ok;
}

// `traced` is what the store had at the savepoint. A run that is pausing goes back only to its
// question.
void talus_lua_roll_back(talus_lua_store *self, const talus_savepoint *savepoint, size_t traced);

// Within a step: rolls back, and hands the error on top to onRuleError. A limit is never forgiven.
bool talus_lua_recover(lua_State *L, talus_lua_store *self, const talus_savepoint *savepoint,
                       size_t traced);

// Raises the error that the core has just reported.
talus_step talus_lua_raise_reported;

// Makes a Lua error of it instead. Always false.
TALUS_COLD bool talus_lua_report(lua_State *L, talus_transaction *t);

// Pushes the action's type, or nil. A view at `index` is replaced by a plain copy. May raise.
talus_action_kind talus_lua_classify(lua_State *L, talus_runtime *runtime, int index);
_Noreturn void talus_lua_refuse_action(lua_State *L, int index);

// The arguments are a program, and then its bindings, or its actor and its target. If anyone could
// see the talus/run that they stand for, this replaces them with that. May raise.
talus_action_kind talus_lua_take_program(lua_State *L, const talus_lua_store *self);

// For a PROGRAM or a talus/run, which are too frequent to be steps. Pushes its results.
bool talus_lua_run_program(lua_State *L, talus_transaction *t);

// The step of talus/apply.
talus_step talus_lua_apply_intents;

// Pushes the action's results, if it has any.
bool talus_lua_route(lua_State *L, talus_transaction *t);

// Pushes the first two arguments of any thunk.
static inline void talus_lua_push_api(lua_State *L) {
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  lua_pushvalue(L, TALUS_GET_STATE_UPVALUE);
}

// NULL if the type is not one of the core's.
talus_step *talus_lua_find_builtin(const talus_string *type);
talus_step talus_lua_add_message, talus_lua_emit, talus_lua_tick;
void talus_lua_open_builtins(lua_State *L);

talus_step talus_lua_queue_later, talus_lua_queue_action_reactions, talus_lua_run_scheduled;
talus_step talus_lua_attempt, talus_lua_resolve;

// Within a step: runs the jobs that have been queued since the store had so many, and all that they
// queue. If it raises, the activity is left in the frame `deferred`.
void talus_lua_run_jobs_since(lua_State *L, talus_transaction *t, size_t count);

// Runs the queue and the settle thunks until nothing is left to do, in the frame `deferred`.
talus_step talus_lua_drain;

static inline talus_frame talus_lua_deferred_frame(const talus_transaction *t) {
  return (talus_frame){.outer = &t->frame, .format = "settle of %s", .store = &t->store->core};
}

// Calls each subscriber, and fails with what any of them raised. It leaves the activity at rest.
bool talus_lua_tell_subscribers(lua_State *L, talus_transaction *t, const char *cause);

// Once the outermost dispatch is over.
void talus_lua_drop_callbacks(lua_State *L, talus_lua_store *self);

// Pushes the first listener of the list from `*position` on, if there is one.
static inline bool talus_lua_push_next_listener(lua_State *L, int list, int *position) {
  for (int type; (type = lua_rawgeti(L, list, *position)) != LUA_TTABLE; ++*position) {
    lua_pop(L, 1);
    if (type == LUA_TNIL) return false;
  }
  return true;
}

// Within a step.
void talus_lua_push_event(lua_State *L, talus_runtime *runtime, talus_value name, talus_value data);
void talus_lua_queue_event_reactions(lua_State *L, talus_lua_store *self, talus_value name,
                                     talus_value data);

#endif

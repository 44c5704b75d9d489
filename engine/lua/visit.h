// The binding as the world's host:
//
//   visit.c     starts and ends a visit, and runs hooks, dispatches and reactions for the world
//   custom.c    gathers the intents that Lua makes
//   bindings.c  imports a program's bindings
//
// The world must never be jumped over, so whatever it asks for is done under a protected call. If
// that fails, its error waits on top of the stack, and the heap's error is TALUS_HOST_ERROR.
#ifndef TALUS_LUA_VISIT_H
#define TALUS_LUA_VISIT_H

#include "lua/dispatch.h"

typedef struct {
  talus_visit visit;
  lua_State *L;
  talus_runtime *runtime;
  talus_transaction *transaction; // NULL if it only looks.
  int actions; // Where the list of the actions to dispatch is on the stack; nil until there is one.
  talus_scratch_mark mark;
  talus_budget own_budget;
} talus_lua_visit;

// Each pushes one value. Nothing may raise from then until the end.

// Within a step.
void talus_lua_start_visit(lua_State *L, talus_transaction *t, talus_lua_visit *lv);

// Anywhere. It rolls in a thunk, and a selector hears of what it reads. `world` may be NULL.
void talus_lua_start_looking(lua_State *L, const talus_world *world, talus_lua_visit *lv);

// Raises unless `ok`. Otherwise `result` is held (runtime.h).
void talus_lua_end_visit(talus_lua_visit *lv, bool ok, talus_value result);

// Adds the intents of the list at `index`, which were made by hand.
bool talus_lua_gather_intents(talus_lua_visit *lv, int index);

// Room on the C stack for a program's bindings, which are usually a few ids.
typedef struct {
  talus_table table;
  talus_entry entries[4];
} talus_lua_bindings;

// Gives the evaluation those at `index`, which is not nil. They are held (runtime.h), and may be in
// `room`.
bool talus_lua_import_bindings(talus_lua_visit *lv, int index, talus_lua_bindings *room);

// For the host's table of functions.
bool talus_lua_expand(talus_evaluation *ev, const talus_form *form, talus_table *arguments);

static inline bool talus_lua_host_failed(talus_lua_visit *lv) {
  return talus_fail(&lv->runtime->heap.error, TALUS_HOST_ERROR, "the game's code failed");
}

static inline bool talus_lua_make_room(talus_lua_visit *lv) {
  return lua_checkstack(lv->L, LUA_MINSTACK) || talus_heap_exhausted(&lv->runtime->heap);
}

void talus_lua_open_visits(lua_State *L);

#endif

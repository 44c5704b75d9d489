// A context: what the binding keeps during one call into the world or the evaluator.
//
//   context.c   starts a context that only reads, and ends any context
//   intents.c   calls a game's own effects and operators, and gathers the intents that Lua makes
//   bindings.c  imports a program's bindings
//
// A context that writes is started by dispatch/world_host.c. A Lua error must never jump over the
// world's C code, so whatever the world asks of Lua is done under a protected call. If that fails,
// its error waits on top of the stack, and the heap's error is TALUS_HOST_ERROR.
#ifndef TALUS_BINDING_CONTENT_CONTEXT_H
#define TALUS_BINDING_CONTENT_CONTEXT_H

#include "binding/runtime/runtime.h"
#include "world/world.h"

typedef struct {
  talus_world_context world;
  lua_State *L;
  talus_runtime *runtime;
  struct talus_transaction *transaction; // NULL if it only looks.
  int actions; // Where the list of the actions to dispatch is on the stack; nil until there is one.
  talus_scratch_mark mark;
  talus_budget own_budget;
} talus_lua_context;

// Each pushes one value. Nothing may raise from then until the end.

// For talus_lua_start_reading, and talus_lua_start_writing (dispatch/world_host.h).
static inline void talus_lua_start_context(lua_State *L, talus_runtime *runtime,
                                           const talus_world *world, const talus_host *host,
                                           talus_lua_context *lc) {
  static const talus_table none = {.used = 0};
  lc->world = (talus_world_context){.world = world,
                                    .terms = world ? world->book->terms : NULL,
                                    .ev = {.heap = &runtime->heap,
                                           .scratch = &runtime->scratch,
                                           .entities = world ? world->entities : &none,
                                           .slices = world ? world->state : &none,
                                           .members = world ? world->member_names : &none,
                                           .environment = &host->environment}};
  lc->L = L;
  lc->runtime = runtime;
  lc->mark = talus_scratch_start(&lc->world.ev);
  lua_pushnil(L);
  lc->actions = lua_gettop(L);
}

// Anywhere. It rolls in a thunk, and a selector hears of what it reads. `world` may be NULL.
void talus_lua_start_reading(lua_State *L, const talus_world *world, talus_lua_context *lc);

// Raises unless `ok`. Otherwise `result` is held (runtime.h).
void talus_lua_end_context(talus_lua_context *lc, bool ok, talus_value result);

// Adds the intents of the list at `index`, which were made by hand.
bool talus_lua_gather_intents(talus_lua_context *lc, int index);

// Room on the C stack for a program's bindings, which are usually a few ids.
enum { TALUS_BINDINGS_ROOM = 4 };
typedef struct {
  talus_table table;
  talus_entry entries[TALUS_BINDINGS_ROOM];
} talus_lua_bindings;

// Gives the evaluation those at `index`, which is not nil. They are held (runtime.h), and may be in
// `room`.
bool talus_lua_import_bindings(talus_lua_context *lc, int index, talus_lua_bindings *room);

// The same for an actor at `index` and a target after it, at the same cost. Each is a string or
// nil. The context has a world.
bool talus_lua_import_creatures(talus_lua_context *lc, int index, talus_lua_bindings *room);

static inline bool talus_lua_is_id_or_nil(lua_State *L, int index) {
  const int type = lua_type(L, index);
  return type == LUA_TSTRING || type == LUA_TNIL;
}

// For the host's table of functions.
bool talus_lua_expand(talus_evaluation *ev, const talus_form *form, talus_table *arguments);
bool talus_lua_compute(talus_evaluation *ev, const talus_form *form, talus_table *arguments,
                       talus_value *value);
bool talus_lua_ask_for_program(talus_evaluation *ev, const talus_question *question, size_t *index);

static inline bool talus_lua_host_failed(talus_lua_context *lc) {
  return talus_fail(&lc->runtime->heap.error, TALUS_HOST_ERROR, "the game's code failed");
}

static inline bool talus_lua_make_room(talus_lua_context *lc) {
  return lua_checkstack(lc->L, LUA_MINSTACK) || talus_heap_exhausted(&lc->runtime->heap);
}

#define TALUS_LUA_ENVIRONMENT                                                                      \
  .open = talus_world_open, .enter = talus_world_enter, .stat = talus_world_stat,                  \
  .has_entity = talus_world_has_entity, .names = talus_world_names, .expand = talus_lua_expand,    \
  .compute = talus_lua_compute, .query = talus_world_query, .measure = talus_world_measure,        \
  .formula = talus_world_formula, .ask = talus_lua_ask_for_program

void talus_lua_open_intents(lua_State *L);

#endif

#include "binding/dispatch/strict.h"

#include "binding/values/view.h"
#include "core/digest.h"
#include "core/draft.h"

#define RANDOM_REFUSAL                                                                             \
  "math.random does not follow the store's seed, so undo, replay and odds would be wrong; use "    \
  "talus.random or talus.dice"

uint64_t talus_lua_hash_generator(const talus_runtime *runtime) {
  return runtime->generator ? XXH3_64bits(runtime->generator, runtime->generator_size) : 0;
}

bool talus_lua_check_generator(lua_State *L, talus_transaction *t) {
  talus_runtime *runtime = t->store->runtime;
  if (talus_lua_hash_generator(runtime) == t->generator_hash) return true;
  talus_error_set(&runtime->heap.error, TALUS_NOT_ALLOWED, RANDOM_REFUSAL);
  return talus_lua_report(L, t);
}

// makeStrict(store, runFunction, noteCopy)
static int native_make_strict(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_settop(L, 3);
  talus_lua_set_shared(L, TALUS_SHARED_NOTE_COPY);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_RUN_FUNCTION);
  self->is_strict = true;
  return 0;
}

// watchGenerator(random): Lua 5.4 and LuaJIT keep the state of `math.random` in its upvalue.
static int native_watch_generator(lua_State *L) {
  if (!lua_iscfunction(L, 1) || !lua_getupvalue(L, 1, 1) || lua_type(L, -1) != LUA_TUSERDATA)
    return 0;
  const void *generator = lua_touserdata(L, -1);
  const size_t size = lua_rawlen(L, -1);
  talus_lua_set_shared(L, TALUS_SHARED_GENERATOR);
  talus_lua_runtime(L)->generator = generator;
  talus_lua_runtime(L)->generator_size = size;
  return 0;
}

// checkRandom(): raises if a strict store is in a dispatch. Its subscribers come after that.
static int native_check_random(lua_State *L) {
  talus_store *store = talus_lua_runtime(L)->activity.store;
  const talus_lua_store *self = store ? talus_lua_store_of(store) : NULL;
  if (self && self->is_strict && self->is_dispatching)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, RANDOM_REFUSAL);
  return 0;
}

// workDone(store): a number that changes when the running action dispatches, rolls, asks or spends
// a step.
static int native_work_done(lua_State *L) {
  const talus_store *store = &talus_lua_check_store(L)->core;
  const uint64_t work = store->budget.dispatches + store->budget.steps + store->transcript.path +
                        store->transcript.answered;
  talus_lua_push_number(L, (double)(work % TALUS_MAX_WHOLE));
  return 1;
}

// versionOfCopied(grid): a number that changes when it is written; or nil if the running reducer's
// state holds that very grid, and no copy.
static int native_version_of_copied(lua_State *L) {
  const talus_node *node = talus_lua_to_node(L, 1);
  const talus_store *store = talus_lua_runtime(L)->activity.store;
  if (!node || !store || talus_draft_owns(store, node)) return 0;
  talus_lua_push_number(L, (double)node->version);
  return 1;
}

void talus_lua_open_strict(lua_State *L) {
  static const luaL_Reg functions[] = {{"makeStrict", native_make_strict},
                                       {"watchGenerator", native_watch_generator},
                                       {"checkRandom", native_check_random},
                                       {"workDone", native_work_done},
                                       {"versionOfCopied", native_version_of_copied},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

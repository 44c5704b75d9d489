#include "binding/time/harness.h"

#include <inttypes.h>
#include <stdio.h>

#include "binding/dispatch/dispatch.h"
#include "binding/runtime/held.h"
#include "binding/time/time.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "core/checkpoint.h"
#include "core/dice.h"
#include "core/journal.h"

// trace(store, list): from now on each dispatched action is put in the list, or with nil in none.
// Returns how many of those in the last list were not rolled back.
static int native_trace(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  lua_settop(L, 2);
  self->is_tracing = lua_istable(L, 2);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_TRACE);
  lua_pushinteger(L, (lua_Integer)self->traced);
  self->traced = 0;
  return 1;
}

// takeNotes(store, starts): those of core/notes.h since the last call; nil if none are being
// taken.
static int native_take_notes(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  talus_table *notes = self->core.notes;
  if (!notes && (!lua_toboolean(L, 2) || self->is_dispatching)) return 0;
  if (notes) talus_lua_push_copy(L, self->runtime, talus_node_value(&notes->node));
  if (notes && !notes->count) return 1;
  talus_table *fresh = talus_table_new(self->core.heap, 0);
  if (!fresh) talus_lua_raise(L);
  self->core.notes = fresh;
  if (notes) talus_node_release(self->core.heap, &notes->node);
  return notes != NULL;
}

// storeOf(dispatch)
static int native_store_of(lua_State *L) {
  luaL_argcheck(L, lua_tocfunction(L, 1) == talus_lua_dispatch, 1, "expected a store's dispatch");
  return lua_getupvalue(L, 1, lua_upvalueindex(0) - TALUS_STORE_UPVALUE) != NULL;
}

// forceDice(store, faces)
static int native_force_dice(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  if (self->is_recording)
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "dice can't be forced while recording, since a replay would not have them");
  if (self->core.oracle && !self->is_dispatching)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "dice can't be forced while --exact enumerates them");
  size_t mark = self->runtime->held.count;
  talus_budget budget = talus_budget_start(self->core.heap, talus_default_limits());
  talus_value faces = talus_lua_import_held(L, self->runtime, 2, &budget, 1, "faces");
  bool ok = talus_dice_force(&self->core, faces.table);
  talus_lua_release_held(self->runtime, mark);
  if (!ok) talus_lua_raise(L);
  return 0;
}

// forceAnswers(store, options)
static int native_force_answers(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "forceAnswers", false);
  talus_store *store = &self->core;
  const size_t mark = self->runtime->held.count;
  talus_budget budget = talus_budget_start(store->heap, talus_default_limits());
  const talus_value options =
      talus_lua_import_held(L, self->runtime, 2, &budget, TALUS_MAX_DEPTH, "answers");
  luaL_argcheck(L, options.kind == TALUS_TABLE, 2, "expected a list");
  (void)talus_store_begin(store);
  const bool ok = talus_answers_force(store, options.table);
  talus_store_keep(store);
  talus_lua_release_held(self->runtime, mark);
  if (!ok) talus_lua_raise(L);
  return 0;
}

static talus_lua_store *check_at_rest(lua_State *L, int index) {
  talus_lua_store *self = talus_lua_test(L, index, &talus_store_class);
  if (!self || self->is_dispatching || self->is_notifying)
    luaL_error(L, "expected a store at rest");
  return self;
}

void talus_lua_take_checkpoint(lua_State *L, int index) {
  talus_lua_store *self = check_at_rest(L, index);
  if (self->core.has_checkpoint) luaL_error(L, "the store already has a checkpoint");
  talus_checkpoint_take(&self->core);
  talus_lua_push_slot_of(L, index, TALUS_SLOT_LISTENERS);
  lua_pushboolean(L, true);
  lua_setfield(L, -2, "isFrozen");
  talus_lua_set_slot_of(L, index, TALUS_SLOT_CHECKPOINT_LISTENERS);
  self->listeners_changed = false;
}

void talus_lua_start_trial(lua_State *L, int index, uint64_t run_seed, uint64_t trial) {
  talus_lua_store *self = check_at_rest(L, index);
  if (!self->core.has_checkpoint) luaL_error(L, "the store has no checkpoint");
  if (!talus_checkpoint_start_trial(&self->core, run_seed, trial)) luaL_error(L, "out of memory");
  self->is_recording = false;
  if (self->listeners_changed) {
    talus_lua_push_slot_of(L, index, TALUS_SLOT_CHECKPOINT_LISTENERS);
    talus_lua_set_listeners(L, index, self);
    self->listeners_changed = false;
  }
}

static int native_checkpoint(lua_State *L) {
  talus_lua_take_checkpoint(L, 1);
  return 0;
}

// startTrial(store, seed, trial)
static int native_start_trial(lua_State *L) {
  talus_lua_start_trial(L, 1, talus_lua_check_seed(L, 2),
                        (uint64_t)talus_lua_check_whole(L, 3, "the trial", 1, TALUS_MAX_WHOLE));
  return 0;
}

static void push_seed(lua_State *L, uint64_t seed) {
  char text[sizeof "0123456789abcdef"];
  snprintf(text, sizeof text, "%" PRIx64, seed);
  lua_pushstring(L, text);
}

// takeSeeds(store): as text, its seed, and that of any first roll since the last call. Nothing for
// the store of a trial or a fork of that, whose dice follow the trial's seed.
static int native_take_seeds(lua_State *L) {
  talus_store *store = &talus_lua_check_store(L)->core;
  if (store->is_in_trial) return 0;
  push_seed(L, store->totals.seed);
  if (!store->has_rolled) return 1;
  store->has_rolled = false;
  push_seed(L, store->first_rolled_seed);
  return 2;
}

// What limits.memory counts for the state.
static int native_weight(lua_State *L) {
  talus_lua_push_number(L, (double)talus_lua_check_store(L)->core.totals.state_weight);
  return 1;
}

void talus_lua_open_harness(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"trace", native_trace},
      {"takeNotes", native_take_notes},
      {"storeOf", native_store_of},
      {"forceDice", native_force_dice},
      {"checkpoint", native_checkpoint},
      {"startTrial", native_start_trial},
      {"takeSeeds", native_take_seeds},
      {"weight", native_weight},
      {"forceAnswers", native_force_answers},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
}

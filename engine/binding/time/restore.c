// Restoring a save, and changing the pack. Each is two calls, so that nothing can fail once the
// store has changed: the first finds what Lua will return, and the second commits.
#include "binding/content/context.h"
#include "binding/content/world.h"
#include "binding/runtime/held.h"
#include "binding/time/time.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/memo.h"
#include "binding/values/selector.h"
#include "core/dice.h"
#include "core/draft.h"
#include "core/history.h"
#include "core/snapshot.h"

static bool replace_slices(talus_heap *heap, talus_table *state, const talus_table *slices) {
  for (uint32_t i = 0; i < slices->used; i++) {
    if (!talus_table_put(heap, state, slices->entries[i].key,
                         talus_retain(slices->entries[i].value)))
      return false;
  }
  return true;
}

// A transaction that shrinks the state may leave a store above its limit, and that must reload too.
static bool fits(talus_store *store, const talus_savepoint *start, uint64_t most) {
  const uint64_t weight = store->totals.state_weight + store->totals.log_weight;
  return weight <= most || weight <= start->totals.state_weight + start->totals.log_weight ||
         talus_budget_pass(&store->budget, TALUS_LIMIT_MEMORY);
}

// As a transaction of its own. It is bounded by memory alone, since it is not the work of a rule.
// With no save, it only fits the world to its pack.
static bool restore(talus_lua_context *lc, talus_store *store, talus_table *save,
                    bool has_other_pack, bool is_own) {
  const talus_savepoint start = talus_store_begin(store);
  const talus_budget usual = store->budget;
  store->budget = talus_budget_unlimited(store->heap);
  lc->world.store = store;
  lc->world.ev.budget = &store->budget;
  // Every trial that starts from one save would otherwise have the same dice.
  bool ok = (!save || talus_snapshot_restore(store, save)) &&
            (!store->is_in_trial || store->totals.seed == start.totals.seed ||
             talus_dice_reseed(store, store->totals.seed));
  store->budget = usual;
  store->budget.limits.steps += usual.limits.steps / 1000 * lc->world.world->entities->count;
  ok = ok && (!has_other_pack || talus_world_complete(&lc->world)) &&
       (is_own || fits(store, &start, usual.limits.memory));
  store->budget.limits = usual.limits;
  if (ok) {
    talus_store_keep(store);
    talus_history_clear(store);
  } else {
    talus_draft_abandon(store);
    talus_store_rollback(store, &start);
  }
  talus_store_end(store);
  return ok;
}

// inspectSave(store, save, slices, pack): the ids in its world that the pack lacks, as keys. The
// slices replace those of the save.
static int native_inspect_save(lua_State *L) {
  enum { SAVE = 2, SLICES, PACK };
  talus_lua_store *self = talus_lua_check_at_rest(L, "restore", false);
  talus_runtime *runtime = self->runtime;
  talus_heap *heap = &runtime->heap;
  talus_value state = talus_table_get_named(heap, talus_lua_check_decoded(L, SAVE), "state");
  luaL_argcheck(L, state.kind == TALUS_TABLE, SAVE, "expected a state");
  luaL_checktype(L, SLICES, LUA_TTABLE);
  const talus_world *world = talus_lua_push_other_world(L, &self->core, self->world, PACK);
  const size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_unlimited(heap);
  talus_value slices =
      talus_lua_import_held(L, runtime, SLICES, &budget, TALUS_MAX_DEPTH + 1, "state");

  talus_lua_context lc;
  talus_lua_start_reading(L, world, &lc);
  lc.world.ev.budget = &budget;
  talus_table *unknown = talus_scratch_table(&lc.world.ev);
  bool ok = unknown && replace_slices(heap, state.table, slices.table) &&
            talus_world_inspect(&lc.world, state.table, unknown);
  talus_lua_release_held(runtime, mark);
  talus_lua_end_context(&lc, ok, talus_table_value(unknown));
  talus_lua_push_copy(L, runtime, talus_table_value(unknown));
  talus_lua_release_held(runtime, mark);
  return 1;
}

static void commit(lua_State *L, talus_lua_store *self, const talus_world *world, talus_table *save,
                   bool has_other_pack, bool is_own) {
  talus_lua_context lc;
  talus_lua_start_reading(L, world, &lc);
  talus_lua_end_context(&lc, restore(&lc, &self->core, save, has_other_pack, is_own), talus_nil());
}

// restore(store, save, hasOtherPack, isOwn): the save has been inspected, and can't be used again.
// A save that the store has just made itself is not held to the memory limit.
static int native_restore(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "restore", false);
  commit(L, self, self->world, talus_lua_check_decoded(L, 2), lua_toboolean(L, 3),
         lua_toboolean(L, 4));
  talus_lua_report_growth(L, self->runtime);
  return 0;
}

// setPack(store, pack): the world is fitted to it, and reads it from now on.
static int native_set_pack(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "setContent", false);
  if (self->core.has_checkpoint)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "a trial can't change the pack; choose it in setup");
  talus_lua_new_selector_cache(L, self->core.state);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_SELECTOR_CACHE);
  talus_world *other = talus_lua_push_other_world(L, &self->core, self->world, 2);
  commit(L, self, other, NULL, true, false);
  talus_lua_swap_worlds(L, self->world, other, 2);
  return 0;
}

void talus_lua_open_restoring(lua_State *L) {
  static const luaL_Reg functions[] = {{"inspectSave", native_inspect_save},
                                       {"restore", native_restore},
                                       {"setPack", native_set_pack},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

#include "binding/content/context.h"
#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"

static talus_budget *budget_for_reading(talus_lua_context *lc) {
  const talus_activity *activity = &lc->runtime->activity;
  // A selector's work is its own, or what a dispatch may do would depend on what is in the cache.
  if (activity->store && !activity->reads) return &activity->store->budget;
  talus_budget *budget = activity->query ? activity->query : &lc->own_budget;
  if (budget == &lc->own_budget || !budget->heap) {
    *budget = talus_budget_start(&lc->runtime->heap, lc->world.world ? lc->world.world->limits
                                                                     : talus_default_limits());
  }
  return budget;
}

void talus_lua_start_reading(lua_State *L, const talus_world *world, talus_lua_context *lc) {
  talus_runtime *runtime = talus_lua_runtime(L);
  static const talus_host host = {.environment = {TALUS_LUA_ENVIRONMENT}};
  talus_lua_start_context(L, runtime, world, &host, lc);
  lc->transaction = NULL;
  talus_evaluation *ev = &lc->world.ev;
  ev->budget = budget_for_reading(lc);
  ev->no_dice = talus_lua_why_not_roll(&runtime->activity);
  if (talus_lua_may_roll(&runtime->activity)) ev->dice = runtime->activity.store;
  ev->reads = runtime->activity.reads;
}

void talus_lua_end_context(talus_lua_context *lc, bool ok, talus_value result) {
  if (ok) talus_retain(result);
  talus_scratch_end(&lc->world.ev, lc->mark);
  if (!ok && lc->runtime->heap.error.code == TALUS_HOST_ERROR)
    talus_lua_raise_again(lc->L, lc->runtime);
  if (!ok) talus_lua_raise(lc->L);
  if (result.kind) talus_lua_hold(lc->L, lc->runtime, result);
}

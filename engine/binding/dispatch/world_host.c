#include "binding/dispatch/world_host.h"

static bool protect(talus_lua_context *lc, talus_step *step, const void *step_arg) {
  lc->transaction->step_arg = step_arg;
  return talus_lua_protect_within(lc->L, lc->transaction, step) || talus_lua_host_failed(lc);
}

// A failure leaves its Lua error on top, made while the hook is still in the chain.
static bool run_in_frame(talus_lua_context *lc, const talus_hook *hook) {
  talus_activity *activity = &lc->runtime->activity;
  const talus_frame frame = {.outer = activity->frame, .name = hook->name, .format = hook->format};
  activity->frame = &frame;
  activity->nesting++;
  bool ok = talus_budget_dispatch(lc->world.ev.budget, activity->nesting) &&
            talus_world_run_hook(&lc->world, hook);
  if (!ok && lc->runtime->heap.error.code != TALUS_HOST_ERROR)
    protect(lc, talus_lua_raise_reported, NULL);
  activity->nesting--;
  activity->frame = frame.outer;
  return ok;
}

static bool fire(talus_world_context *ctx, const talus_hook *hook) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  talus_lua_store *store = lc->transaction->store;
  if (!talus_lua_make_room(lc)) return false;
  if (!store->recovers) return run_in_frame(lc, hook);
  const size_t traced = store->traced;
  const talus_savepoint savepoint = talus_store_savepoint(&store->core);
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  if (!run_in_frame(lc, hook)) {
    // This comes first: after the rollback, the scratch's weight would be given back twice.
    talus_scratch_end(&ctx->ev, mark);
    return talus_lua_recover(lc->L, store, &savepoint, traced) || talus_lua_host_failed(lc);
  }
  talus_queue_mark_recoverable(&store->core, savepoint.jobs);
  return true;
}

static bool dispatch(talus_world_context *ctx, size_t action) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  lua_State *L = lc->L;
  if (!talus_lua_make_room(lc)) return false;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  int handler = lua_gettop(L);
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_rawgeti(L, lc->actions, (lua_Integer)action);
  bool ok = lua_pcall(L, 1, 0, handler) == LUA_OK;
  lua_remove(L, handler);
  return ok || talus_lua_host_failed(lc);
}

static void queue_reactions(lua_State *L, talus_transaction *t) {
  const talus_event *event = t->step_arg;
  talus_lua_queue_event_reactions(L, t->store, event->name, event->data);
}

static bool announce(talus_world_context *ctx, talus_value name, talus_value data) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  return !lc->transaction->store->has_event_reactions ||
         (talus_lua_make_room(lc) && protect(lc, queue_reactions, &(talus_event){name, data}));
}

static const talus_host host = {
    TALUS_LUA_ENVIRONMENT,
    fire,
    dispatch,
    announce,
};

void talus_lua_start_writing(lua_State *L, talus_transaction *t, talus_lua_context *lc) {
  talus_lua_start_context(L, t->store->runtime, t->store->world, &host, lc);
  lc->transaction = t;
  lc->world.store = lc->world.ev.dice = &t->store->core;
  lc->world.ev.budget = &t->store->core.budget;
}

#include "lua/visit.h"

#include "lua/native.h"

static bool protect(talus_lua_visit *lv, talus_step *step, const void *errand) {
  lv->transaction->errand = errand;
  return talus_lua_protect_within(lv->L, lv->transaction, step) || talus_lua_host_failed(lv);
}

// A failure leaves its Lua error on top, made while the hook is still in the chain.
static bool run_in_frame(talus_lua_visit *lv, const talus_hook *hook) {
  talus_activity *activity = &lv->runtime->activity;
  const talus_frame frame = {.outer = activity->frame, .name = hook->name, .format = hook->format};
  activity->frame = &frame;
  activity->nesting++;
  bool ok = talus_budget_dispatch(lv->visit.ev.budget, activity->nesting) &&
            talus_world_run_hook(&lv->visit, hook);
  if (!ok && lv->runtime->heap.error.code != TALUS_HOST_ERROR)
    protect(lv, talus_lua_raise_reported, NULL);
  activity->nesting--;
  activity->frame = frame.outer;
  return ok;
}

static bool fire(talus_visit *v, const talus_hook *hook) {
  talus_lua_visit *lv = (talus_lua_visit *)v;
  talus_lua_store *store = lv->transaction->store;
  if (!talus_lua_make_room(lv)) return false;
  if (!store->forgives) return run_in_frame(lv, hook);
  const size_t traced = store->traced;
  const talus_savepoint savepoint = talus_store_savepoint(&store->core);
  const talus_scratch_mark mark = talus_scratch_start(&v->ev);
  if (!run_in_frame(lv, hook)) {
    talus_scratch_end(&v->ev, mark); // After the rollback, its weight would be given back twice.
    return talus_lua_forgive(lv->L, store, &savepoint, traced) || talus_lua_host_failed(lv);
  }
  talus_queue_forgive(&store->core, savepoint.jobs);
  return true;
}

static bool dispatch(talus_visit *v, size_t action) {
  talus_lua_visit *lv = (talus_lua_visit *)v;
  lua_State *L = lv->L;
  if (!talus_lua_make_room(lv)) return false;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  int handler = lua_gettop(L);
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_rawgeti(L, lv->actions, (lua_Integer)action);
  bool ok = lua_pcall(L, 1, 0, handler) == LUA_OK;
  lua_remove(L, handler);
  return ok || talus_lua_host_failed(lv);
}

static void queue_reactions(lua_State *L, talus_transaction *t) {
  const talus_event *event = t->errand;
  talus_lua_queue_event_reactions(L, t->store, event->name, event->data);
}

static bool announce(talus_visit *v, talus_value name, talus_value data) {
  talus_lua_visit *lv = (talus_lua_visit *)v;
  return !lv->transaction->store->has_event_reactions ||
         (talus_lua_make_room(lv) && protect(lv, queue_reactions, &(talus_event){name, data}));
}

static const talus_host host = {
    {talus_world_open, talus_world_enter, talus_world_has_entity, talus_world_names,
     talus_lua_expand},
    fire,
    dispatch,
    announce,
};

static inline void start(lua_State *L, talus_runtime *runtime, const talus_world *world,
                         talus_lua_visit *lv) {
  lv->visit = (talus_visit){.world = world,
                            .terms = world ? world->book->terms : NULL,
                            .ev = {.heap = &runtime->heap,
                                   .scratch = &runtime->scratch,
                                   .surroundings = &host.surroundings}};
  lv->L = L;
  lv->runtime = runtime;
  lv->mark = talus_scratch_start(&lv->visit.ev);
  lua_pushnil(L);
  lv->actions = lua_gettop(L);
}

void talus_lua_start_visit(lua_State *L, talus_transaction *t, talus_lua_visit *lv) {
  start(L, t->store->runtime, t->store->world, lv);
  lv->transaction = t;
  lv->visit.store = lv->visit.ev.dice = &t->store->core;
  lv->visit.ev.budget = &t->store->core.budget;
}

static talus_budget *budget_for_looking(talus_lua_visit *lv) {
  const talus_activity *activity = &lv->runtime->activity;
  // A selector's work is its own, or what a dispatch may do would depend on what is in the cache.
  if (activity->store && !activity->reads) return &activity->store->core.budget;
  talus_budget *budget = activity->query ? activity->query : &lv->own_budget;
  if (budget == &lv->own_budget || !budget->heap) {
    *budget = talus_budget_start(&lv->runtime->heap, lv->visit.world ? lv->visit.world->limits
                                                                     : talus_default_limits());
  }
  return budget;
}

void talus_lua_start_looking(lua_State *L, const talus_world *world, talus_lua_visit *lv) {
  talus_runtime *runtime = talus_lua_runtime(L);
  start(L, runtime, world, lv);
  lv->transaction = NULL;
  talus_evaluation *ev = &lv->visit.ev;
  ev->budget = budget_for_looking(lv);
  ev->no_dice = talus_lua_why_not_roll(runtime->activity.mode);
  if (runtime->activity.mode == TALUS_IN_THUNK) ev->dice = &runtime->activity.store->core;
  ev->reads = runtime->activity.reads;
}

void talus_lua_end_visit(talus_lua_visit *lv, bool ok, talus_value result) {
  if (ok) talus_retain(result);
  talus_scratch_end(&lv->visit.ev, lv->mark);
  if (!ok && lv->runtime->heap.error.code == TALUS_HOST_ERROR)
    talus_lua_raise_again(lv->L, lv->runtime);
  if (!ok) talus_lua_raise(lv->L);
  if (result.kind) talus_lua_hold(lv->L, lv->runtime, result);
}

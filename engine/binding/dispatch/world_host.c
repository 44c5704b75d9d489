#include "binding/dispatch/world_host.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"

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

static void dispatch_copy(lua_State *L, talus_transaction *t) {
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  talus_lua_push_copy(L, t->store->runtime, *(const talus_value *)t->step_arg);
  lua_call(L, 1, 0);
}

static bool dispatch_value(talus_world_context *ctx, talus_value action) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  return talus_lua_make_room(lc) && protect(lc, dispatch_copy, &action);
}

static bool watches_actions(talus_world_context *ctx) {
  const talus_lua_store *store = ((talus_lua_context *)ctx)->transaction->store;
  return talus_lua_sees_all_actions(store) || store->has_log_handlers || store->has_emit_handlers;
}

static bool watches_ticks(talus_world_context *ctx) {
  const talus_lua_store *store = ((talus_lua_context *)ctx)->transaction->store;
  return talus_lua_sees_all_actions(store) || store->has_tick_handlers;
}

static bool hears_events(talus_world_context *ctx) {
  const talus_lua_store *store = ((talus_lua_context *)ctx)->transaction->store;
  return store->has_subscribers || store->has_event_reactions;
}

static void run_queued(lua_State *L, talus_transaction *t) {
  talus_lua_run_jobs_since(L, t, *(const size_t *)t->step_arg);
}

static bool run_jobs(talus_evaluation *ev, size_t first) {
  talus_lua_context *lc = (talus_lua_context *)ev;
  const talus_frame *frame = lc->runtime->activity.frame;
  const bool ok = talus_lua_make_room(lc) && protect(lc, run_queued, &first);
  lc->runtime->activity.frame = frame;
  return ok;
}

// Replaces the intent with what the slices make of it, which is held.
static void ask_slices(lua_State *L, talus_transaction *t) {
  talus_value *intent = (talus_value *)t->step_arg;
  talus_lua_push_slot(L, TALUS_SLOT_BEFORE);
  talus_lua_push_api(L);
  talus_lua_push_copy(L, t->store->runtime, *intent);
  lua_call(L, 3, 1);
  *intent = talus_lua_import_json(L, t->store->runtime, -1, &t->store->core.budget, "intent");
}

static bool intercept(talus_world_context *ctx, talus_value intent, talus_value *verdict) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  talus_activity *activity = &lc->runtime->activity;
  const talus_value op =
      talus_table_field(intent.table, ctx->world->pack->dialect->words[TALUS_WORD_OP]);
  const talus_frame frame = {.outer = activity->frame, .name = op.string, .format = "before %s"};
  *verdict = intent;
  activity->frame = &frame;
  const bool ok = talus_budget_dispatch(ctx->ev.budget, ++activity->nesting) &&
                  talus_lua_make_room(lc) && protect(lc, ask_slices, verdict);
  activity->nesting--;
  activity->frame = frame.outer;
  return ok;
}

typedef struct {
  talus_value template, data, source, audience;
} line;

// The audience is held.
static void ask_world_log(lua_State *L, talus_transaction *t) {
  line *asked = (line *)t->step_arg;
  talus_runtime *runtime = t->store->runtime;
  talus_lua_push_slot(L, TALUS_SLOT_WORLD_LOG);
  talus_lua_push_slot(L, TALUS_SLOT_STATE);
  talus_lua_push_value(L, runtime, asked->template);
  talus_lua_push_copy(L, runtime, asked->data);
  talus_lua_push_value(L, runtime, asked->source);
  lua_call(L, 4, 1);
  asked->audience =
      talus_lua_import_held(L, runtime, -1, &t->store->core.budget, TALUS_MAX_DEPTH, "audience");
  if (asked->audience.kind != TALUS_FALSE && !talus_is_audience(asked->audience))
    talus_lua_refuse(L, -1, TALUS_INVALID_VALUE, "what worldLog returns",
                     "an audience, a list of them, true or false");
}

static bool address(talus_world_context *ctx, talus_value template, talus_value data,
                    talus_value *audience) {
  talus_lua_context *lc = (talus_lua_context *)ctx;
  line asked = {template, data, ctx->ev.source, talus_nil()};
  const bool ok = talus_lua_make_room(lc) && protect(lc, ask_world_log, &asked);
  *audience = asked.audience;
  return ok;
}

static const talus_host host = {
    {TALUS_LUA_ENVIRONMENT, .apply = talus_world_apply, .run_jobs = run_jobs,
     .run_compound = talus_world_run_compound, .propose = talus_world_propose},
    fire,
    dispatch,
    announce,
    dispatch_value,
    watches_actions,
    watches_ticks,
    hears_events,
    intercept,
    address,
};

void talus_lua_start_writing(lua_State *L, talus_transaction *t, talus_lua_context *lc) {
  talus_lua_start_context(L, t->store->runtime, t->store->world, &host, lc);
  lc->transaction = t;
  lc->world.addresses_lines = t->store->has_world_log;
  lc->world.store = lc->world.ev.dice = &t->store->core;
  lc->world.ev.budget = &t->store->core.budget;
}

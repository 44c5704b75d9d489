#include "binding/odds/lookahead.h"

#include "binding/runtime/held.h"

static talus_lookahead *lookahead_of(talus_game *game) {
  return (talus_lookahead *)((char *)game - offsetof(talus_lookahead, game));
}

// Returns what the judge does.
static void play_and_judge(lua_State *L, talus_transaction *t) {
  talus_lookahead *a = (talus_lookahead *)t;
  talus_activity *activity = &t->store->runtime->activity;
  (void)lua_rawgeti(L, TALUS_ACTION_INDEX, TALUS_SCRIPT_JUDGE);
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  (void)lua_rawgeti(L, TALUS_ACTION_INDEX, TALUS_SCRIPT_ACTION);
  lua_call(L, 1, LUA_MULTRET);
  const int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, "an action's results");
  activity->frame = &t->deferred;
  talus_lua_drain(L, t);
  if (!talus_store_check(&t->store->core, &t->savepoint)) talus_lua_raise(L);
  activity->frame = &t->frame;
  lua_settop(L, top);
  a->has_played = true;
  if (a->explorer && a->explorer->taken.p == 0) return;
  lua_call(L, top - TALUS_ACTION_INDEX - 1, LUA_MULTRET);
  t->result_count = lua_gettop(L) - TALUS_ACTION_INDEX;
}

static bool open_round(talus_lookahead *a) {
  talus_store *store = &a->t.store->core;
  talus_activity *activity = &a->t.store->runtime->activity;
  const talus_activity outer = *activity;
  a->t.savepoint = a->is_outermost ? talus_store_begin(store) : talus_store_savepoint(store);
  a->t.deferred = talus_lua_deferred_frame(&a->t);
  store->next_job = store->jobs.count; // What was waiting already is not for this round to run.
  a->is_open = true;
  a->has_played = false;
  a->has_raised = !talus_lua_protect(a->L, &a->t, play_and_judge);
  *activity = outer;
  return !a->has_raised;
}

static void take_back(talus_game *game) {
  talus_lookahead *a = lookahead_of(game);
  if (!a->is_open) return;
  talus_lua_roll_back(a->t.store, &a->t.savepoint, a->traced);
  a->t.store->core.next_job = a->next_job;
  a->is_open = false;
}

static bool play(talus_game *game, talus_explorer *explorer, talus_round *round) {
  talus_lookahead *a = lookahead_of(game);
  lua_State *L = a->L;
  const int top = lua_gettop(L);
  a->explorer = explorer;
  *round = (talus_round){.start = &a->t.savepoint};
  if (open_round(a)) {
    round->is_over = lua_gettop(L) > top && lua_type(L, top + 1) == LUA_TNUMBER;
    if (round->is_over) round->outcome = lua_tonumber(L, top + 1);
  } else if (!a->has_played && a->is_outermost &&
             talus_explorer_skip_overrun(explorer, a->tolerance)) {
    a->has_raised = false;
  } else {
    return false;
  }
  lua_settop(L, top);
  return true;
}

bool talus_lookahead_preview(talus_lookahead *a) {
  const bool ok = open_round(a);
  take_back(&a->game);
  return ok;
}

void talus_lookahead_start(lua_State *L, talus_lookahead *a, const char *label) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  talus_runtime *runtime = self->runtime;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  *a = (talus_lookahead){.t = {.frame = {.outer = runtime->activity.frame, .format = label},
                               .store = self,
                               .handler = lua_gettop(L)},
                         .game = {play, take_back, false},
                         .L = L,
                         .outer = runtime->activity,
                         .notes = self->core.notes,
                         .next_job = self->core.next_job,
                         .traced = self->traced,
                         .held = runtime->held.count,
                         .is_outermost = !self->is_dispatching,
                         .was_notifying = self->is_notifying};
  runtime->activity = (talus_activity){.store = &self->core,
                                       .frame = &a->t.frame,
                                       .mode = TALUS_IN_THUNK,
                                       .nesting = a->outer.nesting + !a->is_outermost};
  self->is_dispatching = true;
  self->is_notifying = false;
  self->core.notes = NULL;
}

int talus_lookahead_finish(talus_lookahead *a, bool ok) {
  lua_State *L = a->L;
  talus_lua_store *self = a->t.store;
  if (!ok && !a->has_raised) (void)talus_lua_report(L, &a->t);
  if (a->notes) self->core.notes = a->notes;
  self->is_dispatching = !a->is_outermost;
  self->is_notifying = a->was_notifying;
  self->runtime->activity = a->outer;
  talus_lua_release_held(self->runtime, a->held);
  if (a->is_outermost) talus_lua_drop_callbacks(L, self);
  if (a->is_outermost && !a->was_notifying) talus_store_end(&self->core);
  if (!ok) talus_lua_raise_again(L, self->runtime);
  return lua_gettop(L) - a->t.handler;
}

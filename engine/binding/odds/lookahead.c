#include "binding/odds/lookahead.h"

#include "binding/dispatch/ask.h"
#include "binding/dispatch/pause.h"
#include "binding/runtime/held.h"
#include "binding/values/export.h"
#include "core/dice.h"
#include "core/journal.h"
#include "core/queue.h"

// Each has the C stack of a whole dispatch.
enum { MOST_POLICY_DEPTH = 4 };

static talus_lookahead *lookahead_of(talus_game *game) {
  return (talus_lookahead *)((char *)game - offsetof(talus_lookahead, game));
}

static int push_from_script(lua_State *L, int part) {
  return lua_rawgeti(L, TALUS_ACTION_INDEX, part);
}

// Pushes the round's action. If the store is paused, it is taken back to the start of that run.
static void start_run(lua_State *L, talus_lookahead *a) {
  talus_lua_store *self = a->t.store;
  talus_store *store = &self->core;
  const talus_continuation *pause = store->pause;
  if (pause && pause->action.kind) {
    talus_lua_push_copy(L, self->runtime, pause->action);
  } else {
    push_from_script(L, pause ? TALUS_SCRIPT_OUTER_ACTION : TALUS_SCRIPT_ACTION);
  }
  const bool reseeds = a->game.reseeds;
  a->game.reseeds = false;
  if (reseeds) {
    store->oracle = NULL; // The seed decides these dice, even while odds are found.
    store->totals.seed = a->game.seed;
  }
  if (pause ? !talus_continuation_resume(store, a->answer, reseeds)
            : reseeds && !talus_dice_restart(store, a->game.seed))
    talus_lua_raise(L);
  a->t.savepoint = talus_store_savepoint(store);
  store->transcript.start = &a->t.savepoint;
  if (!self->has_policies) return;
  lua_pushvalue(L, -1);
  lua_rawseti(L, TALUS_SLOTS_UPVALUE, TALUS_SLOT_ACTION);
}

// Returns what the judge does.
static void play_and_judge(lua_State *L, talus_transaction *t) {
  talus_lookahead *a = (talus_lookahead *)t;
  talus_activity *activity = &t->store->runtime->activity;
  push_from_script(L, TALUS_SCRIPT_JUDGE);
  lua_pushboolean(L, a->game.is_cut_short);
  lua_pushvalue(L, TALUS_DISPATCH_UPVALUE);
  start_run(L, a);
  lua_call(L, 1, LUA_MULTRET);
  const int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, "an action's results");
  activity->frame = &t->deferred;
  talus_lua_drain(L, t);
  if (!talus_store_check(&t->store->core, &t->savepoint)) talus_lua_raise(L);
  activity->frame = &t->frame;
  talus_lua_check_resumed(L, t);
  lua_settop(L, top);
  a->has_played = true;
  if (a->explorer && a->explorer->taken.p == 0) return;
  lua_call(L, top - TALUS_ACTION_INDEX - 1, LUA_MULTRET);
  t->result_count = lua_gettop(L) - TALUS_ACTION_INDEX;
}

static bool open_round(talus_lookahead *a) {
  lua_State *L = a->L;
  talus_store *store = &a->t.store->core;
  talus_activity *activity = &a->t.store->runtime->activity;
  const talus_activity outer = *activity;
  talus_oracle *const oracle = store->oracle;
  const bool was_halted = !a->has_own_budget && store->budget.passed;
  if (a->is_open) {
    talus_queue_truncate(store, a->before_rounds.jobs, a->before_rounds.events);
    store->totals.questions += (uint32_t)store->transcript.answered;
  }
  talus_transcript_clear(store->heap, &store->transcript);
  a->round_start = a->has_own_budget ? talus_store_begin(store) : talus_store_savepoint(store);
  if (!a->is_open) a->before_rounds = a->round_start;
  a->t.deferred = talus_lua_deferred_frame(&a->t);
  // Within a thunk it goes on from the rules that have led to it. Otherwise it starts afresh.
  store->work =
      a->has_own_budget ? (talus_work){0} : (talus_work){.job = a->work.job, .tick = a->work.tick};
  store->next_job = store->jobs.count; // What was waiting already is not for this round to run.
  a->is_open = true;
  a->has_played = false;
  a->has_raised = !talus_lua_protect(L, &a->t, play_and_judge);
  *activity = outer;
  store->oracle = oracle; // A replay switches it.
  if (a->has_raised && store->budget.passed == TALUS_HALTED && !was_halted) {
    lua_pop(L, 1);
    talus_lua_push_slot(L, TALUS_SLOT_HALT);
    // Only the round has halted. A thunk that was looking ahead may catch the error.
    if (!a->has_own_budget) store->budget.passed = TALUS_WITHIN_LIMITS;
  }
  return !a->has_raised;
}

static void take_back(talus_game *game) {
  talus_lookahead *a = lookahead_of(game);
  if (!a->is_open) return;
  talus_lua_roll_back(a->t.store, &a->before_rounds, a->traced);
  a->t.store->core.next_job = a->next_job;
  a->is_open = false;
}

static bool play(talus_game *game, talus_explorer *explorer, talus_round *round) {
  talus_lookahead *a = lookahead_of(game);
  lua_State *L = a->L;
  const int top = lua_gettop(L);
  talus_runtime *runtime = a->t.store->runtime;
  runtime->bot_rounds += runtime->bot_depth > 0;
  a->explorer = explorer;
  *round = (talus_round){.start = &a->round_start};
  if (open_round(a)) {
    round->is_over = lua_gettop(L) > top && lua_type(L, top + 1) == LUA_TNUMBER;
    if (round->is_over) round->outcome = lua_tonumber(L, top + 1);
  } else if (explorer && !a->has_played && a->has_own_budget &&
             talus_explorer_skip_overrun(explorer, a->tolerance)) {
    a->has_raised = false;
  } else {
    return false;
  }
  lua_settop(L, top);
  return true;
}

bool talus_lookahead_preview(talus_lookahead *a) {
  const bool shows_dice = !a->has_own_budget && !a->game.reseeds, ok = open_round(a);
  // A rule may act on the dice that it has seen, so they are part of its path.
  const talus_store *store = &a->t.store->core;
  if (shows_dice && store->transcript.path) {
    a->transcript.path = talus_path_extend(a->transcript.path, store->transcript.path);
    if (a->transcript.switched && !store->oracle) talus_dice_note_real_draws(store, &a->transcript);
  }
  take_back(&a->game);
  return ok;
}

// An option of the question that the store is paused at, or that its policy is answering; or nil.
static talus_value read_answer(lua_State *L, talus_lua_store *self) {
  const int top = lua_gettop(L);
  push_from_script(L, TALUS_SCRIPT_ANSWER);
  talus_question question;
  const talus_value answer = lua_toboolean(L, -1) && talus_lua_open_question(self, &question)
                                 ? talus_lua_check_answer(L, self->runtime, &question, top + 1)
                                 : talus_nil();
  lua_settop(L, top);
  return answer;
}

static void pause_at_question(lua_State *L, talus_store *store, const talus_question *question) {
  if (store->transcript.policy_depth == MOST_POLICY_DEPTH) {
    talus_lua_fail(L, TALUS_LIMIT_EXCEEDED,
                   "policies look ahead within each other's lookaheads more than %d deep; pass the "
                   "option `policies`, with simpler ones to answer meanwhile",
                   MOST_POLICY_DEPTH);
  }
  talus_continuation *pause = talus_continuation_capture(store, question);
  const bool ok = pause && talus_journal_set_pause(store, pause);
  talus_continuation_release(store->heap, pause);
  if (!ok) talus_lua_raise(L);
}

static void copy_to_script(lua_State *L, talus_slot slot, int part) {
  talus_lua_push_slot(L, slot);
  lua_rawseti(L, TALUS_ACTION_INDEX, part);
}

// Returns the type of the value.
static int copy_to_slot(lua_State *L, int part, talus_slot slot) {
  const int type = push_from_script(L, part);
  lua_rawseti(L, TALUS_SLOTS_UPVALUE, slot);
  return type;
}

void talus_lookahead_start(lua_State *L, talus_lookahead *a, const char *label) {
  talus_lua_store *self = lua_touserdata(L, TALUS_STORE_UPVALUE);
  talus_store *store = &self->core;
  talus_runtime *runtime = self->runtime;
  const talus_value answer = read_answer(L, self);
  copy_to_script(L, TALUS_SLOT_POLICIES, TALUS_SCRIPT_OUTER_POLICIES);
  copy_to_script(L, TALUS_SLOT_ACTION, TALUS_SCRIPT_OUTER_ACTION);
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  const talus_asking *asking = runtime->activity.asking;
  const bool has_own_budget = !self->is_dispatching || asking;
  const talus_savepoint before_pause = talus_store_savepoint(store);
  if (asking) pause_at_question(L, store, asking->question);
  *a = (talus_lookahead){.t = {.frame = {.outer = runtime->activity.frame, .format = label},
                               .store = self,
                               .handler = lua_gettop(L)},
                         .game = {.play = play, .take_back = take_back},
                         .L = L,
                         .answer = answer,
                         .outer = runtime->activity,
                         .before_pause = before_pause,
                         .transcript = store->transcript,
                         .budget = store->budget,
                         .work = store->work,
                         .notes = store->notes,
                         .transient = store->transient,
                         .next_job = store->next_job,
                         .traced = self->traced,
                         .held = runtime->held.count,
                         .is_outermost = !self->is_dispatching,
                         .has_own_budget = has_own_budget,
                         .was_notifying = self->is_notifying,
                         .had_policies = self->has_policies};
  runtime->activity = (talus_activity){.store = store,
                                       .frame = &a->t.frame,
                                       .mode = TALUS_IN_THUNK,
                                       .nesting = asking ? 0 : a->outer.nesting + !has_own_budget};
  store->transcript = (talus_transcript){
      .outer_answers = a->is_outermost ? 0 : a->transcript.outer_answers + a->transcript.answered,
      .policy_depth = a->transcript.policy_depth + !!asking,
      .is_lookahead = true,
      .is_playout = a->transcript.is_playout};
  self->has_policies = copy_to_slot(L, TALUS_SCRIPT_POLICIES, TALUS_SLOT_POLICIES) == LUA_TTABLE;
  self->is_dispatching = true;
  self->is_notifying = false;
  store->notes = NULL;
  if (has_own_budget) store->transient = NULL;
}

int talus_lookahead_finish(talus_lookahead *a, bool ok) {
  lua_State *L = a->L;
  talus_lua_store *self = a->t.store;
  talus_store *store = &self->core;
  if (!ok && !a->has_raised) (void)talus_lua_report(L, &a->t);
  if (!lua_checkstack(L, 1)) lua_pop(L, 1); // A judge has returned more than Lua can hold.
  if (a->outer.asking) talus_store_rollback(store, &a->before_pause);
  talus_transcript_free(store->heap, &store->transcript);
  store->transcript = a->transcript;
  store->work = a->work;
  if (a->has_own_budget) {
    if (store->transient) talus_node_release(store->heap, &store->transient->node);
    store->transient = a->transient;
    store->budget = a->budget;
  }
  if (a->notes) store->notes = a->notes;
  (void)copy_to_slot(L, TALUS_SCRIPT_OUTER_POLICIES, TALUS_SLOT_POLICIES);
  (void)copy_to_slot(L, TALUS_SCRIPT_OUTER_ACTION, TALUS_SLOT_ACTION);
  self->has_policies = a->had_policies;
  self->is_dispatching = !a->is_outermost;
  self->is_notifying = a->was_notifying;
  self->runtime->activity = a->outer;
  talus_lua_release_held(self->runtime, a->held);
  if (a->is_outermost) talus_lua_drop_callbacks(L, self);
  if (a->is_outermost && !a->was_notifying) talus_store_end(store);
  if (!ok) talus_lua_raise_again(L, self->runtime);
  return lua_gettop(L) - a->t.handler;
}

uint32_t talus_lookahead_question_number(const talus_lookahead *a) {
  const talus_store *store = &a->t.store->core;
  return store->totals.questions +
         (uint32_t)(a->transcript.outer_answers + store->pause->inputs.answers.count);
}

int talus_lua_call_lookahead(lua_State *L, lua_CFunction function, int count) {
  talus_lua_check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 1 + count);
  talus_lua_push_store_function(L, 1, function);
  lua_insert(L, 2);
  lua_call(L, count, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

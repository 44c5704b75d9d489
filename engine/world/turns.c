// Turns and rounds, kept in `state.turns`. rules/turns/ has that slice, and its types.lua says what
// each field holds. It works out the waits of those who have a speed, and is asked for them by an
// action.
//
// A save or a game's own slice may have put anything there, and a rule may stop the order or move
// it on at any of its events. So the slice is read again after each, and nothing is assumed of it.
#include "core/draft.h"
#include "core/priority_queue.h"
#include "world/parts.h"

// A round in moments, as in rules/turns/time.lua.
enum { ROUND = 720720 };

static const talus_report ROUND_STARTED = {.signature = {"roundStarted", "round"}};
static const talus_report ROUND_ENDED = {.signature = {"roundEnded", "round"}};
static const talus_report TURN_STARTED = {.signature = {"turnStarted", "round target"}};
static const talus_report TURN_ENDED = {.signature = {"turnEnded", "round target"}};

typedef struct {
  talus_world_context *ctx;
  talus_table *slice;
  uint64_t own_writes; // How many of the store's `state_writes` have only kept the order.
} order;

static bool find_slice(order *o) {
  o->slice = talus_world_part(o->ctx, o->ctx->world->state, TALUS_TERM_TURNS);
  return o->slice || talus_dsl_fail(&o->ctx->ev, NULL, "add Turns.slice to the store's slices",
                                    "there is no order of turns");
}

TALUS_INLINE talus_value get(const order *o, talus_term field) {
  return talus_table_at(o->slice, talus_term_text(o->ctx, field));
}

static bool set(order *o, talus_term field, talus_value value) {
  const uint64_t writes = o->ctx->store->totals.state_writes;
  const bool ok = talus_world_put(o->ctx, o->slice, talus_term_value(o->ctx, field), value);
  o->own_writes += o->ctx->store->totals.state_writes - writes;
  return ok;
}

static bool is_in_round(const order *o) {
  return get(o, TALUS_TERM_IS_IN_ROUND).kind == TALUS_TRUE;
}

static double round_of(const order *o) {
  return talus_number_or(get(o, TALUS_TERM_ROUND), 0);
}

// Nil if no turn is open.
static talus_value current(const order *o) {
  const talus_value id = get(o, TALUS_TERM_CURRENT);
  return id.kind == TALUS_STRING ? id : talus_nil();
}

static bool is_living(const order *o, talus_value id) {
  return talus_world_is_alive(o->ctx, talus_world_entity(o->ctx, id));
}

// Gives the creature those numbers in the queue. With none, it takes the creature out.
static bool requeue(order *o, talus_value id, const double *numbers, uint32_t count) {
  talus_store *store = o->ctx->store;
  const uint64_t writes = store->totals.state_writes;
  talus_table *queue =
      talus_world_make(o->ctx, o->slice, talus_term_value(o->ctx, TALUS_TERM_QUEUE), 0);
  if (!queue) return false;
  if (count && !talus_is_storable(numbers[0]))
    return talus_dsl_fail(&o->ctx->ev, NULL, "start it again", "the order has had too many rounds");
  talus_draft_open(store, &o->slice->node);
  const bool ok = (count ? talus_priority_queue_set(store, queue, id.string, numbers, count)
                         : talus_priority_queue_remove(store, queue, id.string)) &&
                  talus_draft_close(store);
  talus_draft_abandon(store);
  o->own_writes += store->totals.state_writes - writes;
  return ok;
}

static bool forget_pace(const order *o, talus_value id) {
  talus_table *paces = talus_table_in(get(o, TALUS_TERM_PACES));
  return !paces || !paces->count || talus_world_put(o->ctx, paces, id, talus_nil());
}

// By id; or NULL.
static talus_table *priorities(const order *o) {
  return talus_world_part(o->ctx, talus_table_in(get(o, TALUS_TERM_QUEUE)), TALUS_TERM_PRIORITIES);
}

// Runs all that has been queued since the store had so many jobs.
static bool resolve(order *o, size_t jobs) {
  return talus_dsl_resolve(&o->ctx->ev, jobs) && find_slice(o);
}

// `id` is that of the creature whose turn it is, or nil.
static bool report(order *o, const talus_report *report, talus_value id) {
  talus_world_context *ctx = o->ctx;
  const talus_value source = ctx->ev.source;
  talus_value fields[] = {talus_number(round_of(o)), id};
  ctx->ev.source = id;
  const bool ok = talus_world_tell(ctx, report, fields);
  ctx->ev.source = source;
  return ok;
}

static bool report_round(order *o, const talus_report *edge) {
  const size_t jobs = o->ctx->store->jobs.count;
  return report(o, edge, talus_nil()) && resolve(o, jobs);
}

static bool start_round(order *o) {
  const talus_table *paces = talus_table_in(get(o, TALUS_TERM_PACES));
  // A speed may follow what no event tells of, such as wounds.
  if (paces && paces->count &&
      !(talus_world_dispatch(o->ctx, talus_world_new_action(o->ctx, "turns/reviewSpeeds")) &&
        find_slice(o)))
    return false;
  return set(o, TALUS_TERM_ROUND, talus_number(round_of(o) + 1)) &&
         set(o, TALUS_TERM_IS_IN_ROUND, talus_boolean(true)) && report_round(o, &ROUND_STARTED);
}

static bool end_round(order *o) {
  if (!set(o, TALUS_TERM_TIME, talus_number(round_of(o) * ROUND)) ||
      !set(o, TALUS_TERM_IS_IN_ROUND, talus_boolean(false)) || !report_round(o, &ROUND_ENDED))
    return false;
  const size_t jobs = o->ctx->store->jobs.count;
  return talus_world_tick_clock(o->ctx) && resolve(o, jobs);
}

static bool pass_edge_of_turn(order *o, talus_value id, talus_moment moment) {
  const size_t jobs = o->ctx->store->jobs.count;
  if (o->ctx->world->book->has_turn_ticks && is_living(o, id) &&
      !(talus_world_tick_turn(o->ctx, id, moment, priorities(o)) && find_slice(o)))
    return false;
  return report(o, moment == TALUS_AT_TURN_START ? &TURN_STARTED : &TURN_ENDED, id) &&
         resolve(o, jobs);
}

TALUS_NOINLINE static bool ask_for_wait(order *o, talus_value id, talus_value cost) {
  talus_heap *heap = o->ctx->ev.heap;
  talus_table *action = talus_world_new_action(o->ctx, "turns/wait");
  return action && talus_table_share_named(heap, action, "id", id) &&
         talus_table_share_named(heap, action, "cost", cost) &&
         talus_world_dispatch(o->ctx, action) && find_slice(o);
}

// Ends the open turn, if there is one. With a nil cost, it has the one that has been set, or 1.
static bool finish(order *o, talus_value cost) {
  const talus_value id = current(o), noted = get(o, TALUS_TERM_COST);
  if (!id.kind) return true;
  if ((noted.kind && !set(o, TALUS_TERM_COST, talus_nil())) ||
      !pass_edge_of_turn(o, id, TALUS_AT_TURN_END))
    return false;
  if (!talus_same(current(o), id)) return true;
  if (!set(o, TALUS_TERM_CURRENT, talus_nil())) return false;
  if (talus_world_at(o->ctx, talus_table_in(get(o, TALUS_TERM_PACES)), id).kind)
    return ask_for_wait(o, id, cost.kind ? cost : talus_number(talus_number_or(noted, 1)));
  const double next_round = round_of(o) * ROUND;
  return !talus_world_at(o->ctx, priorities(o), id).kind || requeue(o, id, &next_round, 1);
}

static bool lose_turn(order *o, talus_value id) {
  return !talus_same(current(o), id) || finish(o, talus_number(1));
}

// Lets `before` rules cancel the turn, as a stun does.
TALUS_NOINLINE static bool offer_turn(order *o, talus_value id) {
  talus_world_context *ctx = o->ctx;
  const size_t jobs = ctx->store->jobs.count;
  talus_value fields[] = {id, id};
  talus_offer offer = {.effect = talus_dialect_effect(ctx->world->pack->dialect, TALUS_INTENT_NAMES,
                                                      talus_term_text(ctx, TALUS_TERM_TURN)),
                       .fields = fields};
  return talus_world_offer(ctx, &offer, NULL) && find_slice(o) &&
         (!offer.is_cancelled || lose_turn(o, id)) && resolve(o, jobs);
}

static bool open_turn(order *o, talus_value id, double moment) {
  const bool is_offered =
      talus_world_is_intercepted(o->ctx->world, talus_term_text(o->ctx, TALUS_TERM_TURN));
  return set(o, TALUS_TERM_CURRENT, id) && set(o, TALUS_TERM_TIME, talus_number(moment)) &&
         pass_edge_of_turn(o, id, TALUS_AT_TURN_START) &&
         (!is_offered || !is_living(o, id) || offer_turn(o, id)) &&
         (is_living(o, id) || lose_turn(o, id));
}

// Unless a turn is open, opens the next. If that is lost, or the round ends, none is open after.
static bool advance(order *o) {
  if (current(o).kind) return true;
  if (!is_in_round(o) && !start_round(o)) return false;
  while (is_in_round(o) && !current(o).kind) {
    double moment;
    talus_string *first = talus_priority_queue_first(
        o->ctx->store, talus_table_in(get(o, TALUS_TERM_QUEUE)), &moment);
    const talus_value id = talus_string_value(first);
    if (!first || is_living(o, id))
      return first && moment < round_of(o) * ROUND ? open_turn(o, id, moment) : end_round(o);
    if (!talus_budget_step(o->ctx->ev.budget, 1) || !requeue(o, id, NULL, 0) || !forget_pace(o, id))
      return false;
  }
  return true;
}

// One run of `takeTurns`.
typedef struct {
  order order;
  const talus_form *parts;
  double last_round;
  bool is_known, holds; // Whether `while` has been asked, and its answer,
  uint64_t writes;      // when so many other writes than the order's own had been made.
} taking;

// `while` is asked three times in a turn, and mostly nothing that it can read has changed.
static bool may_go_on(taking *t, bool *goes_on) {
  talus_evaluation *ev = &t->order.ctx->ev;
  const uint64_t writes = ev->dice->totals.state_writes - t->order.own_writes;
  if (!t->is_known || t->writes != writes) {
    const uint32_t custom_operations = ev->scratch->custom_operations;
    if (!talus_dsl_holds(ev, &t->parts[TALUS_TURNS_WHILE], &t->holds)) return false;
    t->is_known = ev->scratch->custom_operations == custom_operations;
    t->writes = writes;
  }
  *goes_on = t->holds && (is_in_round(&t->order) || round_of(&t->order) < t->last_round);
  return true;
}

static bool act(taking *t, talus_value id) {
  talus_world_context *ctx = t->order.ctx;
  const size_t jobs = ctx->store->jobs.count;
  const talus_binding actor = talus_bind_entity(ctx, ctx->ev.scope.innermost, TALUS_TERM_ACTOR, id);
  ctx->ev.scope.innermost = &actor;
  const bool ok = talus_dsl_run_block(&ctx->ev, &t->parts[TALUS_TURNS_DO], true);
  ctx->ev.scope.innermost = actor.outer;
  return ok && resolve(&t->order, jobs);
}

// Opens a turn and has it taken, as far as `while` allows. Gives whose it was, or nil.
static bool take_turn(taking *t, bool *goes_on, talus_value *id) {
  order *o = &t->order;
  if (!talus_budget_step(o->ctx->ev.budget, 1) || !advance(o) || !may_go_on(t, goes_on))
    return false;
  *id = current(o);
  if (!id->kind || !*goes_on) return true;
  return act(t, *id) && may_go_on(t, goes_on) &&
         (!*goes_on || (finish(o, talus_nil()) && may_go_on(t, goes_on)));
}

bool talus_world_take_turns(talus_world_context *ctx, const talus_form *form) {
  taking t = {.order.ctx = ctx, .parts = form->operands};
  const talus_string *until = talus_string_in(t.parts[TALUS_TURNS_UNTIL].constant);
  t.last_round = talus_number_or(t.parts[TALUS_TURNS_LAST_ROUND].constant, INFINITY);
  talus_string *const cause = ctx->cause;
  ctx->cause = NULL;
  bool goes_on, ok = find_slice(&t.order) && may_go_on(&t, &goes_on);
  while (ok && goes_on) {
    const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
    talus_value id;
    ok = take_turn(&t, &goes_on, &id);
    talus_scratch_end(&ctx->ev, mark);
    if (ok && until)
      goes_on &= until == talus_term_text(ctx, TALUS_TERM_TURN) ? !id.kind : is_in_round(&t.order);
  }
  ctx->cause = cause;
  return ok;
}

static bool advance_turn(talus_world_context *ctx, talus_effect_args *args) {
  (void)args;
  order o = {.ctx = ctx};
  return find_slice(&o) && advance(&o);
}

static bool finish_turn(talus_world_context *ctx, talus_effect_args *args) {
  order o = {.ctx = ctx};
  return find_slice(&o) && finish(&o, args->fields[0]);
}

// It waits for the next round. Ties go to the higher initiative, and then to who joined first.
static bool join_turns(talus_world_context *ctx, talus_effect_args *args) {
  order o = {.ctx = ctx};
  if (!find_slice(&o)) return false;
  const double joined = talus_number_or(get(&o, TALUS_TERM_JOINED), 0) + 1;
  const double priority[] = {round_of(&o) * ROUND, -args->fields[1].number, joined};
  return set(&o, TALUS_TERM_JOINED, talus_number(joined)) && forget_pace(&o, args->fields[0]) &&
         requeue(&o, args->fields[0], priority, 3);
}

const talus_applier talus_turn_appliers[] = {
    {{"advanceTurn", ""},
     advance_turn,
     .reports = TALUS_REPORTS(&ROUND_STARTED, &ROUND_ENDED, &TURN_STARTED)},
    {{"finishTurn", "cost"}, finish_turn, .reports = TALUS_REPORTS(&TURN_ENDED)},
    {{"joinTurns", "target initiative"},
     join_turns,
     .reports = (const talus_report *const[]){NULL}},
    {.apply = NULL},
};

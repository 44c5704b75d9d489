// Turns and rounds, kept in `state.turns`. rules/turns/ has that slice, and its types.lua says what
// each field holds. It works out the waits of those who have a speed, and is asked for them by an
// action.
//
// A save or a game's own slice may have put anything there, and a rule may stop the order or move
// it on at any of its events. So the slice is read again after each, and nothing is assumed of it.
#include "world/parts.h"

// A round in moments, as in rules/turns/time.lua.
enum { ROUND = 720720 };

static const talus_report ROUND_STARTED = {.signature = {"roundStarted", "round"}};
static const talus_report ROUND_ENDED = {.signature = {"roundEnded", "round"}};
static const talus_report TURN_STARTED = {.signature = {"turnStarted", "round target"}};
static const talus_report TURN_ENDED = {.signature = {"turnEnded", "round target"}};

// The slice, as it was last read.
typedef struct {
  talus_world_context *ctx;
  talus_table *slice, *queue, *paces;
  double round;
  bool is_in_round;
  talus_value current; // An id; or nil, if no turn is open.
  // Of the store's `state_writes`: how many have only kept the order, and how many others had been
  // made when the slice was read.
  uint64_t own_writes, other_writes;
} order;

static inline uint64_t count_other_writes(const order *o) {
  return o->ctx->store->totals.state_writes - o->own_writes;
}

TALUS_INLINE talus_value get(const order *o, talus_term field) {
  return talus_table_at_usual(o->slice, talus_term_text(o->ctx, field));
}

static bool read_slice(order *o) {
  o->other_writes = count_other_writes(o);
  o->slice = talus_world_part(o->ctx, o->ctx->world->state, TALUS_TERM_TURNS);
  o->queue = o->slice ? talus_table_in(get(o, TALUS_TERM_QUEUE)) : NULL;
  o->paces = o->queue ? talus_table_in(get(o, TALUS_TERM_PACES)) : NULL;
  if (!o->paces)
    return talus_dsl_fail(&o->ctx->ev, NULL, "add Turns.slice to the store's slices",
                          "there is no order of turns");
  const talus_value id = get(o, TALUS_TERM_CURRENT);
  o->current = id.kind == TALUS_STRING ? id : talus_nil();
  o->round = talus_number_or(get(o, TALUS_TERM_ROUND), 0);
  o->is_in_round = get(o, TALUS_TERM_IS_IN_ROUND).kind == TALUS_TRUE;
  return true;
}

// After anything that may have run a rule.
static inline bool catch_up(order *o) {
  return count_other_writes(o) == o->other_writes || read_slice(o);
}

// `table` is within the slice.
static bool put(order *o, talus_table *table, talus_value key, talus_value value) {
  const uint64_t writes = o->ctx->store->totals.state_writes;
  const bool ok = talus_world_put(o->ctx, table, key, value);
  o->own_writes += o->ctx->store->totals.state_writes - writes;
  return ok;
}

TALUS_INLINE bool set(order *o, talus_term field, talus_value value) {
  return talus_same(get(o, field), value) ||
         put(o, o->slice, talus_term_value(o->ctx, field), value);
}

static bool set_current(order *o, talus_value id) {
  return set(o, TALUS_TERM_CURRENT, o->current = id);
}

static bool set_in_round(order *o, bool is_in_round) {
  return set(o, TALUS_TERM_IS_IN_ROUND, talus_boolean(o->is_in_round = is_in_round));
}

static inline bool is_living(const order *o, talus_value id) {
  return talus_world_is_alive(o->ctx, talus_world_entity(o->ctx, id));
}

static bool check_round(const order *o) {
  return talus_is_storable(o->round * ROUND) ||
         talus_dsl_fail(&o->ctx->ev, NULL, "start it again", "the order has had too many rounds");
}

// It is set to the moment when the next round starts.
static bool wait_for_round(order *o, talus_table *priority) {
  return check_round(o) && put(o, priority, talus_number(1), talus_number(o->round * ROUND));
}

// Runs all that has been queued since the store had so many jobs.
static inline bool resolve(order *o, size_t jobs) {
  return talus_dsl_resolve(&o->ctx->ev, jobs) && catch_up(o);
}

// `id` is that of the creature whose turn it is, or nil.
static bool report(order *o, const talus_report *report, talus_value id) {
  talus_world_context *ctx = o->ctx;
  const talus_value source = ctx->ev.source;
  talus_value fields[] = {talus_number(o->round), id};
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
  // A speed may follow what no event tells of, such as wounds.
  if (o->paces->count &&
      !(talus_world_dispatch(o->ctx, talus_world_new_action(o->ctx, "turns/reviewSpeeds")) &&
        catch_up(o)))
    return false;
  return set(o, TALUS_TERM_ROUND, talus_number(++o->round)) && set_in_round(o, true) &&
         report_round(o, &ROUND_STARTED);
}

static bool end_round(order *o) {
  if (!set(o, TALUS_TERM_TIME, talus_number(o->round * ROUND)) || !set_in_round(o, false) ||
      !report_round(o, &ROUND_ENDED))
    return false;
  const size_t jobs = o->ctx->store->jobs.count;
  return talus_world_tick_clock(o->ctx) && resolve(o, jobs);
}

static bool pass_edge_of_turn(order *o, talus_value id, talus_moment moment) {
  const size_t jobs = o->ctx->store->jobs.count;
  if (o->ctx->world->book->has_turn_ticks && is_living(o, id) &&
      !(talus_world_tick_turn(o->ctx, id, moment, o->queue) && catch_up(o)))
    return false;
  return report(o, moment == TALUS_AT_TURN_START ? &TURN_STARTED : &TURN_ENDED, id) &&
         resolve(o, jobs);
}

TALUS_NOINLINE static bool ask_for_wait(order *o, talus_value id, talus_value cost) {
  talus_heap *heap = o->ctx->ev.heap;
  talus_table *action = talus_world_new_action(o->ctx, "turns/wait");
  return action && talus_table_share_named(heap, action, "id", id) &&
         talus_table_share_named(heap, action, "cost", cost) &&
         talus_world_dispatch(o->ctx, action) && catch_up(o);
}

// Ends the open turn, if there is one. With a nil cost, it has the one that has been set, or 1.
static bool finish(order *o, talus_value cost) {
  const talus_value id = o->current, noted = get(o, TALUS_TERM_COST);
  if (!id.kind) return true;
  if (noted.kind && talus_number_or(noted, -1) < 0)
    return talus_dsl_fail(&o->ctx->ev, NULL, "", "a turn's cost must be a number from 0, not %s",
                          talus_json_quote_value(noted).text);
  if ((noted.kind && !set(o, TALUS_TERM_COST, talus_nil())) ||
      !pass_edge_of_turn(o, id, TALUS_AT_TURN_END))
    return false;
  if (!talus_same(o->current, id)) return true;
  if (!set_current(o, talus_nil())) return false;
  if (o->paces->count && talus_world_at(o->ctx, o->paces, id).kind)
    return ask_for_wait(o, id, cost.kind ? cost : talus_number(talus_number_or(noted, 1)));
  talus_table *priority = talus_table_in(talus_world_at(o->ctx, o->queue, id));
  return !priority || wait_for_round(o, priority);
}

static bool lose_turn(order *o, talus_value id) {
  return !talus_same(o->current, id) || finish(o, talus_number(1));
}

// Lets `before` rules cancel the turn, as a stun does.
TALUS_NOINLINE static bool offer_turn(order *o, talus_value id) {
  talus_world_context *ctx = o->ctx;
  const size_t jobs = ctx->store->jobs.count;
  talus_value fields[] = {id, id};
  talus_offer offer = {.effect = talus_dialect_effect(ctx->world->pack->dialect, TALUS_INTENT_NAMES,
                                                      talus_term_text(ctx, TALUS_TERM_TURN)),
                       .fields = fields};
  return talus_world_offer(ctx, &offer, NULL) && catch_up(o) &&
         (!offer.is_cancelled || lose_turn(o, id)) && resolve(o, jobs);
}

static bool open_turn(order *o, talus_value id, double moment) {
  const bool is_offered =
      talus_world_is_intercepted(o->ctx->world, talus_term_text(o->ctx, TALUS_TERM_TURN));
  return set_current(o, id) && set(o, TALUS_TERM_TIME, talus_number(moment)) &&
         pass_edge_of_turn(o, id, TALUS_AT_TURN_START) &&
         (!is_offered || !is_living(o, id) || offer_turn(o, id)) &&
         (is_living(o, id) || lose_turn(o, id));
}

// Unless a turn is open, opens the next. If that is lost, or the round ends, none is open after.
static bool advance(order *o) {
  if (o->current.kind) return true;
  if (!o->is_in_round && !start_round(o)) return false;
  while (o->is_in_round && !o->current.kind) {
    talus_priority first;
    if (!talus_priority_queue_first(o->ctx->ev.heap, &o->ctx->store->turn_order, o->queue, &first))
      return false;
    const talus_value id = talus_string_value(first.key);
    const double moment = first.numbers[0];
    if (!first.key || is_living(o, id))
      return first.key && moment < o->round * ROUND ? open_turn(o, id, moment) : end_round(o);
    if (!talus_budget_step(o->ctx->ev.budget, 1) || !put(o, o->paces, id, talus_nil()) ||
        !put(o, o->queue, id, talus_nil()))
      return false;
  }
  return true;
}

// One run of `takeTurns`.
typedef struct {
  order order;
  const talus_form *parts;
  double last_round;
  bool reads_order;     // Whether `while` may read the slice.
  bool is_known, holds; // Whether it has been asked, and its answer,
  uint64_t writes;      // when so many writes that it may see had been made.
} taking;

// An answer that came of dice or of a game's own operator holds only once.
static bool ask(taking *t, uint64_t writes) {
  talus_evaluation *ev = &t->order.ctx->ev;
  const uint32_t custom_operations = ev->scratch->custom_operations;
  const uint64_t changes = ev->heap->writes;
  const bool ok = talus_dsl_holds(ev, &t->parts[TALUS_TURNS_WHILE], &t->holds);
  t->is_known = ev->scratch->custom_operations == custom_operations && ev->heap->writes == changes;
  t->writes = writes;
  return ok;
}

// `while` is asked three times in a turn, and mostly nothing that it can read has changed.
TALUS_INLINE bool may_go_on(taking *t, bool *goes_on) {
  const order *o = &t->order;
  const uint64_t writes = count_other_writes(o) + (t->reads_order ? o->own_writes : 0);
  if ((!t->is_known || t->writes != writes) && !ask(t, writes)) return false;
  *goes_on = t->holds && (o->is_in_round || o->round < t->last_round);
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
  *id = o->current;
  if (!id->kind || !*goes_on) return true;
  return act(t, *id) && may_go_on(t, goes_on) &&
         (!*goes_on || (finish(o, talus_nil()) && may_go_on(t, goes_on)));
}

bool talus_world_take_turns(talus_world_context *ctx, const talus_form *form) {
  enum { LEVELS = 2 }; // It takes as much of the stack as so many levels of forms do.
  taking t = {.order.ctx = ctx, .parts = form->operands};
  const talus_string *until = talus_string_in(t.parts[TALUS_TURNS_UNTIL].constant);
  t.last_round = talus_number_or(t.parts[TALUS_TURNS_LAST_ROUND].constant, INFINITY);
  t.reads_order =
      talus_form_may_read(&t.parts[TALUS_TURNS_WHILE], talus_term_text(ctx, TALUS_TERM_TURNS),
                          &(int){TALUS_MOST_FORMS_SEARCHED});
  talus_string *const cause = ctx->cause;
  ctx->cause = NULL;
  bool goes_on, ok = talus_dsl_enter_levels(&ctx->ev, LEVELS, form->source) &&
                     read_slice(&t.order) && may_go_on(&t, &goes_on);
  while (ok && goes_on) {
    const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
    talus_value id;
    ok = take_turn(&t, &goes_on, &id);
    talus_scratch_end(&ctx->ev, mark);
    if (ok && until)
      goes_on &= until == talus_term_text(ctx, TALUS_TERM_TURN) ? !id.kind : t.order.is_in_round;
  }
  talus_dsl_leave_levels(&ctx->ev, LEVELS);
  ctx->cause = cause;
  return ok;
}

static bool advance_turn(talus_world_context *ctx, talus_effect_args *args) {
  (void)args;
  order o = {.ctx = ctx};
  return read_slice(&o) && advance(&o);
}

static bool finish_turn(talus_world_context *ctx, talus_effect_args *args) {
  order o = {.ctx = ctx};
  return read_slice(&o) && finish(&o, args->fields[0]);
}

// It waits for the next round. Ties go to the higher initiative, and then to who joined first.
static bool join_turns(talus_world_context *ctx, talus_effect_args *args) {
  order o = {.ctx = ctx};
  if (!read_slice(&o)) return false;
  const double joined = talus_number_or(get(&o, TALUS_TERM_JOINED), 0) + 1;
  const talus_entry priority[TALUS_PRIORITY_LENGTH] = {
      {talus_whole_key(1), talus_number(o.round * ROUND)},
      {talus_whole_key(2), talus_number(-args->fields[1].number)},
      {talus_whole_key(3), talus_number(joined)}};
  return check_round(&o) && set(&o, TALUS_TERM_JOINED, talus_number(joined)) &&
         talus_world_put_new(ctx, o.queue, args->fields[0],
                             talus_world_new_table(ctx, priority, TALUS_PRIORITY_LENGTH)) &&
         put(&o, o.paces, args->fields[0], talus_nil());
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

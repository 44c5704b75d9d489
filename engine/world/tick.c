#include "core/journal.h"
#include "core/meter.h"
#include "world/parts.h"

struct talus_tick {
  talus_value id; // Of the entity that is ticking.
  // By id: true for an entity that was spawned, or else a table of talus_given by condition. It is
  // written through the journal, so that a hook which is rolled back has given nothing. Or NULL.
  talus_table *given;
};

bool talus_world_awaits_tick(const talus_world_context *ctx, talus_value id) {
  const struct talus_tick *tick = ctx->store->work.tick;
  return tick &&
         talus_key_compare(talus_string_key(id.string), talus_string_key(tick->id.string)) > 0;
}

talus_given talus_world_given(const talus_world_context *ctx, talus_value id,
                              talus_value condition) {
  const talus_table *given = ctx->store->work.tick->given;
  const talus_value entity = given ? talus_table_field(given, id.string) : talus_nil();
  if (entity.kind == TALUS_TRUE) return TALUS_GIVEN_ANEW;
  if (!entity.kind || !condition.kind) return TALUS_NOT_GIVEN;
  return (talus_given)talus_number_or(talus_table_field(entity.table, condition.string), 0);
}

bool talus_world_note_given(talus_world_context *ctx, talus_value id, talus_value condition,
                            talus_given how) {
  if (!talus_world_awaits_tick(ctx, id) || talus_world_given(ctx, id, condition) >= how)
    return true;
  struct talus_tick *tick = ctx->store->work.tick;
  if (!tick->given) tick->given = talus_table_new(ctx->ev.heap, 0);
  if (!tick->given) return false;
  const talus_key key = talus_string_key(id.string);
  if (!condition.kind)
    return talus_journal_set_field(ctx->store, tick->given, key, talus_boolean(true));
  talus_table *conditions = talus_table_in(talus_table_get(tick->given, key));
  if (!conditions) {
    conditions = talus_scratch_table(&ctx->ev);
    if (!conditions ||
        !talus_journal_set_field(ctx->store, tick->given, key, talus_table_value(conditions)))
      return false;
  }
  return talus_journal_set_field(ctx->store, conditions, talus_string_key(condition.string),
                                 talus_number(how));
}

static bool tick_each(talus_world_context *ctx, struct talus_tick *tick) {
  for (talus_entry entry = {0}; talus_dsl_next(&ctx->ev, ctx->world->entities, &entry);) {
    const talus_value id = tick->id = talus_key_value(entry.key);
    if (!talus_budget_step(ctx->ev.budget, 1)) return false;
    if (!talus_world_is_alive(ctx, entry.value.table) || talus_world_given(ctx, id, talus_nil()))
      continue;
    if (!talus_world_tick_conditions(ctx, id, TALUS_ON_CLOCK, talus_nil(), NULL) ||
        (ctx->world->book->ticking && !talus_world_run_tick_rules(ctx, id)))
      return false;
  }
  return true;
}

static bool sample_health(talus_world_context *ctx) {
  talus_table *health = talus_world_health_by_side(ctx->ev.heap, ctx->world);
  if (!health) return false;
  const bool ok = talus_meter_add_sample(ctx->store, health);
  talus_node_release(ctx->ev.heap, &health->node);
  return ok;
}

bool talus_world_tick(talus_world_context *ctx) {
  talus_work *work = &ctx->store->work;
  struct talus_tick tick = {.given = NULL}, *outer = work->tick;
  work->tick = &tick;
  const bool ok = tick_each(ctx, &tick);
  work->tick = outer;
  if (tick.given) talus_node_release(ctx->ev.heap, &tick.given->node);
  return ok && (!talus_meter_is_on(ctx->store) || sample_health(ctx));
}

// The turn's own conditions tick, and then those that it has given to others, in id order.
bool talus_world_tick_turn(talus_world_context *ctx, talus_value whose, talus_moment moment,
                           talus_table *takers) {
  talus_table *all = talus_world_part(ctx, ctx->world->root, TALUS_TERM_BEARERS);
  talus_value bearers;
  bool ok = talus_dsl_copy(&ctx->ev, talus_world_at(ctx, all, whose), &bearers) &&
            talus_world_tick_conditions(ctx, whose, moment, whose, takers);
  for (talus_entry entry = {0};
       ok && bearers.kind && talus_dsl_next(&ctx->ev, bearers.table, &entry);) {
    const talus_value id = talus_key_value(entry.key);
    ok = (talus_same(id, whose) || talus_world_tick_conditions(ctx, id, moment, whose, takers)) &&
         talus_world_set_bearer(ctx, whose, id, false) && talus_world_index_bearer(ctx, id);
  }
  return ok;
}

// It is dispatched only if the game's code would see it, or must run what is scheduled.
bool talus_world_tick_clock(talus_world_context *ctx) {
  if (talus_host_of(ctx)->watches_ticks(ctx) || ctx->store->scheduled->count)
    return talus_world_dispatch(ctx, talus_world_new_action(ctx, TALUS_TICK_TYPE));
  talus_value due;
  return talus_budget_dispatch(ctx->ev.budget, 0) && talus_clock_tick(ctx->store, &due) &&
         talus_world_tick(ctx);
}

// Ticking conditions, in three phases: each runs its `onTick`, then each counts down, and then
// those at 0 expire. A condition is one dose, unless it has a list of them.
//
// A hook may do anything, so what is to tick is noted first, and looked up again before each use.
#include "world/parts.h"
#include <math.h>

// What is noted in the scratch's values, for each condition. POSITION is its entry's in the pack.
enum { POSITION, DOSES, DOSE_COUNT, VALUES_OF_A_CONDITION };

typedef struct {
  talus_value id; // The bearer.
  talus_moment moment;
  talus_value whose; // Turn it is.
  talus_table *takers;
  size_t first, end; // Among the scratch's values.
} ticking;

typedef struct {
  const talus_pack_entry *entry;
  talus_table *holder; // It has the turns that are left,
  talus_value key;     // at this key.
  talus_value source;
  double magnitude;
} dose;

// If its source has no more turns, it ticks in its bearer's.
static bool is_due(talus_world_context *ctx, const ticking *t, const dose *d) {
  if (t->moment == TALUS_ON_CLOCK) return true;
  const bool is_sources = talus_cached_fields_of(d->entry)->ticks_with_source &&
                          talus_world_is_alive(ctx, talus_world_entity(ctx, d->source)) &&
                          (!t->takers || talus_world_at(ctx, t->takers, d->source).kind);
  return talus_same(t->whose, is_sources ? d->source : t->id);
}

static const talus_pack_entry *entry_noted(const talus_world_context *ctx, size_t noted) {
  const talus_value position = ctx->ev.scratch->values.items[noted + POSITION];
  return &ctx->world->book->sections[TALUS_CONDITIONS]->entries.items[(uint32_t)position.number];
}

// False if the bearer no longer has that dose, or it is not due.
static bool find_dose(talus_world_context *ctx, const ticking *t, talus_table *entity, size_t noted,
                      uint32_t position, dose *d) {
  const talus_value *values = ctx->ev.scratch->values.items + noted;
  d->entry = entry_noted(ctx, noted);
  d->key = talus_string_value(d->entry->id);
  talus_table *details = talus_world_details(ctx, entity, d->key);
  talus_table *doses = talus_world_part(ctx, details, TALUS_TERM_DOSES);
  d->holder = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS);
  if (doses != talus_table_in(values[DOSES]) || !talus_world_at(ctx, d->holder, d->key).kind)
    return false;
  if (doses) {
    d->holder = details = talus_table_in(talus_table_item(doses, position));
    d->key = talus_term_value(ctx, TALUS_TERM_TURNS);
  }
  d->source = talus_world_get(ctx, details, TALUS_TERM_SOURCE);
  d->magnitude = talus_number_or(talus_world_get(ctx, details, TALUS_TERM_MAGNITUDE), 1);
  return d->holder && is_due(ctx, t, d);
}

typedef bool phase(talus_world_context *ctx, const ticking *t, const dose *d);

static bool run_on_tick(talus_world_context *ctx, const ticking *t, const dose *d) {
  return talus_world_fire_condition(ctx, d->entry->node, TALUS_TERM_ON_TICK, t->id, d->magnitude);
}

static bool count_down(talus_world_context *ctx, const ticking *t, const dose *d) {
  const talus_value turns = talus_world_at(ctx, d->holder, d->key);
  return turns.kind != TALUS_NUMBER ||
         (t->moment == TALUS_ON_CLOCK &&
          talus_world_given(ctx, t->id, talus_string_value(d->entry->id)) == TALUS_GIVEN_AGAIN) ||
         talus_world_put(ctx, d->holder, d->key, talus_number(turns.number - 1));
}

// Whoever applied a dose is the source of what it does.
static bool run_phase(talus_world_context *ctx, const ticking *t, phase *run) {
  for (size_t noted = t->first; noted < t->end; noted += VALUES_OF_A_CONDITION) {
    const uint32_t count = (uint32_t)ctx->ev.scratch->values.items[noted + DOSE_COUNT].number;
    if (run == run_on_tick && !talus_cached_fields_of(entry_noted(ctx, noted))->on_tick) continue;
    for (uint32_t i = 0; i < count; i++) {
      dose d;
      talus_table *entity = talus_world_entity(ctx, t->id);
      if (!talus_world_is_alive(ctx, entity)) return true;
      if (!talus_budget_step(ctx->ev.budget, 1)) return false;
      if (!find_dose(ctx, t, entity, noted, i, &d)) continue;
      ctx->ev.source = d.source;
      if (!run(ctx, t, &d)) return false;
    }
  }
  return true;
}

static bool run_on_expire(talus_world_context *ctx, const ticking *t, const dose *d) {
  ctx->ev.source = d->source;
  return !talus_cached_fields_of(d->entry)->on_expire ||
         !talus_world_is_alive(ctx, talus_world_entity(ctx, t->id)) ||
         talus_world_fire_condition(ctx, d->entry->node, TALUS_TERM_ON_EXPIRE, t->id, d->magnitude);
}

static bool is_over(talus_world_context *ctx, const dose *d) {
  return talus_number_or(talus_world_at(ctx, d->holder, d->key), 1) <= 0;
}

// Those that are over go in `ended`, and the rest in `kept`.
static bool sort_doses(talus_world_context *ctx, const talus_table *doses, talus_table *kept,
                       talus_table *ended) {
  for (uint32_t i = 0; i < doses->count; i++) {
    const talus_value item = talus_table_item(doses, i);
    const dose d = {.holder = item.table, .key = talus_term_value(ctx, TALUS_TERM_TURNS)};
    talus_table *list = is_over(ctx, &d) ? ended : kept;
    if (!talus_scratch_put(&ctx->ev, list, talus_whole_key(list->count + 1), item)) return false;
  }
  return true;
}

static bool expire_doses(talus_world_context *ctx, const ticking *t, const talus_pack_entry *entry,
                         talus_table *details) {
  talus_table *kept = talus_scratch_table(&ctx->ev), *ended = talus_scratch_table(&ctx->ev);
  if (!kept || !ended ||
      !sort_doses(ctx, talus_world_part(ctx, details, TALUS_TERM_DOSES), kept, ended))
    return false;
  ctx->ev.source = talus_world_get(ctx, details, TALUS_TERM_SOURCE);
  bool ok = !kept->count ? talus_world_remove_condition(ctx, t->id, entry)
                         : (!ended->count || talus_world_set(ctx, details, TALUS_TERM_DOSES,
                                                             talus_table_value(kept))) &&
                               talus_world_sum_doses(ctx, t->id, talus_string_value(entry->id));
  for (uint32_t i = 0; ok && i < ended->count; i++) {
    talus_table *item = talus_table_item(ended, i).table;
    const double magnitude = talus_number_or(talus_world_get(ctx, item, TALUS_TERM_MAGNITUDE), 1);
    ok = run_on_expire(ctx, t,
                       &(dose){.entry = entry,
                               .source = talus_world_get(ctx, item, TALUS_TERM_SOURCE),
                               .magnitude = magnitude});
  }
  return ok;
}

// It is removed first, so that its `onExpire` can apply it again.
static bool expire(talus_world_context *ctx, const ticking *t, size_t noted) {
  const talus_value condition = talus_string_value(entry_noted(ctx, noted)->id);
  talus_table *entity = talus_world_entity(ctx, t->id);
  talus_table *details = talus_world_details(ctx, entity, condition);
  if (!talus_budget_step(ctx->ev.budget, 1)) return false;
  if (talus_world_part(ctx, details, TALUS_TERM_DOSES))
    return expire_doses(ctx, t, entry_noted(ctx, noted), details);
  dose d = {.holder = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), .key = condition};
  if (!is_over(ctx, &d) || !find_dose(ctx, t, entity, noted, 0, &d)) return true;
  ctx->ev.source = d.source;
  return talus_world_remove_condition(ctx, t->id, d.entry) && run_on_expire(ctx, t, &d);
}

static bool note_condition(talus_world_context *ctx, const ticking *t, talus_table *entity,
                           const talus_pack_entry *entry) {
  const talus_pack_entry *first = ctx->world->book->sections[TALUS_CONDITIONS]->entries.items;
  const talus_value condition = talus_string_value(entry->id);
  const talus_given given =
      t->moment == TALUS_ON_CLOCK ? talus_world_given(ctx, t->id, condition) : TALUS_NOT_GIVEN;
  if (given == TALUS_GIVEN_ANEW) return true;
  const talus_value doses =
      talus_world_get(ctx, talus_world_details(ctx, entity, condition), TALUS_TERM_DOSES);
  const double fresh = given >= TALUS_GIVEN_DOSE ? given - TALUS_GIVEN_DOSE + 1 : 0;
  const double count = doses.kind ? fmax(doses.table->count - fresh, 0) : 1;
  return talus_scratch_keep(&ctx->ev, talus_number((double)(entry - first))) &&
         talus_scratch_keep(&ctx->ev, talus_retain(doses)) &&
         talus_scratch_keep(&ctx->ev, talus_number(count));
}

static bool note_if_due(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                        void *state) {
  const ticking *t = state;
  return talus_cached_fields_of(origin->entry)->moment != t->moment ||
         note_condition(ctx, t, entity, origin->entry);
}

bool talus_world_tick_conditions(talus_world_context *ctx, talus_value id, talus_moment moment,
                                 talus_value whose, talus_table *takers) {
  const talus_table *conditions =
      talus_world_part(ctx, talus_world_entity(ctx, id), TALUS_TERM_CONDITIONS);
  if (!conditions || !conditions->count) return true;
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  const talus_value source = ctx->ev.source;
  ticking t = {id, moment, whose, takers, mark.values, 0};
  bool ok = talus_world_visit_origins(ctx, id, 1U << TALUS_CONDITIONS, note_if_due, &t);
  t.end = ctx->ev.scratch->values.count;
  ok = ok && run_phase(ctx, &t, run_on_tick) && run_phase(ctx, &t, count_down);
  for (size_t noted = t.first; ok && noted < t.end; noted += VALUES_OF_A_CONDITION)
    ok = expire(ctx, &t, noted);
  ctx->ev.source = source;
  talus_scratch_end(&ctx->ev, mark);
  return ok;
}

// The sources go on the end of the scratch's values.
static bool note_sources(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                         void *state) {
  (void)state;
  if (!talus_cached_fields_of(origin->entry)->ticks_with_source) return true;
  talus_table *details = talus_world_details(ctx, entity, talus_string_value(origin->entry->id));
  const talus_table *doses = talus_world_part(ctx, details, TALUS_TERM_DOSES);
  bool ok = true;
  for (uint32_t i = 0; ok && i < (doses ? doses->count : 1); i++) {
    const talus_value source =
        talus_world_get(ctx, doses ? talus_table_item(doses, i).table : details, TALUS_TERM_SOURCE);
    ok = talus_budget_step(ctx->ev.budget, 1) &&
         (!source.kind || talus_scratch_keep(&ctx->ev, talus_retain(source)));
  }
  return ok;
}

bool talus_world_index_bearer(talus_world_context *ctx, talus_value id) {
  if (!ctx->world->book->has_source_ticks) return true;
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  bool ok = talus_world_visit_origins(ctx, id, 1U << TALUS_CONDITIONS, note_sources, NULL);
  for (size_t i = mark.values; ok && i < ctx->ev.scratch->values.count; i++) {
    const talus_value source = ctx->ev.scratch->values.items[i];
    ok = !talus_world_entity(ctx, source) || talus_world_set_bearer(ctx, source, id, true);
  }
  talus_scratch_end(&ctx->ev, mark);
  return ok;
}

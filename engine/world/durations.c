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
  bool has_hooks;    // Some have an `onTick`.
  bool has_expiries; // Some may have a dose that is over.
} ticking;

typedef struct {
  const talus_pack_entry *entry;
  talus_table *holder;  // It has the turns that are left,
  talus_value key;      // at this key.
  talus_table *details; // It has the source and the magnitude; or is NULL.
} dose;

static talus_value source_of(talus_world_context *ctx, talus_table *details) {
  return talus_world_get(ctx, details, TALUS_TERM_SOURCE);
}

static double magnitude_of(talus_world_context *ctx, talus_table *details) {
  return talus_number_or(talus_world_get(ctx, details, TALUS_TERM_MAGNITUDE), 1);
}

// If its source has no more turns, it ticks in its bearer's.
static bool is_due(talus_world_context *ctx, const ticking *t, const dose *d) {
  const talus_value source = source_of(ctx, d->details);
  const bool is_sources = talus_cached_fields_of(d->entry)->ticks_with_source &&
                          talus_world_is_alive(ctx, talus_world_entity(ctx, source)) &&
                          (!t->takers || talus_world_at(ctx, t->takers, source).kind);
  return talus_same(t->whose, is_sources ? source : t->id);
}

static const talus_pack_entry *entry_noted(const talus_world_context *ctx, size_t noted) {
  const talus_value position = ctx->ev.scratch->values.items[noted + POSITION];
  return &ctx->world->book->sections[TALUS_CONDITIONS]->entries.items[(uint32_t)position.number];
}

static talus_table *doses_of(talus_world_context *ctx, talus_table *details) {
  return talus_world_part(ctx, details, TALUS_TERM_DOSES);
}

// False if the bearer no longer has that dose, or it is not due.
static bool find_dose(talus_world_context *ctx, const ticking *t, talus_table *entity, size_t noted,
                      uint32_t position, dose *d) {
  const talus_value *values = ctx->ev.scratch->values.items + noted;
  d->entry = entry_noted(ctx, noted);
  d->key = talus_string_value(d->entry->id);
  d->details = talus_world_details(ctx, entity, d->key);
  talus_table *doses = doses_of(ctx, d->details);
  d->holder = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS);
  if (doses != talus_table_in(values[DOSES]) || !talus_world_at(ctx, d->holder, d->key).kind)
    return false;
  if (doses) {
    d->holder = d->details = talus_table_in(talus_table_item(doses, position));
    d->key = talus_term_value(ctx, TALUS_TERM_TURNS);
  }
  return d->holder && (t->moment == TALUS_ON_CLOCK || is_due(ctx, t, d));
}

typedef bool phase(talus_world_context *ctx, ticking *t, const dose *d);

// Whoever applied a dose is the source of what it does.
static bool run_on_tick(talus_world_context *ctx, ticking *t, const dose *d) {
  ctx->ev.source = source_of(ctx, d->details);
  return talus_world_fire_condition(ctx, d->entry->node, TALUS_TERM_ON_TICK, t->id,
                                    magnitude_of(ctx, d->details));
}

static bool count_down(talus_world_context *ctx, ticking *t, const dose *d) {
  const talus_value turns = talus_world_at(ctx, d->holder, d->key);
  if (turns.kind != TALUS_NUMBER) return true;
  t->has_expiries |= turns.number <= 1;
  return (t->moment == TALUS_ON_CLOCK &&
          talus_world_given(ctx, t->id, talus_string_value(d->entry->id)) == TALUS_GIVEN_AGAIN) ||
         talus_world_put(ctx, d->holder, d->key, talus_number(turns.number - 1));
}

TALUS_INLINE bool run_phase(talus_world_context *ctx, ticking *t, phase *run) {
  for (size_t noted = t->first; noted < t->end; noted += VALUES_OF_A_CONDITION) {
    const uint32_t count = (uint32_t)ctx->ev.scratch->values.items[noted + DOSE_COUNT].number;
    if (run == run_on_tick && !talus_cached_fields_of(entry_noted(ctx, noted))->on_tick) continue;
    for (uint32_t i = 0; i < count; i++) {
      dose d;
      talus_table *entity = talus_world_entity(ctx, t->id);
      if (!talus_world_is_alive(ctx, entity)) return true;
      if (!talus_budget_step(ctx->ev.budget, 1)) return false;
      if (find_dose(ctx, t, entity, noted, i, &d) && !run(ctx, t, &d)) return false;
    }
  }
  return true;
}

static bool run_on_expire(talus_world_context *ctx, const ticking *t, const talus_pack_entry *entry,
                          talus_table *details) {
  ctx->ev.source = source_of(ctx, details);
  return !talus_cached_fields_of(entry)->on_expire ||
         !talus_world_is_alive(ctx, talus_world_entity(ctx, t->id)) ||
         talus_world_fire_condition(ctx, entry->node, TALUS_TERM_ON_EXPIRE, t->id,
                                    magnitude_of(ctx, details));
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
  if (!kept || !ended || !sort_doses(ctx, doses_of(ctx, details), kept, ended)) return false;
  ctx->ev.source = source_of(ctx, details);
  bool ok = !kept->count ? talus_world_remove_condition(ctx, t->id, entry)
                         : (!ended->count || talus_world_set(ctx, details, TALUS_TERM_DOSES,
                                                             talus_table_value(kept))) &&
                               talus_world_sum_doses(ctx, t->id, talus_string_value(entry->id));
  for (uint32_t i = 0; ok && i < ended->count; i++)
    ok = run_on_expire(ctx, t, entry, talus_table_item(ended, i).table);
  return ok;
}

// It is removed first, so that its `onExpire` can apply it again. The journal keeps its details.
static bool expire(talus_world_context *ctx, const ticking *t, size_t noted) {
  const talus_value condition = talus_string_value(entry_noted(ctx, noted)->id);
  talus_table *entity = talus_world_entity(ctx, t->id);
  talus_table *details = talus_world_details(ctx, entity, condition);
  if (!talus_budget_step(ctx->ev.budget, 1)) return false;
  if (doses_of(ctx, details)) return expire_doses(ctx, t, entry_noted(ctx, noted), details);
  dose d = {.holder = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), .key = condition};
  if (!is_over(ctx, &d) || !find_dose(ctx, t, entity, noted, 0, &d)) return true;
  ctx->ev.source = source_of(ctx, details);
  return talus_world_remove_condition(ctx, t->id, d.entry) &&
         run_on_expire(ctx, t, d.entry, details);
}

static bool note_condition(talus_world_context *ctx, ticking *t, talus_table *entity,
                           const talus_pack_entry *entry, talus_value turns) {
  const talus_pack_entry *first = ctx->world->book->sections[TALUS_CONDITIONS]->entries.items;
  const talus_value condition = talus_string_value(entry->id);
  const talus_given given =
      t->moment == TALUS_ON_CLOCK ? talus_world_given(ctx, t->id, condition) : TALUS_NOT_GIVEN;
  if (given == TALUS_GIVEN_ANEW) return true;
  talus_scratch *scratch = ctx->ev.scratch;
  if (!talus_vector_reserve(ctx->ev.heap, &scratch->values, VALUES_OF_A_CONDITION)) return false;
  const talus_value doses =
      talus_world_get(ctx, talus_world_details(ctx, entity, condition), TALUS_TERM_DOSES);
  const double fresh = given >= TALUS_GIVEN_DOSE ? given - TALUS_GIVEN_DOSE + 1 : 0;
  talus_value *values = scratch->values.items + scratch->values.count;
  values[POSITION] = talus_number((double)(entry - first));
  values[DOSES] = talus_retain(doses);
  values[DOSE_COUNT] = talus_number(doses.kind ? fmax(doses.table->count - fresh, 0) : 1);
  scratch->values.count += VALUES_OF_A_CONDITION;
  t->has_hooks |= talus_cached_fields_of(entry)->on_tick != NULL;
  t->has_expiries |= doses.kind || talus_number_or(turns, 1) <= 0;
  return true;
}

// A save may hold a condition that the pack no longer has, and that is passed over.
static bool note_those_due(talus_world_context *ctx, ticking *t, talus_table *entity,
                           talus_table *conditions) {
  TALUS_DSL_EACH (condition, &ctx->ev, conditions) {
    const talus_pack_entry *entry =
        talus_section_entry(ctx->world->book->sections[TALUS_CONDITIONS],
                            talus_string_in(talus_key_value(condition->key)));
    if (!talus_budget_step(ctx->ev.budget, 1) ||
        (entry && talus_cached_fields_of(entry)->moment == t->moment &&
         !note_condition(ctx, t, entity, entry, condition->value)))
      return false;
  }
  return true;
}

TALUS_NOINLINE static bool tick(talus_world_context *ctx, ticking *t, talus_table *entity,
                                talus_table *conditions) {
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  const talus_value source = ctx->ev.source;
  t->first = mark.values;
  bool ok = note_those_due(ctx, t, entity, conditions);
  t->end = ctx->ev.scratch->values.count;
  ok = ok && (!t->has_hooks || run_phase(ctx, t, run_on_tick)) && run_phase(ctx, t, count_down);
  const bool may_expire = t->has_expiries || t->has_hooks;
  for (size_t noted = t->first; ok && may_expire && noted < t->end; noted += VALUES_OF_A_CONDITION)
    ok = expire(ctx, t, noted);
  ctx->ev.source = source;
  talus_scratch_end(&ctx->ev, mark);
  return ok;
}

bool talus_world_tick_conditions(talus_world_context *ctx, talus_value id, talus_moment moment,
                                 talus_value whose, talus_table *takers) {
  talus_table *entity = talus_world_entity(ctx, id);
  talus_table *conditions = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS);
  return !conditions || !conditions->count ||
         tick(ctx, &(ticking){.id = id, .moment = moment, .whose = whose, .takers = takers}, entity,
              conditions);
}

// The sources go on the end of the scratch's values.
static bool note_sources(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                         void *state) {
  (void)state;
  if (!talus_cached_fields_of(origin->entry)->ticks_with_source) return true;
  talus_table *details = talus_world_details(ctx, entity, talus_string_value(origin->entry->id));
  const talus_table *doses = doses_of(ctx, details);
  bool ok = true;
  for (uint32_t i = 0; ok && i < (doses ? doses->count : 1); i++) {
    const talus_value source = source_of(ctx, doses ? talus_table_item(doses, i).table : details);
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

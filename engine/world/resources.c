#include <math.h>

#include "core/meter.h"
#include "world/parts.h"

// The fields of `damage`, of which `heal` has the first two; and of `adjustResource`.
enum { TARGET = TALUS_DAMAGE_TARGET, AMOUNT = TALUS_DAMAGE_AMOUNT };
enum { ADJUSTED_AMOUNT = 2 };

#define DAMAGE_FIELDS "target amount damageType tags"
#define HEAL_FIELDS "target amount"
#define ADJUST_FIELDS "target resource amount"

static const talus_report DAMAGED = {.signature = {"damaged", DAMAGE_FIELDS}};
static const talus_report DAMAGED_BY_TYPE = {.signature = {"damagedByType", DAMAGE_FIELDS}};
static const talus_report DIED = {.signature = {"died", DAMAGE_FIELDS}};
static const talus_report HEALED = {.signature = {"healed", HEAL_FIELDS}};
static const talus_report RESOURCE_GAINED = {.signature = {"resourceGained", ADJUST_FIELDS}};
static const talus_report RESOURCE_LOST = {.signature = {"resourceLost", ADJUST_FIELDS},
                                           .is_loss = true};

// One resource of one entity.
typedef struct {
  talus_value id, name;
  const talus_pack_entry *resource;
  talus_table *entity, *levels;
  double level;
} pool;

static inline pool pool_of(talus_world_context *ctx, talus_value id, talus_table *entity,
                           const talus_pack_entry *resource) {
  talus_value name = talus_string_value(resource->id);
  talus_table *levels = talus_world_part(ctx, entity, TALUS_TERM_RES);
  return (pool){id,     name,   resource,
                entity, levels, talus_number_or(talus_world_at(ctx, levels, name), 0)};
}

static bool set_level(talus_world_context *ctx, const pool *p, double level) {
  return talus_world_put(ctx, p->levels, p->name, talus_number(level));
}

// Ten losses of 0.1 must leave nothing of 1.
static double level_after(const pool *p, double change) {
  return talus_snap(p->level + change, fabs(p->level) + fabs(change));
}

// An amount that was not cut stays as it is: working it out again could add a rounding error.
static void note_change(talus_value *amount, const pool *p, double level) {
  if (level != level_after(p, amount->number)) *amount = talus_number(level - p->level);
}

static bool is_vital(const talus_world_context *ctx, const pool *p) {
  return p->resource == ctx->world->book->vital;
}

static inline bool is_dead_and_vital(talus_world_context *ctx, const pool *p) {
  return is_vital(ctx, p) && !talus_world_is_alive(ctx, p->entity);
}

// `damage` has the fields of a `damage`.
static bool deplete(talus_world_context *ctx, const pool *p, talus_value *damage) {
  if (is_vital(ctx, p) &&
      !(talus_world_set(ctx, p->entity, TALUS_TERM_ALIVE, talus_boolean(false)) &&
        talus_world_report(ctx, &DIED,
                           &(talus_effect_args){.fields = damage, .entity = p->entity}))) {
    return false;
  }
  if (!ctx->store->work.defers_depletion)
    return talus_world_fire(ctx, p->resource->node, TALUS_TERM_ON_DEPLETED, p->id, NULL);
  return talus_queue_add_job(ctx->store, (talus_job){.kind = TALUS_JOB_DEPLETION,
                                                     .name = p->name,
                                                     .payload = ctx->ev.source,
                                                     .rule = p->resource->node,
                                                     .owner = p->id});
}

static bool deplete_to(talus_world_context *ctx, const pool *p, double min) {
  talus_value damage[TALUS_DAMAGE_TAGS + 1] = {p->id, talus_number(fmax(p->level - min, 0))};
  return deplete(ctx, p, damage);
}

static bool lack_vital(talus_world_context *ctx) {
  return talus_dsl_fail(&ctx->ev, NULL,
                        "name one in the pack, as \"rules\": { \"vitalResource\": \"hp\" }",
                        "nothing can be damaged or healed without a vital resource");
}

static bool measure(talus_world_context *ctx, talus_meter_table totals, const talus_value *fields) {
  return !talus_meter_is_on(ctx->store) ||
         talus_meter_add(ctx->store, totals, ctx->cause, fields[AMOUNT].number);
}

static bool apply_damage(talus_world_context *ctx, talus_effect_args *args) {
  talus_value *fields = args->fields;
  if (!ctx->world->book->vital) return lack_vital(ctx);
  const pool p = pool_of(ctx, fields[TARGET], args->entity, ctx->world->book->vital);
  if (is_dead_and_vital(ctx, &p)) return true;
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, p.id);
  double min = 0;
  if (!talus_world_round_damage(ctx, &fields[AMOUNT].number) ||
      !talus_world_calculate(ctx, talus_cached_fields_of(p.resource)->min, &actor, &min)) {
    return false;
  }
  bool is_fatal = level_after(&p, -fields[AMOUNT].number) <= min;
  if (is_fatal) fields[AMOUNT].number = p.level > min ? p.level - min : 0;
  return set_level(ctx, &p, is_fatal ? min : level_after(&p, -fields[AMOUNT].number)) &&
         measure(ctx, TALUS_METER_DAMAGE, fields) &&
         talus_world_report(ctx, args->entry ? &DAMAGED_BY_TYPE : &DAMAGED, args) &&
         (!is_fatal || deplete(ctx, &p, fields));
}

static bool apply_heal(talus_world_context *ctx, talus_effect_args *args) {
  args->entry = ctx->world->book->vital;
  if (!args->entry) return lack_vital(ctx);
  const pool p = pool_of(ctx, args->fields[TARGET], args->entity, args->entry);
  talus_bounds bounds;
  if (is_dead_and_vital(ctx, &p)) return true;
  if (!talus_world_bounds(ctx, p.id, p.entity, p.resource, &bounds)) return false;
  double level = level_after(&p, args->fields[AMOUNT].number);
  if (level > bounds.max) level = bounds.max;
  if (level < p.level) level = p.level;
  note_change(&args->fields[AMOUNT], &p, level);
  args->is_quiet = level == p.level;
  return set_level(ctx, &p, level) && measure(ctx, TALUS_METER_HEALING, args->fields) &&
         talus_world_report(ctx, &HEALED, args);
}

static double clamp(double level, talus_bounds bounds) {
  return fmin(fmax(level, bounds.min), bounds.max);
}

// `fields` has those of an `adjustResource`.
static bool adjust(talus_world_context *ctx, const pool *p, talus_bounds bounds,
                   talus_value *fields) {
  double level = clamp(level_after(p, fields[ADJUSTED_AMOUNT].number), bounds);
  note_change(&fields[ADJUSTED_AMOUNT], p, level);
  const talus_report *report = level < p->level ? &RESOURCE_LOST : &RESOURCE_GAINED;
  bool is_depleted = level == bounds.min && (level < p->level || is_vital(ctx, p));
  return set_level(ctx, p, level) &&
         talus_world_report(
             ctx, report,
             &(talus_effect_args){fields, p->entity, p->resource, level == p->level}) &&
         (!is_depleted || deplete_to(ctx, p, level));
}

static bool apply_adjust_resource(talus_world_context *ctx, talus_effect_args *args) {
  const pool p = pool_of(ctx, args->fields[TARGET], args->entity, args->entry);
  talus_bounds bounds;
  return is_dead_and_vital(ctx, &p) ||
         (talus_world_bounds(ctx, p.id, p.entity, p.resource, &bounds) &&
          adjust(ctx, &p, bounds, args->fields));
}

// In id order, since a sum of fractions depends on the order of its terms.
talus_table *talus_world_health_by_side(talus_heap *heap, const talus_world *world) {
  talus_string *const *terms = world->book->terms;
  talus_table *sums = talus_table_new(heap, 2);
  if (!sums || !world->book->vital) return sums;
  talus_table_settle(heap, world->entities);
  for (uint32_t i = 0; i < world->entities->used; i++) {
    const talus_table *entity = talus_table_in(world->entities->entries[i].value);
    if (!entity) continue;
    const talus_string *side =
        talus_string_in(talus_table_at_usual(entity, terms[TALUS_TERM_SIDE]));
    talus_entry *sum = side ? talus_table_entry(heap, sums, talus_string_key(side)) : NULL;
    if (side && !sum) {
      talus_node_release(heap, &sums->node);
      return NULL;
    }
    if (sum && !sum->value.kind) talus_table_set_entry(sums, sum, talus_number(0));
    if (!sum || talus_table_at_usual(entity, terms[TALUS_TERM_ALIVE]).kind != TALUS_TRUE) continue;
    const talus_table *levels = talus_table_in(talus_table_at_usual(entity, terms[TALUS_TERM_RES]));
    if (levels)
      sum->value.number += talus_number_or(talus_table_at(levels, world->book->vital->id), 0);
  }
  return sums;
}

bool talus_world_reclamp(talus_world_context *ctx, talus_value id) {
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_RESOURCES];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const pool p = pool_of(ctx, id, talus_world_entity(ctx, id), &contents->entries.items[i]);
    talus_bounds bounds;
    if (!p.entity || is_dead_and_vital(ctx, &p)) continue;
    if (!talus_budget_step(ctx->ev.budget, 1) ||
        !talus_world_bounds(ctx, id, p.entity, p.resource, &bounds))
      return false;
    talus_value fields[] = {id, p.name, talus_number(0)};
    if ((p.level < bounds.min || p.level > bounds.max) && !adjust(ctx, &p, bounds, fields))
      return false;
  }
  return true;
}

bool talus_world_initial_level(talus_world_context *ctx, talus_value id,
                               const talus_pack_entry *resource, talus_bounds bounds,
                               double *level) {
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  *level = bounds.max;
  if (!talus_world_calculate(ctx, talus_cached_fields_of(resource)->initial, &actor, level))
    return false;
  *level = clamp(*level, bounds);
  return true;
}

// Finds the last resource whose level has changed, if any. One that was not spawned alive stays so.
static bool fill_once(talus_world_context *ctx, talus_value id, bool may_live,
                      const talus_pack_entry **changed) {
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_RESOURCES];
  *changed = NULL;
  for (size_t i = 0; i < contents->entries.count; i++) {
    const pool p = pool_of(ctx, id, talus_world_entity(ctx, id), &contents->entries.items[i]);
    talus_bounds bounds;
    double level;
    if (!talus_world_bounds(ctx, id, p.entity, p.resource, &bounds) ||
        !talus_world_initial_level(ctx, id, p.resource, bounds, &level) ||
        !set_level(ctx, &p, level) ||
        (is_vital(ctx, &p) && !talus_world_set(ctx, p.entity, TALUS_TERM_ALIVE,
                                               talus_boolean(may_live && level > bounds.min)))) {
      return false;
    }
    if (level != p.level) *changed = p.resource;
  }
  return true;
}

// One maximum may read another resource, so all start at 0 and are filled until they settle. That
// takes at most a pass for each. One that reads itself may never settle, and then the last pass
// stands; released games depend on that being the eighth.
bool talus_world_fill_resources(talus_world_context *ctx, talus_value id) {
  enum { FEWEST_PASSES = 8, MOST_PASSES = 100 };
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_RESOURCES];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const pool p = pool_of(ctx, id, talus_world_entity(ctx, id), &contents->entries.items[i]);
    if (!set_level(ctx, &p, 0)) return false;
  }
  const bool may_live = talus_world_is_alive(ctx, talus_world_entity(ctx, id));
  const talus_pack_entry *changed = NULL;
  for (size_t pass = 1; pass <= MOST_PASSES; pass++) {
    if (!fill_once(ctx, id, may_live, &changed)) return false;
    if (!changed || (pass >= FEWEST_PASSES && pass > contents->entries.count)) return true;
  }
  return talus_dsl_fail(&ctx->ev, changed->node,
                        "list each resource after those that its formulas read",
                        "the first level of %s has not settled after %d passes",
                        talus_quote(changed->id).text, MOST_PASSES);
}

const talus_applier talus_resource_appliers[] = {
    {{"damage", DAMAGE_FIELDS},
     apply_damage,
     .reports = TALUS_REPORTS(&DAMAGED, &DAMAGED_BY_TYPE, &DIED),
     .prepare = talus_world_resist,
     .spares_dead = true},
    {{"heal", HEAL_FIELDS}, apply_heal, .reports = TALUS_REPORTS(&HEALED), .spares_dead = true},
    {{"adjustResource", ADJUST_FIELDS},
     apply_adjust_resource,
     .reports = TALUS_REPORTS(&RESOURCE_GAINED, &RESOURCE_LOST, &DIED)},
    {.apply = NULL},
};

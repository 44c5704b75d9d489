// `conditions[id]` is the turns left, or true, as programs read it. `applied[id]` has the magnitude
// and the source, if there is anything to say.
#include <math.h>

#include "world/parts.h"

enum { TARGET, CONDITION, DURATION, MAGNITUDE };

#define APPLY_FIELDS "target condition duration magnitude"
#define REMOVE_FIELDS "target condition"

static const talus_report CONDITION_APPLIED = {.signature = {"conditionApplied", APPLY_FIELDS}};
static const talus_report CONDITION_RESISTED = {.signature = {"conditionResisted", APPLY_FIELDS}};
static const talus_report CONDITION_REMOVED = {.signature = {"conditionRemoved", REMOVE_FIELDS}};

double talus_world_magnitude(talus_world_context *ctx, talus_table *entity, talus_value condition) {
  return talus_number_or(
      talus_world_get(ctx, talus_world_details(ctx, entity, condition), TALUS_TERM_MAGNITUDE), 1);
}

static bool forget_details(talus_world_context *ctx, talus_table *entity, talus_value condition) {
  talus_table *applied = talus_world_part(ctx, entity, TALUS_TERM_APPLIED);
  if (!applied) return true;
  return applied->count > (talus_world_at(ctx, applied, condition).kind != TALUS_NIL)
             ? talus_world_put(ctx, applied, condition, talus_nil())
             : talus_world_set(ctx, entity, TALUS_TERM_APPLIED, talus_nil());
}

static talus_table *make_details(talus_world_context *ctx, talus_table *entity,
                                 talus_value condition) {
  talus_table *applied =
      talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_APPLIED), 0);
  return applied ? talus_world_make(ctx, applied, condition, 2) : NULL;
}

static bool add_details(talus_world_context *ctx, talus_table *entity, talus_value condition,
                        double magnitude) {
  const talus_entry fields[] = {
      {talus_string_key(talus_term_text(ctx, TALUS_TERM_MAGNITUDE)), talus_number(magnitude)},
      {talus_string_key(talus_term_text(ctx, TALUS_TERM_SOURCE)), ctx->ev.source}};
  talus_table *details = talus_world_new_table(ctx, fields, 2);
  talus_table *applied = talus_world_part(ctx, entity, TALUS_TERM_APPLIED);
  if (applied || !details) return talus_world_put_new(ctx, applied, condition, details);
  const talus_entry first = {talus_string_key(condition.string), talus_table_value(details)};
  return talus_world_put_new(ctx, entity, talus_term_value(ctx, TALUS_TERM_APPLIED),
                             talus_world_new_table(ctx, &first, 1));
}

static bool set_details(talus_world_context *ctx, talus_table *entity, talus_value condition,
                        double magnitude) {
  if (magnitude == 1 && !ctx->ev.source.kind) return forget_details(ctx, entity, condition);
  if (!talus_world_details(ctx, entity, condition) && talus_is_storable(magnitude))
    return add_details(ctx, entity, condition, magnitude);
  talus_table *details = make_details(ctx, entity, condition);
  return details && talus_world_set(ctx, details, TALUS_TERM_MAGNITUDE, talus_number(magnitude)) &&
         talus_world_set(ctx, details, TALUS_TERM_SOURCE, ctx->ev.source) &&
         talus_world_set(ctx, details, TALUS_TERM_DOSES, talus_nil());
}

typedef struct {
  const talus_string *condition;
  bool is_immune;
} immunity;

static bool note_immunity(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                          void *state) {
  (void)entity;
  immunity *found = state;
  TALUS_JSON_EACH (item, talus_cached_fields_of(origin->entry)->immunities) {
    ctx->ev.budget->steps++;
    found->is_immune |= item->string == found->condition;
  }
  return true;
}

bool talus_world_fire_condition(talus_world_context *ctx, const talus_json *entry, talus_term hook,
                                talus_value id, double magnitude) {
  const talus_binding bound = talus_bind(ctx, NULL, TALUS_TERM_MAGNITUDE, talus_number(magnitude));
  return talus_world_fire(ctx, entry, hook, id, &bound);
}

static inline bool reclamp_for(talus_world_context *ctx, const talus_pack_entry *entry,
                               talus_value id) {
  return !talus_cached_fields_of(entry)->modifiers ||
         talus_host_of(ctx)->fire(ctx, &(talus_hook){"modifiers of %s", entry->id, NULL,
                                                     &(talus_binding){.cursor.value = id},
                                                     ctx->ev.source, NULL});
}

// Leaves it nil for a condition that lasts until it is removed.
static bool settle_duration(talus_world_context *ctx, const talus_json *usual,
                            talus_value *fields) {
  if (usual && !fields[DURATION].kind) {
    const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, fields[TARGET]);
    const talus_binding magnitude = talus_bind(ctx, &actor, TALUS_TERM_MAGNITUDE,
                                               talus_number(talus_number_or(fields[MAGNITUDE], 1)));
    fields[DURATION] = talus_number(0);
    if (!talus_world_calculate(ctx, usual, &magnitude, &fields[DURATION].number)) return false;
  }
  if (fields[DURATION].kind) fields[DURATION].number = talus_floor(fields[DURATION].number);
  return true;
}

// Each is a number of turns, or true for ever.
static bool lasts_longer(talus_value a, talus_value b) {
  return talus_number_or(a, INFINITY) > talus_number_or(b, INFINITY);
}

// Sets what the rest of the world reads of a condition that has doses.
static bool set_sum(talus_world_context *ctx, talus_table *entity, talus_value condition,
                    talus_value turns, double magnitude, talus_value source) {
  talus_table *details = talus_world_details(ctx, entity, condition);
  return talus_world_put(ctx, talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), condition,
                         turns) &&
         talus_world_set(ctx, details, TALUS_TERM_MAGNITUDE, talus_number(magnitude)) &&
         talus_world_set(ctx, details, TALUS_TERM_SOURCE, source);
}

bool talus_world_sum_doses(talus_world_context *ctx, talus_value id, talus_value condition) {
  talus_table *entity = talus_world_entity(ctx, id), *dose = NULL;
  const talus_table *doses =
      talus_world_part(ctx, talus_world_details(ctx, entity, condition), TALUS_TERM_DOSES);
  talus_value longest = talus_nil();
  double sum = 0;
  for (uint32_t i = 0; i < doses->count; i++) {
    dose = talus_table_item(doses, i).table;
    const talus_value turns = talus_world_get(ctx, dose, TALUS_TERM_TURNS);
    const double magnitude = talus_number_or(talus_world_get(ctx, dose, TALUS_TERM_MAGNITUDE), 1);
    if (!i || lasts_longer(turns, longest)) longest = turns;
    sum = talus_snap(sum + magnitude, fabs(sum) + fabs(magnitude));
  }
  const talus_pack_entry *entry =
      talus_section_entry(ctx->world->book->sections[TALUS_CONDITIONS], condition.string);
  const bool has_changed = sum != talus_world_magnitude(ctx, entity, condition);
  return talus_budget_step(ctx->ev.budget, doses->count) &&
         set_sum(ctx, entity, condition, longest, sum,
                 talus_world_get(ctx, dose, TALUS_TERM_SOURCE)) &&
         (!has_changed || reclamp_for(ctx, entry, id));
}

static bool append_dose(talus_world_context *ctx, talus_table *details, talus_value turns,
                        double magnitude, talus_value source) {
  talus_table *doses = talus_world_make(ctx, details, talus_term_value(ctx, TALUS_TERM_DOSES), 0);
  talus_table *dose = doses ? talus_scratch_table(&ctx->ev) : NULL;
  const talus_term terms[] = {TALUS_TERM_TURNS, TALUS_TERM_MAGNITUDE, TALUS_TERM_SOURCE};
  const talus_value values[] = {turns, talus_number(magnitude), source};
  bool ok = dose;
  for (int i = 0; ok && i < 3; i++)
    ok = talus_scratch_put(&ctx->ev, dose, talus_string_key(talus_term_text(ctx, terms[i])),
                           values[i]);
  return ok && talus_world_put(ctx, doses, talus_number(doses->count + 1), talus_table_value(dose));
}

// One application of a condition, as it is worked out. `old` is nil if the bearer lacks it.
typedef struct {
  talus_value id, condition, old, turns;
  talus_table *entity;
  double magnitude;
  talus_given given;
} application;

static bool add_dose(talus_world_context *ctx, application *a) {
  const double before = a->old.kind ? talus_world_magnitude(ctx, a->entity, a->condition) : 0;
  talus_table *details = make_details(ctx, a->entity, a->condition);
  if (!details) return false;
  // It may have been applied under a pack in which it had no doses.
  if (a->old.kind && !talus_world_part(ctx, details, TALUS_TERM_DOSES) &&
      !append_dose(ctx, details, a->old, before, talus_world_get(ctx, details, TALUS_TERM_SOURCE)))
    return false;
  if (a->old.kind && ctx->store->work.tick) {
    const talus_given known = talus_world_given(ctx, a->id, a->condition);
    a->given = known >= TALUS_GIVEN_DOSE ? known + 1 : known ? known : TALUS_GIVEN_DOSE;
  }
  return append_dose(ctx, details, a->turns, a->magnitude, ctx->ev.source) &&
         set_sum(ctx, a->entity, a->condition,
                 a->old.kind && lasts_longer(a->old, a->turns) ? a->old : a->turns,
                 talus_snap(before + a->magnitude, fabs(before) + fabs(a->magnitude)),
                 ctx->ev.source);
}

// `stacking` is NULL if the bearer lacks the condition.
static bool stack(talus_world_context *ctx, application *a, const talus_string *stacking) {
  if (stacking == talus_term_text(ctx, TALUS_TERM_STACK)) {
    a->magnitude += talus_world_magnitude(ctx, a->entity, a->condition);
  } else if (stacking == talus_term_text(ctx, TALUS_TERM_EXTEND)) {
    if (a->turns.kind == TALUS_NUMBER)
      a->turns =
          a->old.kind == TALUS_NUMBER ? talus_number(a->old.number + a->turns.number) : a->old;
    a->given = TALUS_NOT_GIVEN;
  } else if (stacking == talus_term_text(ctx, TALUS_TERM_LONGEST)) {
    a->magnitude = fmax(a->magnitude, talus_world_magnitude(ctx, a->entity, a->condition));
    if (lasts_longer(a->old, a->turns)) {
      a->turns = a->old;
      a->given = TALUS_NOT_GIVEN;
    }
  }
  return talus_world_put(ctx, talus_world_part(ctx, a->entity, TALUS_TERM_CONDITIONS), a->condition,
                         a->turns) &&
         set_details(ctx, a->entity, a->condition, a->magnitude);
}

// One that is about to expire in this tick is as good as gone.
static bool is_expiring(talus_world_context *ctx, const application *a) {
  return talus_number_or(a->old, 2) <= 1 && talus_world_awaits_tick(ctx, a->id) &&
         !talus_world_given(ctx, a->id, a->condition);
}

static bool apply_condition(talus_world_context *ctx, talus_effect_args *args) {
  talus_value *fields = args->fields;
  application a = {.id = fields[TARGET], .condition = fields[CONDITION], .entity = args->entity};
  const talus_cached_fields *cached = talus_cached_fields_of(args->entry);
  immunity found = {a.condition.string, false};
  if (!talus_world_is_alive(ctx, a.entity)) return true;
  if (!talus_world_visit_origins(ctx, a.id, ctx->world->book->immune, note_immunity, &found))
    return false;
  if (found.is_immune) return talus_world_report(ctx, &CONDITION_RESISTED, args);

  a.old = talus_world_at(ctx, talus_world_part(ctx, a.entity, TALUS_TERM_CONDITIONS), a.condition);
  const talus_string *stacking = talus_json_scalar(cached->stacking).string;
  const bool is_on_clock = cached->moment == TALUS_ON_CLOCK;
  if (a.old.kind && stacking == talus_term_text(ctx, TALUS_TERM_IGNORE) &&
      !(is_on_clock && is_expiring(ctx, &a)))
    return true;
  if (!settle_duration(ctx, cached->default_duration, fields)) return false;
  if (talus_number_or(fields[DURATION], 1) < 1) return true;

  a.turns = fields[DURATION].kind ? fields[DURATION] : talus_boolean(true);
  a.magnitude = talus_number_or(fields[MAGNITUDE], 1);
  a.given = a.old.kind ? TALUS_GIVEN_AGAIN : TALUS_GIVEN_ANEW;
  return (stacking == talus_term_text(ctx, TALUS_TERM_SEPARATE)
              ? add_dose(ctx, &a)
              : stack(ctx, &a, a.old.kind ? stacking : NULL)) &&
         (!ctx->store->work.tick || talus_world_note_given(ctx, a.id, a.condition, a.given)) &&
         (!cached->observes || talus_world_update_observer(ctx, a.id)) &&
         (!cached->ticks_with_source || ctx->ev.source.kind != TALUS_STRING ||
          talus_world_set_bearer(ctx, ctx->ev.source, a.id, true)) &&
         talus_world_report(ctx, &CONDITION_APPLIED, args) && reclamp_for(ctx, args->entry, a.id) &&
         (!cached->on_apply || talus_world_fire_condition(ctx, args->entry->node,
                                                          TALUS_TERM_ON_APPLY, a.id, a.magnitude));
}

static bool apply_remove_condition(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value id = args->fields[TARGET], condition = args->fields[CONDITION];
  talus_table *conditions = talus_world_part(ctx, args->entity, TALUS_TERM_CONDITIONS);
  // It is reported first, so that its own traits hear of its end.
  return !talus_world_at(ctx, conditions, condition).kind ||
         (talus_world_report(ctx, &CONDITION_REMOVED, args) &&
          talus_world_put(ctx, conditions, condition, talus_nil()) &&
          forget_details(ctx, args->entity, condition) &&
          (!talus_cached_fields_of(args->entry)->observes ||
           talus_world_update_observer(ctx, id)) &&
          reclamp_for(ctx, args->entry, id));
}

bool talus_world_remove_condition(talus_world_context *ctx, talus_value id,
                                  const talus_pack_entry *condition) {
  talus_value fields[] = {id, talus_string_value(condition->id)};
  return apply_remove_condition(
      ctx, &(talus_effect_args){fields, talus_world_entity(ctx, id), condition, false});
}

const talus_applier talus_condition_appliers[] = {
    {{"applyCondition", APPLY_FIELDS},
     apply_condition,
     .reports = TALUS_REPORTS(&CONDITION_APPLIED, &CONDITION_RESISTED),
     .spares_dead = true},
    {{"removeCondition", REMOVE_FIELDS},
     apply_remove_condition,
     .reports = TALUS_REPORTS(&CONDITION_REMOVED)},
    {.apply = NULL},
};

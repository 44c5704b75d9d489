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

static inline talus_table *details_of(talus_world_context *ctx, talus_table *entity,
                                      talus_value condition) {
  return talus_table_in(
      talus_world_at(ctx, talus_world_part(ctx, entity, TALUS_TERM_APPLIED), condition));
}

double talus_world_magnitude(talus_world_context *ctx, talus_table *entity, talus_value condition) {
  return talus_number_or(
      talus_world_get(ctx, details_of(ctx, entity, condition), TALUS_TERM_MAGNITUDE), 1);
}

static talus_value turns_left(talus_world_context *ctx, talus_table *entity,
                              talus_value condition) {
  return talus_world_at(ctx, talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), condition);
}

static bool forget_details(talus_world_context *ctx, talus_table *entity, talus_value condition) {
  talus_table *applied = talus_world_part(ctx, entity, TALUS_TERM_APPLIED);
  return !applied ||
         (talus_world_put(ctx, applied, condition, talus_nil()) &&
          (applied->count || talus_world_set(ctx, entity, TALUS_TERM_APPLIED, talus_nil())));
}

static bool set_details(talus_world_context *ctx, talus_table *entity, talus_value condition,
                        double magnitude) {
  if (magnitude == 1 && !ctx->source.kind) return forget_details(ctx, entity, condition);
  talus_table *details = details_of(ctx, entity, condition);
  if (!details) {
    talus_table *applied =
        talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_APPLIED), 0);
    details = applied ? talus_world_make(ctx, applied, condition, 2) : NULL;
  }
  return details && talus_world_set(ctx, details, TALUS_TERM_MAGNITUDE, talus_number(magnitude)) &&
         talus_world_set(ctx, details, TALUS_TERM_SOURCE, ctx->source);
}

static bool is_immune(talus_world_context *ctx, talus_table *entity, talus_value condition) {
  for (int i = 0; i < TALUS_ORIGIN_COUNT; i++) {
    const talus_json *origin = talus_world_origin(ctx, entity, i);
    TALUS_JSON_EACH (item, talus_entry_field(ctx, origin, TALUS_TERM_CONDITION_IMMUNITIES)) {
      ctx->ev.budget->steps++;
      if (item->string == condition.string) return true;
    }
  }
  return false;
}

static bool fire(talus_world_context *ctx, const talus_json *entry, talus_term hook, talus_value id,
                 double magnitude) {
  if (!talus_entry_field(ctx, entry, hook)) return true;
  const talus_binding bound = talus_bind(ctx, NULL, TALUS_TERM_MAGNITUDE, talus_number(magnitude));
  return talus_world_fire(ctx, entry, hook, id, &bound);
}

static inline bool reclamp_for(talus_world_context *ctx, const talus_pack_entry *entry,
                               talus_value id) {
  return !talus_cached_fields_of(entry)->modifiers ||
         talus_host_of(ctx)->fire(ctx,
                                  &(talus_hook){"modifiers of %s", entry->id, NULL,
                                                &(talus_binding){.cursor.value = id}, ctx->source});
}

// Leaves it nil for a condition that lasts until it is removed.
static bool settle_duration(talus_world_context *ctx, const talus_json *entry,
                            talus_value *fields) {
  const talus_json *usual =
      fields[DURATION].kind ? NULL : talus_entry_field(ctx, entry, TALUS_TERM_DEFAULT_DURATION);
  if (usual) {
    const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, fields[TARGET]);
    const talus_binding magnitude = talus_bind(ctx, &actor, TALUS_TERM_MAGNITUDE,
                                               talus_number(talus_number_or(fields[MAGNITUDE], 1)));
    fields[DURATION] = talus_number(0);
    if (!talus_world_calculate(ctx, usual, &magnitude, &fields[DURATION].number)) return false;
  }
  if (fields[DURATION].kind) fields[DURATION].number = talus_floor(fields[DURATION].number);
  return true;
}

static bool apply_condition(talus_world_context *ctx, talus_effect_args *args) {
  talus_value *fields = args->fields;
  const talus_value id = fields[TARGET], condition = fields[CONDITION];
  talus_table *entity = args->entity;
  const talus_json *entry = args->entry->node;
  if (!talus_world_is_alive(ctx, entity)) return true;
  if (is_immune(ctx, entity, condition)) return talus_world_report(ctx, &CONDITION_RESISTED, args);

  talus_table *conditions = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS);
  talus_value old = talus_world_at(ctx, conditions, condition);
  const talus_string *stacking =
      old.kind ? talus_json_scalar(talus_cached_fields_of(args->entry)->stacking).string : NULL;
  // One that is about to expire in this tick is as good as gone.
  if (stacking == talus_term_text(ctx, TALUS_TERM_IGNORE) &&
      !(talus_number_or(old, 2) <= 1 && talus_world_awaits_tick(ctx, id) &&
        !talus_world_given(ctx, id, condition)))
    return true;
  if (!settle_duration(ctx, entry, fields)) return false;
  if (talus_number_or(fields[DURATION], 1) < 1) return true;

  talus_value turns = fields[DURATION].kind ? fields[DURATION] : talus_boolean(true);
  double magnitude = talus_number_or(fields[MAGNITUDE], 1);
  if (stacking == talus_term_text(ctx, TALUS_TERM_STACK))
    magnitude += talus_world_magnitude(ctx, entity, condition);
  const bool extends = stacking == talus_term_text(ctx, TALUS_TERM_EXTEND);
  if (extends && turns.kind == TALUS_NUMBER)
    turns = old.kind == TALUS_NUMBER ? talus_number(old.number + turns.number) : old;
  if (ctx->world->tick && !extends &&
      !talus_world_note_given(ctx, id, condition, old.kind ? TALUS_GIVEN_AGAIN : TALUS_GIVEN_ANEW))
    return false;
  return talus_world_put(ctx, conditions, condition, turns) &&
         set_details(ctx, entity, condition, magnitude) &&
         talus_world_report(ctx, &CONDITION_APPLIED, args) && reclamp_for(ctx, args->entry, id) &&
         (!talus_cached_fields_of(args->entry)->on_apply ||
          fire(ctx, entry, TALUS_TERM_ON_APPLY, id, magnitude));
}

static bool apply_remove_condition(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value condition = args->fields[CONDITION];
  talus_table *conditions = talus_world_part(ctx, args->entity, TALUS_TERM_CONDITIONS);
  return !talus_world_at(ctx, conditions, condition).kind ||
         (talus_world_put(ctx, conditions, condition, talus_nil()) &&
          forget_details(ctx, args->entity, condition) &&
          talus_world_report(ctx, &CONDITION_REMOVED, args) &&
          reclamp_for(ctx, args->entry, args->fields[TARGET]));
}

typedef bool phase(talus_world_context *ctx, talus_value id, talus_table *entity,
                   talus_value condition);

static bool run_on_tick(talus_world_context *ctx, talus_value id, talus_table *entity,
                        talus_value condition) {
  return fire(ctx, talus_world_entry(ctx, TALUS_CONDITIONS, condition), TALUS_TERM_ON_TICK, id,
              talus_world_magnitude(ctx, entity, condition));
}

static bool count_down(talus_world_context *ctx, talus_value id, talus_table *entity,
                       talus_value condition) {
  talus_value turns = turns_left(ctx, entity, condition);
  return turns.kind != TALUS_NUMBER || talus_world_given(ctx, id, condition) ||
         talus_world_put(ctx, talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), condition,
                         talus_number(turns.number - 1));
}

// It is removed first, so that its `onExpire` can apply it again.
static bool expire(talus_world_context *ctx, talus_value id, talus_table *entity,
                   talus_value condition) {
  if (talus_number_or(turns_left(ctx, entity, condition), 1) > 0) return true;
  double magnitude = talus_world_magnitude(ctx, entity, condition);
  talus_value fields[] = {id, condition};
  talus_effect_args args = {
      fields, entity,
      talus_section_entry(ctx->world->book->sections[TALUS_CONDITIONS], condition.string), false};
  if (!args.entry) return true;
  return apply_remove_condition(ctx, &args) &&
         (!talus_world_is_alive(ctx, talus_world_entity(ctx, id)) ||
          fire(ctx, args.entry->node, TALUS_TERM_ON_EXPIRE, id, magnitude));
}

// Runs a hook of each condition that the entity had when the tick began, and still has. Whoever
// applied the condition is the source.
static bool run_phase(talus_world_context *ctx, talus_value id, size_t first, size_t end,
                      phase *run) {
  for (size_t i = first; i < end; i++) {
    talus_value condition = ctx->ev.scratch->values.items[i];
    talus_table *entity = talus_world_entity(ctx, id);
    if (!talus_world_is_alive(ctx, entity) && run != expire) return true;
    // One from a save, which the pack no longer has, is left as it is.
    if (!turns_left(ctx, entity, condition).kind ||
        !talus_world_entry(ctx, TALUS_CONDITIONS, condition))
      continue;
    ctx->source = talus_world_get(ctx, details_of(ctx, entity, condition), TALUS_TERM_SOURCE);
    if (!talus_budget_step(ctx->ev.budget, 1) || !run(ctx, id, entity, condition)) return false;
  }
  return true;
}

bool talus_world_tick_conditions(talus_world_context *ctx, talus_value id) {
  talus_table *conditions =
      talus_world_part(ctx, talus_world_entity(ctx, id), TALUS_TERM_CONDITIONS);
  if (!conditions->count) return true;
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  bool ok = true;
  for (talus_entry entry = {0}; ok && talus_dsl_next(&ctx->ev, conditions, &entry);) {
    const talus_value condition = talus_key_value(entry.key);
    ok = talus_world_given(ctx, id, condition) == TALUS_GIVEN_ANEW ||
         talus_scratch_keep(&ctx->ev, talus_retain(condition));
  }
  size_t end = ctx->ev.scratch->values.count;
  ok = ok && run_phase(ctx, id, mark.values, end, run_on_tick) &&
       run_phase(ctx, id, mark.values, end, count_down) &&
       run_phase(ctx, id, mark.values, end, expire);
  talus_scratch_end(&ctx->ev, mark);
  return ok;
}

const talus_applier talus_condition_appliers[] = {
    {{"applyCondition", APPLY_FIELDS},
     apply_condition,
     TALUS_REPORTS(&CONDITION_APPLIED, &CONDITION_RESISTED)},
    {{"removeCondition", REMOVE_FIELDS}, apply_remove_condition, TALUS_REPORTS(&CONDITION_REMOVED)},
    {.apply = NULL},
};

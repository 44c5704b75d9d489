#include "world/space.h"

static const talus_report MOVED = {.signature = {"moved", "target to from"}};
static const talus_report BLOCKED = {.signature = {"blocked", "target to reason by"}};

// A cell that names no map is on the mover's.
static bool complete(talus_world_context *ctx, talus_table *mover, talus_location *at,
                     talus_value *place) {
  if (at->map) return true;
  at->map = talus_world_map_of(ctx, mover);
  return at->map ? talus_world_make_place(ctx, at, place) : talus_world_require_map(ctx, at);
}

TALUS_NOINLINE static bool report_obstacle(talus_world_context *ctx, const talus_effect_args *args,
                                           talus_obstacle obstacle) {
  talus_string *reason =
      talus_string_intern(ctx->ev.heap, obstacle.reason, strlen(obstacle.reason));
  talus_value fields[] = {args->fields[0], args->fields[1], talus_string_value(reason),
                          obstacle.by};
  return reason && talus_scratch_keep(&ctx->ev, fields[2]) &&
         talus_world_tell(ctx, &BLOCKED, fields);
}

// On a map, an entity's id stands for its cell. Any other string names a place that has no cells.
static bool resolve_name(talus_world_context *ctx, talus_table *mover, talus_value *place) {
  talus_location at;
  if (talus_world_grid(ctx, talus_string_key(place->string))) {
    const talus_excerpt name = talus_quote(place->string);
    return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_VALUE,
                      "%s is a map; move to one of its cells, as in [1, 1, %s]", name.text,
                      name.text);
  }
  return !talus_world_grid(ctx, talus_world_map_of(ctx, mover)) ||
         !talus_world_locate(ctx, talus_world_entity(ctx, *place), &at) ||
         talus_world_make_place(ctx, &at, place);
}

static bool move(talus_world_context *ctx, talus_effect_args *args) {
  if (args->fields[1].kind == TALUS_STRING && !resolve_name(ctx, args->entity, &args->fields[1]))
    return false;
  talus_location at;
  talus_obstacle obstacle = {NULL, talus_nil()};
  if (talus_location_of(args->fields[1], &at) &&
      !(complete(ctx, args->entity, &at, &args->fields[1]) &&
        talus_world_find_obstacle(ctx, args->entity, &at, &obstacle)))
    return false;
  if (ctx->obstacle) *ctx->obstacle = obstacle.reason;
  if (obstacle.reason) return report_obstacle(ctx, args, obstacle);
  return talus_dsl_copy(&ctx->ev, talus_world_get(ctx, args->entity, TALUS_TERM_POSITION),
                        &args->fields[2]) &&
         talus_world_set(ctx, args->entity, TALUS_TERM_POSITION, args->fields[1]) &&
         talus_world_report(ctx, &MOVED, args);
}

static const char *sentence_for(const char *reason) {
  if (!strcmp(reason, "outside")) return "that is off the map";
  if (!strcmp(reason, "terrain")) return "there is no way through there";
  return strcmp(reason, "occupied") ? "something prevents it" : "something is in the way";
}

// It is applied as an intent, so that `before` rules hear of it; but not for one who is nowhere
// yet, which is only being placed.
static bool perform_move(talus_world_context *ctx, const talus_table *action,
                         talus_outcome *outcome) {
  const talus_value fields[] = {talus_action_field(ctx, action, TALUS_TERM_ID),
                                talus_action_field(ctx, action, TALUS_TERM_TO)};
  const talus_intent intent = {
      .kind = TALUS_INTENT_EFFECT,
      .effect = talus_dialect_effect(ctx->world->pack->dialect, TALUS_INTENT_NAMES,
                                     talus_term_text(ctx, TALUS_TERM_MOVE))};
  const size_t first = ctx->ev.scratch->intents.count;
  const char *reason = "cancelled";
  ctx->ev.source = fields[0];
  ctx->obstacle = &reason;
  talus_table *mover = talus_world_subject(ctx, action);
  talus_value placing[TALUS_MOST_FIELDS] = {fields[0], fields[1]};
  const bool ok =
      mover && (talus_world_get(ctx, mover, TALUS_TERM_POSITION).kind
                    ? talus_scratch_add_intent(&ctx->ev, intent, fields, 2) &&
                          talus_dsl_apply_queued(&ctx->ev, first)
                    : move(ctx, &(talus_effect_args){.fields = placing, .entity = mover}));
  ctx->obstacle = NULL;
  if (reason) *outcome = (talus_outcome){talus_boolean(false), reason, sentence_for(reason), false};
  return ok;
}

const talus_applier talus_movement_appliers[] = {
    {{"move", "target to"},
     move,
     .stops_at_death = true,
     .reports = TALUS_REPORTS(&MOVED, &BLOCKED)},
    {.apply = NULL},
};

const talus_world_action talus_movement_actions[] = {
    {"talus/move", perform_move, TALUS_REPORTS(&MOVED, &BLOCKED)},
    {.perform = NULL},
};

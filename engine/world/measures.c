#include "world/space.h"

bool talus_world_find_operand(talus_world_context *ctx, const talus_form *operand, const char *name,
                              talus_whereabouts *found) {
  talus_cursor cursor;
  if (!talus_dsl_locate(&ctx->ev, operand, &cursor)) return false;
  const bool may_be_id = cursor.role == TALUS_ROLE_DATA || cursor.role == TALUS_ROLE_ENTITY;
  found->value = cursor.value;
  found->entity = may_be_id ? talus_world_recalled_entity(ctx, cursor.value) : NULL;
  found->has_cell = found->entity ? talus_world_locate(ctx, found->entity, &found->at)
                                  : talus_world_read_location(ctx, cursor.value, &found->at);
  return found->entity || found->has_cell || cursor.value.kind == TALUS_NULL ||
         talus_dsl_fail(&ctx->ev, operand->source, "",
                        "\"%s\" needs an entity or a list [x, y], not %s", name,
                        talus_json_quote_value(cursor.value).text);
}

// A cell that names no map is on the actor's.
static void complete(talus_world_context *ctx, talus_whereabouts *found) {
  if (!found->has_cell || found->entity || found->at.map) return;
  const talus_value actor = talus_dsl_bound(&ctx->ev, talus_term_text(ctx, TALUS_TERM_ACTOR));
  found->at.map = talus_world_map_of(ctx, talus_world_entity(ctx, actor));
}

static bool measure_distance(talus_world_context *ctx, const talus_form *form,
                             const talus_whereabouts ends[2], talus_value *value) {
  for (int i = 0; i < 2; i++) {
    if (ends[i].has_cell) continue;
    return talus_dsl_fail(&ctx->ev, form->operands[i].source, "",
                          ends[i].entity ? "\"distance\" needs a position [x, y], and %s has none"
                                         : "\"distance\" needs an entity or a list [x, y], not %s",
                          talus_json_quote_value(ends[i].value).text);
  }
  const talus_offset offset = {ends[1].at.x - ends[0].at.x, ends[1].at.y - ends[0].at.y};
  *value = talus_number(talus_are_apart(ends[0].at.map, ends[1].at.map)
                            ? (double)TALUS_MAX_WHOLE
                            : talus_offset_steps(offset, talus_world_reach(ctx)));
  return true;
}

// Nothing can hide those who have no cell, as in a fight with no map.
static bool test_sight(talus_world_context *ctx, const talus_whereabouts ends[2],
                       talus_value *value) {
  bool is_seen = ends[0].value.kind != TALUS_NULL && ends[1].value.kind != TALUS_NULL;
  const bool ok = !ends[0].has_cell || !ends[1].has_cell ||
                  talus_world_can_see(ctx, &ends[0].at, &ends[1].at, &is_seen);
  *value = talus_boolean(is_seen);
  return ok;
}

static bool find_step(talus_world_context *ctx, talus_whereabouts ends[2], bool is_away,
                      talus_value *value) {
  *value = talus_null();
  if (!ends[0].has_cell || !ends[1].has_cell || talus_are_apart(ends[0].at.map, ends[1].at.map))
    return true;
  if (!ends[0].at.map) ends[0].at.map = ends[1].at.map;
  bool has_step;
  return talus_world_find_step(ctx, ends[0].entity, &ends[0].at, &ends[1].at, is_away, &has_step) &&
         (!has_step || talus_world_make_place(ctx, &ends[0].at, value));
}

static bool find_terrain(talus_world_context *ctx, talus_whereabouts *found, talus_value *value) {
  complete(ctx, found);
  const talus_pack_entry *terrain =
      found->has_cell ? talus_world_terrain_at(ctx, &found->at) : NULL;
  *value = terrain ? talus_string_value(terrain->id) : talus_null();
  return !found->has_cell || (found->entity && found->at.map) ||
         talus_world_require_map(ctx, &found->at);
}

static bool measure(talus_world_context *ctx, const talus_form *form, talus_value *value) {
  const char *name = talus_operators[form->code].name;
  talus_whereabouts ends[2];
  if (!talus_world_find_operand(ctx, &form->operands[0], name, &ends[0])) return false;
  if (form->code == TALUS_FORM_TERRAIN) return find_terrain(ctx, ends, value);
  if (!talus_world_find_operand(ctx, &form->operands[1], name, &ends[1])) return false;
  if (!ends[0].entity && !ends[1].entity)
    complete(ctx, ends[1].has_cell && ends[1].at.map ? &ends[1] : ends);
  switch (form->code) {
  case TALUS_FORM_DISTANCE: return measure_distance(ctx, form, ends, value);
  case TALUS_FORM_SEES: return test_sight(ctx, ends, value);
  default: return find_step(ctx, ends, form->code == TALUS_FORM_AWAY, value);
  }
}

bool talus_world_measure(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_world_context *ctx = (talus_world_context *)ev;
  if (!ctx->world) return talus_world_refuse_absence(ev, form);
  const bool ok = talus_dsl_enter_levels(ev, TALUS_LEVELS_OF_A_QUERY, form->source) &&
                  measure(ctx, form, value);
  talus_dsl_leave_levels(ev, TALUS_LEVELS_OF_A_QUERY);
  return ok;
}

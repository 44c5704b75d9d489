#include <math.h>
#include <stdlib.h>

#include "world/space.h"

typedef struct {
  talus_world_context *ctx;
  const talus_location *centre;
  const talus_area *area;
  bool needs_sight;
} search;

static bool add_if_in_area(const talus_placed *placed, void *state) {
  const search *s = state;
  talus_evaluation *ev = &s->ctx->ev;
  const talus_offset offset = {placed->location.x - s->centre->x,
                               placed->location.y - s->centre->y};
  bool is_in = talus_area_contains(s->area, offset);
  if (is_in && s->needs_sight && !talus_world_can_see(s->ctx, s->centre, &placed->location, &is_in))
    return false;
  if (!is_in) return true;
  if (!talus_vector_reserve(ev->heap, &ev->scratch->fields, 1)) return false;
  ev->scratch->fields.items[ev->scratch->fields.count++] = talus_string_value(placed->id);
  return true;
}

static int compare_ids(const void *first, const void *second) {
  const talus_value *a = first, *b = second;
  return talus_key_compare(talus_string_key(a->string), talus_string_key(b->string));
}

bool talus_world_find_nearby(talus_world_context *ctx, const talus_location *centre,
                             const talus_area *area, bool needs_sight) {
  talus_evaluation *ev = &ctx->ev;
  const size_t first = ev->scratch->fields.count;
  search s = {ctx, centre, area, needs_sight};
  if (!talus_index_refresh(ctx->world->index, ev->reads) ||
      !talus_index_visit(ctx->world->index, centre, area->radius, add_if_in_area, &s,
                         &ev->budget->steps))
    return false;
  const size_t count = ev->scratch->fields.count - first;
  if (count > 1) qsort(ev->scratch->fields.items + first, count, sizeof(talus_value), compare_ids);
  return talus_budget_step(ev->budget, 1);
}

// False, with the error set, unless it has a cell or is null.
static bool find_end(talus_world_context *ctx, const talus_form *select, int field,
                     talus_table *actor, talus_whereabouts *end) {
  const talus_form *operand = &select->operands[field];
  const char *name = select->effect->record.fields[field].name->bytes;
  if (!operand->code) {
    *end = (talus_whereabouts){.entity = actor, .has_cell = true};
    return talus_world_locate(ctx, actor, &end->at) ||
           talus_dsl_fail(&ctx->ev, select->source, "give the area a centre, with \"of\"",
                          "there is no \"actor\" here with a position [x, y]");
  }
  if (!talus_world_find_operand(ctx, operand, name, end)) return false;
  if (end->has_cell && !end->entity && !end->at.map) end->at.map = talus_world_map_of(ctx, actor);
  return end->has_cell || !end->entity ||
         talus_dsl_fail(&ctx->ev, operand->source, "",
                        "\"%s\" needs a position [x, y], and %s has none", name,
                        talus_json_quote_value(end->value).text);
}

bool talus_world_select_area(talus_world_context *ctx, const talus_form *select,
                             talus_table *actor) {
  const talus_form *parts = select->operands;
  const talus_string *shape = talus_string_in(parts[TALUS_SELECT_SHAPE].constant);
  talus_area area = {.shape = shape ? talus_shape_named(shape->bytes) : talus_world_reach(ctx)};
  talus_value radius;
  talus_whereabouts centre, facing = {.has_cell = true};
  if (!talus_dsl_evaluate_field(&ctx->ev, select, TALUS_SELECT_WITHIN, &radius) ||
      !find_end(ctx, select, TALUS_SELECT_OF, actor, &centre) ||
      (parts[TALUS_SELECT_FACING].code &&
       !find_end(ctx, select, TALUS_SELECT_FACING, actor, &facing)))
    return false;
  if (!centre.has_cell || !facing.has_cell) return true;
  area.radius = talus_number_or(radius, HUGE_VAL);
  area.facing = (talus_offset){facing.at.x - centre.at.x, facing.at.y - centre.at.y};
  return (centre.entity || talus_world_require_map(ctx, &centre.at)) &&
         talus_world_find_nearby(ctx, &centre.at, &area,
                                 parts[TALUS_SELECT_IN_SIGHT].constant.kind == TALUS_TRUE);
}

#include "world/parts.h"

static talus_cursor data(talus_value value) {
  return (talus_cursor){TALUS_ROLE_DATA, value};
}

// Nil unless the step can see the slice that it names.
static talus_value slice(talus_world_context *ctx, const talus_table *scope,
                         const talus_path_step *step) {
  if (!step->sees_every_slice && talus_table_field(scope, step->text).kind != TALUS_TRUE)
    return talus_nil();
  const talus_value found = talus_world_at(ctx, ctx->world->state, talus_string_value(step->text));
  if (found.kind == TALUS_TABLE) talus_clock_note_look(ctx->ev.heap, found.table);
  return found;
}

bool talus_world_open(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor) {
  talus_world_context *ctx = (talus_world_context *)ev;
  const talus_world *world = ctx->world;
  if (!world) return true;
  switch (path->steps[0].name) {
  case TALUS_NAME_PARTY:
    *cursor = (talus_cursor){TALUS_ROLE_PARTY, talus_table_value(world->party)};
    break;
  case TALUS_NAME_WORLD: *cursor = (talus_cursor){TALUS_ROLE_WORLD, talus_null()}; break;
  case TALUS_NAME_PURSE: *cursor = data(talus_world_get(ctx, world->root, TALUS_TERM_PURSE)); break;
  case TALUS_NAME_FLAGS: *cursor = data(talus_table_value(world->flags)); break;
  case TALUS_NAME_MEMORY: *cursor = data(talus_table_value(world->memory)); break;
  case TALUS_NAME_REPUTATION: *cursor = data(talus_table_value(world->reputation)); break;
  case TALUS_NAME_LORE: *cursor = data(talus_table_value(world->lore)); break;
  default: *cursor = data(slice(ctx, world->root_names, path->steps)); break;
  }
  return true;
}

// Any but those that are worked out.
static talus_value member(talus_world_context *ctx, talus_string *id, talus_table *entity,
                          const talus_path_step *step) {
  if (step->name == TALUS_NAME_INVENTORY)
    return talus_world_part_of(ctx, ctx->world->inventory, talus_whole_key(TALUS_TERM_INVENTORY),
                               talus_string_value(id));
  if (step->name > TALUS_NAME_ID ||
      (step->sees_every_slice && step->text == talus_term_text(ctx, TALUS_TERM_FROM)) ||
      ((step->text == talus_term_text(ctx, TALUS_TERM_APPLIED) ||
        step->text == talus_term_text(ctx, TALUS_TERM_COMPONENTS)) &&
       !talus_table_field(ctx->world->member_names, step->text).kind))
    return talus_world_at(ctx, entity, talus_string_value(step->text));
  return talus_world_part_of(ctx, talus_table_in(slice(ctx, ctx->world->member_names, step)),
                             talus_string_key(step->text), talus_string_value(id));
}

static talus_value time_named(talus_world_context *ctx, const talus_string *name) {
  if (name == talus_term_text(ctx, TALUS_TERM_DAY))
    return talus_world_get(ctx, ctx->world->root, TALUS_TERM_DAY);
  if (name != talus_term_text(ctx, TALUS_TERM_TURN)) return talus_nil();
  talus_clock_note_look(ctx->ev.heap, ctx->world->clock);
  return talus_world_get(ctx, ctx->world->clock, TALUS_TERM_TURN);
}

const talus_path_step *talus_world_enter(talus_evaluation *ev, talus_cursor *cursor,
                                         const talus_path_step *step, const talus_path_step *end) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_role role = cursor->role;
  cursor->role = TALUS_ROLE_DATA;
  if (role == TALUS_ROLE_WORLD) {
    cursor->value = time_named(ctx, step->text);
    return step + 1;
  }
  talus_string *id = cursor->value.string;
  talus_table *entity = ctx->world ? talus_world_recalled_entity(ctx, cursor->value) : NULL;
  bool is_worked_out = step->name >= TALUS_NAME_MOD && step->name <= TALUS_NAME_DERIVED;
  if (!entity || (role == TALUS_ROLE_ENTITY && !is_worked_out)) {
    cursor->value = entity ? member(ctx, id, entity, step) : talus_nil();
    return step + 1;
  }
  if (role == TALUS_ROLE_ENTITY) role = TALUS_ROLE_MOD + (step++->name - TALUS_NAME_MOD);
  if (step < end)
    return talus_world_stat(ev, role, id, entity, step->text, &cursor->value) ? step + 1 : NULL;
  cursor->role = role;
  return end;
}

bool talus_world_has_entity(talus_evaluation *ev, talus_value id) {
  talus_world_context *ctx = (talus_world_context *)ev;
  return ctx->world && talus_world_entity(ctx, id);
}

talus_table *talus_world_names(talus_evaluation *ev, talus_role role) {
  const talus_world *world = ((talus_world_context *)ev)->world;
  if (!world) return NULL;
  switch (role) {
  case TALUS_ROLE_ENTITY: return world->member_names;
  case TALUS_ROLE_WORLD: return world->world_names;
  case TALUS_ROLE_MOD: return world->book->sections[TALUS_ATTRIBUTES]->numbers;
  case TALUS_ROLE_MAX: return world->book->sections[TALUS_RESOURCES]->numbers;
  case TALUS_ROLE_DERIVED: return world->book->sections[TALUS_DERIVED_STATS]->numbers;
  default: return world->root_names;
  }
}

#include "world/parts.h"

static talus_cursor data(talus_value value) {
  return (talus_cursor){TALUS_ROLE_DATA, value};
}

// Nil unless the slice has that scope.
static talus_value slice(talus_visit *v, const talus_table *scope, talus_string *name) {
  if (talus_table_field(scope, name).kind != TALUS_TRUE) return talus_nil();
  return talus_world_at(v, v->world->state, talus_string_value(name));
}

bool talus_world_open(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor) {
  talus_visit *v = (talus_visit *)ev;
  const talus_world *world = v->world;
  if (!world) return true;
  switch (path->steps[0].name) {
  case TALUS_NAME_PARTY:
    *cursor = (talus_cursor){TALUS_ROLE_PARTY, talus_table_value(world->party)};
    break;
  case TALUS_NAME_WORLD: *cursor = (talus_cursor){TALUS_ROLE_WORLD, talus_null()}; break;
  case TALUS_NAME_PURSE: *cursor = data(talus_world_get(v, world->root, TALUS_TERM_PURSE)); break;
  case TALUS_NAME_FLAGS: *cursor = data(talus_table_value(world->flags)); break;
  case TALUS_NAME_MEMORY: *cursor = data(talus_table_value(world->memory)); break;
  case TALUS_NAME_REPUTATION: *cursor = data(talus_table_value(world->reputation)); break;
  case TALUS_NAME_LORE: *cursor = data(talus_table_value(world->lore)); break;
  default: *cursor = data(slice(v, world->root_names, path->steps[0].text)); break;
  }
  return true;
}

static talus_cursor member(talus_visit *v, talus_value id, const talus_path_step *step) {

  talus_table *entity = v->world ? talus_world_entity(v, id) : NULL;
  if (!entity) return data(talus_nil());
  switch (step->name) {
  case TALUS_NAME_MOD: return (talus_cursor){TALUS_ROLE_MOD, id};
  case TALUS_NAME_MAX: return (talus_cursor){TALUS_ROLE_MAX, id};
  case TALUS_NAME_DERIVED: return (talus_cursor){TALUS_ROLE_DERIVED, id};
  case TALUS_NAME_INVENTORY: return data(talus_world_at(v, v->world->inventory, id));
  default: break;
  }
  if (step->name > TALUS_NAME_ID)
    return data(talus_world_at(v, entity, talus_string_value(step->text)));
  return data(talus_world_at(v, talus_table_in(slice(v, v->world->member_names, step->text)), id));
}

static talus_value time_named(talus_visit *v, const talus_string *name) {
  if (name == talus_term_text(v, TALUS_TERM_DAY))
    return talus_world_get(v, v->world->root, TALUS_TERM_DAY);
  if (name != talus_term_text(v, TALUS_TERM_TURN)) return talus_nil();
  talus_clock_note_look(v->ev.heap, v->world->clock);
  return talus_world_get(v, v->world->clock, TALUS_TERM_TURN);
}

bool talus_world_enter(talus_evaluation *ev, talus_cursor *cursor, const talus_path_step *step) {
  talus_visit *v = (talus_visit *)ev;
  const talus_cursor from = *cursor;
  if (from.role == TALUS_ROLE_ENTITY) {
    *cursor = member(v, from.value, step);
    return true;
  }
  *cursor = data(from.role == TALUS_ROLE_WORLD ? time_named(v, step->text) : talus_nil());
  return from.role == TALUS_ROLE_WORLD ||
         talus_world_stat(v, from.role, from.value, talus_string_value(step->text), &cursor->value);
}

talus_table *talus_world_names(talus_evaluation *ev, talus_role role) {
  const talus_world *world = ((talus_visit *)ev)->world;
  if (!world) return NULL;
  switch (role) {
  case TALUS_ROLE_ENTITY: return world->member_names;
  case TALUS_ROLE_WORLD: return world->world_names;
  case TALUS_ROLE_MOD: return world->pack->shelves[TALUS_ATTRIBUTES].numbers;
  case TALUS_ROLE_MAX: return world->pack->shelves[TALUS_RESOURCES].numbers;
  case TALUS_ROLE_DERIVED: return world->pack->shelves[TALUS_DERIVED_STATS].numbers;
  default: return world->root_names;
  }
}

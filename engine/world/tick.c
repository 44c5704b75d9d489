#include "core/journal.h"
#include "world/parts.h"

struct talus_tick {
  talus_value id; // Of the entity that is ticking.
  // By id: true for an entity that was spawned, or else a table of talus_given by condition. It is
  // written through the journal, so that a hook which is rolled back has given nothing. Or NULL.
  talus_table *given;
};

bool talus_world_awaits_tick(const talus_visit *v, talus_value id) {
  const struct talus_tick *tick = v->world->tick;
  return tick &&
         talus_key_compare(talus_string_key(id.string), talus_string_key(tick->id.string)) > 0;
}

talus_given talus_world_given(const talus_visit *v, talus_value id, talus_value condition) {
  const talus_table *given = v->world->tick->given;
  const talus_value entity = given ? talus_table_field(given, id.string) : talus_nil();
  if (entity.kind == TALUS_TRUE) return TALUS_GIVEN_ANEW;
  if (!entity.kind || !condition.kind) return TALUS_NOT_GIVEN;
  return (talus_given)talus_number_or(talus_table_field(entity.table, condition.string), 0);
}

bool talus_world_note_given(talus_visit *v, talus_value id, talus_value condition,
                            talus_given how) {
  if (!talus_world_awaits_tick(v, id) || talus_world_given(v, id, condition) >= how) return true;
  struct talus_tick *tick = v->world->tick;
  if (!tick->given) tick->given = talus_table_new(v->ev.heap, 0);
  if (!tick->given) return false;
  const talus_key key = talus_string_key(id.string);
  if (!condition.kind)
    return talus_journal_set_field(v->store, tick->given, key, talus_boolean(true));
  talus_table *conditions = talus_table_in(talus_table_get(tick->given, key));
  if (!conditions) {
    conditions = talus_scratch_table(&v->ev);
    if (!conditions ||
        !talus_journal_set_field(v->store, tick->given, key, talus_table_value(conditions)))
      return false;
  }
  return talus_journal_set_field(v->store, conditions, talus_string_key(condition.string),
                                 talus_number(how));
}

static bool tick_each(talus_visit *v, struct talus_tick *tick) {
  for (talus_entry entry = {0}; talus_dsl_next(&v->ev, v->world->entities, &entry);) {
    const talus_value id = tick->id = talus_key_value(entry.key);
    if (!talus_budget_step(v->ev.budget, 1)) return false;
    if (!talus_world_is_alive(v, entry.value.table) || talus_world_given(v, id, talus_nil()))
      continue;
    if (!talus_world_tick_conditions(v, id) ||
        (v->world->book->has_tick_rules && !talus_world_run_tick_rules(v, id)))
      return false;
  }
  return true;
}

bool talus_world_tick(talus_visit *v) {
  talus_world *world = (talus_world *)v->world;
  struct talus_tick tick = {.given = NULL}, *outer = world->tick;
  world->tick = &tick;
  const bool ok = tick_each(v, &tick);
  world->tick = outer;
  if (tick.given) talus_node_release(v->ev.heap, &tick.given->node);
  return ok;
}

#include <math.h>

#include "world/parts.h"

// The fields of `damage`, of which `heal` has the first two; and of `adjustResource`.
enum { TARGET, AMOUNT, DAMAGE_TYPE, TAGS };
enum { ADJUSTED_AMOUNT = 2 };

// One resource of one entity.
typedef struct {
  talus_value id, name;
  const talus_shelved *resource;
  talus_table *entity, *levels;
  double level;
} pool;

static inline pool pool_of(talus_visit *v, talus_value id, talus_table *entity,
                           const talus_shelved *resource) {
  talus_value name = talus_string_value(resource->id);
  talus_table *levels = talus_world_part(v, entity, TALUS_TERM_RES);
  return (pool){id,     name,   resource,
                entity, levels, talus_number_or(talus_world_at(v, levels, name), 0)};
}

static bool set_level(talus_visit *v, const pool *p, double level) {
  return talus_world_put(v, p->levels, p->name, talus_number(level));
}

// Ten losses of 0.1 must leave nothing of 1.
static double level_after(const pool *p, double change) {
  return talus_snap(p->level + change, fabs(p->level) + fabs(change));
}

// An amount that was not cut stays as it is: working it out again could add a rounding error.
static void note_change(talus_value *amount, const pool *p, double level) {
  if (level != level_after(p, amount->number)) *amount = talus_number(level - p->level);
}

static bool is_vital(const talus_visit *v, const pool *p) {
  return p->resource == v->world->book->vital;
}

static inline bool is_beyond_help(talus_visit *v, const pool *p) {
  return is_vital(v, p) && !talus_world_is_alive(v, p->entity);
}

// `blow` has the fields of a `damage`.
static bool deplete(talus_visit *v, const pool *p, talus_value *blow) {
  if (is_vital(v, p) && !(talus_world_set(v, p->entity, TALUS_TERM_ALIVE, talus_boolean(false)) &&
                          talus_world_report(v, TALUS_REPORT_DIED,
                                             &(talus_deed){.fields = blow, .entity = p->entity}))) {
    return false;
  }
  return talus_world_fire(v, p->resource->node, TALUS_TERM_ON_DEPLETED, p->id, NULL);
}

static bool deplete_to(talus_visit *v, const pool *p, double min) {
  talus_value blow[TALUS_INTENT_FIELDS] = {p->id, talus_number(fmax(p->level - min, 0))};
  return deplete(v, p, blow);
}

static bool lack_vital(talus_visit *v) {
  return talus_dsl_fail(&v->ev, NULL,
                        "name one in the pack, as \"rules\": { \"vitalResource\": \"hp\" }",
                        "nothing can be damaged or healed without a vital resource");
}

static bool applies(talus_visit *v, const talus_json *interaction, const talus_value *fields) {
  talus_value type = talus_entry_value(v, interaction, TALUS_TERM_DAMAGE_TYPE);
  if (type.kind && !talus_same(type, fields[DAMAGE_TYPE])) return false;
  TALUS_JSON_EACH (tag, fields[TAGS].kind ? talus_entry_field(v, interaction, TALUS_TERM_UNLESS)
                                          : NULL) {
    if (!talus_budget_step(v->ev.budget, fields[TAGS].table->count) ||
        talus_table_has_item(fields[TAGS].table, talus_json_scalar(tag))) {
      return false;
    }
  }
  return true;
}

static bool resist(talus_visit *v, talus_table *entity, talus_value *fields) {
  double amount = fields[AMOUNT].number;
  for (int i = 0; i < TALUS_ORIGIN_COUNT; i++) {
    const talus_json *origin = talus_world_origin(v, entity, i);
    TALUS_JSON_EACH (interaction, talus_entry_field(v, origin, TALUS_TERM_DAMAGE_INTERACTIONS)) {
      if (applies(v, interaction, fields))
        amount *= talus_entry_value(v, interaction, TALUS_TERM_MULTIPLIER).number;
      if (!talus_budget_step(v->ev.budget, 1)) return false;
    }
  }
  // A pack may write a third as 0.3333333333, which is further off than a rounding error.
  if (amount != fields[AMOUNT].number && ceil(amount) - amount < 1e-9) amount = ceil(amount);
  fields[AMOUNT].number = amount > 0 ? talus_floor(amount) : 0;
  return true;
}

bool talus_apply_damage(talus_visit *v, talus_deed *deed) {
  talus_value *fields = deed->fields;
  if (!v->world->book->vital) return lack_vital(v);
  const pool p = pool_of(v, fields[TARGET], deed->entity, v->world->book->vital);
  if (is_beyond_help(v, &p)) return true;
  const talus_binding actor = talus_bind(v, NULL, TALUS_TERM_ACTOR, p.id);
  double min = 0;
  if (!resist(v, p.entity, fields) ||
      !talus_world_calculate(v, talus_gist_of(p.resource)->min, &actor, &min)) {
    return false;
  }
  bool is_fatal = level_after(&p, -fields[AMOUNT].number) <= min;
  if (is_fatal) fields[AMOUNT].number = p.level > min ? p.level - min : 0;
  return set_level(v, &p, is_fatal ? min : level_after(&p, -fields[AMOUNT].number)) &&
         talus_world_report(v, deed->entry ? TALUS_REPORT_DAMAGED_BY_TYPE : TALUS_REPORT_DAMAGED,
                            deed) &&
         (!is_fatal || deplete(v, &p, fields));
}

bool talus_apply_heal(talus_visit *v, talus_deed *deed) {
  deed->entry = v->world->book->vital;
  if (!deed->entry) return lack_vital(v);
  const pool p = pool_of(v, deed->fields[TARGET], deed->entity, deed->entry);
  talus_bounds bounds;
  if (is_beyond_help(v, &p)) return true;
  if (!talus_world_bounds(v, p.id, p.resource, &bounds)) return false;
  double level = level_after(&p, deed->fields[AMOUNT].number);
  if (level > bounds.max) level = bounds.max;
  if (level < p.level) level = p.level;
  note_change(&deed->fields[AMOUNT], &p, level);
  deed->is_quiet = level == p.level;
  return set_level(v, &p, level) && talus_world_report(v, TALUS_REPORT_HEALED, deed);
}

static double clamp(double level, talus_bounds bounds) {
  return fmin(fmax(level, bounds.min), bounds.max);
}

// `fields` has those of an `adjustResource`.
static bool adjust(talus_visit *v, const pool *p, talus_bounds bounds, talus_value *fields) {
  double level = clamp(level_after(p, fields[ADJUSTED_AMOUNT].number), bounds);
  note_change(&fields[ADJUSTED_AMOUNT], p, level);
  talus_report_kind kind =
      level < p->level ? TALUS_REPORT_RESOURCE_LOST : TALUS_REPORT_RESOURCE_GAINED;
  bool is_depleted = level == bounds.min && (level < p->level || is_vital(v, p));
  return set_level(v, p, level) &&
         talus_world_report(v, kind,
                            &(talus_deed){fields, p->entity, p->resource, level == p->level}) &&
         (!is_depleted || deplete_to(v, p, level));
}

bool talus_apply_adjust_resource(talus_visit *v, talus_deed *deed) {
  const pool p = pool_of(v, deed->fields[TARGET], deed->entity, deed->entry);
  talus_bounds bounds;
  return is_beyond_help(v, &p) ||
         (talus_world_bounds(v, p.id, p.resource, &bounds) && adjust(v, &p, bounds, deed->fields));
}

bool talus_world_reclamp(talus_visit *v, talus_value id) {
  const talus_shelf *shelf = &v->world->pack->shelves[TALUS_RESOURCES];
  for (size_t i = 0; i < shelf->entries.count; i++) {
    const pool p = pool_of(v, id, talus_world_entity(v, id), &shelf->entries.items[i]);
    talus_bounds bounds;
    if (!p.entity || is_beyond_help(v, &p)) continue;
    if (!talus_budget_step(v->ev.budget, 1) || !talus_world_bounds(v, id, p.resource, &bounds))
      return false;
    talus_value fields[] = {id, p.name, talus_number(0)};
    if (clamp(p.level, bounds) != p.level && !adjust(v, &p, bounds, fields)) return false;
  }
  return true;
}

// Says whether any level has changed.
static bool fill_once(talus_visit *v, talus_value id, bool *has_changed) {
  const talus_shelf *shelf = &v->world->pack->shelves[TALUS_RESOURCES];
  *has_changed = false;
  for (size_t i = 0; i < shelf->entries.count; i++) {
    const pool p = pool_of(v, id, talus_world_entity(v, id), &shelf->entries.items[i]);
    talus_bounds bounds;
    if (!talus_world_bounds(v, id, p.resource, &bounds) || !set_level(v, &p, bounds.max) ||
        (is_vital(v, &p) &&
         !talus_world_set(v, p.entity, TALUS_TERM_ALIVE, talus_boolean(bounds.max > bounds.min)))) {
      return false;
    }
    *has_changed |= bounds.max != p.level;
  }
  return true;
}

// One maximum may read another resource, so all start at 0 and are filled until they settle.
bool talus_world_fill_resources(talus_visit *v, talus_value id) {
  enum { MOST_PASSES = 8 };
  const talus_shelf *shelf = &v->world->pack->shelves[TALUS_RESOURCES];
  for (size_t i = 0; i < shelf->entries.count; i++) {
    const pool p = pool_of(v, id, talus_world_entity(v, id), &shelf->entries.items[i]);
    if (!set_level(v, &p, 0)) return false;
  }
  bool has_changed = true;
  for (int pass = 0; has_changed && pass < MOST_PASSES; pass++) {
    if (!fill_once(v, id, &has_changed)) return false;
  }
  return true;
}

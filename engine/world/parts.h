// What the parts of the world share. An id is a string value, and all is borrowed.
#ifndef TALUS_WORLD_PARTS_H
#define TALUS_WORLD_PARTS_H

#include "core/rounding.h"
#include "world/world.h"

static inline talus_string *talus_term_text(const talus_world_context *ctx, talus_term term) {
  return ctx->terms[term];
}

static inline talus_value talus_term_value(const talus_world_context *ctx, talus_term term) {
  return talus_string_value(talus_term_text(ctx, term));
}

static inline const talus_host *talus_host_of(const talus_world_context *ctx) {
  return (const talus_host *)ctx->ev.environment;
}

// Reading the state. A table may be NULL and a key nil, and then there is nothing.

static inline talus_value talus_world_at(talus_world_context *ctx, talus_table *table,
                                         talus_value key) {
  if (!table || key.kind != TALUS_STRING) return talus_nil();
  return talus_dsl_read(&ctx->ev, table, talus_string_key(key.string));
}

static inline talus_value talus_world_get(talus_world_context *ctx, talus_table *table,
                                          talus_term term) {
  return table ? talus_dsl_read(&ctx->ev, table, talus_string_key(talus_term_text(ctx, term)))
               : talus_nil();
}

static inline talus_table *talus_world_part(talus_world_context *ctx, talus_table *table,
                                            talus_term term) {
  return talus_table_in(talus_world_get(ctx, table, term));
}

static inline talus_table *talus_world_entity(talus_world_context *ctx, talus_value id) {
  return talus_table_in(talus_world_at(ctx, ctx->world->entities, id));
}

static inline bool talus_world_is_alive(talus_world_context *ctx, talus_table *entity) {
  return talus_world_get(ctx, entity, TALUS_TERM_ALIVE).kind == TALUS_TRUE;
}

// Reading the pack. These give NULL for what is not there.

static inline const talus_json *talus_world_entry(const talus_world_context *ctx,
                                                  talus_world_section section, talus_value id) {
  if (id.kind != TALUS_STRING) return NULL;
  return talus_section_find(ctx->world->book->sections[section], id.string);
}

static inline const talus_json *talus_entry_field(const talus_world_context *ctx,
                                                  const talus_json *entry, talus_term term) {
  return talus_json_field(entry, talus_term_text(ctx, term));
}

static inline talus_value talus_entry_value(const talus_world_context *ctx, const talus_json *entry,
                                            talus_term term) {
  return talus_json_scalar(talus_entry_field(ctx, entry, term));
}

static inline const talus_json *talus_world_ancestry(talus_world_context *ctx,
                                                     talus_table *entity) {
  return talus_world_entry(ctx, TALUS_ANCESTRIES,
                           talus_world_get(ctx, entity, TALUS_TERM_ANCESTRY));
}

// The entry, if it can have resistances.
static inline const talus_json *talus_world_origin(talus_world_context *ctx, talus_table *entity,
                                                   int which) {
  if (!ctx->world->book->resists[which]) return NULL;
  if (!which) return talus_world_ancestry(ctx, entity);
  return talus_world_entry(ctx, TALUS_MONSTERS, talus_world_get(ctx, entity, TALUS_TERM_FROM));
}

static inline talus_binding talus_bind(const talus_world_context *ctx, const talus_binding *outer,
                                       talus_term name, talus_value value) {
  return (talus_binding){outer, talus_term_text(ctx, name), {TALUS_ROLE_DATA, value}};
}

// world.c

// `table` is in the world. A node is copied, and a number must be fit to store.
bool talus_world_put(talus_world_context *ctx, talus_table *table, talus_value key,
                     talus_value value);

static inline bool talus_world_set(talus_world_context *ctx, talus_table *table, talus_term term,
                                   talus_value value) {
  return talus_same(talus_world_get(ctx, table, term), value) ||
         talus_world_put(ctx, table, talus_term_value(ctx, term), value);
}

// The table at that key, which is made with that much room if there is none. NULL on failure.
talus_table *talus_world_make(talus_world_context *ctx, talus_table *table, talus_value key,
                              size_t room);

// stats.c

// For talus_world_calculate.
bool talus_world_evaluate_formula(talus_world_context *ctx, const talus_json *node,
                                  const talus_binding *bindings, double *number);

// The number that a field holds or works out, with only those bindings. With no node, `*number`
// stays as it is.
static inline bool talus_world_calculate(talus_world_context *ctx, const talus_json *node,
                                         const talus_binding *bindings, double *number) {
  if (node && node->kind == TALUS_JSON_NUMBER) *number = node->number;
  return !node || node->kind == TALUS_JSON_NUMBER ||
         talus_world_evaluate_formula(ctx, node, bindings, number);
}

// `role` is MOD, MAX or DERIVED, and `entity` the one with that id. Nil if the pack has no such
// stat.
bool talus_world_stat(talus_world_context *ctx, talus_role role, talus_string *id,
                      talus_table *entity, talus_string *name, talus_value *stat);

typedef struct {
  double min, max; // The second is never below the first.
} talus_bounds;

bool talus_world_bounds(talus_world_context *ctx, talus_value id, const talus_pack_entry *resource,
                        talus_bounds *bounds);
double talus_world_clamp_attribute(const talus_world_context *ctx, const talus_json *attribute,
                                   double value);

// reports.c

// The arguments of an effect that is being applied. Its ids are all known.
typedef struct {
  talus_value *fields;
  talus_table *entity;           // Its target; or NULL.
  const talus_pack_entry *entry; // That it concerns; or NULL.
  bool is_quiet;                 // Nothing changed, so it has no line in the log.
} talus_effect_args;

// `args` has a value for each of the report's own fields.
bool talus_world_report(talus_world_context *ctx, const talus_report *report,
                        const talus_effect_args *args);

static inline bool talus_world_tell(talus_world_context *ctx, const talus_report *report,
                                    talus_value *fields) {
  return talus_world_report(ctx, report, &(talus_effect_args){.fields = fields});
}

bool talus_world_emit(talus_world_context *ctx, talus_value name, talus_value data);

// rules.c

// Runs the effects in that field of the entry, if it has any. The entity is `actor`.
bool talus_world_fire(talus_world_context *ctx, const talus_json *entry, talus_term field,
                      talus_value id, const talus_binding *bindings);

bool talus_world_run_tick_rules(talus_world_context *ctx, talus_value id);

// The code of a built-in effect.
typedef struct {
  talus_signature signature;
  // It changes the arguments to what was really done.
  bool (*apply)(talus_world_context *ctx, talus_effect_args *args);
  const talus_report *const *reports; // All that it may make, up to a NULL.
} talus_applier;

// Each list ends with an empty one. declared.c has the lists.
extern const talus_applier talus_resource_appliers[], talus_condition_appliers[],
    talus_item_appliers[], talus_other_appliers[];
extern const talus_world_action talus_spawn_actions[], talus_despawn_actions[],
    talus_item_actions[], talus_other_actions[];
extern const talus_report talus_refused_report;

#define TALUS_REPORTS(...)                                                                         \
  (const talus_report *const[]) {                                                                  \
    __VA_ARGS__, NULL                                                                              \
  }

// declared.c
// Gives the forms of every applier's and action's reports. Free them even if this fails.
bool talus_world_read_reports(const talus_dialect *dialect, talus_reports *reports);

// resources.c

// After a change that may have moved the entity's bounds.
bool talus_world_reclamp(talus_world_context *ctx, talus_value id);
bool talus_world_fill_resources(talus_world_context *ctx, talus_value id);

// conditions.c

double talus_world_magnitude(talus_world_context *ctx, talus_table *entity, talus_value condition);
bool talus_world_tick_conditions(talus_world_context *ctx, talus_value id);

// tick.c
// Entities tick in the order of their ids. So that a duration does not depend on that order, what
// is given to an entity before its place in a tick is treated as if it had come after.
typedef enum {
  TALUS_NOT_GIVEN,
  TALUS_GIVEN_AGAIN, // A condition has a new duration, which must not fall in this tick.
  TALUS_GIVEN_ANEW,  // A condition, or the entity itself, has no part in this tick.
} talus_given;
bool talus_world_awaits_tick(const talus_world_context *ctx, talus_value id);
// With a nil condition, these are of the entity.
bool talus_world_note_given(talus_world_context *ctx, talus_value id, talus_value condition,
                            talus_given how);
talus_given talus_world_given(const talus_world_context *ctx, talus_value id,
                              talus_value condition);

// spawn.c

// What it would have been spawned with, had no score been given.
double talus_world_usual_score(talus_world_context *ctx, talus_table *entity,
                               const talus_pack_entry *attribute);

// despawn.c
// For talus_world_part_of.
talus_value talus_world_recall(talus_world_context *ctx, talus_value id, talus_key part);
// The entity's part of a table that is kept by entity; for a queued rule, also after a despawn.
// `part` is the name of a slice, or the talus_term of one of the world's tables as a whole key.
static inline talus_value talus_world_part_of(talus_world_context *ctx, talus_table *table,
                                              talus_key part, talus_value id) {
  const talus_value found = talus_world_at(ctx, table, id);
  return found.kind || !ctx->reads_despawned ? found : talus_world_recall(ctx, id, part);
}

// actions.c

static inline talus_value talus_action_field(const talus_world_context *ctx,
                                             const talus_table *action, talus_term term) {
  talus_value value = talus_table_field(action, talus_term_text(ctx, term));
  return talus_is_nothing(value) ? talus_nil() : value;
}

// The entity that the action's `id` names, or NULL with the error set.
talus_table *talus_world_subject(talus_world_context *ctx, const talus_table *action);

#endif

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
  return talus_dsl_read_name(&ctx->ev, table, key.string);
}

// See talus_table_at_usual.
TALUS_INLINE talus_value talus_world_at_usual(talus_world_context *ctx, talus_table *table,
                                              const talus_string *name) {
  if (ctx->ev.reads) talus_dsl_note(&ctx->ev, table, talus_string_key(name));
  return talus_table_at_usual(table, name);
}

static inline talus_value talus_world_get(talus_world_context *ctx, talus_table *table,
                                          talus_term term) {
  return table ? talus_world_at_usual(ctx, table, talus_term_text(ctx, term)) : talus_nil();
}

static inline talus_table *talus_world_part(talus_world_context *ctx, talus_table *table,
                                            talus_term term) {
  return talus_table_in(talus_world_get(ctx, table, term));
}

static inline talus_table *talus_world_entity(talus_world_context *ctx, talus_value id) {
  if (id.kind != TALUS_STRING) return NULL;
  return talus_table_in(talus_world_at_usual(ctx, ctx->world->entities, id.string));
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

static inline talus_binding talus_bind(const talus_world_context *ctx, const talus_binding *outer,
                                       talus_term name, talus_value value) {
  return (talus_binding){outer, talus_term_text(ctx, name), {TALUS_ROLE_DATA, value}};
}

// The id may be nil, and then nothing is bound.
static inline talus_binding talus_bind_entity(const talus_world_context *ctx,
                                              const talus_binding *outer, talus_term name,
                                              talus_value id) {
  const talus_role role = id.kind == TALUS_STRING ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA;
  return (talus_binding){outer, talus_term_text(ctx, name), {role, id}};
}

// world.c

// `table` is in the world or a slice. A node is copied, and a number must be fit to store.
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

// To fill a table and then put it in the state is one write, where to fill it there would be
// several. There are at most TALUS_LARGEST_UNINDEXED entries, with different keys. Any whose value
// is nil is left out.

// The caller owns it; or NULL. It takes over each value that is a table, which is new too.
talus_table *talus_world_new_table(talus_world_context *ctx, const talus_entry *entries,
                                   size_t count);

// Takes over a table from that, which may be NULL.
bool talus_world_put_new(talus_world_context *ctx, talus_table *table, talus_value key,
                         talus_table *made);

// origins.c

typedef struct {
  talus_world_section section;
  const talus_pack_entry *entry;
  talus_value slot; // Of an item.
} talus_origin;

// Calls `visit`, which must not write, with each of the entity's origins of those kinds: items in
// the order of their slots, and conditions in that of their ids. The entity may be unknown.
typedef bool talus_origin_visitor(talus_world_context *ctx, talus_table *entity,
                                  const talus_origin *origin, void *state);
bool talus_world_visit_origins(talus_world_context *ctx, talus_value id, talus_origins kinds,
                               talus_origin_visitor *visit, void *state);

bool talus_world_still_has(talus_world_context *ctx, talus_value id, const talus_origin *origin);

// Two indexes are kept in the state, where they roll back with the rest. Each is there only while
// it has something in it. `observers[id]` is true for an entity with a rule for any part, and
// `bearers[source][id]` for one that may have a condition which ticks in that source's turns.

// After the entity's origins have changed.
bool talus_world_update_observer(talus_world_context *ctx, talus_value id);
static inline bool talus_world_note_origins(talus_world_context *ctx, talus_value id) {
  return !ctx->world->book->observing || talus_world_update_observer(ctx, id);
}

// With a nil bearer, it forgets them all.
bool talus_world_set_bearer(talus_world_context *ctx, talus_value source, talus_value bearer,
                            bool is_bearer);

// queries.c

// While it evaluates an operand, a query takes as much of the stack as so many levels of forms do.
enum { TALUS_LEVELS_OF_A_QUERY = 2 };

// For a form that is evaluated with no world. Always false.
TALUS_COLD bool talus_world_refuse_absence(talus_evaluation *ev, const talus_form *form);

// sums.c

// `id` may be NULL.
bool talus_world_sum_over(talus_world_context *ctx, const talus_query *query, talus_string *id,
                          talus_value *value);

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

typedef struct {
  double min, max; // The second is never below the first.
} talus_bounds;

bool talus_world_bounds(talus_world_context *ctx, talus_value id, talus_table *entity,
                        const talus_pack_entry *resource, talus_bounds *bounds);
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

// Gives a line's data, in the scratch, and who may read it: nil for everyone, or false for nobody.
bool talus_world_address(talus_world_context *ctx, const talus_wording *wording,
                         const talus_value *values, talus_value *data, talus_value *audience);

// Logs it for them.
bool talus_world_log_addressed(talus_world_context *ctx, const talus_wording *wording,
                               const talus_value *values);

// An event weighs the same whether or not anyone listens, so that a listener can't change what the
// rules may do.
enum { TALUS_EVENT_WEIGHT = 256 };

// The first is for an event that has been paid for.
bool talus_world_announce(talus_world_context *ctx, talus_value name, talus_value data);
bool talus_world_emit(talus_world_context *ctx, talus_value name, talus_value data);

// rules.c

// Runs the effects in that field of the entry, if it has any. The entity is `actor`.
bool talus_world_fire(talus_world_context *ctx, const talus_json *entry, talus_term field,
                      talus_value id, const talus_binding *bindings);

bool talus_world_run_tick_rules(talus_world_context *ctx, talus_value id);

// Whether an event with those parties would fire any rule. If it would, asking has cost nothing.
bool talus_world_would_trigger(talus_world_context *ctx, talus_value name, talus_value source,
                               talus_value target, bool *would);

// Whose turn it is to hear of an event or an intent.
typedef enum { TALUS_SOURCE_STAGE, TALUS_TARGET_STAGE, TALUS_OTHERS_STAGE } talus_stage;

// Runs the `before` rules of that stage, until one cancels.
bool talus_world_run_before_rules(talus_world_context *ctx, talus_offer *offer, talus_stage stage);

// The entity that the offer's field of that name holds; or nil.
talus_value talus_offer_entity(const talus_world_context *ctx, const talus_offer *offer,
                               talus_term field);

// The code of a built-in effect.
typedef struct {
  talus_signature signature;
  // It changes the arguments to what was really done.
  bool (*apply)(talus_world_context *ctx, talus_effect_args *args);
  const talus_report *const *reports; // All that it may make, up to a NULL.
  // If not NULL, it runs first, between the `before` rules of the source and those of the target.
  bool (*prepare)(talus_world_context *ctx, talus_value *fields);
  bool spares_dead;    // So no rule hears of one for a dead target.
  bool stops_at_death; // It is cancelled if a `before` rule kills its target.
} talus_applier;

// before.c

static inline bool talus_world_is_intercepted(const talus_world *world, const talus_string *name) {
  return world->has_interceptors && (talus_table_field(world->book->intercepted, name).kind ||
                                     talus_table_field(world->host_intents, name).kind);
}

// Lets rules and the host change or cancel it. What they set is in the scratch. `applier` may be
// NULL.
bool talus_world_offer(talus_world_context *ctx, talus_offer *offer, const talus_applier *applier);

// linked.c

bool talus_world_apply_linked(talus_world_context *ctx, const talus_intent *intent,
                              talus_value *fields);

// A plain action in the scratch, for the caller to add to; or NULL, which the second accepts.
talus_table *talus_world_new_action(talus_world_context *ctx, const char *type);
static inline bool talus_world_dispatch(talus_world_context *ctx, talus_table *action) {
  return action && talus_host_of(ctx)->dispatch_value(ctx, talus_table_value(action));
}

// turns.c

bool talus_world_take_turns(talus_world_context *ctx, const talus_form *form);

// Each list ends with an empty one. declared.c has the lists.
extern const talus_applier talus_resource_appliers[], talus_condition_appliers[],
    talus_item_appliers[], talus_turn_appliers[], talus_map_appliers[], talus_movement_appliers[],
    talus_component_appliers[], talus_other_appliers[];
extern const talus_world_action talus_spawn_actions[], talus_despawn_actions[],
    talus_item_actions[], talus_map_actions[], talus_movement_actions[], talus_component_actions[],
    talus_other_actions[];
extern const talus_report talus_refused_report;

#define TALUS_REPORTS(...)                                                                         \
  (const talus_report *const[]) {                                                                  \
    __VA_ARGS__, NULL                                                                              \
  }

// declared.c

const talus_table *talus_world_declared_reports(const talus_dialect *dialect);

// Gives the forms of every applier's and action's reports. Free them even if this fails.
bool talus_world_read_reports(const talus_dialect *dialect, talus_reports *reports);

// resources.c

// After a change that may have moved the entity's bounds.
bool talus_world_reclamp(talus_world_context *ctx, talus_value id);
bool talus_world_fill_resources(talus_world_context *ctx, talus_value id);

// The level that the resource starts at, within those bounds.
bool talus_world_initial_level(talus_world_context *ctx, talus_value id,
                               const talus_pack_entry *resource, talus_bounds bounds,
                               double *level);

// resistance.c

enum { TALUS_DAMAGE_TARGET, TALUS_DAMAGE_AMOUNT, TALUS_DAMAGE_TYPE, TALUS_DAMAGE_TAGS };

// Multiplies the amount of a `damage` by what its target resists.
bool talus_world_resist(talus_world_context *ctx, talus_value *fields);

// To a whole number that is not negative, in the pack's way.
bool talus_world_round_damage(talus_world_context *ctx, double *amount);

// conditions.c

double talus_world_magnitude(talus_world_context *ctx, talus_table *entity, talus_value condition);

// What `applied` has for the condition; or NULL. With `separate` stacking that has `doses`: a list
// of tables, each with its `turns`, `magnitude` and `source`. The rest then sums them up.
static inline talus_table *talus_world_details(talus_world_context *ctx, talus_table *entity,
                                               talus_value condition) {
  return talus_table_in(
      talus_world_at(ctx, talus_world_part(ctx, entity, TALUS_TERM_APPLIED), condition));
}

// After the doses have changed, and one or more are left.
bool talus_world_sum_doses(talus_world_context *ctx, talus_value id, talus_value condition);

bool talus_world_remove_condition(talus_world_context *ctx, talus_value id,
                                  const talus_pack_entry *condition);
bool talus_world_fire_condition(talus_world_context *ctx, const talus_json *entry, talus_term hook,
                                talus_value id, double magnitude);

// durations.c

// Ticks those of the entity's conditions that are due at that moment: of the clock, or of the turn
// of `whose`. The keys of `takers` are those who have turns; if it is NULL, all the living do.
bool talus_world_tick_conditions(talus_world_context *ctx, talus_value id, talus_moment moment,
                                 talus_value whose, talus_table *takers);

// Puts the entity in the index of bearers, under each source that it waits for.
bool talus_world_index_bearer(talus_world_context *ctx, talus_value id);

// tick.c
// Entities tick in the order of their ids. So that a duration does not depend on that order, what
// is given to an entity before its place in a tick is treated as if it had come after.
typedef enum {
  TALUS_NOT_GIVEN,
  TALUS_GIVEN_AGAIN, // A condition has a new duration, which must not fall in this tick.
  TALUS_GIVEN_ANEW,  // A condition, or the entity itself, has no part in this tick.
  TALUS_GIVEN_DOSE,  // The last dose has none. Each number above this stands for one more dose.
} talus_given;
// Does what the action talus/tick does.
bool talus_world_tick_clock(talus_world_context *ctx);

// Ticks what is due at that moment of the entity's turn. The keys of `takers` are those who have
// turns.
bool talus_world_tick_turn(talus_world_context *ctx, talus_value whose, talus_moment moment,
                           talus_table *takers);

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

static inline talus_table *talus_world_recalled_entity(talus_world_context *ctx, talus_value id) {
  talus_table *entity = talus_world_entity(ctx, id);
  return entity || !ctx->reads_despawned
             ? entity
             : talus_table_in(talus_world_recall(ctx, id, talus_whole_key(TALUS_TERM_ENTITIES)));
}

// actions.c

static inline talus_value talus_action_field(const talus_world_context *ctx,
                                             const talus_table *action, talus_term term) {
  talus_value value = talus_table_field(action, talus_term_text(ctx, term));
  return talus_is_nothing(value) ? talus_nil() : value;
}

// Blames the error that has just been set on a field of the action. Always false.
bool talus_world_refuse_field(talus_world_context *ctx, const char *path);

// The entity that the action's `id` names, or NULL with the error set.
talus_table *talus_world_subject(talus_world_context *ctx, const talus_table *action);

#endif

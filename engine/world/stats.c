#include "world/parts.h"

bool talus_world_evaluate_formula(talus_world_context *ctx, const talus_json *node,
                                  const talus_binding *bindings, double *number) {
  talus_evaluation *ev = &ctx->ev;
  // A load finds cycles, but not those that go through a whole entity.
  if (ev->formula_depth == TALUS_MAX_DEPTH) {
    return talus_dsl_fail(ev, node,
                          "look for a formula that reads a whole entity, or all its stats",
                          "more than %d formulas are waiting for each other", TALUS_MAX_DEPTH);
  }
  const talus_scope outer = ev->scope;
  ev->scope = (talus_scope){.innermost = bindings};
  ev->formula_depth++;
  const talus_value value = talus_program_value(ev, node->note);
  const bool ok = value.kind != TALUS_FAILED;
  ev->formula_depth--;
  ev->scope = outer;
  if (ok) *number = value.number;
  return ok;
}

double talus_world_clamp_attribute(const talus_world_context *ctx, const talus_json *attribute,
                                   double value) {
  double min = talus_number_or(talus_entry_value(ctx, attribute, TALUS_TERM_MIN), value);
  if (value < min) return min;
  double max = talus_number_or(talus_entry_value(ctx, attribute, TALUS_TERM_MAX), value);
  return value > max ? max : value;
}

static double score_of(talus_world_context *ctx, talus_table *entity,
                       const talus_pack_entry *attribute) {
  talus_table *scores = talus_world_part(ctx, entity, TALUS_TERM_ATTR);
  return talus_number_or(talus_world_at(ctx, scores, talus_string_value(attribute->id)), 0);
}

// Fills `values` with the entity's, and returns the one slot where their result may be cached; or
// NULL if an input is missing.
TALUS_INLINE talus_known_stat *read_inputs(talus_world_context *ctx,
                                           const talus_stat_inputs *inputs, talus_table *entity,
                                           double *values) {
  enum { STRIDE = 7 };
  talus_table *scores = talus_world_part(ctx, entity, TALUS_TERM_ATTR);
  uint64_t slot = 0;
  for (uint32_t i = 0; i < inputs->count; i++) {
    const talus_string *attribute = inputs->attributes[i];
    const talus_value value = !attribute ? talus_world_get(ctx, entity, TALUS_TERM_LEVEL)
                              : scores   ? talus_dsl_read_name(&ctx->ev, scores, attribute)
                                         : talus_nil();
    if (value.kind != TALUS_NUMBER) return NULL;
    values[i] = value.number;
    slot = slot * STRIDE + (uint64_t)(int64_t)value.number;
  }
  return &ctx->world->book->known_stats[(inputs->first_slot + slot) % TALUS_KNOWN_STATS];
}

// The cache must not change where a limit is passed. So a cached result still costs its steps, and
// serves only at a depth where working it out has succeeded.
TALUS_INLINE bool recall(talus_evaluation *ev, const talus_known_stat *known,
                         const talus_stat_inputs *inputs, const double *values) {
  enum { FORMULAS_IN_A_CACHED_ONE = 2 }; // Itself, and a modifier.
  if (known->inputs != inputs) return false;
  for (uint32_t i = 0; i < inputs->count; i++) {
    if (known->values[i] != values[i]) return false;
  }
  if (ev->formula_depth > TALUS_MAX_DEPTH - FORMULAS_IN_A_CACHED_ONE ||
      ev->scratch->depth > known->depth ||
      ev->budget->steps + known->steps > ev->budget->limits.steps)
    return false;
  ev->budget->steps += known->steps;
  return true;
}

// A modifier's formula reads the score as `value`, and any other reads the entity as `actor`.
TALUS_NOINLINE static bool learn(talus_world_context *ctx, const talus_pack_entry *stat,
                                 const talus_json *node, talus_value id, talus_table *entity,
                                 double *number) {
  const talus_cached_fields *cached = talus_cached_fields_of(stat);
  const talus_binding binding =
      node == cached->modifier
          ? talus_bind(ctx, NULL, TALUS_TERM_VALUE, talus_number(score_of(ctx, entity, stat)))
          : talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  const uint64_t steps = ctx->ev.budget->steps, weight = ctx->ev.scratch->weight;
  if (!talus_world_evaluate_formula(ctx, node, &binding, number)) return false;
  talus_known_stat learned = {.inputs = cached->inputs,
                              .result = *number,
                              .steps = ctx->ev.budget->steps - steps,
                              .depth = ctx->ev.scratch->depth};
  // One that has built anything must do so each time, since that counts toward the memory.
  talus_known_stat *known = cached->inputs && ctx->ev.scratch->weight == weight
                                ? read_inputs(ctx, cached->inputs, entity, learned.values)
                                : NULL;
  if (known) *known = learned;
  return true;
}

// As talus_world_calculate, for the node that has the stat's formula. Stats are read often, and
// most follow from a score or two, so those are cached.
TALUS_INLINE bool work_out(talus_world_context *ctx, const talus_pack_entry *stat,
                           const talus_json *node, talus_value id, talus_table *entity,
                           double *number) {
  const talus_stat_inputs *inputs = talus_cached_fields_of(stat)->inputs;
  double values[TALUS_MOST_INPUTS];
  const talus_known_stat *known = inputs ? read_inputs(ctx, inputs, entity, values) : NULL;
  if (known && recall(&ctx->ev, known, inputs, values)) {
    *number = known->result;
    return true;
  }
  return node && node->kind != TALUS_JSON_NUMBER ? learn(ctx, stat, node, id, entity, number)
                                                 : talus_world_calculate(ctx, node, NULL, number);
}

bool talus_world_bounds(talus_world_context *ctx, talus_value id, talus_table *entity,
                        const talus_pack_entry *resource, talus_bounds *bounds) {
  const talus_cached_fields *cached = talus_cached_fields_of(resource);
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  *bounds = (talus_bounds){0, 0};
  if (!talus_world_calculate(ctx, cached->min, &actor, &bounds->min) ||
      !work_out(ctx, resource, cached->max, id, entity, &bounds->max))
    return false;
  if (bounds->max < bounds->min) bounds->max = bounds->min;
  return true;
}

// What the entry with that id adds to the stat; or NULL.
static inline const talus_json *modifier_of(talus_world_context *ctx, talus_world_section section,
                                            talus_value id, const talus_string *stat) {
  const talus_pack_entry *entry =
      id.kind == TALUS_STRING ? talus_section_entry(ctx->world->book->sections[section], id.string)
                              : NULL;
  const talus_json *modifiers = entry ? talus_cached_fields_of(entry)->modifiers : NULL;
  ctx->ev.budget->steps += 1 + (modifiers ? modifiers->count : 0);
  return talus_json_field(modifiers, stat);
}

static bool add_modifier(talus_world_context *ctx, const talus_json *node,
                         const talus_binding *bindings, double *sum) {
  double amount = 0;
  const bool ok = talus_world_calculate(ctx, node, bindings, &amount);
  *sum = talus_snap(*sum + amount, fabs(*sum) + fabs(amount));
  return ok;
}

// Adds what the entity's conditions and equipment give to a derived stat.
TALUS_NOINLINE static bool add_modifiers(talus_world_context *ctx, talus_value id,
                                         talus_table *entity, const talus_pack_entry *stat,
                                         double *sum) {
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  talus_table *conditions = talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS);
  TALUS_DSL_EACH (entry, &ctx->ev, conditions) {
    const talus_value condition = talus_key_value(entry->key);
    const talus_json *amount = modifier_of(ctx, TALUS_CONDITIONS, condition, stat->id);
    if (!amount) continue;
    const talus_binding magnitude =
        talus_bind(ctx, &actor, TALUS_TERM_MAGNITUDE,
                   talus_number(talus_world_magnitude(ctx, entity, condition)));
    if (!add_modifier(ctx, amount, &magnitude, sum)) return false;
  }
  talus_table *slots =
      talus_world_part_of(ctx, ctx->world->equipment, talus_whole_key(TALUS_TERM_EQUIPMENT), id)
          .table;
  TALUS_DSL_EACH (entry, &ctx->ev, slots) {
    const talus_json *amount = modifier_of(ctx, TALUS_ITEMS, entry->value, stat->id);
    if (amount && !add_modifier(ctx, amount, &actor, sum)) return false;
  }
  return talus_budget_step(ctx->ev.budget, 0);
}

bool talus_world_stat(talus_evaluation *ev, talus_role role, talus_string *id, talus_table *entity,
                      talus_string *name, talus_value *stat) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_world_section section = role == TALUS_ROLE_MOD   ? TALUS_ATTRIBUTES
                                : role == TALUS_ROLE_MAX ? TALUS_RESOURCES
                                                         : TALUS_DERIVED_STATS;
  const talus_pack_entry *entry = talus_section_entry(ctx->world->book->sections[section], name);
  if (!entry) {
    *stat = talus_nil();
    return true;
  }
  const talus_cached_fields *cached = talus_cached_fields_of(entry);
  const talus_json *node = role == TALUS_ROLE_MOD   ? cached->modifier
                           : role == TALUS_ROLE_MAX ? cached->max
                                                    : cached->formula;
  double number = role == TALUS_ROLE_MOD && !node ? score_of(ctx, entity, entry) : 0;
  const bool ok = work_out(ctx, entry, node, talus_string_value(id), entity, &number) &&
                  (role != TALUS_ROLE_DERIVED ||
                   add_modifiers(ctx, talus_string_value(id), entity, entry, &number));
  *stat = talus_number(number);
  return ok;
}

bool talus_world_stats(talus_world_context *ctx, talus_value id, talus_value *stats) {
  static const talus_term terms[] = {TALUS_TERM_MOD, TALUS_TERM_MAX, TALUS_TERM_DERIVED};
  *stats = talus_nil();
  if (!talus_world_entity(ctx, id)) return true;
  talus_table *table = talus_scratch_table(&ctx->ev);
  for (int i = 0; table && i < 3; i++) {
    talus_value group;
    if (!talus_dsl_value_at(&ctx->ev, (talus_cursor){(talus_role)(TALUS_ROLE_MOD + i), id},
                            &group) ||
        !talus_scratch_put(&ctx->ev, table, talus_string_key(talus_term_text(ctx, terms[i])),
                           group)) {
      return false;
    }
  }
  *stats = talus_table_value(table);
  return table;
}

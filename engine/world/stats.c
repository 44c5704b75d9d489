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

bool talus_world_bounds(talus_world_context *ctx, talus_value id, const talus_pack_entry *resource,
                        talus_bounds *bounds) {
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  *bounds = (talus_bounds){0, 0};
  if (!talus_world_calculate(ctx, talus_cached_fields_of(resource)->min, &actor, &bounds->min) ||
      !talus_world_calculate(ctx, talus_cached_fields_of(resource)->max, &actor, &bounds->max)) {
    return false;
  }
  if (bounds->max < bounds->min) bounds->max = bounds->min;
  return true;
}

TALUS_NOINLINE static bool learn_modifier(talus_world_context *ctx, const talus_json *formula,
                                          double score, talus_known_modifier *known,
                                          double *number) {
  const talus_binding value = talus_bind(ctx, NULL, TALUS_TERM_VALUE, talus_number(score));
  const uint64_t steps = ctx->ev.budget->steps;
  if (!talus_world_calculate(ctx, formula, &value, number)) return false;
  if (!((const talus_program *)formula->note)->reads_world)
    *known = (talus_known_modifier){formula, score, *number, ctx->ev.budget->steps - steps,
                                    ctx->ev.scratch->depth};
  return true;
}

// A modifier is read often, and usually follows from the score alone, so it is cached. A cached one
// still costs its steps, and serves only at a depth where working it out has succeeded, so that the
// cache can't change where a limit is passed.
static bool modifier(talus_world_context *ctx, talus_table *entity,
                     const talus_pack_entry *attribute, double *number) {
  talus_table *scores = talus_world_part(ctx, entity, TALUS_TERM_ATTR);
  const double score = *number =
      talus_number_or(talus_world_at(ctx, scores, talus_string_value(attribute->id)), 0);
  const talus_json *formula = talus_cached_fields_of(attribute)->modifier;
  if (!formula) return true;
  talus_budget *budget = ctx->ev.budget;
  talus_known_modifier *known =
      &ctx->world->book
           ->modifiers[(attribute->id->hash + (uint64_t)(int64_t)score) % TALUS_KNOWN_MODIFIERS];
  if (known->formula != formula || known->score != score ||
      ctx->ev.formula_depth == TALUS_MAX_DEPTH || ctx->ev.scratch->depth > known->depth ||
      budget->steps + known->steps > budget->limits.steps)
    return learn_modifier(ctx, formula, score, known, number);
  budget->steps += known->steps;
  *number = known->modifier;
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

TALUS_NOINLINE static bool maximum(talus_world_context *ctx, talus_value id,
                                   const talus_pack_entry *resource, double *number) {
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  return talus_world_calculate(ctx, talus_cached_fields_of(resource)->max, &actor, number);
}

TALUS_NOINLINE static bool derived(talus_world_context *ctx, talus_value id, talus_table *entity,
                                   const talus_pack_entry *stat, double *sum) {
  const talus_binding actor = talus_bind(ctx, NULL, TALUS_TERM_ACTOR, id);
  if (!talus_world_calculate(ctx, talus_cached_fields_of(stat)->formula, &actor, sum)) return false;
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
  double number = 0;
  bool ok = role == TALUS_ROLE_MOD   ? modifier(ctx, entity, entry, &number)
            : role == TALUS_ROLE_MAX ? maximum(ctx, talus_string_value(id), entry, &number)
                                     : derived(ctx, talus_string_value(id), entity, entry, &number);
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

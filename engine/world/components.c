// An entity's `components` is there only while it has any.
#include "world/space.h"

static const talus_report COMPONENT_SET = {.signature = {"componentSet", "target component value"}};

// Nil or null removes it.
static bool put_component(talus_world_context *ctx, talus_table *entity, talus_value name,
                          talus_value value) {
  if (talus_is_nothing(value)) value = talus_nil();
  if (!value.kind && !talus_world_part(ctx, entity, TALUS_TERM_COMPONENTS)) return true;
  talus_table *all = talus_world_make(ctx, entity, talus_term_value(ctx, TALUS_TERM_COMPONENTS), 0);
  return all && talus_world_put(ctx, all, name, value) &&
         (all->count || talus_world_set(ctx, entity, TALUS_TERM_COMPONENTS, talus_nil()));
}

// In the scratch.
static bool value_of(talus_evaluation *ev, const talus_json *node, talus_value *value) {
  *value = talus_json_scalar(node);
  if (!talus_json_is_container(node)) return talus_dsl_check_storable(ev, node, *value);
  talus_table *table = talus_scratch_table_for(ev, node->count);
  if (!table) return false;
  TALUS_JSON_EACH (member, node) {
    const talus_key key =
        member->key ? talus_string_key(member->key) : talus_whole_key(member->position + 1);
    if (!value_of(ev, member, value) || !talus_scratch_put(ev, table, key, *value)) return false;
  }
  *value = talus_table_value(table);
  return true;
}

// A game may have had a slice or a field of the spawn by this name before the world did.
static bool has_own_components(const talus_world_context *ctx, const talus_table *action) {
  const talus_string *name = talus_term_text(ctx, TALUS_TERM_COMPONENTS);
  const talus_value type = talus_action_field(ctx, action, TALUS_TERM_TYPE);
  const talus_type *spawn = talus_type_field(&ctx->world->pack->dialect->actions, type.string);
  return talus_table_field(ctx->world->state, name).kind || talus_type_field(spawn, name);
}

bool talus_world_add_components(talus_world_context *ctx, talus_table *entity,
                                const talus_json *listed, const talus_table *action) {
  TALUS_JSON_EACH (member, listed) {
    talus_value value;
    if (!value_of(&ctx->ev, member, &value) ||
        !put_component(ctx, entity, talus_string_value(member->key), value))
      return false;
  }
  talus_table *given = talus_table_in(talus_action_field(ctx, action, TALUS_TERM_COMPONENTS));
  if (!given || has_own_components(ctx, action)) return true;
  for (talus_entry entry = {0}; talus_dsl_next(&ctx->ev, given, &entry);) {
    // A name in the list part stands for a component that is true.
    const bool is_listed = talus_key_is_whole(entry.key);
    const talus_value name = is_listed ? entry.value : talus_key_value(entry.key);
    if (name.kind == TALUS_STRING &&
        !put_component(ctx, entity, name, is_listed ? talus_boolean(true) : entry.value))
      return false;
  }
  return true;
}

static bool has_all(talus_world_context *ctx, talus_value id, const talus_table *names) {
  talus_table *all = talus_world_part(ctx, talus_world_entity(ctx, id), TALUS_TERM_COMPONENTS);
  for (uint32_t i = 0; i < names->count; i++) {
    const talus_kind kind = talus_world_at(ctx, all, talus_table_item(names, i)).kind;
    if (kind == TALUS_NIL || kind == TALUS_FALSE) return false;
  }
  return true;
}

bool talus_world_find_holders(talus_world_context *ctx, const talus_table *names) {
  talus_evaluation *ev = &ctx->ev;
  if (!talus_index_refresh(ctx->world->index, ev->reads)) return false;
  talus_table *fewest = NULL;
  for (uint32_t i = 0; i < names->count; i++) {
    talus_table *ids = talus_index_holders(ctx->world->index, talus_table_item(names, i).string);
    if (!ids) return true;
    if (!fewest || ids->count < fewest->count) fewest = ids;
  }
  if (!fewest) return true;
  if (!talus_budget_step(ev->budget, (uint64_t)fewest->count * names->count) ||
      !talus_vector_reserve(ev->heap, &ev->scratch->fields, fewest->count))
    return false;
  for (const talus_entry *entry = talus_table_next(ev->heap, fewest, TALUS_NO_KEY); entry;
       entry = talus_table_next(ev->heap, fewest, entry->key)) {
    if (has_all(ctx, talus_key_value(entry->key), names))
      ev->scratch->fields.items[ev->scratch->fields.count++] = talus_key_value(entry->key);
  }
  return true;
}

// The index may then read all of the entity's components again, which is charged here.
static bool apply_set_component(talus_world_context *ctx, talus_effect_args *args) {
  enum { STEPS_PER_COMPONENT = 2 };
  const talus_table *all = talus_world_part(ctx, args->entity, TALUS_TERM_COMPONENTS);
  if (talus_is_nothing(args->fields[2])) args->fields[2] = talus_nil();
  return talus_budget_step(ctx->ev.budget, all ? (uint64_t)all->count * STEPS_PER_COMPONENT : 0) &&
         put_component(ctx, args->entity, args->fields[1], args->fields[2]) &&
         talus_world_report(ctx, &COMPONENT_SET, args);
}

// A `removeComponent` has no value.
static bool set_component(talus_world_context *ctx, const talus_table *action,
                          talus_outcome *outcome) {
  (void)outcome;
  talus_value fields[] = {ctx->ev.source = talus_action_field(ctx, action, TALUS_TERM_ID),
                          talus_action_field(ctx, action, TALUS_TERM_COMPONENT),
                          talus_action_field(ctx, action, TALUS_TERM_VALUE)};
  talus_effect_args args = {.fields = fields, .entity = talus_world_subject(ctx, action)};
  return args.entity && apply_set_component(ctx, &args);
}

const talus_applier talus_component_appliers[] = {
    {{"setComponent", "target component value"},
     apply_set_component,
     .reports = TALUS_REPORTS(&COMPONENT_SET)},
    {.apply = NULL},
};

const talus_world_action talus_component_actions[] = {
    {"talus/setComponent", set_component, TALUS_REPORTS(&COMPONENT_SET)},
    {.perform = NULL},
};

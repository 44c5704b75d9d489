// Joining the world's code to its declarations (lua/talus/world/), by name.
#include <string.h>

#include "world/parts.h"

static const talus_applier *const appliers[] = {
    talus_resource_appliers,  talus_condition_appliers, talus_item_appliers,
    talus_turn_appliers,      talus_map_appliers,       talus_movement_appliers,
    talus_component_appliers, talus_other_appliers,     NULL};
static const talus_world_action *const actions[] = {
    talus_spawn_actions,    talus_despawn_actions,   talus_item_actions,  talus_map_actions,
    talus_movement_actions, talus_component_actions, talus_other_actions, NULL};

const talus_world_action *talus_world_find_action(const talus_string *type) {
  for (size_t i = 0; actions[i]; i++) {
    for (const talus_world_action *action = actions[i]; action->perform; action++) {
      if (!talus_bytes_compare(action->type, strlen(action->type), type->bytes, type->length))
        return action;
    }
  }
  return NULL;
}

const talus_table *talus_world_declared_reports(const talus_dialect *dialect) {
  return talus_table_in(
      talus_table_get_named(dialect->arena.heap, dialect->declaration, "reports"));
}

static bool add_reports(const talus_dialect *dialect, talus_reports *reports,
                        const talus_report *const *list) {
  const talus_table *declared = talus_world_declared_reports(dialect);
  for (; *list; list++) {
    if (!talus_reports_add(dialect->arena.heap, reports, declared, *list)) return false;
  }
  return true;
}

bool talus_world_read_reports(const talus_dialect *dialect, talus_reports *reports) {
  bool ok = add_reports(dialect, reports, TALUS_REPORTS(&talus_refused_report));
  for (size_t i = 0; appliers[i]; i++) {
    for (const talus_applier *applier = appliers[i]; ok && applier->apply; applier++)
      ok = add_reports(dialect, reports, applier->reports);
  }
  for (size_t i = 0; actions[i]; i++) {
    for (const talus_world_action *action = actions[i]; ok && action->perform; action++)
      ok = add_reports(dialect, reports, action->reports);
  }
  return ok;
}

static bool bind_effects(talus_dialect *dialect) {
  for (size_t i = 0; appliers[i]; i++) {
    for (const talus_applier *applier = appliers[i]; applier->apply; applier++) {
      if (!talus_dialect_bind_effect(dialect, &applier->signature)) return false;
    }
  }
  for (uint32_t i = 0; i < dialect->effect_count; i++) {
    const talus_effect *effect = &dialect->effects[i];
    if (effect->kind == TALUS_EFFECT_BUILT_IN && !effect->signature)
      return talus_signature_refuse(dialect->arena.heap, "effect", effect->record.name->bytes,
                                    true);
  }
  return true;
}

static bool check_actions(const talus_dialect *dialect) {
  talus_heap *heap = dialect->arena.heap;
  for (size_t i = 0; actions[i]; i++) {
    for (const talus_world_action *action = actions[i]; action->perform; action++) {
      const talus_string *type = talus_string_find(heap, action->type, strlen(action->type));
      if (!talus_type_field(&dialect->actions, type))
        return talus_signature_refuse(heap, "action", action->type, false);
    }
  }
  for (uint32_t i = 0; i < dialect->actions.field_count; i++) {
    const talus_string *type = dialect->actions.fields[i].name;
    if (!talus_world_find_action(type))
      return talus_signature_refuse(heap, "action", type->bytes, true);
  }
  return true;
}

static bool has_report(const talus_reports *reports, const talus_string *name) {
  for (size_t i = 0; i < reports->forms.count; i++) {
    if (!strcmp(reports->forms.items[i].report->signature.name, name->bytes)) return true;
  }
  return false;
}

static bool check_reports(const talus_dialect *dialect) {
  talus_heap *heap = dialect->arena.heap;
  const talus_table *declared = talus_world_declared_reports(dialect);
  talus_reports reports = {0};
  bool ok = talus_world_read_reports(dialect, &reports);
  for (uint32_t i = 0; ok && i < declared->used; i++) {
    const talus_string *name = talus_key_string(declared->entries[i].key);
    ok = has_report(&reports, name) || talus_signature_refuse(heap, "report", name->bytes, true);
  }
  talus_reports_free(heap, &reports);
  return ok;
}

static bool check_sections(const talus_dialect *dialect) {
  for (int i = 0; i < TALUS_WORLD_SECTION_COUNT; i++) {
    if (!talus_world_section_of(dialect, (talus_world_section)i))
      return talus_signature_refuse(dialect->arena.heap, "section", talus_world_section_names[i],
                                    false);
  }
  return true;
}

talus_dialect *talus_world_new_dialect(talus_heap *heap, talus_table *declaration) {
  talus_dialect *dialect = talus_dialect_new(heap, declaration);
  if (!dialect || (bind_effects(dialect) && check_actions(dialect) && check_reports(dialect) &&
                   check_sections(dialect)))
    return dialect;
  talus_dialect_release(dialect);
  return NULL;
}

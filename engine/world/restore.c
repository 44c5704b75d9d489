// A world that comes from a save: its form can't be trusted, and its pack may have been another.
#include "core/snapshot.h"
#include "world/parts.h"

typedef struct {
  talus_world_context *ctx;
  talus_table *unknown;
  bool has_failed; // For want of memory.
} inspection;

static void note_id(inspection *in, talus_world_section section, talus_value id) {
  if (id.kind != TALUS_STRING || talus_world_entry(in->ctx, section, id)) return;
  in->has_failed |= !talus_table_put(in->ctx->ev.heap, in->unknown, talus_string_key(id.string),
                                     talus_boolean(true));
}

enum { ANY_KEYS = -1 };

// A table with names as keys, whose values are of one of two kinds. The names are ids of the
// section.
static bool is_map(inspection *in, talus_value map, int section, talus_kind kind,
                   talus_kind other) {
  for (uint32_t i = 0; map.kind == TALUS_TABLE && i < map.table->used; i++) {
    const talus_entry entry = map.table->entries[i];
    if (talus_key_is_whole(entry.key) || (entry.value.kind != kind && entry.value.kind != other))
      return false;
    if (section != ANY_KEYS) note_id(in, (talus_world_section)section, talus_key_value(entry.key));
  }
  return map.kind == TALUS_TABLE;
}

static bool is_numbers(inspection *in, talus_value map, int section) {
  return is_map(in, map, section, TALUS_NUMBER, TALUS_NUMBER);
}

static bool is_tables(inspection *in, talus_value map) {
  return is_map(in, map, ANY_KEYS, TALUS_TABLE, TALUS_TABLE);
}

static bool has_sound_source(inspection *in, talus_table *details) {
  const talus_kind source = talus_world_get(in->ctx, details, TALUS_TERM_SOURCE).kind;
  return source == TALUS_NIL || source == TALUS_STRING;
}

static bool are_doses(inspection *in, talus_value doses) {
  bool are = doses.kind == TALUS_TABLE && doses.table->count && talus_table_is_list(doses.table);
  for (uint32_t i = 0; are && i < doses.table->count; i++) {
    talus_table *dose = talus_table_in(talus_table_item(doses.table, i));
    const talus_kind turns = talus_world_get(in->ctx, dose, TALUS_TERM_TURNS).kind;
    are = (turns == TALUS_NUMBER || turns == TALUS_TRUE) && has_sound_source(in, dose);
  }
  return are;
}

static bool is_applied(inspection *in, talus_value applied) {
  if (!applied.kind) return true;
  bool is = is_tables(in, applied);
  for (uint32_t i = 0; is && i < applied.table->used; i++) {
    talus_table *details = applied.table->entries[i].value.table;
    const talus_value doses = talus_world_get(in->ctx, details, TALUS_TERM_DOSES);
    is = has_sound_source(in, details) && (!doses.kind || are_doses(in, doses));
  }
  return is;
}

// Either may be absent.
static bool are_indexes(inspection *in, talus_table *root) {
  const talus_value observers = talus_world_get(in->ctx, root, TALUS_TERM_OBSERVERS);
  const talus_value bearers = talus_world_get(in->ctx, root, TALUS_TERM_BEARERS);
  bool are = (!observers.kind || is_map(in, observers, ANY_KEYS, TALUS_TRUE, TALUS_TRUE)) &&
             (!bearers.kind || is_tables(in, bearers));
  for (uint32_t i = 0; are && bearers.kind && i < bearers.table->used; i++)
    are = is_map(in, bearers.table->entries[i].value, ANY_KEYS, TALUS_TRUE, TALUS_TRUE);
  return are;
}

static bool are_components(talus_value components) {
  for (uint32_t i = 0; components.kind == TALUS_TABLE && i < components.table->used; i++) {
    if (talus_key_is_whole(components.table->entries[i].key)) return false;
  }
  return components.kind == TALUS_NIL || components.kind == TALUS_TABLE;
}

static bool are_maps(inspection *in, talus_value maps) {
  for (uint32_t i = 0; maps.kind == TALUS_TABLE && i < maps.table->used; i++) {
    const talus_value map = maps.table->entries[i].value;
    if (map.kind != TALUS_GRID) return false;
    for (uint32_t cell = 0; cell < talus_grid_size(map.grid); cell++) {
      if (!talus_terrain_of(in->ctx->world->book, map.grid->cells[cell]))
        note_id(in, TALUS_TERRAINS, map.grid->cells[cell]);
    }
  }
  return maps.kind == TALUS_NIL || maps.kind == TALUS_TABLE;
}

static bool is_entity(inspection *in, talus_table *entity, talus_value bag, talus_value slots) {
  talus_world_context *ctx = in->ctx;
  note_id(in, TALUS_MONSTERS, talus_world_get(ctx, entity, TALUS_TERM_FROM));
  note_id(in, TALUS_ANCESTRIES, talus_world_get(ctx, entity, TALUS_TERM_ANCESTRY));
  return talus_world_get(ctx, entity, TALUS_TERM_NAME).kind == TALUS_STRING &&
         is_numbers(in, talus_world_get(ctx, entity, TALUS_TERM_ATTR), TALUS_ATTRIBUTES) &&
         is_numbers(in, talus_world_get(ctx, entity, TALUS_TERM_RES), TALUS_RESOURCES) &&
         is_map(in, talus_world_get(ctx, entity, TALUS_TERM_CONDITIONS), TALUS_CONDITIONS,
                TALUS_NUMBER, TALUS_TRUE) &&
         is_applied(in, talus_world_get(ctx, entity, TALUS_TERM_APPLIED)) &&
         are_components(talus_world_get(ctx, entity, TALUS_TERM_COMPONENTS)) &&
         is_numbers(in, bag, TALUS_ITEMS) &&
         is_map(in, slots, ANY_KEYS, TALUS_STRING, TALUS_STRING);
}

static bool are_entities(inspection *in, talus_table *root) {
  talus_world_context *ctx = in->ctx;
  talus_table *entities = talus_world_part(ctx, root, TALUS_TERM_ENTITIES);
  talus_table *bags = talus_world_part(ctx, root, TALUS_TERM_INVENTORY),
              *slots = talus_world_part(ctx, root, TALUS_TERM_EQUIPMENT);
  bool are = entities && bags && slots && bags->count == entities->count &&
             slots->count == entities->count;
  for (uint32_t i = 0; are && i < entities->used; i++) {
    const talus_entry entry = entities->entries[i];
    const talus_value id = talus_key_value(entry.key);
    are = entry.value.kind == TALUS_TABLE &&
          is_entity(in, entry.value.table, talus_world_at(ctx, bags, id),
                    talus_world_at(ctx, slots, id));
  }
  return are;
}

static void note_action(inspection *in, talus_value action) {
  talus_world_context *ctx = in->ctx;
  if (action.kind != TALUS_TABLE) return;
  if (!talus_world_action_type(ctx->world, action.table)) return;
  note_id(in, TALUS_MONSTERS, talus_world_get(ctx, action.table, TALUS_TERM_FROM));
  note_id(in, TALUS_ANCESTRIES, talus_world_get(ctx, action.table, TALUS_TERM_ANCESTRY));
  note_id(in, TALUS_ITEMS, talus_world_get(ctx, action.table, TALUS_TERM_ITEM));
  note_id(in, TALUS_TERRAINS, talus_world_get(ctx, action.table, TALUS_TERM_TERRAIN));
  note_id(in, TALUS_ATTRIBUTES, talus_world_get(ctx, action.table, TALUS_TERM_ATTRIBUTE));
  (void)is_numbers(in, talus_world_get(ctx, action.table, TALUS_TERM_ATTR), TALUS_ATTRIBUTES);
  (void)is_numbers(in, talus_world_get(ctx, action.table, TALUS_TERM_INVENTORY), TALUS_ITEMS);
}

// Whether the clock is sound is for the core to say.
static void note_scheduled(inspection *in, talus_table *state) {
  talus_heap *heap = in->ctx->ev.heap;
  const talus_table *clock = talus_table_in(talus_table_get_named(heap, state, "clock"));
  const talus_table *turns = talus_table_in(talus_table_get_named(heap, clock, "scheduled"));
  for (uint32_t i = 0; turns && i < turns->used; i++) {
    const talus_table *list = talus_table_in(turns->entries[i].value);
    for (uint32_t j = 0; list && j < list->used; j++) note_action(in, list->entries[j].value);
  }
}

static bool is_count(talus_value value) {
  return value.kind == TALUS_NUMBER && talus_is_whole(value.number) && value.number >= 0 &&
         value.number < (double)TALUS_MAX_WHOLE / 2;
}

bool talus_world_inspect(talus_world_context *ctx, talus_table *state, talus_table *unknown) {
  inspection in = {ctx, unknown, false};
  note_scheduled(&in, state);
  talus_table *root = talus_world_part(ctx, state, TALUS_TERM_WORLD);
  bool is_sound =
      are_entities(&in, root) && are_indexes(&in, root) &&
      are_maps(&in, talus_world_get(ctx, root, TALUS_TERM_MAPS)) &&
      talus_is_list_of_strings(talus_world_get(ctx, root, TALUS_TERM_PARTY)) &&
      talus_world_part(ctx, root, TALUS_TERM_FLAGS) &&
      talus_world_part(ctx, root, TALUS_TERM_MEMORY) &&
      is_numbers(&in, talus_world_get(ctx, root, TALUS_TERM_REPUTATION), TALUS_FACTIONS) &&
      is_map(&in, talus_world_get(ctx, root, TALUS_TERM_LORE), TALUS_LORE, TALUS_TRUE,
             TALUS_TRUE) &&
      talus_world_get(ctx, root, TALUS_TERM_PURSE).kind == TALUS_NUMBER &&
      talus_world_get(ctx, root, TALUS_TERM_DAY).kind == TALUS_NUMBER &&
      is_count(talus_world_get(ctx, root, TALUS_TERM_SPAWNED));
  return !in.has_failed && (is_sound || talus_snapshot_refuse(ctx->ev.heap, "the world"));
}

static bool add_attributes(talus_world_context *ctx, talus_table *entity) {
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_ATTRIBUTES];
  talus_table *scores = talus_world_part(ctx, entity, TALUS_TERM_ATTR);
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_pack_entry *attribute = &contents->entries.items[i];
    talus_value name = talus_string_value(attribute->id);
    if (!talus_world_at(ctx, scores, name).kind &&
        !talus_world_put(ctx, scores, name,
                         talus_number(talus_world_usual_score(ctx, entity, attribute))))
      return false;
  }
  return true;
}

// One whose maximum can't be worked out starts empty, since a changed pack must not refuse a save.
static bool add_resources(talus_world_context *ctx, talus_value id, talus_table *entity) {
  const talus_pack_section *contents = ctx->world->book->sections[TALUS_RESOURCES];
  talus_table *levels = talus_world_part(ctx, entity, TALUS_TERM_RES);
  for (size_t i = 0; i < contents->entries.count; i++) {
    talus_value name = talus_string_value(contents->entries.items[i].id);
    const talus_value level = talus_world_at(ctx, levels, name);
    talus_bounds bounds;
    bool is_known = talus_world_bounds(ctx, id, entity, &contents->entries.items[i], &bounds);
    double fitting = bounds.max;
    if (is_known && !level.kind)
      is_known = talus_world_initial_level(ctx, id, &contents->entries.items[i], bounds, &fitting);
    if (!is_known && ctx->ev.heap->error.code != TALUS_PROGRAM_ERROR) return false;
    // A resource that would be lowered to its minimum is left until its next change, which runs its
    // `onDepleted`.
    bool is_over = is_known && level.number > bounds.max && bounds.max > bounds.min;
    if ((!level.kind || is_over) &&
        !talus_world_put(ctx, levels, name, talus_number(is_known ? fitting : 0)))
      return false;
  }
  return true;
}

bool talus_world_complete(talus_world_context *ctx) {
  if (!talus_world_set(ctx, ctx->world->root, TALUS_TERM_OBSERVERS, talus_nil()) ||
      !talus_world_set(ctx, ctx->world->root, TALUS_TERM_BEARERS, talus_nil()))
    return false;
  for (talus_entry entry = {0}; talus_dsl_next(&ctx->ev, ctx->world->entities, &entry);) {
    const talus_value id = talus_key_value(entry.key);
    if (!add_attributes(ctx, entry.value.table) || !add_resources(ctx, id, entry.value.table) ||
        !talus_world_note_origins(ctx, id) || !talus_world_index_bearer(ctx, id))
      return false;
  }
  return true;
}

#include "world/parts.h"

typedef struct {
  talus_world_context *ctx;
  talus_table *entity;
  talus_origin_visitor *visit;
  void *state;
} walk;

// A save may hold an id that the pack no longer has, and that is passed over.
TALUS_INLINE bool visit_entry(const walk *w, talus_world_section section, talus_value id,
                              talus_value slot) {
  if (id.kind != TALUS_STRING) return true;
  const talus_origin origin = {
      section, talus_section_entry(w->ctx->world->book->sections[section], id.string), slot};
  return !origin.entry || w->visit(w->ctx, w->entity, &origin, w->state);
}

TALUS_INLINE bool visit_table(const walk *w, talus_world_section section, talus_table *table) {
  if (!table) return true;
  TALUS_DSL_EACH (entry, &w->ctx->ev, table) {
    const talus_value key = talus_key_value(entry->key);
    if (!talus_budget_step(w->ctx->ev.budget, 1) ||
        !visit_entry(w, section, section == TALUS_ITEMS ? entry->value : key, key))
      return false;
  }
  return true;
}

bool talus_world_visit_origins(talus_world_context *ctx, talus_value id, talus_origins kinds,
                               talus_origin_visitor *visit, void *state) {
  const walk w = {ctx, kinds ? talus_world_entity(ctx, id) : NULL, visit, state};
  if (!w.entity) return true;
  return (!(kinds & 1U << TALUS_ANCESTRIES) ||
          visit_entry(&w, TALUS_ANCESTRIES, talus_world_get(ctx, w.entity, TALUS_TERM_ANCESTRY),
                      talus_nil())) &&
         (!(kinds & 1U << TALUS_MONSTERS) ||
          visit_entry(&w, TALUS_MONSTERS, talus_world_get(ctx, w.entity, TALUS_TERM_FROM),
                      talus_nil())) &&
         (!(kinds & 1U << TALUS_ITEMS) ||
          visit_table(&w, TALUS_ITEMS,
                      talus_table_in(talus_world_at(ctx, ctx->world->equipment, id)))) &&
         (!(kinds & 1U << TALUS_CONDITIONS) ||
          visit_table(&w, TALUS_CONDITIONS,
                      talus_world_part(ctx, w.entity, TALUS_TERM_CONDITIONS)));
}

bool talus_world_still_has(talus_world_context *ctx, talus_value id, const talus_origin *origin) {
  const talus_value entry = talus_string_value(origin->entry->id);
  if (origin->section == TALUS_ITEMS) {
    talus_table *slots = talus_table_in(talus_world_at(ctx, ctx->world->equipment, id));
    return talus_same(talus_world_at(ctx, slots, origin->slot), entry);
  }
  talus_table *entity = talus_world_entity(ctx, id);
  return origin->section == TALUS_CONDITIONS
             ? talus_world_at(ctx, talus_world_part(ctx, entity, TALUS_TERM_CONDITIONS), entry).kind
             : entity != NULL;
}

// Takes the key out of the parent's table of that name, and that table out too if it is then empty.
static bool remove_key(talus_world_context *ctx, talus_table *parent, talus_value name,
                       talus_value key) {
  talus_table *table = talus_table_in(talus_world_at(ctx, parent, name));
  return !table ||
         ((!key.kind || talus_world_put(ctx, table, key, talus_nil())) &&
          ((key.kind && table->count) || talus_world_put(ctx, parent, name, talus_nil())));
}

static bool add_key(talus_world_context *ctx, talus_table *parent, talus_value name,
                    talus_value key) {
  talus_table *table = parent ? talus_world_make(ctx, parent, name, 0) : NULL;
  return table && talus_world_put(ctx, table, key, talus_boolean(true));
}

static bool note_observing(talus_world_context *ctx, talus_table *entity,
                           const talus_origin *origin, void *observes) {
  (void)ctx, (void)entity;
  *(bool *)observes |= talus_cached_fields_of(origin->entry)->observes;
  return true;
}

bool talus_world_update_observer(talus_world_context *ctx, talus_value id) {
  bool observes = false;
  return talus_world_visit_origins(ctx, id, ctx->world->book->observing, note_observing,
                                   &observes) &&
         (observes ? add_key : remove_key)(ctx, ctx->world->root,
                                           talus_term_value(ctx, TALUS_TERM_OBSERVERS), id);
}

bool talus_world_set_bearer(talus_world_context *ctx, talus_value source, talus_value bearer,
                            bool is_bearer) {
  talus_table *root = ctx->world->root;
  const talus_value name = talus_term_value(ctx, TALUS_TERM_BEARERS);
  if (is_bearer) return add_key(ctx, talus_world_make(ctx, root, name, 0), source, bearer);
  talus_table *all = talus_world_part(ctx, root, TALUS_TERM_BEARERS);
  return !all || (remove_key(ctx, all, source, bearer) &&
                  (all->count || talus_world_put(ctx, root, name, talus_nil())));
}

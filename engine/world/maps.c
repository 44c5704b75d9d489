// `state.world.maps` has a grid for each map, and is there only while it has any.
#include "core/draft.h"
#include "core/number.h"
#include "space/sight.h"
#include "world/space.h"

bool talus_world_read_location(talus_world_context *ctx, talus_value place, talus_location *at) {
  for (int i = 1; ctx->ev.reads && place.kind == TALUS_TABLE && i <= 3; i++)
    talus_dsl_note(&ctx->ev, place.table, talus_whole_key(i));
  return talus_location_of(place, at);
}

bool talus_world_make_place(talus_world_context *ctx, const talus_location *at,
                            talus_value *place) {
  talus_table *list = talus_scratch_table_for(&ctx->ev, at->map ? 3 : 2);
  *place = talus_table_value(list);
  return list && talus_scratch_add(&ctx->ev, list, talus_whole_key(1), talus_number(at->x)) &&
         talus_scratch_add(&ctx->ev, list, talus_whole_key(2), talus_number(at->y)) &&
         (!at->map ||
          talus_scratch_add(&ctx->ev, list, talus_whole_key(3), talus_key_value(at->map)));
}

static talus_table *maps_of(talus_world_context *ctx) {
  return talus_world_part(ctx, ctx->world->root, TALUS_TERM_MAPS);
}

// It does not make a selector depend on the cells.
static talus_grid *find_grid(talus_world_context *ctx, talus_key map) {
  talus_table *maps = map ? maps_of(ctx) : NULL;
  const talus_value grid = maps ? talus_dsl_read(&ctx->ev, maps, map) : talus_nil();
  return grid.kind == TALUS_GRID ? grid.grid : NULL;
}

talus_grid *talus_world_grid(talus_world_context *ctx, talus_key map) {
  talus_grid *grid = find_grid(ctx, map);
  if (grid) talus_dsl_read_keys(&ctx->ev, &grid->node);
  return grid;
}

bool talus_world_require_map(talus_world_context *ctx, const talus_location *at) {
  talus_table *maps = find_grid(ctx, at->map) ? NULL : maps_of(ctx);
  const talus_entry *first = maps ? talus_table_next(ctx->ev.heap, maps, TALUS_NO_KEY) : NULL;
  if (!first) return true;
  if (at->map)
    return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_VALUE,
                      "the world has no map %s; set it first, or name one that it has, such as %s",
                      talus_json_quote_value(talus_key_value(at->map)).text,
                      talus_json_quote_value(talus_key_value(first->key)).text);
  return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_VALUE,
                    "the world has maps, so this place must name its own, as in [%s, %s, %s]",
                    talus_numeral_of(at->x).text, talus_numeral_of(at->y).text,
                    talus_json_quote_value(talus_key_value(first->key)).text);
}

bool talus_world_require_cell(talus_world_context *ctx, const talus_location *at) {
  const talus_grid *grid = find_grid(ctx, at->map);
  if (!grid || talus_point_at(grid, at, &(talus_point){0})) return talus_world_require_map(ctx, at);
  return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_VALUE,
                    "%s, %s is not a cell of the map %s, whose cells go from 1, 1 to %u, %u",
                    talus_numeral_of(at->x).text, talus_numeral_of(at->y).text,
                    talus_json_quote_value(talus_key_value(at->map)).text, grid->width,
                    grid->height);
}

const talus_pack_entry *talus_world_terrain_at(talus_world_context *ctx, const talus_location *at) {
  const talus_grid *grid = talus_world_grid(ctx, at->map);
  talus_point cell;
  if (!grid || !talus_point_at(grid, at, &cell)) return NULL;
  return talus_terrain_of(ctx->world->book, grid->cells[talus_grid_position(grid, cell)]);
}

bool talus_world_can_see(talus_world_context *ctx, const talus_location *from,
                         const talus_location *to, bool *is_seen) {
  const talus_grid *grid = talus_world_grid(ctx, from->map ? from->map : to->map);
  talus_point a, b;
  *is_seen = !talus_are_apart(from->map, to->map) &&
             (!grid || (talus_point_at(grid, from, &a) && talus_point_at(grid, to, &b)));
  if (!grid || !*is_seen) return true;
  const talus_offset offset = {to->x - from->x, to->y - from->y};
  return talus_budget_step(ctx->ev.budget, (uint64_t)talus_offset_steps(offset, TALUS_SQUARE)) &&
         talus_can_see(ctx->ev.heap, grid, ctx->world->book->opaque, a, b, is_seen);
}

// The living do, unless their component `blocks` says otherwise.
static bool blocks(talus_world_context *ctx, talus_table *entity) {
  const talus_value own =
      talus_world_get(ctx, talus_world_part(ctx, entity, TALUS_TERM_COMPONENTS), TALUS_TERM_BLOCKS);
  return own.kind ? own.kind != TALUS_FALSE : talus_world_is_alive(ctx, entity);
}

typedef struct {
  talus_world_context *ctx;
  const talus_table *mover;
  talus_string *blocker; // The first by id; or NULL.
} blocker_search;

static bool note_blocker(const talus_placed *placed, void *state) {
  blocker_search *s = state;
  if (placed->entity != s->mover && blocks(s->ctx, placed->entity) &&
      (!s->blocker ||
       talus_key_compare(talus_string_key(placed->id), talus_string_key(s->blocker)) < 0))
    s->blocker = placed->id;
  return true;
}

bool talus_world_find_obstacle(talus_world_context *ctx, talus_table *mover,
                               const talus_location *at, talus_obstacle *obstacle) {
  const talus_rulebook *book = ctx->world->book;
  const talus_grid *grid = talus_world_grid(ctx, at->map);
  talus_point cell;
  // Once the world has maps, nobody enters one that it lacks: that is most likely a slip in its
  // name.
  const bool needs_cell =
      grid || (at->map && maps_of(ctx) && at->map != talus_world_map_of(ctx, mover));
  *obstacle = (talus_obstacle){needs_cell ? "outside" : NULL, talus_nil()};
  if (!grid || !talus_point_at(grid, at, &cell)) return true;
  const talus_value value = grid->cells[talus_grid_position(grid, cell)];
  if (!talus_legend_meaning(&book->costs, value)) {
    const talus_pack_entry *terrain = talus_terrain_of(book, value);
    *obstacle =
        (talus_obstacle){"terrain", terrain ? talus_string_value(terrain->id) : talus_nil()};
    return true;
  }
  blocker_search s = {ctx, mover, NULL};
  if (!talus_index_refresh(ctx->world->index, ctx->ev.reads)) return false;
  talus_index_visit(ctx->world->index, at, 0, note_blocker, &s, &ctx->ev.budget->steps);
  *obstacle = s.blocker && (!mover || blocks(ctx, mover))
                  ? (talus_obstacle){"occupied", talus_string_value(s.blocker)}
                  : (talus_obstacle){NULL, talus_nil()};
  return talus_budget_step(ctx->ev.budget, 1);
}

static bool check_terrains(talus_world_context *ctx, const talus_grid *grid) {
  const talus_rulebook *book = ctx->world->book;
  for (uint32_t i = 0; i < talus_grid_size(grid); i++) {
    if ((i && talus_same(grid->cells[i], grid->cells[i - 1])) ||
        talus_terrain_of(book, grid->cells[i]))
      continue;
    talus_error_set(&ctx->ev.heap->error, TALUS_INVALID_ACTION,
                    "the cell %u, %u has %s, which is not the id or the glyph of a terrain; %s",
                    i % grid->width + 1, i / grid->width + 1,
                    talus_json_quote_value(grid->cells[i]).text,
                    book->terrain_positions->count ? "mend the cell, or add to rules.terrains"
                                                   : "the pack has no rules.terrains");
    return talus_world_refuse_field(ctx, "action.grid");
  }
  return true;
}

static const talus_report MAP_SET = {.signature = {"mapSet", "map"}};

static bool set_map(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  (void)outcome;
  talus_value name = talus_action_field(ctx, action, TALUS_TERM_MAP);
  const talus_value grid = talus_action_field(ctx, action, TALUS_TERM_GRID);
  if (grid.kind && grid.kind != TALUS_GRID) {
    talus_error_set(&ctx->ev.heap->error, TALUS_INVALID_ACTION,
                    "a map must be a grid, as from talus.grid or talus.space.parse, not %s",
                    talus_json_quote_value(grid).text);
    return talus_world_refuse_field(ctx, "action.grid");
  }
  if (grid.kind && !check_terrains(ctx, grid.grid)) return false;
  talus_table *root = ctx->world->root;
  talus_table *maps = talus_world_make(ctx, root, talus_term_value(ctx, TALUS_TERM_MAPS), 1);
  return maps && talus_world_put(ctx, maps, name, grid) &&
         (maps->count || talus_world_set(ctx, root, TALUS_TERM_MAPS, talus_nil())) &&
         talus_world_tell(ctx, &MAP_SET, &name);
}

static const talus_report TERRAIN_SET = {.signature = {"terrainSet", "at terrain was"}};

// A map that is drawn in glyphs stays so.
static talus_value cell_for(talus_world_context *ctx, const talus_pack_entry *terrain,
                            const talus_pack_entry *old, talus_value old_cell) {
  const talus_value glyph = talus_entry_value(ctx, terrain->node, TALUS_TERM_GLYPH);
  const bool has_ids =
      old && old->id == old_cell.string && talus_entry_field(ctx, old->node, TALUS_TERM_GLYPH);
  return glyph.kind && !has_ids ? glyph : talus_string_value(terrain->id);
}

// `*is_set` is false if the place is no cell of a map that the world holds.
static bool set_terrain_at(talus_world_context *ctx, talus_value place,
                           const talus_pack_entry *terrain, bool *is_set) {
  talus_location at;
  talus_point cell;
  *is_set = talus_world_read_location(ctx, place, &at) ||
            talus_world_locate(ctx, talus_world_entity(ctx, place), &at);
  if (!*is_set) return true;
  if (!at.map)
    at.map = talus_world_map_of(
        ctx, talus_world_entity(ctx, ctx->ev.source.kind ? ctx->ev.source : ctx->actor));
  talus_grid *grid = talus_world_grid(ctx, at.map);
  *is_set = grid && talus_point_at(grid, &at, &cell);
  if (!*is_set) return at.map || talus_world_require_map(ctx, &at);
  const uint32_t position = talus_grid_position(grid, cell);
  const talus_pack_entry *old = talus_terrain_of(ctx->world->book, grid->cells[position]);
  talus_value fields[] = {talus_nil(), talus_string_value(terrain->id),
                          old ? talus_string_value(old->id) : talus_nil()};
  return old == terrain ||
         (talus_draft_set_cell(ctx->store, grid, position,
                               cell_for(ctx, terrain, old, grid->cells[position])) &&
          talus_world_make_place(ctx, &at, &fields[0]) &&
          talus_world_tell(ctx, &TERRAIN_SET, fields));
}

static bool apply_set_terrain(talus_world_context *ctx, talus_effect_args *args) {
  bool is_set;
  return set_terrain_at(ctx, args->fields[0], args->entry, &is_set);
}

static bool set_terrain(talus_world_context *ctx, const talus_table *action,
                        talus_outcome *outcome) {
  const talus_pack_entry *terrain =
      talus_terrain_of(ctx->world->book, talus_action_field(ctx, action, TALUS_TERM_TERRAIN));
  bool is_set;
  if (!set_terrain_at(ctx, talus_action_field(ctx, action, TALUS_TERM_AT), terrain, &is_set))
    return false;
  if (!is_set)
    *outcome = (talus_outcome){talus_boolean(false), "outside", "that is not on a map", false};
  return true;
}

const talus_applier talus_map_appliers[] = {
    {{"setTerrain", "at terrain"}, apply_set_terrain, .reports = TALUS_REPORTS(&TERRAIN_SET)},
    {.apply = NULL},
};

const talus_world_action talus_map_actions[] = {
    {"talus/setMap", set_map, TALUS_REPORTS(&MAP_SET)},
    {"talus/setTerrain", set_terrain, TALUS_REPORTS(&TERRAIN_SET)},
    {.perform = NULL},
};

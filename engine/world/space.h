// Space in the world: its maps, and who is where on them.
//
//   maps.c        holds a grid for each map, and says what stands in the way there
//   movement.c    applies `move`
//   routes.c      finds the step toward a place, or away from it
//   measures.c    evaluates `distance`, `sees`, `terrain`, `toward` and `away`
//   nearby.c      finds the entities in an area, from the index (index.h)
//   components.c  gives entities a game's own data, and finds those that have it
//
// A call that returns false has set `heap->error`.
#ifndef TALUS_WORLD_SPACE_H
#define TALUS_WORLD_SPACE_H

#include "space/area.h"
#include "world/parts.h"

// maps.c

// False if the value is not a list [x, y] or [x, y, z].
bool talus_world_read_location(talus_world_context *ctx, talus_value place, talus_location *at);

// The same for an entity's position. The entity may be NULL.
static inline bool talus_world_locate(talus_world_context *ctx, talus_table *entity,
                                      talus_location *at) {
  const talus_value position = talus_world_get(ctx, entity, TALUS_TERM_POSITION);
  return position.kind == TALUS_TABLE && talus_world_read_location(ctx, position, at);
}

// The map that the entity is on; or TALUS_NO_KEY.
static inline talus_key talus_world_map_of(talus_world_context *ctx, talus_table *entity) {
  talus_location at;
  return talus_world_locate(ctx, entity, &at) ? at.map : TALUS_NO_KEY;
}

// What names no map is apart from nothing.
static inline bool talus_are_apart(talus_key map, talus_key other) {
  return map && other && map != other;
}

// The list for a location, in the scratch.
bool talus_world_make_place(talus_world_context *ctx, const talus_location *at, talus_value *place);

// NULL unless the world holds that map. A running selector depends on its cells.
talus_grid *talus_world_grid(talus_world_context *ctx, talus_key map);

// False unless the location is a cell of the grid.
static inline bool talus_point_at(const talus_grid *grid, const talus_location *at,
                                  talus_point *point) {
  if (!(at->x >= 1 && at->y >= 1 && at->x <= grid->width && at->y <= grid->height)) return false;
  *point = (talus_point){(int32_t)at->x, (int32_t)at->y};
  return point->x == at->x && point->y == at->y;
}

// Fails if the world has maps and the place names none of them, which is surely a slip.
bool talus_world_require_map(talus_world_context *ctx, const talus_location *at);

// The same; and fails if it is outside a map that the world holds.
bool talus_world_require_cell(talus_world_context *ctx, const talus_location *at);

// Its entry of `rules.terrains`; or NULL.
const talus_pack_entry *talus_world_terrain_at(talus_world_context *ctx, const talus_location *at);

// Where the world holds no map, nothing is in the way.
bool talus_world_can_see(talus_world_context *ctx, const talus_location *from,
                         const talus_location *to, bool *is_seen);

typedef struct {
  const char *reason; // "outside", "terrain" or "occupied"; or NULL if nothing is in the way.
  talus_value by;     // The id of the terrain or of the entity; or nil.
} talus_obstacle;

// What would keep the mover from there. If that is NULL, what would keep any that blocks.
bool talus_world_find_obstacle(talus_world_context *ctx, talus_table *mover,
                               const talus_location *at, talus_obstacle *obstacle);

// routes.c

// Gives the mover's next cell; `*has_step` is false if it has none. The mover may be NULL.
bool talus_world_find_step(talus_world_context *ctx, talus_table *mover, talus_location *at,
                           const talus_location *goal, bool is_away, bool *has_step);

// measures.c

// Where an operand is: an entity, its id, or a place.
typedef struct {
  talus_value value;   // Null if a selection has found nobody.
  talus_table *entity; // Or NULL.
  bool has_cell;
  talus_location at;
} talus_whereabouts;

// `name` is that of the operator or field, for an error.
bool talus_world_find_operand(talus_world_context *ctx, const talus_form *operand, const char *name,
                              talus_whereabouts *found);

// nearby.c

// The shape of all that is within so many steps, by the pack's `rules.directions`.
static inline talus_shape_kind talus_world_reach(const talus_world_context *ctx) {
  return ctx->world->book->movement.directions == TALUS_STRAIGHT_STEPS ? TALUS_DIAMOND
                                                                       : TALUS_SQUARE;
}

// Adds the ids of all in the area round the centre to the scratch's `fields`, in id order.
bool talus_world_find_nearby(talus_world_context *ctx, const talus_location *centre,
                             const talus_area *area, bool needs_sight);

// The same for the area that a `select` has. The actor may be NULL.
bool talus_world_select_area(talus_world_context *ctx, const talus_form *select,
                             talus_table *actor);

// components.c

// Those that its monster's entry lists, which may be NULL, and then those of the spawn.
bool talus_world_add_components(talus_world_context *ctx, talus_table *entity,
                                const talus_json *listed, const talus_table *action);

// Adds the ids of those that have every component of the list to the scratch's `fields`, in order.
bool talus_world_find_holders(talus_world_context *ctx, const talus_table *names);

#endif

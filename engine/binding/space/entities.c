// The selectors that ask the world's index and its maps.
#include "binding/content/context.h"
#include "binding/content/world.h"
#include "binding/runtime/held.h"
#include "binding/space/space.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"
#include "world/space.h"

enum { STATE = 1, WHERE };

// One call of a selector here.
typedef struct {
  talus_lua_context lc;
  size_t mark;
  talus_value where, other; // They are held.
  size_t first;             // Where the ids that it finds start, among the scratch's fields.
} query;

static talus_value hold_argument(lua_State *L, int index, const char *name) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_node *node = talus_lua_to_node(L, index);
  if (node) {
    talus_lua_hold(L, runtime, talus_retain(talus_node_value(node)));
    return talus_node_value(node);
  }
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  return talus_lua_import_held(L, runtime, index, &budget, TALUS_MAX_DEPTH, name);
}

// `other` is where another argument is that the query needs; or 0.
static talus_world_context *start(lua_State *L, query *q, int other) {
  const talus_world *world = talus_lua_find_world_of(L, &talus_lua_runtime(L)->activity, STATE);
  q->mark = talus_lua_runtime(L)->held.count;
  q->where = hold_argument(L, WHERE, "where");
  q->other = other ? hold_argument(L, other, "id") : talus_nil();
  talus_lua_start_reading(L, world, &q->lc);
  q->first = q->lc.runtime->scratch.fields.count;
  return &q->lc.world;
}

// The entity is NULL if the argument is a place. False, with the error set, if it is neither.
static bool read_where(query *q, talus_table **entity, bool *has_cell, talus_location *at) {
  talus_world_context *ctx = &q->lc.world;
  *entity = talus_world_entity(ctx, q->where);
  *has_cell =
      *entity ? talus_world_locate(ctx, *entity, at) : talus_world_read_location(ctx, q->where, at);
  if (*has_cell && !*entity && !at->map)
    at->map = talus_world_map_of(ctx, talus_world_entity(ctx, q->other));
  if (*entity || *has_cell) return *entity || at->map || talus_world_require_map(ctx, at);
  return talus_fail(
      &ctx->ev.heap->error, TALUS_INVALID_ARGUMENT,
      q->where.kind == TALUS_STRING
          ? "there is no entity %s"
          : "this needs an entity's id, or a place such as { 3, 4, \"cave\" }, not %s",
      talus_json_quote_value(q->where).text);
}

// The same; and false for a place on a map that the world lacks.
static bool find_centre(query *q, talus_table **entity, bool *has_cell, talus_location *at) {
  return read_where(q, entity, has_cell, at) &&
         (*entity || !at->map || talus_world_require_map(&q->lc.world, at));
}

// Pushes a copy of the result, or raises.
static int finish(lua_State *L, query *q, bool ok, talus_value result) {
  talus_lua_end_context(&q->lc, ok, result);
  talus_lua_push_copy(L, q->lc.runtime, result);
  talus_lua_release_held(q->lc.runtime, q->mark);
  return 1;
}

// The same for the ids that have been found, less that of the entity that was asked about.
static int finish_with_ids(lua_State *L, query *q, bool ok) {
  talus_runtime *runtime = q->lc.runtime;
  const size_t first = runtime->held.count, found = runtime->scratch.fields.count;
  for (size_t i = q->first; ok && i < found; i++) {
    const talus_value id = runtime->scratch.fields.items[i];
    ok = talus_same(id, q->where) || talus_lua_try_to_hold(runtime, talus_retain(id));
  }
  runtime->scratch.fields.count = q->first;
  talus_lua_end_context(&q->lc, ok, talus_nil());
  const size_t count = runtime->held.count - first;
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    talus_lua_push_value(L, runtime, runtime->held.items[first + i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  talus_lua_release_held(runtime, q->mark);
  return 1;
}

static int find_nearby(lua_State *L, double radius, bool needs_sight) {
  query q;
  talus_world_context *ctx = start(L, &q, 0);
  const talus_area area = {.shape = needs_sight ? TALUS_CIRCLE : talus_world_reach(ctx),
                           .radius = radius};
  talus_table *entity;
  talus_location centre;
  bool has_cell;
  return finish_with_ids(
      L, &q,
      find_centre(&q, &entity, &has_cell, &centre) &&
          (!has_cell || talus_world_find_nearby(ctx, &centre, &area, needs_sight)));
}

static double check_radius(lua_State *L) {
  enum { RADIUS = 3 };
  if (lua_type(L, RADIUS) == LUA_TNUMBER && lua_tonumber(L, RADIUS) >= 0)
    return lua_tonumber(L, RADIUS);
  talus_lua_refuse(L, RADIUS, TALUS_INVALID_ARGUMENT, "the radius", "a number of 0 or more");
}

// at(state, where)
static int native_at(lua_State *L) {
  lua_settop(L, WHERE);
  return find_nearby(L, 0, false);
}

// within(state, where, radius)
static int native_within(lua_State *L) {
  return find_nearby(L, check_radius(L), false);
}

// visibleFrom(state, where, radius)
static int native_visible_from(lua_State *L) {
  return find_nearby(L, check_radius(L), true);
}

// obstacleAt(state, where, mover): the reason and an id; or nil.
static int native_obstacle_at(lua_State *L) {
  enum { MOVER = 3 };
  lua_settop(L, MOVER);
  if (!lua_isnil(L, MOVER)) talus_lua_check_text(L, MOVER, "the mover's id", NULL);
  query q;
  talus_world_context *ctx = start(L, &q, MOVER);
  talus_table *entity, *mover = talus_world_entity(ctx, q.other);
  talus_location at;
  talus_obstacle obstacle = {NULL, talus_nil()};
  bool has_cell;
  const bool ok = read_where(&q, &entity, &has_cell, &at) &&
                  (!has_cell || talus_world_find_obstacle(ctx, mover, &at, &obstacle));
  finish(L, &q, ok, obstacle.by);
  lua_pushstring(L, obstacle.reason);
  lua_insert(L, -2);
  return obstacle.reason ? 2 : 1;
}

// terrainAt(state, where)
static int native_terrain_at(lua_State *L) {
  lua_settop(L, WHERE);
  query q;
  talus_world_context *ctx = start(L, &q, 0);
  talus_table *entity;
  talus_location at;
  bool has_cell;
  const bool ok = find_centre(&q, &entity, &has_cell, &at);
  const talus_pack_entry *terrain = ok && has_cell ? talus_world_terrain_at(ctx, &at) : NULL;
  return finish(L, &q, ok, terrain ? talus_string_value(terrain->id) : talus_nil());
}

// with(state, names)
static int native_with(lua_State *L) {
  query q;
  talus_world_context *ctx = start(L, &q, 0);
  const bool has_names = talus_is_list_of_strings(q.where) && q.where.table->count;
  if (!has_names)
    talus_error_set(&ctx->ev.heap->error, TALUS_INVALID_ARGUMENT,
                    "with takes the state, and then the names of one or more components");
  return finish_with_ids(L, &q, has_names && talus_world_find_holders(ctx, q.where.table));
}

void talus_lua_open_entity_queries(lua_State *L) {
  static const luaL_Reg functions[] = {{"at", native_at},
                                       {"within", native_within},
                                       {"visibleFrom", native_visible_from},
                                       {"obstacleAt", native_obstacle_at},
                                       {"terrainAt", native_terrain_at},
                                       {"with", native_with},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

#include "binding/content/world.h"

#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"

typedef struct {
  const talus_class *class;
  talus_world world;
} lua_world;

static const talus_class world_class = {.name = "a world", .size = sizeof(lua_world)};

// The user value of a state's view is a list of these.
enum { WORLD = 1, PACK };

void talus_lua_new_world(lua_State *L) {
  talus_lua_new(L, &world_class);
}

static int world_finalize(lua_State *L) {
  lua_world *self = talus_lua_finalize(L, &world_class);
  if (self) talus_world_free(&self->world);
  return 0;
}

talus_world *talus_lua_attach_world(lua_State *L, talus_store *store, int index, int pack,
                                    int names) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const talus_lua_pack *content = talus_lua_test(L, pack, &talus_pack_class);
  if (!content) talus_lua_refuse(L, pack, TALUS_INVALID_ARGUMENT, "content", "a pack");
  size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value lists = talus_lua_import_held(L, runtime, names, &budget, 2, "names");
  talus_world *world = &((lua_world *)lua_touserdata(L, index))->world;
  bool ok = talus_world_init(world, store, content->pack, lists.table, NULL);
  talus_lua_release_held(runtime, mark);
  if (!ok) talus_lua_raise(L);

  talus_lua_push_view(L, runtime, &store->state->node);
  lua_createtable(L, PACK, 0);
  lua_pushvalue(L, index);
  lua_rawseti(L, -2, WORLD);
  lua_pushvalue(L, pack);
  lua_rawseti(L, -2, PACK);
  lua_setuservalue(L, -2);
  lua_pop(L, 1);
  return world;
}

talus_world *talus_lua_push_other_world(lua_State *L, const talus_store *store,
                                        const talus_world *world, int pack) {
  const talus_lua_pack *content = talus_lua_test(L, pack, &talus_pack_class);
  luaL_argcheck(L, content, pack, "expected a pack");
  talus_world *other = &((lua_world *)talus_lua_new(L, &world_class))->world;
  if (!talus_world_init(other, store, content->pack, world->names, world->index))
    talus_lua_raise(L);
  // Every world has the same reports, in the same order.
  for (size_t i = 0; i < world->reports.forms.count; i++)
    other->reports.forms.items[i].is_heard = world->reports.forms.items[i].is_heard;
  return other;
}

void talus_lua_swap_worlds(lua_State *L, talus_world *world, talus_world *other, int pack) {
  const talus_world old = *world;
  *world = *other;
  *other = old;
  talus_lua_runtime(L)
      ->heap.writes++; // For selectors of other stores that have looked at this one.
  talus_lua_push_view(L, talus_lua_runtime(L), &world->state->node); // Its getState keeps that.
  lua_getuservalue(L, -1);
  lua_pushvalue(L, pack);
  lua_rawseti(L, -2, PACK);
  lua_pop(L, 2);
}

// Pushes the view of the whole state, or nil. `root` may be NULL.
static const talus_world *push_world_at(lua_State *L, const talus_node *root) {
  if (!root || !root->is_state || !root->handle) {
    lua_pushnil(L);
    return NULL;
  }
  if (lua_rawgeti(L, TALUS_VIEWS_UPVALUE, root->handle) == LUA_TNIL) return NULL;
  int view = lua_gettop(L);
  lua_getuservalue(L, view);
  if (lua_istable(L, -1)) (void)lua_rawgeti(L, -1, WORLD);
  const lua_world *self = talus_lua_test(L, -1, &world_class);
  lua_settop(L, view);
  return self ? &self->world : NULL;
}

static const talus_world *push_state_of(lua_State *L, int index) {
  talus_node *node = talus_lua_to_node(L, index);
  const talus_world *world = push_world_at(L, node ? talus_tree_root(node) : NULL);
  if (world) return world;
  talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "the state", "what store:getState() returns");
}

// That of the store which is dispatching needs nothing to keep it alive.
static bool is_running(const talus_activity *activity, const talus_node *state) {
  return activity->world && state == &activity->world->state->node;
}

const talus_world *talus_lua_find_world_of(lua_State *L, const talus_activity *activity,
                                           int index) {
  return is_running(activity, talus_lua_to_node(L, index)) ? activity->world
                                                           : push_state_of(L, index);
}

const talus_world *talus_lua_find_present_world(lua_State *L, const talus_activity *activity) {
  const talus_node *state = activity->subject ? activity->subject
                            : activity->store ? &activity->store->state->node
                                              : NULL;
  return is_running(activity, state) ? activity->world : push_world_at(L, state);
}

static int native_content_of(lua_State *L) {
  push_state_of(L, 1);
  lua_getuservalue(L, -1);
  (void)lua_rawgeti(L, -1, PACK);
  return 1;
}

// stats(state, id)
static int native_stats(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_check_text(L, 2, "an entity's id", NULL);
  talus_lua_context lc;
  talus_lua_start_reading(L, talus_lua_find_world_of(L, &runtime->activity, 1), &lc);
  size_t mark = runtime->held.count;
  talus_value id = talus_lua_import_held(L, runtime, 2, lc.world.ev.budget, 0, "id"), stats;
  bool ok = talus_world_stats(&lc.world, id, &stats);
  talus_lua_release_held(runtime, mark);
  talus_lua_end_context(&lc, ok, stats);
  talus_lua_push_copy(L, runtime, stats);
  talus_lua_release_held(runtime, mark);
  return 1;
}

// spend(steps)
static int native_spend(lua_State *L) {
  int64_t steps = talus_lua_check_whole(L, 1, "the steps", 0, TALUS_MAX_WHOLE);
  talus_lua_context lc;
  talus_lua_start_reading(L, talus_lua_find_present_world(L, &talus_lua_runtime(L)->activity), &lc);
  if (!talus_budget_check(lc.world.ev.budget) ||
      !talus_budget_step(lc.world.ev.budget, (uint64_t)steps))
    talus_lua_raise(L);
  return 0;
}

void talus_lua_open_worlds(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", world_finalize}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"contentOf", native_content_of},
                                       {"stats", native_stats},
                                       {"spend", native_spend},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &world_class, metamethods);
  lua_pop(L, 1);
}

#include "binding/values/mirror.h"

#include <stddef.h>

#include "binding/runtime/held.h"
#include "binding/values/export.h"

// A larger table would need a view of each of its children.
enum { MOST_FIELDS = 1024, FIELDS_FOR_AN_OFFER = 4, MOST_DOUBLINGS = 10 };

// The places on the stack of `mirror_thread`. That is a Lua thread of our own, so that the core can
// drop a mirror at any moment. What is done there allocates nothing, and so can't raise or run a
// finalizer. The metatables are by handle. They are not weak, since a finalizer can still read a
// view that is about to be collected.
enum { METATABLES = 1, INDEX_KEY, SLOW_INDEX };

// A view's own metatable has its mirror here, whether or not that is enabled.
enum { MIRROR = 1 };

static void disable(lua_State *mirror_thread, uint32_t handle, bool drops) {
  if (lua_rawgeti(mirror_thread, METATABLES, handle) == LUA_TTABLE) {
    lua_pushvalue(mirror_thread, INDEX_KEY);
    lua_pushvalue(mirror_thread, SLOW_INDEX);
    lua_rawset(mirror_thread, -3);
    if (drops) {
      lua_pushboolean(mirror_thread, false);
      lua_rawseti(mirror_thread, -2, MIRROR);
    }
  }
  lua_settop(mirror_thread, SLOW_INDEX);
}

static void on_write(talus_heap *heap, uint32_t handle) {
  const talus_runtime *runtime = (void *)((char *)heap - offsetof(talus_runtime, heap));
  disable(runtime->mirror_thread, handle, true);
}

void talus_lua_disable_mirrors(talus_runtime *runtime) {
  while (runtime->enabled_mirrors.count)
    disable(runtime->mirror_thread,
            runtime->enabled_mirrors.items[--runtime->enabled_mirrors.count], false);
}

void talus_lua_drop_mirror(const talus_view *view) {
  if (!view->mirrors_made) return;
  lua_State *mirror_thread = view->runtime->mirror_thread;
  disable(mirror_thread, view->handle, true);
  lua_pushnil(mirror_thread);
  lua_rawseti(mirror_thread, METATABLES, view->handle);
}

// Replaces the shared metatable on top with a copy, which becomes the view's.
static void give_own_metatable(lua_State *L, const talus_view *view) {
  talus_lua_copy_table(L);
  lua_pushboolean(L, false);
  lua_rawseti(L, -2, MIRROR);
  lua_pushvalue(view->runtime->mirror_thread, METATABLES);
  lua_xmove(view->runtime->mirror_thread, L, 1);
  lua_pushvalue(L, -2);
  lua_rawseti(L, -2, view->handle);
  lua_pop(L, 1);
  lua_pushvalue(L, -1);
  lua_setmetatable(L, 1);
}

// False if a finalizer wrote to anything meanwhile.
static bool push_mirror(lua_State *L, const talus_view *view) {
  talus_runtime *runtime = view->runtime;
  talus_table *table = (talus_table *)view->node;
  const uint32_t length = talus_table_length(table);
  lua_createtable(L, (int)length, (int)(table->count - length));
  const uint64_t writes = runtime->heap.writes;
  for (uint32_t i = 0; i < table->used; i++) {
    const talus_entry entry = table->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    const size_t mark = talus_lua_hold(L, runtime, talus_retain(entry.value));
    talus_lua_push_value(L, runtime, talus_key_value(entry.key));
    talus_lua_push_value(L, runtime, entry.value);
    lua_rawset(L, -3);
    talus_lua_release_held(runtime, mark);
  }
  table->node.is_mirrored = true;
  return runtime->heap.writes == writes;
}

// A mirror is paid for by the reads before it, twice as many each time that one is dropped.
static bool is_worth_mirroring(talus_view *view) {
  const uint32_t count = ((talus_table *)view->node)->count;
  if (count > MOST_FIELDS || ++view->offers <= count / FIELDS_FOR_AN_OFFER << view->mirrors_made ||
      view->offers < 1U << view->mirrors_made)
    return false;
  view->offers = 0;
  return true;
}

void talus_lua_offer_mirror(lua_State *L, talus_view *view) {
  talus_runtime *runtime = view->runtime;
  if (runtime->activity.reads || view->node == runtime->heap.watched_clock ||
      view->node->handle != view->handle)
    return;
  if (!view->node->is_mirrored && !is_worth_mirroring(view)) return;
  // A handle is listed again each time that its mirror is made.
  if (runtime->enabled_mirrors.count > 2 * (size_t)runtime->handle_count)
    talus_lua_disable_mirrors(runtime);
  const int top = lua_gettop(L);
  lua_getmetatable(L, 1);
  bool is_current = lua_rawgeti(L, -1, MIRROR) == LUA_TTABLE;
  if (!is_current) {
    lua_pop(L, 1);
    if (!view->mirrors_made) give_own_metatable(L, view);
    view->mirrors_made += view->mirrors_made < MOST_DOUBLINGS;
    is_current = push_mirror(L, view);
  }
  if (is_current && talus_vector_reserve(&runtime->heap, &runtime->enabled_mirrors, 1)) {
    runtime->enabled_mirrors.items[runtime->enabled_mirrors.count++] = view->handle;
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, MIRROR);
    lua_pushvalue(runtime->mirror_thread, INDEX_KEY);
    lua_xmove(runtime->mirror_thread, L, 1);
    lua_insert(L, -2);
    lua_rawset(L, -3);
  }
  lua_settop(L, top);
}

void talus_lua_open_mirrors(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  lua_State *mirror_thread = lua_newthread(L);
  talus_lua_set_shared(L, TALUS_SHARED_MIRROR_THREAD);
  lua_newtable(L);
  lua_pushliteral(L, "__index");
  (void)lua_getfield(L, -3, "__index");
  lua_xmove(L, mirror_thread, SLOW_INDEX);
  runtime->mirror_thread = mirror_thread;
  runtime->heap.on_mirrored_write = on_write;
}

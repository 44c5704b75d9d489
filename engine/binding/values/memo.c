#include "binding/values/memo.h"

#include <stddef.h>

#include "binding/values/view.h"
#include "core/tree.h"

// A pool is a table. It has each memo by its key, each key by its memo's address, and this at 1.
// The links form a ring, in which `ends` is both before the oldest and after the newest.
typedef struct {
  talus_memo_link ends;
  size_t count;
} memo_list;

enum { LIST = 1 };

static const talus_class memo_class = {
    .name = "a memo", .size = sizeof(talus_memo), .has_user_value = true};

// Nothing refers to it, so it is finalized at the end of the collector's next cycle.
static const talus_class sentinel_class = {.name = "a sentinel", .size = sizeof(void *)};

static void clear_memo(talus_runtime *runtime, talus_memo *memo) {
  if (memo->reads) talus_reads_release(&runtime->heap, memo->reads);
  memo->reads = NULL;
}

// It may still be linked, but then its whole pool is garbage.
static int memo_finalize(lua_State *L) {
  talus_memo *memo = talus_lua_finalize(L, &memo_class);
  if (memo) clear_memo(talus_lua_runtime(L), memo);
  return 0;
}

void talus_lua_new_selector_cache(lua_State *L, const talus_table *state) {
  talus_lua_new_weak_table(L, "k");
  talus_lua_push_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, state);
  lua_pop(L, 1);
}

bool talus_lua_push_pool(lua_State *L, const talus_node *state, int owner) {
  talus_lua_push_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  if (lua_rawgetp(L, -1, state) != LUA_TTABLE) return false;
  lua_pushvalue(L, owner);
  if (lua_rawget(L, -2) == LUA_TTABLE) return true;
  lua_pop(L, 1);
  lua_createtable(L, LIST, 0);
  memo_list *list = talus_lua_new_userdata(L, sizeof *list, false);
  *list = (memo_list){{&list->ends, &list->ends}, 0};
  lua_rawseti(L, -2, LIST);
  lua_pushvalue(L, owner);
  lua_pushvalue(L, -2);
  lua_rawset(L, -4);
  return true;
}

static memo_list *list_of(lua_State *L, int pool) {
  (void)lua_rawgeti(L, pool, LIST);
  memo_list *list = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return list;
}

static talus_memo *memo_of(talus_memo_link *link) {
  return (talus_memo *)((char *)link - offsetof(talus_memo, link));
}

static void unlink_memo(memo_list *list, talus_memo *memo) {
  memo->link.older->newer = memo->link.newer;
  memo->link.newer->older = memo->link.older;
  memo->link = (talus_memo_link){NULL, NULL};
  list->count--;
}

static void drop(lua_State *L, int pool, memo_list *list, talus_memo *memo) {
  unlink_memo(list, memo);
  clear_memo(talus_lua_runtime(L), memo);
  lua_rawgetp(L, pool, memo);
  lua_pushnil(L);
  lua_rawset(L, pool);
  lua_pushnil(L);
  lua_rawsetp(L, pool, memo);
}

void talus_lua_drop_memo(lua_State *L, int pool, talus_memo *memo) {
  if (memo->link.older) drop(L, pool, list_of(L, pool), memo);
}

talus_memo *talus_lua_push_memo(lua_State *L, int pool, int key) {
  lua_pushvalue(L, key);
  (void)lua_rawget(L, pool);
  talus_memo *memo = talus_lua_test(L, -1, &memo_class);
  if (memo) return memo;
  lua_pop(L, 1);
  return talus_lua_new(L, &memo_class);
}

static void add_to_pool(lua_State *L, int pool, int key, int index) {
  talus_runtime *runtime = talus_lua_runtime(L);
  if (!runtime->has_sentinel) {
    talus_lua_new(L, &sentinel_class);
    lua_pop(L, 1);
    runtime->has_sentinel = true;
  }
  // The selector may have been called with the same arguments while it ran.
  lua_pushvalue(L, key);
  (void)lua_rawget(L, pool);
  talus_memo *other = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (other) talus_lua_drop_memo(L, pool, other);
  lua_pushvalue(L, key);
  lua_rawsetp(L, pool, lua_touserdata(L, index));
  lua_pushvalue(L, key);
  lua_pushvalue(L, index);
  lua_rawset(L, pool);
}

void talus_lua_keep_memo(lua_State *L, int pool, int key, int index, size_t limit) {
  talus_memo *memo = lua_touserdata(L, index);
  memo_list *list = list_of(L, pool);
  if (memo->link.older) {
    unlink_memo(list, memo);
  } else {
    add_to_pool(L, pool, key, index);
  }
  memo->link = (talus_memo_link){list->ends.older, &list->ends};
  list->ends.older = list->ends.older->newer = &memo->link;
  if (++list->count > limit) drop(L, pool, list, memo_of(list->ends.newer));
}

// What has left the state never changes again, so its reads would hold for ever.
static bool has_removed_argument(lua_State *L, int pool, talus_memo *memo) {
  const int top = lua_gettop(L);
  lua_rawgetp(L, pool, memo);
  (void)lua_rawget(L, pool);
  lua_getuservalue(L, -1);
  bool has = false;
  for (int i = 1; !has && i <= memo->argument_count; i++) {
    (void)lua_rawgeti(L, top + 2, memo->result_count + i);
    talus_node *node = talus_lua_to_node(L, -1);
    has = node && !node->is_loose && !talus_tree_root(node)->is_state;
    lua_pop(L, 1);
  }
  lua_settop(L, top);
  return has;
}

// Returns whether it has any memos left.
static bool sweep_pool(lua_State *L, talus_runtime *runtime, int pool) {
  memo_list *list = list_of(L, pool);
  for (talus_memo_link *link = list->ends.newer; link != &list->ends;) {
    talus_memo *memo = memo_of(link);
    link = link->newer;
    if (!memo->reads || !talus_reads_hold(&runtime->heap, memo->reads) ||
        has_removed_argument(L, pool, memo))
      drop(L, pool, list, memo);
  }
  return list->count;
}

// It allocates nothing from Lua, so no finalizer can change the pools meanwhile.
static bool sweep(lua_State *L, talus_runtime *runtime) {
  if (!lua_checkstack(L, LUA_MINSTACK)) return true;
  runtime->is_sweep_due = false;
  bool has_memos = false;
  talus_lua_push_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
      has_memos |= sweep_pool(L, runtime, lua_gettop(L));
  }
  lua_pop(L, 1);
  return has_memos;
}

void talus_lua_drop_stale_memos(lua_State *L, talus_runtime *runtime) {
  sweep(L, runtime);
}

// During a dispatch it waits, since a rollback may yet make a stale memo good again.
static int sentinel_finalize(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  runtime->has_sentinel = false;
  runtime->is_sweep_due = true;
  if (runtime->activity.store || sweep(L, runtime)) {
    talus_lua_new(L, &sentinel_class);
    runtime->has_sentinel = true;
  }
  return 0;
}

void talus_lua_open_memos(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", memo_finalize}, {NULL, NULL}};
  static const luaL_Reg sentinel_metamethods[] = {{"__gc", sentinel_finalize}, {NULL, NULL}};
  talus_lua_define_class(L, &memo_class, metamethods);
  talus_lua_define_class(L, &sentinel_class, sentinel_metamethods);
  lua_pop(L, 2);
  talus_lua_new_weak_table(L, "v");
  talus_lua_set_shared(L, TALUS_SHARED_SELECTOR_CACHES);
}

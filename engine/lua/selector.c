#include "lua/selector.h"

#include "lua/arguments.h"
#include "lua/mirror.h"
#include "lua/store.h"
#include "lua/view.h"

// A cache has two generations of results. When the young one is full, the old one is dropped, so
// what has not been asked for in that time goes.
enum { CACHE_YOUNG = 1, CACHE_OLD, CACHE_YOUNG_COUNT, GENERATION_SIZE = 1024 };

// Its user value is the list of results, then the arguments, which keeps their addresses unique.
typedef struct {
  const talus_class *class;
  talus_heap *heap;
  talus_reads reads;
  uint64_t good_at; // The heap's count of writes when it was last known to be right.
  int result_count;
} memo;

static const talus_class memo_class = {
    .name = "a memo", .size = sizeof(memo), .has_user_value = true};

#define ON_ERROR TALUS_OWN_UPVALUE(1)
#define SELECTOR_FUNCTION TALUS_OWN_UPVALUE(2)
#define SELECTOR_ID TALUS_OWN_UPVALUE(3)

static int memo_finalize(lua_State *L) {
  memo *m = talus_lua_finalize(L, &memo_class);
  if (m) talus_reads_free(m->heap, &m->reads);
  return 0;
}

static void start_generation(lua_State *L, int cache) {
  lua_newtable(L);
  (void)lua_rawgeti(L, cache, CACHE_YOUNG);
  lua_rawseti(L, cache, CACHE_OLD);
  lua_rawseti(L, cache, CACHE_YOUNG);
  lua_pushinteger(L, 0);
  lua_rawseti(L, cache, CACHE_YOUNG_COUNT);
}

void talus_lua_new_selector_cache(lua_State *L, const talus_table *state) {
  lua_createtable(L, CACHE_YOUNG_COUNT, 0);
  start_generation(L, lua_gettop(L));
  start_generation(L, lua_gettop(L));
  talus_lua_push_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, state);
  lua_pop(L, 1);
}

// Calls the function under `count` arguments as an observer, leaving its results or its error.
static bool call_observing(lua_State *L, talus_runtime *runtime, int count, bool is_watching) {
  talus_activity outer = runtime->activity;
  runtime->activity.mode = TALUS_IN_OBSERVER;
  runtime->activity.is_watching |= is_watching;
  if (is_watching) talus_lua_cover_mirrors(runtime);
  int handler = lua_gettop(L) - count;
  talus_budget query = {.heap = NULL};
  if (!outer.query) runtime->activity.query = &query;
  talus_node *subject = count ? talus_lua_to_node(L, handler + 1) : NULL;
  subject = subject && talus_tree_root(subject)->is_state ? talus_tree_root(subject) : NULL;
  if (subject) runtime->activity.subject = talus_retain(talus_node_value(subject)).node;
  lua_pushvalue(L, ON_ERROR);
  lua_insert(L, handler);
  // Outside a dispatch, an error is left as the game raised it.
  int status = lua_pcall(L, count, LUA_MULTRET, outer.frame ? handler : 0);
  lua_remove(L, handler);
  runtime->activity = outer;
  if (subject) talus_node_release(&runtime->heap, subject);
  return status == LUA_OK;
}

static int observe(lua_State *L, talus_runtime *runtime) {
  if (!call_observing(L, runtime, lua_gettop(L) - 1, false)) talus_lua_raise_again(L, runtime);
  return lua_gettop(L);
}

static bool is_cacheable(lua_State *L, const talus_runtime *runtime, int index) {
  double number;
  switch (lua_type(L, index)) {
  case LUA_TNIL:
  case LUA_TBOOLEAN:
  case LUA_TSTRING: return true;
  case LUA_TNUMBER: return talus_lua_to_storable(L, index, &number);
  case LUA_TUSERDATA:
    return talus_lua_to_node(L, index) || lua_touserdata(L, index) == runtime->null;
  default: return false;
  }
}

// Pushes the cache of the store that the first argument is from, if the call can be cached.
static bool push_cache(lua_State *L, const talus_runtime *runtime, int count) {
  talus_node *state = talus_lua_to_node(L, 1);
  for (int i = 2; state && i <= count; i++) {
    if (!is_cacheable(L, runtime, i)) return false;
  }
  if (!state) return false;
  talus_lua_push_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  return lua_rawgetp(L, -1, talus_tree_root(state)) == LUA_TTABLE;
}

static void add_argument(lua_State *L, luaL_Buffer *key, int index) {
  int type = lua_type(L, index);
  size_t word = (size_t)lua_toboolean(L, index);
  const char *bytes = type == LUA_TSTRING ? lua_tolstring(L, index, &word) : NULL;
  luaL_addchar(key, (char)(lua_isinteger(L, index) ? 'i' : type));
  if (type == LUA_TNUMBER) {
    double number = lua_tonumber(L, index);
    luaL_addlstring(key, (const char *)&number, sizeof number);
    return;
  }
  if (type == LUA_TUSERDATA) word = (uintptr_t)lua_touserdata(L, index);
  luaL_addlstring(key, (const char *)&word, sizeof word);
  if (bytes) luaL_addlstring(key, bytes, word);
}

static void push_key(lua_State *L, int count) {
  luaL_Buffer key;
  luaL_buffinit(L, &key);
  add_argument(L, &key, SELECTOR_ID);
  for (int i = 1; i <= count; i++) add_argument(L, &key, i);
  luaL_pushresult(&key);
}

// Makes the memo on top the young generation's for the key.
static void keep(lua_State *L, int cache, int key) {
  (void)lua_rawgeti(L, cache, CACHE_YOUNG_COUNT);
  if (lua_tointeger(L, -1) >= GENERATION_SIZE) start_generation(L, cache);
  (void)lua_rawgeti(L, cache, CACHE_YOUNG_COUNT);
  lua_pushinteger(L, lua_tointeger(L, -1) + 1);
  lua_rawseti(L, cache, CACHE_YOUNG_COUNT);
  (void)lua_rawgeti(L, cache, CACHE_YOUNG);
  lua_pushvalue(L, key);
  lua_pushvalue(L, -5);
  lua_rawset(L, -3);
  lua_pop(L, 3);
}

static memo *push_from(lua_State *L, int cache, int generation, int key) {
  (void)lua_rawgeti(L, cache, generation);
  lua_pushvalue(L, key);
  (void)lua_rawget(L, -2);
  lua_replace(L, -2);
  memo *m = talus_lua_test(L, -1, &memo_class);
  if (!m) lua_pop(L, 1);
  return m;
}

// Pushes the memo for the key, a blank one if need be.
static memo *push_memo(lua_State *L, talus_runtime *runtime, int cache, int key) {
  memo *m = push_from(L, cache, CACHE_YOUNG, key);
  if (m) return m;
  m = push_from(L, cache, CACHE_OLD, key);
  if (!m) {
    m = talus_lua_new(L, &memo_class);
    m->heap = &runtime->heap;
    m->result_count = -1;
  }
  keep(L, cache, key);
  return m;
}

static bool is_good(memo *m) {
  if (m->result_count < 0 || (m->reads.missed && m->heap->watched_clock)) return false;
  if (m->good_at != m->heap->writes && (m->reads.missed || !talus_reads_hold(&m->reads)))
    return false;
  m->good_at = m->heap->writes;
  for (size_t i = 0; m->heap->watched_clock && i < m->reads.list.count; i++)
    talus_clock_note_look(m->heap, m->reads.list.items[i].node);
  return true;
}

// The memo is on top.
static int recall(lua_State *L, talus_runtime *runtime, const memo *m) {
  if (runtime->activity.is_watching) {
    talus_reads_add_all(m->heap, &runtime->reads, &m->reads, 0);
    runtime->reads.missed += m->reads.missed;
  }
  int count = m->result_count;
  lua_getuservalue(L, -1);
  int results = lua_gettop(L);
  luaL_checkstack(L, count, "a selector's results");
  for (int i = 1; i <= count; i++) (void)lua_rawgeti(L, results, i);
  return count;
}

// The memo is at `index`, with the results above it.
static void save_results(lua_State *L, memo *m, int index, int argument_count) {
  int count = lua_gettop(L) - index;
  luaL_checkstack(L, 2, "a selector's results");
  lua_createtable(L, count + argument_count, 0);
  for (int i = 1; i <= count + argument_count; i++) {
    lua_pushvalue(L, i <= count ? index + i : i - count);
    lua_rawseti(L, -2, i);
  }
  lua_setuservalue(L, index);
  m->result_count = count;
}

// The memo is on top.
static int compute(lua_State *L, talus_runtime *runtime, memo *m, int count) {
  int index = lua_gettop(L);
  talus_reads *reads = &runtime->reads;
  size_t first = reads->list.count;
  uint64_t missed = reads->missed;
  luaL_checkstack(L, count + 2, "a selector's arguments");
  lua_pushvalue(L, SELECTOR_FUNCTION);
  for (int i = 1; i <= count; i++) lua_pushvalue(L, i);
  bool ok = call_observing(L, runtime, count, true);

  m->result_count = -1;
  talus_reads_truncate(m->heap, &m->reads, 0);
  m->reads.missed = reads->missed != missed;
  m->good_at = m->heap->writes;
  if (ok) talus_reads_add_all(m->heap, &m->reads, reads, first);
  // A selector that called this one has read all that too.
  if (!runtime->activity.is_watching) talus_reads_truncate(m->heap, reads, first);
  if (!ok) talus_lua_raise_again(L, runtime);
  save_results(L, m, index, count);
  return lua_gettop(L) - index;
}

static int selector_call(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  int count = lua_gettop(L);
  if (!push_cache(L, runtime, count)) {
    lua_settop(L, count);
    lua_pushvalue(L, SELECTOR_FUNCTION);
    lua_insert(L, 1);
    return observe(L, runtime);
  }
  int cache = lua_gettop(L);
  push_key(L, count);
  memo *m = push_memo(L, runtime, cache, cache + 1);
  return is_good(m) ? recall(L, runtime, m) : compute(L, runtime, m, count);
}

static void check_function(lua_State *L, const char *what) {
  if (!lua_isfunction(L, 1)) talus_lua_refuse(L, 1, TALUS_INVALID_ARGUMENT, what, "a function");
}

static int native_create_selector(lua_State *L) {
  check_function(L, "a selector");
  if (!lua_isnoneornil(L, 2)) {
    talus_lua_fail(
        L, TALUS_INVALID_ARGUMENT,
        "createSelector takes one function, of the state; it finds the inputs by itself");
  }
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  lua_pushvalue(L, 1);
  lua_pushnumber(L, (double)++talus_lua_runtime(L)->selector_count);
  talus_lua_push_function(L, selector_call, 3);
  return 1;
}

static int native_observe(lua_State *L) {
  check_function(L, "an observer");
  return observe(L, talus_lua_runtime(L));
}

void talus_lua_open_selectors(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", memo_finalize}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"createSelector", native_create_selector}, {NULL, NULL}};
  talus_lua_define_class(L, &memo_class, metamethods);
  lua_pop(L, 1);
  talus_lua_new_weak_table(L, "v");
  talus_lua_set_shared(L, TALUS_SHARED_SELECTOR_CACHES);
  talus_lua_set_functions(L, functions);
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  talus_lua_push_function(L, native_observe, 1);
  lua_setfield(L, -2, "observe");
}

#include "binding/values/selector.h"

#include "binding/values/arguments.h"
#include "binding/values/memo.h"
#include "binding/values/mirror.h"
#include "binding/values/view.h"

enum { SHARED_POOL_SIZE = 2048 };

#define ON_ERROR TALUS_OWN_UPVALUE(1)
#define SELECTOR_FUNCTION TALUS_OWN_UPVALUE(2)
#define SELECTOR_ID TALUS_OWN_UPVALUE(3)
#define POOL_OWNER TALUS_OWN_UPVALUE(4) // True for the shared pool; or else a table of its own.
#define POOL_SIZE TALUS_OWN_UPVALUE(5)

// Calls the function under `count` arguments as an observer, leaving its results or its error.
// With `reads`, what it reads is noted there.
static bool call_observing(lua_State *L, talus_runtime *runtime, int count, talus_reads *reads) {
  talus_activity outer = runtime->activity;
  runtime->activity.mode = TALUS_IN_OBSERVER;
  if (reads) {
    runtime->activity.reads = reads;
    talus_lua_disable_mirrors(runtime);
  }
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
  if (!call_observing(L, runtime, lua_gettop(L) - 1, NULL)) talus_lua_raise_again(L, runtime);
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

// Pushes a pool of the store that the first argument is from, if the call can be cached.
static bool push_pool(lua_State *L, const talus_runtime *runtime, int count) {
  talus_node *state = talus_lua_to_node(L, 1);
  for (int i = 2; state && i <= count; i++) {
    if (!is_cacheable(L, runtime, i)) return false;
  }
  return state && talus_lua_push_pool(L, talus_tree_root(state), POOL_OWNER);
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
  // Most selectors take only the whole state, which the pool stands for, so they need no text.
  if (count == 1 && talus_lua_to_node(L, 1)->is_state) {
    lua_pushnumber(L, -lua_tonumber(L, SELECTOR_ID));
    return;
  }
  luaL_Buffer key;
  luaL_buffinit(L, &key);
  add_argument(L, &key, SELECTOR_ID);
  for (int i = 1; i <= count; i++) add_argument(L, &key, i);
  luaL_pushresult(&key);
}

static bool is_good(talus_heap *heap, const talus_memo *memo) {
  // While odds watch the clock, a read that was not listed may have been of the clock, so the
  // selector must run again.
  if (!memo->reads || (memo->reads->is_incomplete && heap->watched_clock) ||
      !talus_reads_hold(heap, memo->reads))
    return false;
  if (memo->reads->has_clock && heap->watched_clock) heap->clock_looks++;
  return true;
}

// The pool, the key and the memo are at `index` and just below.
static void keep(lua_State *L, int index) {
  talus_lua_keep_memo(L, index - 2, index - 1, index, (size_t)lua_tointeger(L, POOL_SIZE));
}

// The memo is on top.
static int recall(lua_State *L, talus_runtime *runtime, const talus_memo *memo) {
  const int index = lua_gettop(L), count = memo->result_count;
  if (runtime->activity.reads)
    talus_reads_add_inner(&runtime->heap, runtime->activity.reads, memo->reads);
  lua_getuservalue(L, index);
  keep(L, index);
  luaL_checkstack(L, count, "a selector's results");
  for (int i = 1; i <= count; i++) (void)lua_rawgeti(L, index + 1, i);
  return count;
}

// The memo is at `index`, with the results above it.
static void save_results(lua_State *L, talus_memo *memo, int index, int argument_count) {
  const int count = lua_gettop(L) - index;
  luaL_checkstack(L, LUA_MINSTACK, "a selector's results");
  lua_createtable(L, count + argument_count, 0);
  for (int i = 1; i <= count + argument_count; i++) {
    lua_pushvalue(L, i <= count ? index + i : i - count);
    lua_rawseti(L, -2, i);
  }
  lua_setuservalue(L, index);
  memo->result_count = count;
  memo->argument_count = argument_count;
}

// The memo is on top. It is in no pool until it has its results, so nothing else can change it.
static int compute(lua_State *L, talus_runtime *runtime, talus_memo *memo, int count) {
  const int index = lua_gettop(L);
  talus_heap *heap = &runtime->heap;
  luaL_checkstack(L, count + 2, "a selector's arguments");
  memo->reads = talus_reads_new(heap);
  if (!memo->reads) talus_lua_raise(L);
  lua_pushvalue(L, SELECTOR_FUNCTION);
  for (int i = 1; i <= count; i++) lua_pushvalue(L, i);
  const bool ok = call_observing(L, runtime, count, memo->reads);
  talus_reads_end(heap, memo->reads);
  // A selector that called this one has read all that too, even if it catches an error.
  if (runtime->activity.reads) talus_reads_add_inner(heap, runtime->activity.reads, memo->reads);
  if (!ok) talus_lua_raise_again(L, runtime);
  save_results(L, memo, index, count);
  keep(L, index);
  return lua_gettop(L) - index;
}

static int selector_call(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  int count = lua_gettop(L);
  if (!push_pool(L, runtime, count)) {
    lua_settop(L, count);
    lua_pushvalue(L, SELECTOR_FUNCTION);
    lua_insert(L, 1);
    return observe(L, runtime);
  }
  const int pool = lua_gettop(L);
  push_key(L, count);
  talus_memo *memo = talus_lua_push_memo(L, pool, pool + 1);
  if (is_good(&runtime->heap, memo)) return recall(L, runtime, memo);
  talus_lua_drop_memo(L, pool, memo);
  return compute(L, runtime, memo, count);
}

// createSelector(fn, keep): the library has checked them.
static int native_create_selector(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  const lua_Integer size = luaL_optinteger(L, 2, SHARED_POOL_SIZE);
  const bool is_shared = lua_isnoneornil(L, 2);
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  lua_pushvalue(L, 1);
  lua_pushnumber(L, (double)++talus_lua_runtime(L)->selector_count);
  if (is_shared) {
    lua_pushboolean(L, true);
  } else {
    lua_newtable(L);
  }
  lua_pushinteger(L, size);
  talus_lua_push_function(L, selector_call, 5);
  return 1;
}

static int native_observe(lua_State *L) {
  if (!lua_isfunction(L, 1))
    talus_lua_refuse(L, 1, TALUS_INVALID_ARGUMENT, "an observer", "a function");
  return observe(L, talus_lua_runtime(L));
}

// unmetered(fn, ...): as an observer, with a budget of its own, as a selector has.
static int native_unmetered(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_budget *query = runtime->activity.query;
  talus_reads *reads = talus_reads_new(&runtime->heap);
  if (!reads) talus_lua_raise(L);
  runtime->activity.query = NULL;
  const bool ok = call_observing(L, runtime, lua_gettop(L) - 1, reads);
  runtime->activity.query = query;
  talus_reads_release(&runtime->heap, reads);
  if (!ok) talus_lua_raise_again(L, runtime);
  return lua_gettop(L);
}

static bool has_read_a_store(const talus_reads *reads) {
  for (size_t i = 0; i < reads->own.count; i++) {
    if (talus_tree_root(reads->own.items[i].node)->is_state) return true;
  }
  return reads->inner.count || reads->is_incomplete || reads->has_clock;
}

// isolate(fn, ...): as an observer that reads no store, but that may roll if its caller may.
static int native_isolate(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_reads *outer = runtime->activity.isolated, *reads = talus_reads_new(&runtime->heap);
  if (!reads) talus_lua_raise(L);
  runtime->activity.isolated = talus_lua_may_roll(&runtime->activity) ? reads : NULL;
  const bool ok = call_observing(L, runtime, lua_gettop(L) - 1, reads);
  const bool has_read = has_read_a_store(reads);
  runtime->activity.isolated = outer;
  talus_reads_release(&runtime->heap, reads);
  if (!ok) talus_lua_raise_again(L, runtime);
  if (has_read)
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "a function of random.define can't read the store, since its odds are kept by "
                   "its arguments; pass it what it needs");
  return lua_gettop(L);
}

// Whether dice may be rolled now, and whether that is within `isolate`.
static int native_may_roll(lua_State *L) {
  const talus_activity *activity = &talus_lua_runtime(L)->activity;
  lua_pushboolean(L, talus_lua_may_roll(activity));
  lua_pushboolean(L, activity->mode != TALUS_IN_THUNK);
  return 2;
}

void talus_lua_open_selectors(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"createSelector", native_create_selector}, {"mayRoll", native_may_roll}, {NULL, NULL}};
  talus_lua_open_memos(L);
  talus_lua_set_functions(L, functions);
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  talus_lua_push_function(L, native_observe, 1);
  lua_setfield(L, -2, "observe");
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  talus_lua_push_function(L, native_unmetered, 1);
  lua_setfield(L, -2, "unmetered");
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  talus_lua_push_function(L, native_isolate, 1);
  lua_setfield(L, -2, "isolate");
}

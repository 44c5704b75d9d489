#include "binding/dispatch/create.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "binding/content/world.h"
#include "binding/dispatch/ask.h"
#include "binding/dispatch/dispatch.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/memo.h"
#include "binding/values/selector.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"
#include "core/dice.h"
#include "core/hash.h"

enum { LONGEST_LOG = 100000000 };

// In Lua, since LuaJIT can't compile a call into C.
static void push_get_state(lua_State *L, talus_lua_store *self) {
  if (luaL_loadstring(L, "local state = ... return function() return state end") != LUA_OK)
    lua_error(L);
  talus_lua_push_view(L, self->runtime, &self->core.state->node);
  lua_call(L, 1, 1);
}

static void fill_slots(lua_State *L, int index, talus_lua_store *self) {
  talus_lua_push_view(L, self->runtime, &self->core.state->node);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_STATE);
  push_get_state(L, self);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_GET_STATE);
  lua_newtable(L);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_HANDLERS);
  talus_lua_push_store_function(L, index, talus_lua_dispatch);
  lua_pushvalue(L, -1);
  lua_setupvalue(L, -2, lua_upvalueindex(0) - TALUS_DISPATCH_UPVALUE); // It is its own upvalue.
  lua_pushvalue(L, -1);
  lua_rawsetp(L, TALUS_VIEWS_UPVALUE, &self->core);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_DISPATCH);
  talus_lua_push_store_function(L, index, talus_lua_run_step);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_RUN_STEP);
  talus_lua_push_store_function(L, index, talus_lua_find_answer);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_FIND_ANSWER);
  talus_lua_new_selector_cache(L, self->core.state);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_SELECTOR_CACHE);
}

// Gives the store a metatable of its own, in which `dispatch` and `getState` are its closures. The
// other methods are found through the class's.
static void bind_methods(lua_State *L, int index) {
  lua_getmetatable(L, index);
  int shared = lua_gettop(L);
  lua_pushvalue(L, shared);
  talus_lua_copy_table(L);
  lua_createtable(L, 0, 2);
  talus_lua_push_slot_of(L, index, TALUS_SLOT_DISPATCH);
  lua_setfield(L, -2, "dispatch");
  talus_lua_push_slot_of(L, index, TALUS_SLOT_GET_STATE);
  lua_setfield(L, -2, "getState");
  lua_createtable(L, 0, 1);
  (void)lua_getfield(L, shared, "__index");
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, index);
  lua_pop(L, 1);
}

static uint64_t whole_option(lua_State *L, int index, const char *what, int64_t low, int64_t high,
                             uint64_t otherwise) {
  return lua_isnil(L, index) ? otherwise
                             : (uint64_t)talus_lua_check_whole(L, index, what, low, high);
}

static talus_store_options check_options(lua_State *L) {
  talus_store_options options = talus_store_defaults();
  talus_limits *limits = &options.limits;
  if (!lua_isnil(L, 2)) options.seed = talus_lua_check_seed(L, 2);
  options.log_limit = whole_option(L, 3, "logLimit", 0, LONGEST_LOG, options.log_limit);
  limits->dispatches =
      whole_option(L, 4, "limits.dispatches", 1, TALUS_MAX_WHOLE, limits->dispatches);
  limits->steps = whole_option(L, 5, "limits.steps", 1, TALUS_MAX_WHOLE, limits->steps);
  limits->memory = whole_option(L, 6, "limits.memory", 1, TALUS_MAX_WHOLE, limits->memory);
  limits->questions = whole_option(L, 7, "limits.questions", 1, UINT32_MAX, limits->questions);
  return options;
}

// newStore(state, seed, logLimit, dispatches, steps, memory, questions, pack, names)
static int native_new_store(lua_State *L) {
  enum { PACK = 8, NAMES, WORLD };
  lua_settop(L, NAMES);
  luaL_checktype(L, 1, LUA_TTABLE);
  talus_store_options options = check_options(L);
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_new_world(L); // First, so that it is finalized after the store.
  talus_lua_store *self = talus_lua_new(L, &talus_store_class);
  self->runtime = runtime;
  lua_createtable(L, TALUS_SLOT_COUNT, 0);
  lua_setuservalue(L, -2);

  // The first state is bounded by memory alone: it is not the work of a rule.
  talus_budget budget = talus_budget_start(
      &runtime->heap, (talus_limits){.steps = UINT64_MAX, .memory = options.limits.memory});
  talus_value state;
  if (!talus_lua_import(L, runtime, 1,
                        &(talus_import){.budget = &budget, .levels = TALUS_MAX_DEPTH + 1},
                        &state)) {
    talus_lua_raise_at(L, "state");
  }
  if (!talus_store_init(&self->core, &runtime->heap, state.table, options)) talus_lua_raise(L);
  self->route_numbers = talus_table_new(&runtime->heap, 0);
  if (!self->route_numbers) talus_lua_raise(L);
  fill_slots(L, lua_gettop(L), self);
  self->world = talus_lua_attach_world(L, &self->core, WORLD, PACK, NAMES);
  bind_methods(L, lua_gettop(L));
  talus_lua_report_growth(L, runtime);
  return 1;
}

static int store_finalize(lua_State *L) {
  talus_lua_store *self = talus_lua_finalize(L, &talus_store_class);
  if (!self) return 0;
  if (self->core.state) talus_store_free(&self->core);
  if (self->route_numbers) talus_node_release(&self->runtime->heap, &self->route_numbers->node);
  talus_vector_free(&self->runtime->heap, &self->routes);
  return 0;
}

// Appends a list to the handlers, which are on top. Returns the position after it.
static int add_handlers(lua_State *L, int list) {
  luaL_checktype(L, list, LUA_TTABLE);
  int position = (int)lua_rawlen(L, -1) + 1;
  for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++) lua_rawseti(L, -2, position++);
  lua_pop(L, 1);
  return position;
}

// addRoute(store, type, reducers, thunks): a nil type stands for all that have no route.
static int native_add_route(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  talus_heap *heap = self->core.heap;
  lua_settop(L, 4);
  talus_lua_push_slot_of(L, 1, TALUS_SLOT_HANDLERS);
  talus_route route = {.first_reducer = (int)lua_rawlen(L, -1) + 1};
  route.first_thunk = add_handlers(L, 3);
  route.end = add_handlers(L, 4);
  if (lua_type(L, 2) != LUA_TSTRING) {
    self->route_for_others = route;
    return 0;
  }
  talus_string *type = talus_lua_intern(L, self->runtime, 2);
  if (!type) talus_lua_raise(L);
  route.builtin = talus_lua_find_builtin(type);
  route.runs_program =
      !talus_bytes_compare(type->bytes, type->length, TALUS_RUN_TYPE, strlen(TALUS_RUN_TYPE));
  const bool has_handlers = route.end > route.first_reducer;
  if (route.builtin == talus_lua_add_message) self->has_log_handlers = has_handlers;
  if (route.builtin == talus_lua_emit) self->has_emit_handlers = has_handlers;
  if (route.builtin == talus_lua_tick) self->has_tick_handlers = has_handlers;
  if (route.runs_program) self->has_run_handlers = has_handlers;
  bool ok = talus_vector_reserve(heap, &self->routes, 1) &&
            talus_table_put(heap, self->route_numbers, talus_string_key(type),
                            talus_number((double)self->routes.count));
  talus_string_release(heap, type);
  if (!ok) talus_lua_raise(L);
  if (route.runs_program) self->run_type = type;
  self->routes.items[self->routes.count++] = route;
  return 0;
}

// wire(store, settlers, onRuleError, before, worldLog): returns the function that ends a chain of
// middleware.
static int native_wire(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 5);
  self->has_world_log = !lua_isnil(L, 5);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_WORLD_LOG);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_BEFORE);
  self->has_settlers = lua_rawlen(L, 2) > 0;
  self->recovers = !lua_isnil(L, 3);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_ON_RULE_ERROR);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_SETTLERS);
  talus_lua_push_store_function(L, 1, talus_lua_hand_on);
  return 1;
}

// setMiddleware(store, chain)
static int native_set_middleware(lua_State *L) {
  talus_lua_check_store(L)->has_middleware = true;
  lua_settop(L, 2);
  talus_lua_set_slot_of(L, 1, TALUS_SLOT_MIDDLEWARE);
  return 0;
}

// setListeners(store, listeners)
static int native_set_listeners(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  lua_settop(L, 2);
  talus_lua_set_listeners(L, 1, self);
  self->listeners_changed = true;
  return 0;
}

static int native_get_listeners(lua_State *L) {
  talus_lua_check_store(L);
  talus_lua_push_slot_of(L, 1, TALUS_SLOT_LISTENERS);
  return 1;
}

// hash(store): free of charge, since to be recorded must not change what a rule may do.
static int native_hash(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  if (self->core.draft.root) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "a store can't be hashed while a reducer is writing it");
  }
  talus_lua_note_unlisted(self->runtime);
  talus_clock_note_look(self->core.heap, self->core.clock);
  talus_hash hash = talus_hash_store(&self->core);
  char text[33];
  snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
  lua_pushstring(L, text);
  return 1;
}

// It costs what hashing all the state would, so that the hash cache can't be noticed.
static int store_hash(lua_State *L) {
  const talus_lua_store *self = talus_lua_check_store(L);
  talus_lua_spend(L, self->runtime, self->core.totals.state_weight / TALUS_BYTES_PER_STEP);
  return native_hash(L);
}

static int store_draws(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  talus_lua_note_unlisted(self->runtime);
  talus_lua_push_number(L, (double)talus_dice_draws(&self->core));
  return 1;
}

static int store_tostring(lua_State *L) {
  lua_pushliteral(L, "talus store");
  return 1;
}

static int native_is_store(lua_State *L) {
  lua_pushboolean(L, talus_lua_test(L, 1, &talus_store_class) != NULL);
  return 1;
}

void talus_lua_open_stores(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__gc", store_finalize}, {"__tostring", store_tostring}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"hash", store_hash}, {"draws", store_draws}, {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"newStore", native_new_store},
      {"isStore", native_is_store},
      {"addRoute", native_add_route},
      {"wire", native_wire},
      {"setMiddleware", native_set_middleware},
      {"getListeners", native_get_listeners},
      {"setListeners", native_set_listeners},
      {"hash", native_hash},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_store_class, metamethods);
  talus_lua_set_methods(L, methods);
  (void)lua_getfield(L, -1, "__index");
  lua_setfield(L, -3, "storeMethods"); // The library adds the rest.
  lua_pop(L, 1);
}

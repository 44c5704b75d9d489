#include "lua/store.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/checkpoint.h"
#include "core/dice.h"
#include "core/hash.h"
#include "lua/arguments.h"
#include "lua/dispatch.h"
#include "lua/import.h"
#include "lua/selector.h"
#include "lua/view.h"

const talus_class talus_store_class = {
    .name = "a store", .size = sizeof(talus_lua_store), .has_user_value = true};

enum { LONGEST_LOG = 100000000 };

static talus_lua_store *check_store(lua_State *L) {
  return talus_lua_check_self(L, &talus_store_class);
}

// Pops a value into a slot of the store at `index`.
static void set_slot(lua_State *L, int index, talus_slot slot) {
  lua_getuservalue(L, index);
  lua_insert(L, -2);
  lua_rawseti(L, -2, slot);
  lua_pop(L, 1);
}

static int push_slot(lua_State *L, int index, talus_slot slot) {
  lua_getuservalue(L, index);
  int type = lua_rawgeti(L, -1, slot);
  lua_replace(L, -2);
  return type;
}

static void push_store_function(lua_State *L, int index, lua_CFunction function) {
  lua_pushvalue(L, index);
  lua_getuservalue(L, index);
  talus_lua_push_function(L, function, 2);
}

static int get_state_closure(lua_State *L) {
  lua_pushvalue(L, TALUS_OWN_UPVALUE(1));
  return 1;
}

static void fill_slots(lua_State *L, int index, talus_lua_store *self) {
  talus_lua_push_view(L, self->runtime, &self->core.state->node);
  lua_pushvalue(L, -1);
  set_slot(L, index, TALUS_SLOT_STATE);
  talus_lua_push_function(L, get_state_closure, 1);
  set_slot(L, index, TALUS_SLOT_GET_STATE);
  push_store_function(L, index, talus_lua_dispatch);
  set_slot(L, index, TALUS_SLOT_DISPATCH);
  push_store_function(L, index, talus_lua_perform);
  set_slot(L, index, TALUS_SLOT_PERFORM);
  talus_lua_push_function(L, talus_lua_on_error, 0);
  set_slot(L, index, TALUS_SLOT_ON_ERROR);
  lua_newtable(L);
  set_slot(L, index, TALUS_SLOT_ROUTES);
  talus_lua_new_selector_cache(L, self->core.state);
  set_slot(L, index, TALUS_SLOT_SELECTOR_CACHE);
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
  return options;
}

// newStore(state, seed, logLimit, dispatches, steps, memory)
static int native_new_store(lua_State *L) {
  lua_settop(L, 6);
  luaL_checktype(L, 1, LUA_TTABLE);
  talus_store_options options = check_options(L);
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_store *self = talus_lua_new(L, &talus_store_class);
  self->runtime = runtime;
  lua_createtable(L, TALUS_SLOT_COUNT, 0);
  lua_setuservalue(L, -2);

  // The first state is bounded by memory alone: it is not the work of a rule.
  talus_budget budget =
      talus_budget_start(&runtime->heap, (talus_limits){0, UINT64_MAX, options.limits.memory});
  talus_value state;
  if (!talus_lua_import(L, runtime, 1,
                        &(talus_import){.budget = &budget, .levels = TALUS_MAX_DEPTH + 1},
                        &state)) {
    talus_lua_raise_at(L, "state");
  }
  if (!talus_store_init(&self->core, &runtime->heap, state.table, options)) talus_lua_raise(L);
  fill_slots(L, lua_gettop(L), self);
  talus_lua_report_growth(L, runtime);
  return 1;
}

static int store_finalize(lua_State *L) {
  talus_lua_store *self = talus_lua_finalize(L, &talus_store_class);
  if (self && self->core.state) talus_store_free(&self->core);
  return 0;
}

// wire(store, routes, settlers, onRuleError): returns dispatch, getState, and the function that
// ends a chain of middleware.
static int native_wire(lua_State *L) {
  talus_lua_store *self = check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  luaL_checktype(L, 3, LUA_TTABLE);
  lua_settop(L, 4);
  self->has_settlers = lua_rawlen(L, 3) > 0;
  set_slot(L, 1, TALUS_SLOT_ON_RULE_ERROR);
  set_slot(L, 1, TALUS_SLOT_SETTLERS);
  set_slot(L, 1, TALUS_SLOT_ROUTES);
  push_slot(L, 1, TALUS_SLOT_DISPATCH);
  push_slot(L, 1, TALUS_SLOT_GET_STATE);
  push_store_function(L, 1, talus_lua_hand_on);
  return 3;
}

// setMiddleware(store, chain)
static int native_set_middleware(lua_State *L) {
  check_store(L)->has_middleware = true;
  lua_settop(L, 2);
  set_slot(L, 1, TALUS_SLOT_MIDDLEWARE);
  return 0;
}

static bool has_any(lua_State *L, int listeners, const char *kind) {
  int top = lua_gettop(L);
  bool found = lua_istable(L, listeners) && lua_getfield(L, listeners, kind) == LUA_TTABLE &&
               (lua_pushnil(L), lua_next(L, -2));
  lua_settop(L, top);
  return found;
}

// Pops the listeners.
static void set_listeners(lua_State *L, int index, talus_lua_store *self) {
  self->has_action_reactions = has_any(L, lua_gettop(L), "actions");
  self->has_event_reactions = has_any(L, lua_gettop(L), "events");
  self->has_subscribers = has_any(L, lua_gettop(L), "subscribers");
  set_slot(L, index, TALUS_SLOT_LISTENERS);
}

// setListeners(store, listeners)
static int native_set_listeners(lua_State *L) {
  talus_lua_store *self = check_store(L);
  lua_settop(L, 2);
  set_listeners(L, 1, self);
  self->listeners_changed = true;
  return 0;
}

static int native_get_listeners(lua_State *L) {
  check_store(L);
  push_slot(L, 1, TALUS_SLOT_LISTENERS);
  return 1;
}

// trace(store, list): from now on each dispatched action is put in the list, or with nil in none.
// Returns how many of those in the last list were not rolled back.
static int native_trace(lua_State *L) {
  talus_lua_store *self = check_store(L);
  lua_settop(L, 2);
  self->is_tracing = lua_istable(L, 2);
  set_slot(L, 1, TALUS_SLOT_TRACE);
  lua_pushinteger(L, (lua_Integer)self->traced);
  self->traced = 0;
  return 1;
}

// forceDice(store, faces)
static int native_force_dice(lua_State *L) {
  talus_lua_store *self = check_store(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t mark = self->runtime->held.count;
  talus_budget budget = talus_budget_start(self->core.heap, talus_default_limits());
  talus_value faces = talus_lua_import_held(L, self->runtime, 2, &budget, 1, "faces");
  bool ok = talus_dice_force(&self->core, faces.table);
  talus_lua_let_go(self->runtime, mark);
  if (!ok) talus_lua_raise(L);
  return 0;
}

static talus_lua_store *check_at_rest(lua_State *L, int index) {
  talus_lua_store *self = talus_lua_test(L, index, &talus_store_class);
  if (!self || self->is_dispatching || self->is_notifying)
    luaL_error(L, "expected a store at rest");
  return self;
}

void talus_lua_take_checkpoint(lua_State *L, int index) {
  talus_lua_store *self = check_at_rest(L, index);
  if (self->core.has_checkpoint) luaL_error(L, "the store already has a checkpoint");
  talus_checkpoint_take(&self->core);
  push_slot(L, index, TALUS_SLOT_LISTENERS);
  set_slot(L, index, TALUS_SLOT_CHECKPOINT_LISTENERS);
  self->listeners_changed = false;
}

void talus_lua_start_trial(lua_State *L, int index, uint64_t run_seed, uint64_t trial) {
  talus_lua_store *self = check_at_rest(L, index);
  if (!self->core.has_checkpoint) luaL_error(L, "the store has no checkpoint");
  if (!talus_checkpoint_start_trial(&self->core, run_seed, trial)) luaL_error(L, "out of memory");
  if (self->listeners_changed) {
    push_slot(L, index, TALUS_SLOT_CHECKPOINT_LISTENERS);
    set_listeners(L, index, self);
    self->listeners_changed = false;
  }
}

static int native_checkpoint(lua_State *L) {
  talus_lua_take_checkpoint(L, 1);
  return 0;
}

// startTrial(store, seed, trial)
static int native_start_trial(lua_State *L) {
  talus_lua_start_trial(L, 1, talus_lua_check_seed(L, 2),
                        (uint64_t)talus_lua_check_whole(L, 3, "the trial", 1, TALUS_MAX_WHOLE));
  return 0;
}

// What limits.memory counts for the state.
static int native_weight(lua_State *L) {
  talus_lua_push_number(L, (double)check_store(L)->core.totals.state_weight);
  return 1;
}

static int store_get_state(lua_State *L) {
  check_store(L);
  lua_getuservalue(L, 1);
  (void)lua_rawgeti(L, -1, TALUS_SLOT_STATE);
  return 1;
}

static int store_hash(lua_State *L) {
  talus_lua_store *self = check_store(L);
  if (self->core.draft.root) {
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "a store can't be hashed while a reducer is writing it");
  }
  self->runtime->reads.missed++;
  talus_hash hash = talus_hash_store(&self->core);
  char text[33];
  snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
  lua_pushstring(L, text);
  return 1;
}

static int store_draws(lua_State *L) {
  talus_lua_store *self = check_store(L);
  self->runtime->reads.missed++;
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
  static const luaL_Reg methods[] = {
      {"dispatch", talus_lua_dispatch_method},
      {"getState", store_get_state},
      {"hash", store_hash},
      {"draws", store_draws},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"newStore", native_new_store},
      {"isStore", native_is_store},
      {"wire", native_wire},
      {"setMiddleware", native_set_middleware},
      {"getListeners", native_get_listeners},
      {"setListeners", native_set_listeners},
      {"trace", native_trace},
      {"forceDice", native_force_dice},
      {"checkpoint", native_checkpoint},
      {"startTrial", native_start_trial},
      {"weight", native_weight},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_store_class, metamethods);
  lua_newtable(L);
  talus_lua_set_functions(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -4, "storeMethods"); // The library adds the rest.
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

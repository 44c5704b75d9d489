// What the actions of the world do. What they import is held until their dispatch ends.
#include "binding/dispatch/world_steps.h"
#include "binding/dispatch/world_host.h"
#include "binding/values/export.h"
#include "binding/values/import.h"

// Slices see the action with its id, and the game's own table is left as it was.
static void push_with_id(lua_State *L, talus_transaction *t, talus_value action) {
  talus_runtime *runtime = t->store->runtime;
  const talus_string *id = t->store->world->book->terms[TALUS_TERM_ID];
  if (talus_same(talus_table_field(action.table, id), t->spawned)) {
    lua_pushvalue(L, TALUS_ACTION_INDEX);
    return;
  }
  talus_lua_push_copy(L, runtime, action);
  talus_lua_push_value(L, runtime, t->spawned);
  lua_setfield(L, -2, id->bytes);
}

void talus_lua_perform(lua_State *L, talus_transaction *t) {
  talus_runtime *runtime = t->store->runtime;
  const talus_world_action *kind = talus_world_find_action(t->frame.name);
  talus_value action = talus_lua_import_held(L, runtime, TALUS_ACTION_INDEX, &t->store->core.budget,
                                             TALUS_MAX_DEPTH, "action");
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_outcome outcome = {.result = talus_boolean(true)};
  bool ok = talus_world_check_action(&lc.world, t->frame.name, action.table) &&
            kind->perform(&lc.world, action.table, &outcome);
  talus_lua_end_context(&lc, ok, outcome.result);

  int below = lua_gettop(L);
  talus_lua_push_value(L, runtime, outcome.result);
  if (outcome.denial) {
    t->route_result = TALUS_ROUTE_DENIED;
    lua_pushstring(L, outcome.denial);
    lua_pushstring(L, outcome.why);
  } else if (outcome.has_spawned) {
    t->route_result = TALUS_ROUTE_SPAWNED;
    t->spawned = outcome.result;
    push_with_id(L, t, action);
  }
  t->result_count = lua_gettop(L) - below;
}

bool talus_lua_is_allowed(lua_State *L, talus_transaction *t, talus_table *action) {
  talus_heap *heap = t->store->core.heap;
  const talus_string *type = talus_world_action_type(t->store->world, action);
  if (!type) return true;
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  bool is = talus_world_check_action(&lc.world, type, action);
  talus_lua_end_context(&lc, is || heap->error.code == TALUS_INVALID_ACTION, talus_nil());
  return is;
}

void talus_lua_finish_spawn(lua_State *L, talus_transaction *t) {
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_lua_end_context(&lc, talus_world_finish_spawn(&lc.world, t->spawned), talus_nil());
}

void talus_lua_tick_world(lua_State *L, talus_transaction *t) {
  if (!t->store->world->entities->count) return;
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_lua_end_context(&lc, talus_world_tick(&lc.world), talus_nil());
}

void talus_lua_queue_triggers(lua_State *L, talus_transaction *t, talus_value name,
                              talus_value data) {
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_lua_end_context(&lc, talus_world_queue_triggers(&lc.world, name, data), talus_nil());
}

void talus_lua_run_trigger(lua_State *L, talus_transaction *t, talus_job job) {
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_lua_end_context(&lc, talus_world_run_trigger(&lc.world, job), talus_nil());
  lua_pop(L, 1);
}

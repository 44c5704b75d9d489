// What the actions of the world and of programs do. What they import is held until their dispatch
// ends.
#include <string.h>

#include "binding/content/pack.h"
#include "binding/dispatch/world_host.h"
#include "binding/dispatch/world_steps.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/strings.h"

static bool refuse(lua_State *L, talus_lua_store *store, const char *what, const char *wanted) {
  return talus_fail(&store->core.heap->error, TALUS_INVALID_ACTION, "%s must be %s, not %s", what,
                    wanted, talus_lua_describe(L, -1).text);
}

// Pushes the action's own field of that name.
static int push_field(lua_State *L, int name) {
  lua_pushvalue(L, name);
  return lua_rawget(L, TALUS_ACTION_INDEX);
}

// An action's `source` is an id or false; if it has none, `*source` stays as it is.
static bool import_source(lua_State *L, talus_lua_store *store, talus_value *source) {
  int type = push_field(L, TALUS_SOURCE_KEY_UPVALUE);
  if (type == LUA_TNIL && source->kind == TALUS_STRING) return true;
  *source = talus_nil();
  if (!lua_toboolean(L, -1)) return true;
  if (type != LUA_TSTRING) return refuse(L, store, "the source", "an entity's id, or false");
  *source = talus_string_value(talus_lua_intern(L, store->runtime, -1));
  return source->string && talus_lua_try_to_hold(store->runtime, *source);
}

// It stays on the stack.
static const talus_program *find_program(lua_State *L, talus_lua_store *store) {
  push_field(L, TALUS_PROGRAM_KEY_UPVALUE);
  const talus_lua_program *found = talus_lua_test(L, -1, &talus_program_class);
  if (found && found->program->type->kind >= TALUS_TYPE_EFFECTS) return found->program;
  if (found) {
    talus_error_set(&store->core.heap->error, TALUS_INVALID_ACTION,
                    "an expression or a predicate has nothing to apply; call its evaluate method");
  } else {
    refuse(L, store, "what is run", "a program, from talus.dsl.effects or talus.dsl.rule");
  }
  return NULL;
}

static void push_result(lua_State *L, talus_transaction *t) {
  talus_lua_push_copy(L, t->store->runtime, *(const talus_value *)t->step_arg);
  t->result_count = 1;
}

bool talus_lua_run_program(lua_State *L, talus_transaction *t) {
  talus_lua_store *store = t->store;
  const talus_program *program = find_program(L, store);
  if (!program) return talus_lua_report(L, t);
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_world_context *ctx = &lc.world;
  talus_lua_bindings room;
  bool ok = push_field(L, TALUS_BINDINGS_KEY_UPVALUE) == LUA_TNIL ||
            talus_lua_import_bindings(&lc, lc.actions + 1, &room);
  if (ok && ctx->ev.scope.given)
    ctx->ev.source = ctx->actor =
        talus_table_field(ctx->ev.scope.given, ctx->terms[TALUS_TERM_ACTOR]);
  talus_value result = talus_nil();
  ctx->result = &result;
  const talus_kind verdict =
      ok && import_source(L, store, &ctx->ev.source) ? talus_world_run(ctx, program) : TALUS_FAILED;
  ok = verdict != TALUS_FAILED;
  if (ok) {
    lua_settop(L, t->handler);
    lua_pushboolean(L, verdict == TALUS_TRUE);
    t->step_arg = &result;
    ok = !result.kind || talus_lua_protect(L, t, push_result);
  } else if (store->core.heap->error.code != TALUS_HOST_ERROR) {
    talus_lua_report(L, t);
  }
  talus_release(store->core.heap, result);
  return ok;
}

void talus_lua_apply_intents(lua_State *L, talus_transaction *t) {
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "intents");
  int intents = lua_gettop(L);
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  bool ok = import_source(L, t->store, &lc.world.ev.source) &&
            talus_lua_gather_intents(&lc, intents) &&
            talus_dsl_apply_queued(&lc.world.ev, lc.mark.intents);
  talus_lua_end_context(&lc, ok, talus_nil());
}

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

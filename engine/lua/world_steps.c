// What they import is held until their dispatch ends.
#include <string.h>

#include "lua/arguments.h"
#include "lua/export.h"
#include "lua/import.h"
#include "lua/pack.h"
#include "lua/visit.h"
#include "lua/world.h"

// An action's `source` is an id, false for nobody, or nil for `usual`.
static talus_value import_source(lua_State *L, talus_lua_store *store, talus_value usual) {
  int type = lua_getfield(L, TALUS_ACTION_INDEX, "source");
  if (type == LUA_TNIL && usual.kind == TALUS_STRING) return usual;
  if (!lua_toboolean(L, -1)) return talus_nil();
  if (type != LUA_TSTRING)
    talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, "the source", "an entity's id, or false");
  return talus_lua_import_held(L, store->runtime, -1, &store->core.budget, 0, "source");
}

// It stays on the stack.
static const talus_program *check_program(lua_State *L) {
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "program");
  const talus_lua_program *found = talus_lua_test(L, -1, &talus_program_class);
  if (!found) {
    talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, "what is run",
                     "a program, from talus.dsl.effects or talus.dsl.rule");
  }
  if (found->program->type->kind < TALUS_TYPE_EFFECTS) {
    talus_lua_fail(L, TALUS_INVALID_ACTION,
                   "an expression or a predicate has nothing to apply; call its evaluate method");
  }
  return found->program;
}

void talus_lua_run_program(lua_State *L, talus_transaction *t) {
  talus_lua_store *store = t->store;
  const talus_program *program = check_program(L);
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "bindings");
  talus_table *given = talus_lua_import_bindings(L, store->runtime, -1, &store->core.budget);
  const talus_string *actor = store->world->book->terms[TALUS_TERM_ACTOR];
  talus_value source =
      import_source(L, store, given ? talus_table_field(given, actor) : talus_nil());

  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  lv.visit.ev.scope.given = given;
  lv.visit.source = source;
  bool has_run;
  talus_lua_end_visit(&lv, talus_world_run(&lv.visit, program, &has_run), talus_nil());
  lua_pushboolean(L, has_run);
  t->result_count = 1;
}

void talus_lua_apply_intents(lua_State *L, talus_transaction *t) {
  talus_value source = import_source(L, t->store, talus_nil());
  (void)lua_getfield(L, TALUS_ACTION_INDEX, "intents");
  int intents = lua_gettop(L);
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  lv.visit.source = source;
  bool ok = talus_lua_gather_intents(&lv, intents) && talus_world_apply(&lv.visit, lv.mark.intents);
  talus_lua_end_visit(&lv, ok, talus_nil());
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
  const talus_world_action *kind = talus_world_actions;
  while (strcmp(kind->type, t->frame.name->bytes) != 0) kind++;
  talus_value action = talus_lua_import_held(L, runtime, TALUS_ACTION_INDEX, &t->store->core.budget,
                                             TALUS_MAX_DEPTH, "action");
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  talus_outcome outcome = {.result = talus_boolean(true)};
  bool ok = talus_world_check_action(&lv.visit, t->frame.name, action.table) &&
            kind->perform(&lv.visit, action.table, &outcome);
  talus_lua_end_visit(&lv, ok, outcome.result);

  int below = lua_gettop(L);
  talus_lua_push_value(L, runtime, outcome.result);
  if (outcome.denial) {
    t->sequel = TALUS_SEQUEL_DENIED;
    lua_pushstring(L, outcome.denial);
    lua_pushstring(L, outcome.why);
  } else if (kind == &talus_world_actions[TALUS_WORLD_SPAWN]) {
    t->sequel = TALUS_SEQUEL_SPAWNED;
    t->spawned = outcome.result;
    push_with_id(L, t, action);
  }
  t->result_count = lua_gettop(L) - below;
}

void talus_lua_finish_spawn(lua_State *L, talus_transaction *t) {
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  talus_lua_end_visit(&lv, talus_world_finish_spawn(&lv.visit, t->spawned), talus_nil());
}

void talus_lua_tick_world(lua_State *L, talus_transaction *t) {
  if (!t->store->world->entities->count) return;
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  talus_lua_end_visit(&lv, talus_world_tick(&lv.visit), talus_nil());
}

void talus_lua_queue_triggers(lua_State *L, talus_transaction *t, talus_value name,
                              talus_value data) {
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  talus_lua_end_visit(&lv, talus_world_queue_triggers(&lv.visit, name, data), talus_nil());
}

void talus_lua_run_trigger(lua_State *L, talus_transaction *t, talus_job job) {
  talus_lua_visit lv;
  talus_lua_start_visit(L, t, &lv);
  talus_lua_end_visit(&lv, talus_world_run_trigger(&lv.visit, job), talus_nil());
  lua_pop(L, 1);
}

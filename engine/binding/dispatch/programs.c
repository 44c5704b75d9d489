// Running a program, or applying intents. What is imported is held until the dispatch ends.
#include "binding/content/pack.h"
#include "binding/dispatch/world_host.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/strings.h"

// The arguments of `dispatch`, when it is given a program.
enum { PROGRAM = TALUS_ACTION_INDEX, ACTOR, TARGET, BINDINGS = ACTOR, SOURCE = TARGET };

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

static void set_field(lua_State *L, const char *name, int index) {
  lua_pushvalue(L, index);
  lua_setfield(L, -2, name);
}

static void replace_with_action(lua_State *L, bool has_bindings) {
  lua_createtable(L, 0, 4);
  lua_pushliteral(L, TALUS_RUN_TYPE);
  lua_setfield(L, -2, "type");
  set_field(L, "program", PROGRAM);
  if (has_bindings) {
    set_field(L, "bindings", BINDINGS);
    set_field(L, "source", SOURCE);
  } else {
    lua_createtable(L, 0, 2);
    set_field(L, "actor", ACTOR);
    set_field(L, "target", TARGET);
    lua_setfield(L, -2, "bindings");
  }
  lua_replace(L, TALUS_ACTION_INDEX);
}

talus_action_kind talus_lua_take_program(lua_State *L, const talus_lua_store *self) {
  lua_settop(L, TARGET);
  const bool has_bindings = !talus_lua_is_id_or_nil(L, ACTOR);
  // An outermost action is what a recording or a pause tries to keep.
  const bool is_seen =
      !self->is_dispatching || self->has_run_handlers || talus_lua_sees_all_actions(self);
  if (!has_bindings && talus_lua_is_id_or_nil(L, TARGET) && self->run_type && !is_seen)
    return TALUS_ACTION_PROGRAM;
  replace_with_action(L, has_bindings);
  return TALUS_ACTION_PLAIN;
}

// The value at that index stays on the stack.
static const talus_program *check_program(lua_State *L, talus_lua_store *store, int index) {
  const talus_lua_program *found = talus_lua_test(L, index, &talus_program_class);
  if (found && found->program->type->kind >= TALUS_TYPE_EFFECTS) return found->program;
  if (found) {
    talus_error_set(&store->core.heap->error, TALUS_INVALID_ACTION,
                    "an expression or a predicate has nothing to apply; call its evaluate method");
  } else {
    refuse(L, store, "what is run", "a program, from talus.dsl.effects or talus.dsl.rule");
  }
  return NULL;
}

static bool import_arguments(lua_State *L, talus_lua_context *lc, talus_lua_bindings *room) {
  talus_world_context *ctx = &lc->world;
  const bool is_bare = lc->transaction->kind == TALUS_ACTION_PROGRAM;
  if (!(is_bare ? talus_lua_import_creatures(lc, ACTOR, room)
                : push_field(L, TALUS_BINDINGS_KEY_UPVALUE) == LUA_TNIL ||
                      talus_lua_import_bindings(lc, lc->actions + 1, room)))
    return false;
  if (ctx->ev.scope.given)
    ctx->ev.source = ctx->actor = talus_table_at(ctx->ev.scope.given, ctx->terms[TALUS_TERM_ACTOR]);
  return is_bare || import_source(L, lc->transaction->store, &ctx->ev.source);
}

static void copy_result(lua_State *L, talus_transaction *t) {
  talus_lua_push_copy(L, t->store->runtime, *(const talus_value *)t->step_arg);
  t->result_count = 1;
}

// Pushing a number can't raise, and so needs no step.
static bool push_result(lua_State *L, talus_transaction *t, const talus_value *result) {
  if (result->kind == TALUS_NUMBER) {
    talus_lua_push_number(L, result->number);
    return true;
  }
  t->step_arg = result;
  return talus_lua_protect(L, t, copy_result);
}

bool talus_lua_run_program(lua_State *L, talus_transaction *t) {
  talus_lua_store *store = t->store;
  const bool is_bare = t->kind == TALUS_ACTION_PROGRAM;
  if (!is_bare) push_field(L, TALUS_PROGRAM_KEY_UPVALUE);
  const talus_program *program = check_program(L, store, is_bare ? PROGRAM : -1);
  if (!program) return talus_lua_report(L, t);
  talus_lua_context lc;
  talus_lua_start_writing(L, t, &lc);
  talus_lua_bindings room;
  talus_value result = talus_nil();
  lc.world.result = &result;
  const talus_kind verdict =
      import_arguments(L, &lc, &room) ? talus_world_run(&lc.world, program) : TALUS_FAILED;
  bool ok = verdict != TALUS_FAILED;
  if (ok) {
    lua_settop(L, t->handler);
    lua_pushboolean(L, verdict == TALUS_TRUE);
    ok = !result.kind || push_result(L, t, &result);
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

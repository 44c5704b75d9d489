#include <string.h>

#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/content/world.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"

const talus_class talus_program_class = {
    .name = "a program", .size = sizeof(talus_lua_program), .has_user_value = true};

void talus_lua_push_program(lua_State *L, int index, const talus_program *program) {
  talus_lua_program *self = talus_lua_new(L, &talus_program_class);
  self->pack = program->pack;
  self->pack->references++;
  self->program = program;
  if (lua_istable(L, index)) {
    lua_pushvalue(L, index);
  } else {
    lua_getuservalue(L, index);
  }
  lua_setuservalue(L, -2);
}

static int program_finalize(lua_State *L) {
  talus_lua_program *self = talus_lua_finalize(L, &talus_program_class);
  if (self) talus_pack_release(self->pack);
  return 0;
}

static bool describe_intent(talus_evaluation *ev, talus_intent intent, talus_value *described) {
  talus_value *fields = talus_intent_fields(ev, &intent);
  if (intent.kind == TALUS_INTENT_DISPATCH) {
    *described = fields[0]; // The number of an action, for restore_dispatches.
    return true;
  }
  if (intent.kind != TALUS_INTENT_EFFECT || intent.effect->namespace != TALUS_EFFECT_NAMES) {
    return talus_dsl_fail(ev, intent.form->source, "dispatch talus.dsl.actions.run(program)",
                          "%s has no intents to show; it can only be run",
                          intent.effect->record.noun->bytes);
  }
  *described = talus_table_value(
      talus_dsl_describe(ev, &(talus_offer){.effect = intent.effect, .fields = fields}));
  return described->table;
}

// As one list. What would only be refused is left out, since nothing is being applied.
static bool describe_intents(talus_evaluation *ev, size_t first, talus_value *described) {
  talus_table *list = talus_scratch_table(ev);
  *described = talus_table_value(list);
  for (size_t i = first; list && i < ev->scratch->intents.count; i++) {
    talus_intent intent = ev->scratch->intents.items[i];
    talus_value item;
    if (intent.kind >= TALUS_INTENT_CUT_SHORT && intent.kind <= TALUS_INTENT_NOTHING) continue;
    if (!describe_intent(ev, intent, &item) ||
        !talus_table_append(ev->heap, list, talus_retain(item))) {
      return false;
    }
  }
  return list;
}

// The list of intents is on top, with a number in place of each that dispatches.
static void restore_dispatches(lua_State *L, int actions) {
  for (int i = 1, type; (type = lua_rawgeti(L, -1, i)) != LUA_TNIL; i++) {
    if (type == LUA_TNUMBER) {
      lua_createtable(L, 0, 2);
      lua_pushliteral(L, "dispatch");
      lua_setfield(L, -2, "op");
      (void)lua_rawgeti(L, actions, lua_tointeger(L, -2));
      lua_setfield(L, -2, "action");
      lua_rawseti(L, -3, i);
    }
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

// program:evaluate(bindings, state)
static int program_evaluate(lua_State *L) {
  enum { BINDINGS = 2, STATE };
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  lua_settop(L, STATE);
  const talus_world *world =
      lua_isnil(L, STATE) ? talus_lua_push_present_world(L) : talus_lua_push_world_of(L, STATE);
  talus_lua_context lc;
  talus_lua_start_reading(L, world, &lc);
  talus_runtime *runtime = lc.runtime;
  talus_evaluation *ev = &lc.world.ev;
  const size_t held = runtime->held.count;
  const uint64_t built = ev->budget->built;
  talus_lua_bindings room;
  bool ok = lua_isnil(L, BINDINGS) || talus_lua_import_bindings(&lc, BINDINGS, &room);
  const uint64_t weight = ev->budget->built - built;

  bool gives_intents = self->program->type->kind >= TALUS_TYPE_EFFECTS;
  talus_value value = talus_nil();
  ok = ok && talus_program_evaluate(ev, self->program, &value) &&
       (!gives_intents || describe_intents(ev, lc.mark.intents, &value));
  ev->budget->built -= weight;
  if (ok) ok = talus_scratch_keep(ev, talus_retain(value));
  talus_lua_release_held(runtime, held);
  talus_lua_end_context(&lc, ok, value);
  talus_lua_push_copy(L, runtime, value.kind == TALUS_NULL ? talus_nil() : value);
  talus_lua_release_held(runtime, held);
  if (!lua_isnil(L, lc.actions)) restore_dispatches(L, lc.actions);
  return 1;
}

static int program_index(lua_State *L) {
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  const talus_program *program = self->program;
  const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
  if (!strcmp(name, "evaluate")) {
    lua_pushvalue(L, TALUS_OWN_UPVALUE(1));
  } else if (!strcmp(name, "kind")) {
    lua_pushstring(L, talus_type_names[program->type->kind]);
  } else if (!strcmp(name, "rolls")) {
    lua_pushboolean(L, program->rolls);
  } else if (!strcmp(name, "needsActor")) {
    lua_pushboolean(L, (program->needs >> TALUS_NAME_ACTOR & 1) != 0);
  } else if (!strcmp(name, "needsTarget")) {
    lua_pushboolean(L, (program->needs >> TALUS_NAME_TARGET & 1) != 0);
  } else if (!strcmp(name, "on") && program->rule && program->rule->on) {
    lua_pushlstring(L, program->rule->on->bytes, program->rule->on->length);
  } else {
    lua_pushnil(L);
  }
  return 1;
}

static int program_tostring(lua_State *L) {
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  lua_pushfstring(L, "talus %s", talus_type_names[self->program->type->kind]);
  return 1;
}

static int native_is_program(lua_State *L) {
  lua_pushboolean(L, talus_lua_test(L, 1, &talus_program_class) != NULL);
  return 1;
}

void talus_lua_open_programs(lua_State *L) {
  static const luaL_Reg functions[] = {{"isProgram", native_is_program}, {NULL, NULL}};
  static const luaL_Reg metamethods[] = {
      {"__gc", program_finalize}, {"__tostring", program_tostring}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_program_class, metamethods);
  talus_lua_push_function(L, program_evaluate, 0);
  talus_lua_push_function(L, program_index, 1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

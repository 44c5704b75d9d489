#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/content/world.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/view.h"

const talus_class talus_program_class = {
    .name = "a program", .size = sizeof(talus_lua_program), .has_user_value = true};

static bool needs(const talus_program *program, talus_name name) {
  return program->needs >> name & 1;
}

// Replaces the class's metatable with a copy that has the program's fields beside its methods.
static void make_metatable(lua_State *L, const talus_program *program) {
  talus_lua_copy_table(L);
  (void)lua_getfield(L, -1, "__index");
  talus_lua_copy_table(L);
  lua_pushstring(L, talus_type_names[program->type->kind]);
  lua_setfield(L, -2, "kind");
  lua_pushboolean(L, program->rolls);
  lua_setfield(L, -2, "rolls");
  lua_pushboolean(L, needs(program, TALUS_NAME_ACTOR));
  lua_setfield(L, -2, "needsActor");
  lua_pushboolean(L, needs(program, TALUS_NAME_TARGET));
  lua_setfield(L, -2, "needsTarget");
  if (program->rule && program->rule->on) {
    lua_pushlstring(L, program->rule->on->bytes, program->rule->on->length);
    lua_setfield(L, -2, "on");
  }
  lua_setfield(L, -2, "__index");
}

// The program is on top. Its fields are in its metatable, so that reading one is no call into C.
// Programs with the same fields share that, for as long as any of them is in use.
static void give_fields(lua_State *L, const talus_program *program) {
  luaL_checkstack(L, LUA_MINSTACK, "reading a program");
  const int self = lua_gettop(L), shared = self + 1, key = self + 2;
  const talus_string *on = program->rule ? program->rule->on : NULL;
  const char flags =
      (char)(program->type->kind << 3 | program->rolls << 2 |
             needs(program, TALUS_NAME_ACTOR) << 1 | needs(program, TALUS_NAME_TARGET));
  talus_lua_push_shared(L, TALUS_SHARED_PROGRAM_METATABLES);
  lua_pushlstring(L, &flags, 1);
  if (on) lua_pushlstring(L, on->bytes, on->length);
  lua_concat(L, lua_gettop(L) - shared);
  lua_pushvalue(L, key);
  if (lua_rawget(L, shared) == LUA_TNIL) {
    lua_getmetatable(L, self);
    make_metatable(L, program);
    lua_pushvalue(L, key);
    lua_pushvalue(L, -2);
    lua_rawset(L, shared);
  }
  lua_setmetatable(L, self);
  lua_settop(L, self);
}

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
  give_fields(L, program);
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

// The arguments of `evaluate`, after the program.
enum { BINDINGS = 2, ACTOR = BINDINGS, TARGET };

// For an actor and a target that can't be bound as they are. The bindings replace the actor.
TALUS_COLD static void make_bindings(lua_State *L) {
  const talus_node *node = talus_lua_to_node(L, TARGET);
  if (node && node->is_state) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "the state is where the target should be; call evaluate(actor, nil, state)");
  }
  lua_createtable(L, 0, 2);
  lua_pushvalue(L, ACTOR);
  lua_setfield(L, -2, "actor");
  lua_pushvalue(L, TARGET);
  lua_setfield(L, -2, "target");
  lua_replace(L, BINDINGS);
}

// With nil for the first argument, what follows tells the two forms apart.
static bool has_ids(lua_State *L, int first) {
  if (first != LUA_TNIL) return first == LUA_TSTRING;
  return lua_isnil(L, TARGET) ? !lua_isnoneornil(L, TARGET + 1)
                              : lua_type(L, TARGET) == LUA_TSTRING;
}

// program:evaluate(bindings, state), or program:evaluate(actor, target, state)
static int program_evaluate(lua_State *L) {
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  talus_runtime *runtime = talus_lua_runtime(L);
  int given = lua_type(L, BINDINGS);
  bool are_ids = has_ids(L, given);
  const int state = are_ids ? TARGET + 1 : BINDINGS + 1;
  lua_settop(L, state);
  const talus_world *world = lua_isnil(L, state)
                                 ? talus_lua_find_present_world(L, &runtime->activity)
                                 : talus_lua_find_world_of(L, &runtime->activity, state);
  if (are_ids && !(world && talus_lua_is_id_or_nil(L, TARGET))) {
    make_bindings(L);
    given = LUA_TTABLE;
    are_ids = false;
  }
  talus_lua_context lc;
  talus_lua_start_reading(L, world, &lc);
  talus_evaluation *ev = &lc.world.ev;
  const size_t held = runtime->held.count;
  const uint64_t built = ev->budget->built;
  talus_lua_bindings room;
  bool ok = are_ids ? talus_lua_import_creatures(&lc, ACTOR, &room)
                    : given <= LUA_TNIL || talus_lua_import_bindings(&lc, BINDINGS, &room);
  const uint64_t weight = ev->budget->built - built;

  bool gives_intents = self->program->type->kind >= TALUS_TYPE_EFFECTS;
  talus_value value = talus_nil();
  ok = ok && talus_program_evaluate(ev, self->program, &value) &&
       (!gives_intents || describe_intents(ev, lc.mark.intents, &value));
  ev->budget->built -= weight;
  // The value may be one of the bindings, and must outlast them.
  const bool is_counted = value.kind >= TALUS_STRING;
  if (ok && is_counted) ok = talus_scratch_keep(ev, talus_retain(value));
  talus_lua_release_held(runtime, held);
  talus_lua_end_context(&lc, ok, is_counted ? value : talus_nil());
  (talus_is_node(value) ? talus_lua_push_copy : talus_lua_push_value)(
      L, runtime, value.kind == TALUS_NULL ? talus_nil() : value);
  talus_lua_release_held(runtime, held);
  if (gives_intents && !lua_isnil(L, lc.actions)) restore_dispatches(L, lc.actions);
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
  static const luaL_Reg methods[] = {{"evaluate", program_evaluate}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_program_class, metamethods);
  talus_lua_set_methods(L, methods);
  lua_pop(L, 1);
  talus_lua_new_weak_table(L, "v");
  talus_lua_set_shared(L, TALUS_SHARED_PROGRAM_METATABLES);
}

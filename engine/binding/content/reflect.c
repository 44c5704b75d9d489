// What packs and programs are made from, for explaining them and for the schema.
#include "binding/content/pack.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"

// declarationOf(packOrProgram): as lua/talus/dsl/declare.lua made it; nil for any other value.
static int native_declaration_of(lua_State *L) {
  if (!talus_lua_test(L, 1, &talus_pack_class) && !talus_lua_test(L, 1, &talus_program_class))
    return 0;
  lua_getuservalue(L, 1);
  (void)lua_rawgeti(L, -1, TALUS_DECLARATION_INDEX);
  return 1;
}

// sourceOf(program): as it was written.
static int native_source_of(lua_State *L) {
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  talus_lua_push_json(L, talus_lua_runtime(L), self->program->source);
  return 1;
}

// packOf(program): nil if it was compiled by itself.
static int native_pack_of(lua_State *L) {
  const talus_lua_program *self = talus_lua_check_self(L, &talus_program_class);
  if (!self->pack->rulebook) return 0;
  talus_lua_pack *pack = talus_lua_new(L, &talus_pack_class);
  pack->pack = self->pack;
  pack->pack->references++;
  lua_getuservalue(L, 1);
  lua_setuservalue(L, -2);
  return 1;
}

static void push_operator(lua_State *L, int code) {
  static const char *const kinds[] = {"values", "numbers", "predicates", "path", "places"};
  const talus_operator *op = &talus_operators[code];
  const char *const texts[][2] = {
      {"name", op->name}, {"takes", kinds[op->takes]}, {"operands", op->operands}};
  lua_newtable(L);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    lua_pushstring(L, texts[i][1]);
    lua_setfield(L, -2, texts[i][0]);
  }
  lua_pushboolean(L, code >= TALUS_FIRST_PREDICATE);
  lua_setfield(L, -2, "isPredicate");
  lua_pushinteger(L, op->least);
  lua_setfield(L, -2, "least");
  if (op->most == TALUS_MANY_OPERANDS) return;
  lua_pushinteger(L, op->most);
  lua_setfield(L, -2, "most");
}

static int native_operators(lua_State *L) {
  lua_newtable(L);
  for (int code = TALUS_FIRST_OPERATOR; code <= TALUS_LAST_OPERATOR; code++) {
    push_operator(L, code);
    lua_rawseti(L, -2, code - TALUS_FIRST_OPERATOR + 1);
  }
  return 1;
}

void talus_lua_open_reflection(lua_State *L) {
  static const luaL_Reg functions[] = {{"declarationOf", native_declaration_of},
                                       {"sourceOf", native_source_of},
                                       {"packOf", native_pack_of},
                                       {"operators", native_operators},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

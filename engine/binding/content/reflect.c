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

// The entry, as some file has it, that the node is a copy of a part of. An entry is three levels
// below a file's root. NULL if the node comes from a field's default.
static const talus_json *written_entry(const talus_json *node) {
  const talus_json *above[4] = {0};
  for (node = talus_json_origin(node); node->parent; node -= node->parent) {
    memmove((void *)(above + 1), (const void *)above, 3 * sizeof(const talus_json *));
    above[0] = node;
  }
  return node->document->name ? above[3] : NULL;
}

static bool has_one_origin(const talus_json *node) {
  const talus_json *entry = written_entry(node);
  for (uint32_t i = 1; i < node->size; i++) {
    if (written_entry(node + i) != entry) return false;
  }
  return true;
}

// Adds to the list at `list`. The node's path, with a dot after it, is on top.
static void add_origins(lua_State *L, const talus_pack *pack, const talus_json *node, int list) {
  luaL_checkstack(L, 8, "reading an entry");
  talus_runtime *runtime = talus_lua_runtime(L);
  TALUS_JSON_EACH (child, node) {
    const talus_json *entry = written_entry(child);
    lua_pushvalue(L, -1);
    if (child->key) {
      talus_lua_push_value(L, runtime, talus_string_value(child->key));
    } else {
      lua_pushfstring(L, "%d", (int)child->position);
    }
    lua_concat(L, 2);
    if (!has_one_origin(child)) {
      lua_pushliteral(L, ".");
      lua_concat(L, 2);
      add_origins(L, pack, child, list);
    } else if (entry) {
      const talus_json *id = talus_json_member(entry, pack->dialect->words[TALUS_WORD_ID]);
      lua_createtable(L, 0, 3);
      lua_pushvalue(L, -2);
      lua_setfield(L, -2, "path");
      talus_lua_push_value(L, runtime, talus_string_value(talus_json_document(entry)->name));
      lua_setfield(L, -2, "file");
      talus_lua_push_value(L, runtime, talus_json_scalar(id));
      lua_setfield(L, -2, "id");
      lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
    }
    lua_pop(L, 1);
  }
}

// originsOf(pack, section, id): for each part of the entry, its path, its file, and the id of the
// entry that it is written in.
static int native_origins_of(lua_State *L) {
  const talus_pack *pack = ((talus_lua_pack *)talus_lua_check_self(L, &talus_pack_class))->pack;
  const talus_section *section = talus_dialect_section_named(pack->dialect, luaL_checkstring(L, 2));
  size_t length;
  const char *bytes = luaL_checklstring(L, 3, &length);
  const talus_string *id = talus_string_find(pack->arena.heap, bytes, length);
  lua_settop(L, 3);
  lua_newtable(L);
  if (!section || section->type.kind != TALUS_TYPE_RECORD) return 1;
  lua_pushliteral(L, "");
  add_origins(L, pack, talus_section_find(&pack->sections[section->number], id), 4);
  lua_pop(L, 1);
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
                                       {"originsOf", native_origins_of},
                                       {"operators", native_operators},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

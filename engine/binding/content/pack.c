#include "binding/content/pack.h"

#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "dsl/sheet.h"
#include "world/rulebook.h"
#include "world/world.h"
#include "json/read.h"

typedef struct {
  const talus_class *class;
  talus_dialect *dialect;
} lua_dialect;

static const talus_class dialect_class = {
    .name = "a dialect", .size = sizeof(lua_dialect), .has_user_value = true};
const talus_class talus_pack_class = {
    .name = "a pack", .size = sizeof(talus_lua_pack), .has_user_value = true};

// newDialect(declaration, customEffects)
static int native_new_dialect(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_pushvalue(L, 1);
  lua_rawseti(L, 2, TALUS_DECLARATION_INDEX);
  lua_dialect *self = talus_lua_new(L, &dialect_class);
  lua_pushvalue(L, 2);
  lua_setuservalue(L, -2);
  size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value declaration =
      talus_lua_import_held(L, runtime, 1, &budget, TALUS_MAX_DEPTH, "declaration");
  self->dialect = talus_world_new_dialect(&runtime->heap, declaration.table);
  talus_lua_release_held(runtime, mark);
  if (!self->dialect) talus_lua_raise(L);
  lua_pushvalue(L, 2);
  lua_rawsetp(L, TALUS_VIEWS_UPVALUE, self->dialect);
  return 1;
}

static int dialect_finalize(lua_State *L) {
  lua_dialect *self = talus_lua_finalize(L, &dialect_class);
  if (self && self->dialect) talus_dialect_release(self->dialect);
  return 0;
}

talus_lua_pack *talus_lua_new_pack(lua_State *L, talus_dialect *dialect) {
  talus_lua_pack *self = talus_lua_new(L, &talus_pack_class);
  self->pack = talus_pack_new(&talus_lua_runtime(L)->heap, dialect);
  if (!self->pack) talus_lua_raise(L);
  return self;
}

static int pack_finalize(lua_State *L) {
  talus_lua_pack *self = talus_lua_finalize(L, &talus_pack_class);
  if (self && self->pack) talus_pack_release(self->pack);
  return 0;
}

// Of the dialect that is the first argument.
static talus_pack *push_new_pack(lua_State *L) {
  const lua_dialect *dialect = talus_lua_check_self(L, &dialect_class);
  talus_pack *pack = talus_lua_new_pack(L, dialect->dialect)->pack;
  lua_getuservalue(L, 1);
  lua_setuservalue(L, -2);
  return pack;
}

static void set_text(lua_State *L, const char *name, const talus_string *text) {
  if (!text || !text->length) return;
  lua_pushlstring(L, text->bytes, text->length);
  lua_setfield(L, -2, name);
}

static void set_count(lua_State *L, const char *name, size_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, name);
}

static void push_fault(lua_State *L, const talus_fault *fault) {
  lua_createtable(L, 0, 11);
  lua_pushstring(L, fault->is_warning ? "warning" : "error");
  lua_setfield(L, -2, "severity");
  lua_pushstring(L, talus_fault_code_names[fault->code]);
  lua_setfield(L, -2, "code");
  set_text(L, "message", fault->message);
  set_text(L, "path", fault->path);
  set_text(L, "hint", fault->hint);
  set_text(L, "suggestion", fault->suggestion);
  set_text(L, "file", fault->document->name);
  talus_place place = talus_document_place(fault->document, fault->offset);
  if (!place.line) return;
  set_count(L, "line", place.line);
  set_count(L, "column", place.column);
  const talus_cell_name cell = talus_document_cell(fault->document, fault->offset);
  if (cell.row) {
    set_count(L, "row", cell.row);
    lua_pushstring(L, cell.column);
    lua_setfield(L, -2, "columnLetter");
  }
  talus_source_line line = talus_document_line(fault->document, fault->offset);
  lua_pushstring(L, line.text);
  lua_setfield(L, -2, "source");
  set_count(L, "caret", line.caret);
}

void talus_lua_push_faults(lua_State *L, talus_pack *pack) {
  if (talus_faults_broke_down(&pack->faults)) talus_lua_raise(L);
  talus_faults_sort(&pack->faults);
  lua_newtable(L);
  for (size_t i = 0; i < pack->faults.list.count; i++) {
    push_fault(L, &pack->faults.list.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static int pack_faults(lua_State *L) {
  const talus_lua_pack *self = talus_lua_check_self(L, &talus_pack_class);
  talus_lua_push_faults(L, self->pack);
  return 1;
}

static void describe(lua_State *L, talus_pack *pack, talus_document *document, int index) {
  talus_runtime *runtime = talus_lua_runtime(L);
  size_t mark = runtime->held.count;
  const char *name = document->name ? document->name->bytes : "program";
  talus_budget budget = talus_budget_start(pack->arena.heap, talus_default_limits());
  bool ok =
      talus_document_describe(document, talus_lua_import_json(L, runtime, index, &budget, name));
  talus_lua_release_held(runtime, mark);
  if (!ok) talus_lua_raise_at(L, name);
}

// The file is on top: a list of its name, its layer, its text or table, whether it is alone in
// that layer, and whether it changes values.
static void add_file(lua_State *L, talus_pack *pack) {
  talus_heap *heap = pack->arena.heap;
  int file = lua_gettop(L);
  for (int i = 1; i <= 5; i++) (void)lua_rawgeti(L, file, i);
  size_t length;
  const char *bytes = luaL_checklstring(L, file + 1, &length);
  talus_string *name = talus_string_intern(heap, bytes, length);
  if (!name) talus_lua_raise(L);
  talus_document *document = talus_pack_add_file(pack, name, (size_t)lua_tointeger(L, file + 2));
  talus_string_release(heap, name);
  if (!document) talus_lua_raise(L);
  pack->files.items[document->rank].changes_values = lua_toboolean(L, file + 5);
  if (lua_type(L, file + 3) == LUA_TSTRING) {
    bytes = lua_tolstring(L, file + 3, &length);
    if (talus_is_sheet_name(document->name)) {
      talus_sheet_read(pack, document, bytes, length, lua_toboolean(L, file + 4));
    } else {
      talus_json_read(document, bytes, length, &pack->faults);
    }
    if (talus_faults_broke_down(&pack->faults)) talus_lua_raise(L);
  } else {
    describe(L, pack, document, file + 3);
  }
  lua_settop(L, file - 1);
}

// What is on top; or nil and the faults.
static int finish(lua_State *L, talus_pack *pack) {
  talus_lua_spend(L, talus_lua_runtime(L), pack->faults.budget.steps);
  bool is_ready = !pack->faults.error_count && !pack->faults.is_halted;
  if (!is_ready) {
    lua_pushnil(L);
    talus_lua_push_faults(L, pack);
  }
  talus_lua_report_growth(L, talus_lua_runtime(L));
  return is_ready ? 1 : 2;
}

// loadPack(dialect, files)
static int native_load_pack(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  talus_pack *pack = push_new_pack(L);
  for (int i = 1; lua_rawgeti(L, 2, i) == LUA_TTABLE; i++) add_file(L, pack);
  lua_pop(L, 1);
  talus_pack_check(pack);
  talus_rulebook_make(pack);
  return finish(L, pack);
}

// The list at `index` keeps them alive.
static talus_parts read_parts(lua_State *L, talus_pack *pack, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  const size_t count = lua_rawlen(L, index);
  const talus_program **programs =
      talus_arena_allocate(&pack->arena, count * sizeof(const talus_program *));
  if (!programs) talus_lua_raise(L);
  for (size_t i = 0; i < count; i++) {
    (void)lua_rawgeti(L, index, (lua_Integer)i + 1);
    const talus_lua_program *part = talus_lua_test(L, -1, &talus_program_class);
    programs[i] = part ? part->program : NULL;
    lua_pop(L, 1);
  }
  return (talus_parts){programs, count};
}

// compile(dialect, kind, node, [parts])
static int native_compile(lua_State *L) {
  static const char *const kinds[] = {"expression", "predicate", "effects", "rule", NULL};
  int kind = TALUS_TYPE_EXPRESSION + luaL_checkoption(L, 2, NULL, kinds);
  lua_settop(L, 4);
  talus_pack *pack = push_new_pack(L);
  talus_document *document = talus_pack_add_file(pack, NULL, 0);
  if (!document) talus_lua_raise(L);
  describe(L, pack, document, 3);
  const talus_parts parts = lua_isnil(L, 4) ? (talus_parts){0} : read_parts(L, pack, 4);
  const talus_program *program =
      talus_pack_compile(pack, (talus_type_kind)kind, parts.programs ? &parts : NULL);
  if (!pack->faults.is_halted) talus_lua_push_program(L, lua_gettop(L), program);
  return finish(L, pack);
}

// addFault(pack, path, message)
static int native_add_fault(lua_State *L) {
  talus_pack *pack = ((talus_lua_pack *)talus_lua_check_self(L, &talus_pack_class))->pack;
  const char *path = talus_lua_check_text(L, 2, "a fault's path", NULL);
  const char *message = talus_lua_check_text(L, 3, "a fault's message", NULL);
  const bool is_warning = lua_toboolean(L, 4);
  if (!pack->files.count && is_warning) return 0;
  if (!pack->files.count) talus_lua_fail(L, TALUS_INVALID_CONTENT, "%s (at %s)", message, path);
  talus_spot spot = talus_at_key(talus_pack_locate(pack, path));
  spot.is_warning = is_warning;
  talus_faults_add(&pack->faults, talus_with_code(TALUS_FAULT_FAILED_CHECK, spot), "", "%s",
                   message);
  return 0;
}

static int native_is_pack(lua_State *L) {
  lua_pushboolean(L, talus_lua_test(L, 1, &talus_pack_class) != NULL);
  return 1;
}

static int pack_tostring(lua_State *L) {
  lua_pushliteral(L, "talus pack");
  return 1;
}

void talus_lua_open_packs(lua_State *L) {
  static const luaL_Reg dialect_metamethods[] = {{"__gc", dialect_finalize}, {NULL, NULL}};
  static const luaL_Reg metamethods[] = {
      {"__gc", pack_finalize}, {"__tostring", pack_tostring}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"find", talus_lua_find_entry}, {"get", talus_lua_get_entry},
      {"ids", talus_lua_list_ids},    {"idsWith", talus_lua_list_ids_with},
      {"warnings", pack_faults},      {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"newDialect", native_new_dialect}, {"loadPack", native_load_pack},
      {"compile", native_compile},        {"isPack", native_is_pack},
      {"addFault", native_add_fault},     {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &dialect_class, dialect_metamethods);
  talus_lua_define_class(L, &talus_pack_class, metamethods);
  talus_lua_set_methods(L, methods);
  lua_pop(L, 2);
}

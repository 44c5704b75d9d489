#include "binding/content/pack.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"

enum { PACK = 1, SECTION, ID };

static void push_typed(lua_State *L, talus_runtime *runtime, const talus_type *type,
                       const talus_json *node);

static void push_record(lua_State *L, talus_runtime *runtime, const talus_type *record,
                        const talus_json *node) {
  lua_createtable(L, 0, (int)node->count);
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    const talus_json *member = talus_json_field(node, field->name);
    if (member) {
      push_typed(L, runtime, field, member);
    } else {
      talus_lua_push_copy(L, runtime, field->fallback);
    }
    lua_setfield(L, -2, field->name->bytes);
  }
}

static void push_typed(lua_State *L, talus_runtime *runtime, const talus_type *type,
                       const talus_json *node) {
  luaL_checkstack(L, 6, "reading an entry");
  if (node->note) {
    talus_lua_push_program(L, PACK, node->note);
  } else if (type->kind == TALUS_TYPE_RECORD) {
    push_record(L, runtime, type, node);
  } else if (type->kind == TALUS_TYPE_UNION) {
    push_typed(L, runtime, talus_union_choose(type, node), node);
  } else if (type->kind == TALUS_TYPE_LIST || type->kind == TALUS_TYPE_MAP) {
    lua_newtable(L);
    TALUS_JSON_EACH (child, node) {
      talus_lua_push_value(L, runtime,
                           child->key ? talus_string_value(child->key)
                                      : talus_number(child->position + 1));
      push_typed(L, runtime, type->of, child);
      lua_rawset(L, -3);
    }
  } else {
    talus_lua_push_json(L, runtime, node);
  }
}

// The argument at `index` is not a key of `known`.
static _Noreturn void refuse_name(lua_State *L, int index, const char *noun, talus_table *known) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_key name;
  if (!talus_lua_import_key(L, runtime, index, &name)) talus_lua_raise(L);
  talus_guess guess = talus_guess_start(talus_key_string(name));
  talus_guess_try_keys(&guess, &runtime->heap, known);
  talus_hint hint = talus_guess_hint(&guess);
  talus_key_release(&runtime->heap, name);
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "there is no %s %s%s%s", noun,
                 talus_lua_describe(L, index).text, hint.text[0] ? "; " : "", hint.text);
}

// NULL if nothing holds such a string, and so no pack does.
static const talus_string *known_text(lua_State *L, int index, const char *what) {
  size_t length;
  const char *bytes = talus_lua_check_text(L, index, what, &length);
  return talus_string_find(&talus_lua_runtime(L)->heap, bytes, length);
}

static const talus_section *check_section(lua_State *L, const talus_pack_section **contents) {
  const talus_pack *pack = ((talus_lua_pack *)talus_lua_check_self(L, &talus_pack_class))->pack;
  const talus_section *section =
      talus_dialect_section(pack->dialect, known_text(L, SECTION, "a section's name"));
  if (!section) refuse_name(L, SECTION, "section", pack->dialect->section_numbers);
  *contents = &pack->sections[section->number];
  return section;
}

static int push_entry(lua_State *L, bool is_required) {
  const talus_pack_section *contents;
  const talus_section *section = check_section(L, &contents);
  bool is_setting = section->type.kind != TALUS_TYPE_RECORD;
  const talus_json *node =
      talus_section_find(contents, is_setting ? section->key : known_text(L, ID, "an id"));
  if (node) {
    push_typed(L, talus_lua_runtime(L), &section->type, node);
  } else if (is_required && !is_setting) {
    refuse_name(L, ID, section->noun->bytes, contents->numbers);
  } else {
    talus_lua_push_copy(L, talus_lua_runtime(L), is_setting ? section->type.fallback : talus_nil());
  }
  return 1;
}

int talus_lua_find_entry(lua_State *L) {
  return push_entry(L, false);
}

int talus_lua_get_entry(lua_State *L) {
  return push_entry(L, true);
}

// Of the entries that have that field; or with none, of all.
static int push_ids(lua_State *L, bool needs_field) {
  const talus_pack_section *contents;
  const size_t count =
      check_section(L, &contents)->type.kind == TALUS_TYPE_RECORD ? contents->entries.count : 0;
  const talus_string *field = needs_field ? known_text(L, 3, "a field's name") : NULL;
  lua_createtable(L, needs_field ? 0 : (int)count, 0);
  lua_Integer found = 0;
  for (size_t i = 0; i < count; i++) {
    const talus_pack_entry *entry = &contents->entries.items[i];
    if (needs_field && !(field && talus_json_field(entry->node, field))) continue;
    talus_lua_push_value(L, talus_lua_runtime(L), talus_string_value(entry->id));
    lua_rawseti(L, -2, ++found);
  }
  return 1;
}

int talus_lua_list_ids(lua_State *L) {
  return push_ids(L, false);
}

int talus_lua_list_ids_with(lua_State *L) {
  return push_ids(L, true);
}

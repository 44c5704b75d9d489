#include "binding/values/import.h"

#include <math.h>

#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/order.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"
#include "core/draft.h"

// A sparse table can report a vast length.
enum { LARGEST_SIZE_HINT = 4096, STACK_FOR_A_LEVEL = 8 };

typedef struct ancestor {
  const struct ancestor *outer;
  const void *table;
} ancestor;

typedef struct {
  lua_State *L;
  talus_runtime *runtime;
  talus_import how; // `levels` counts down.
  const ancestor *ancestors;
  bool is_in_order; // Slower, and it may raise: see import_in_order.
} importer;

static bool import_value(importer *im, int index, talus_value *value);

static bool refuse(importer *im, const char *what, const char *advice) {
  return talus_fail(&im->runtime->heap.error, TALUS_INVALID_VALUE, "%s can't be stored; %s", what,
                    advice);
}

static bool import_number(importer *im, int index, talus_value *value) {
  double number;
  if (talus_lua_to_storable(im->L, index, &number) ||
      (im->how.is_json && isfinite(number) && !lua_isinteger(im->L, index))) {
    *value = talus_number(number);
    return true;
  }
  if (isnan(number)) return refuse(im, "NaN", "look for 0/0, or a root of a negative number");
  if (isinf(number))
    return refuse(im, "infinity", "look for a division by zero, or use a number within 2^53");
  return refuse(im, "a number past 2^53",
                "it would not be exact on every Lua, so keep it as a string");
}

bool talus_lua_import_key(lua_State *L, talus_runtime *runtime, int index, talus_key *key) {
  *key = talus_key_retain(talus_string_key(talus_lua_known_string(L, runtime, index)));
  if (*key) return true;
  if (lua_type(L, index) == LUA_TSTRING) {
    *key = talus_string_key(talus_lua_learn_string(L, runtime, index));
    return *key != TALUS_NO_KEY;
  }
  int64_t whole;
  if (talus_lua_to_whole(L, index, &whole)) {
    *key = talus_whole_key(whole);
    return true;
  }
  return talus_fail(&runtime->heap.error, TALUS_INVALID_VALUE,
                    "%s can't be a key; use a string, or a whole number within 2^53",
                    talus_lua_describe(L, index).text);
}

static bool import_userdata(importer *im, int index, talus_value *value) {
  if (lua_touserdata(im->L, index) == im->runtime->null) {
    *value = talus_null();
    return true;
  }
  talus_node *node = talus_lua_to_node(im->L, index);
  if (!node) return refuse(im, "a userdata", "keep it outside the store and refer to it by id");
  if (im->how.refuses_state && talus_tree_root(node)->is_state)
    return refuse(im, "a live view of the state", "pass an id, or a copy from talus.toTable");
  if (im->how.drafting && talus_draft_owns(im->how.drafting, node)) {
    *value = talus_retain(talus_node_value(node));
    return true;
  }
  talus_lua_note_unlisted(im->runtime);
  return talus_tree_copy(im->how.budget, talus_node_value(node), im->how.levels, value);
}

// Takes over `value`.
static bool put(importer *im, talus_table *table, talus_key key, talus_value value) {
  talus_heap *heap = &im->runtime->heap;
  bool ok = talus_budget_build(im->how.budget, talus_entry_weight(key, value));
  bool is_the_drafts = talus_is_node(value) && value.node->parent;
  if (ok && !is_the_drafts) return talus_table_put(heap, table, key, value);
  ok = ok && talus_table_swap(heap, table, key, &value);
  talus_release(heap, value);
  return ok;
}

// The key and the value are on top of the stack.
static bool import_field(importer *im, talus_table *table) {
  talus_heap *heap = &im->runtime->heap;
  talus_key key;
  talus_value value;
  if (table->count < table->capacity && lua_type(im->L, -2) == LUA_TNUMBER &&
      lua_tonumber(im->L, -2) == table->count + 1) {
    key = talus_whole_key(table->count + 1); // The next item of a list.
  } else if (!talus_lua_import_key(im->L, im->runtime, -2, &key)) {
    return false;
  }
  bool ok = import_value(im, -1, &value) && put(im, table, key, value);
  if (!ok) talus_error_prepend_key(&heap->error, key);
  talus_key_release(heap, key);
  return ok;
}

static bool import_fields(importer *im, int index, talus_table *table) {
  lua_pushnil(im->L);
  while (lua_next(im->L, index)) {
    bool ok = import_field(im, table);
    lua_pop(im->L, ok ? 1 : 2);
    if (!ok) return false;
  }
  return true;
}

static bool import_fields_in_order(importer *im, int index, talus_table *table) {
  lua_State *L = im->L;
  talus_lua_push_keys(L, index);
  int keys = lua_gettop(L);
  bool ok = true;
  for (lua_Integer i = 1; ok && lua_rawgeti(L, keys, i) != LUA_TNIL; i++) {
    lua_pushvalue(L, -1);
    ok = lua_rawget(L, index) == LUA_TNIL || import_field(im, table);
    lua_settop(L, keys);
  }
  lua_settop(L, keys - 1);
  return ok;
}

static bool check_table(importer *im, int index, const void *address) {
  if (!lua_checkstack(im->L, STACK_FOR_A_LEVEL)) return talus_heap_exhausted(&im->runtime->heap);
  if (talus_lua_push_metatable(im->L, im->runtime, index)) {
    bool is_thunk = lua_topointer(im->L, -1) == im->runtime->thunk_metatable;
    lua_pop(im->L, 1);
    return is_thunk ? refuse(im, "a thunk", "use a plain action that a slice's `thunks` handles")
                    : refuse(im, "a table with a metatable", "store its plain data");
  }
  for (const ancestor *a = im->ancestors; a; a = a->outer) {
    if (a->table == address) return talus_fail_cycle(&im->runtime->heap.error);
  }
  if (im->how.levels <= 0) return talus_budget_pass(im->how.budget, TALUS_LIMIT_DEPTH);
  return talus_budget_build(im->how.budget, TALUS_NODE_WEIGHT);
}

static bool is_empty_object(lua_State *L, int index) {
  talus_lua_push_shared(L, TALUS_SHARED_EMPTY_OBJECTS);
  lua_pushvalue(L, index);
  bool is_marked = lua_rawget(L, -2) != LUA_TNIL;
  lua_pop(L, 2);
  return is_marked;
}

static bool import_table(importer *im, int index, talus_value *value) {
  talus_heap *heap = &im->runtime->heap;
  ancestor self = {im->ancestors, lua_topointer(im->L, index)};
  if (!check_table(im, index, self.table)) return false;
  size_t length = lua_rawlen(im->L, index);
  talus_table *table =
      talus_table_new(heap, length < LARGEST_SIZE_HINT ? length : LARGEST_SIZE_HINT);
  if (!table) return false;

  importer inner = {im->L, im->runtime, im->how, &self, im->is_in_order};
  inner.how.levels--;
  *value = talus_node_value(&table->node);
  bool ok;
  if (im->is_in_order) {
    size_t mark = talus_lua_hold(im->L, im->runtime, *value);
    ok = import_fields_in_order(&inner, index, table);
    talus_retain(*value);
    talus_lua_release_held(im->runtime, mark);
  } else {
    ok = import_fields(&inner, index, table);
  }
  if (ok && im->how.is_json && !table->count) table->node.is_object = is_empty_object(im->L, index);
  if (!ok) talus_release(heap, *value);
  return ok;
}

static bool import_value(importer *im, int index, talus_value *value) {
  switch (lua_type(im->L, index)) {
  case LUA_TNONE:
  case LUA_TNIL: *value = talus_nil(); return true;
  case LUA_TBOOLEAN: *value = talus_boolean(lua_toboolean(im->L, index)); return true;
  case LUA_TNUMBER: return import_number(im, index, value);
  case LUA_TSTRING:
    *value = talus_string_value(talus_lua_intern(im->L, im->runtime, index));
    return value->string != NULL;
  case LUA_TTABLE: return import_table(im, lua_absindex(im->L, index), value);
  case LUA_TUSERDATA: return import_userdata(im, index, value);
  default:
    return refuse(im, talus_lua_describe(im->L, index).text,
                  "keep it outside the store and refer to it by id");
  }
}

// Takes the table and its importer, and says whether it was imported: it is then held.
static int import_protected(lua_State *L) {
  importer *im = lua_touserdata(L, 2);
  talus_value value;
  bool ok = import_table(im, 1, &value);
  if (ok) talus_lua_hold(L, im->runtime, value);
  lua_pushboolean(L, ok);
  return 1;
}

// Which fault `next` meets first changes from run to run, and so would the error, the steps spent
// and even whether a limit is passed. So a failed import is done over in key order, and that
// counts.
static bool import_in_order(importer *im, int index, talus_value *value) {
  lua_State *L = im->L;
  talus_runtime *runtime = im->runtime;
  size_t mark = runtime->held.count;
  im->is_in_order = true;
  index = lua_absindex(L, index);
  talus_lua_push_shared(L, TALUS_SHARED_IMPORTER);
  lua_pushvalue(L, index);
  lua_pushlightuserdata(L, im);
  bool ok =
      lua_pcall(L, 2, 1, 0) == LUA_OK ? lua_toboolean(L, -1) : talus_heap_exhausted(&runtime->heap);
  lua_pop(L, 1);
  if (ok) *value = talus_retain(runtime->held.items[mark]);
  talus_lua_release_held(runtime, mark);
  return ok;
}

bool talus_lua_import(lua_State *L, talus_runtime *runtime, int index, const talus_import *how,
                      talus_value *value) {
  double number;
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER && talus_lua_to_storable(L, index, &number)) {
    *value = talus_number(number); // Most of what rules write.
    return true;
  }
  importer im = {L, runtime, *how, NULL, false};
  const talus_budget before = *how->budget;
  if (import_value(&im, index, value)) return true;
  if (type == LUA_TTABLE && runtime->heap.error.code != TALUS_OUT_OF_MEMORY) {
    *how->budget = before;
    if (import_in_order(&im, index, value)) return true;
  }
  how->budget->built = before.built;
  return false;
}

void talus_lua_open_import(lua_State *L) {
  talus_lua_push_function(L, import_protected, 0);
  talus_lua_set_shared(L, TALUS_SHARED_IMPORTER);
  talus_lua_new_weak_table(L, "k");
  talus_lua_set_shared(L, TALUS_SHARED_EMPTY_OBJECTS);
}

static talus_value import_held(lua_State *L, talus_runtime *runtime, int index,
                               const talus_import *how, const char *name) {
  talus_value value;
  if (!talus_lua_import(L, runtime, index, how, &value)) talus_lua_raise_at(L, name);
  talus_lua_hold(L, runtime, value);
  return value;
}

talus_value talus_lua_import_held(lua_State *L, talus_runtime *runtime, int index,
                                  talus_budget *budget, int levels, const char *name) {
  return import_held(L, runtime, index, &(talus_import){.budget = budget, .levels = levels}, name);
}

talus_value talus_lua_import_json(lua_State *L, talus_runtime *runtime, int index,
                                  talus_budget *budget, const char *name) {
  const talus_import how = {.budget = budget, .levels = TALUS_MAX_DEPTH, .is_json = true};
  return import_held(L, runtime, index, &how, name);
}

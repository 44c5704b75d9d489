#include "binding/values/table_view.h"

#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/mirror.h"
#include "binding/values/strings.h"
#include "core/draft.h"
#include "core/tree.h"

int talus_lua_finalize_view(lua_State *L) {
  talus_view *view = talus_lua_finalize(L, &talus_table_view_class);
  if (!view) view = talus_lua_finalize(L, &talus_grid_view_class);
  if (!view) return 0;
  talus_runtime *runtime = view->runtime;
  talus_lua_drop_mirror(view);
  // The node may have had a new view since the collector found this one unused.
  if (view->node->handle == view->handle) view->node->handle = 0;
  if (view->handle && talus_vector_reserve(&runtime->heap, &runtime->free_handles, 1)) {
    runtime->free_handles.items[runtime->free_handles.count++] = view->handle;
  }
  talus_node_release(&runtime->heap, view->node);
  return 0;
}

static talus_view *check_view(lua_State *L) {
  return talus_lua_check_self(L, &talus_table_view_class);
}

static talus_table *table_of(const talus_view *view) {
  return (talus_table *)view->node;
}

TALUS_INLINE int push_found(lua_State *L, const talus_view *view, talus_key key,
                            talus_value value) {
  talus_lua_note_field(view->runtime, table_of(view), key, value);
  if (value.kind == TALUS_NUMBER) {
    talus_lua_push_number(L, value.number);
  } else {
    talus_lua_push_value(L, view->runtime, value);
  }
  return 1;
}

static int push_field(lua_State *L, const talus_view *view, talus_key key) {
  return push_found(L, view, key, talus_table_get(table_of(view), key));
}

// For any key but a string that the runtime remembers.
TALUS_NOINLINE static int push_other_field(lua_State *L, const talus_view *view) {
  talus_runtime *runtime = view->runtime;
  int64_t whole;
  if (talus_lua_to_whole(L, 2, &whole)) return push_field(L, view, talus_whole_key(whole));
  if (lua_type(L, 2) != LUA_TSTRING) return 0;

  talus_string *learned = talus_lua_learn_string(L, runtime, 2);
  if (!learned) talus_lua_raise(L);
  size_t mark = talus_lua_hold(L, runtime, talus_string_value(learned));
  push_field(L, view, talus_string_key(learned));
  talus_lua_release_held(runtime, mark);
  return 1;
}

static int view_index(lua_State *L) {
  talus_view *view = talus_lua_metamethod_self(L, &talus_table_view_class);
  if (++view->reads % TALUS_READS_BETWEEN_OFFERS == 0) talus_lua_offer_mirror(L, view);
  const talus_string *name = talus_lua_known_string(L, view->runtime, 2);
  return name ? push_found(L, view, talus_string_key(name), talus_table_at(table_of(view), name))
              : push_other_field(L, view);
}

// Writes the third argument. A failure changes nothing.
static bool write_field(lua_State *L, talus_view *view, talus_key key) {
  talus_store *store = talus_lua_writer_of(view->runtime, view->node);
  if (!store) return false;
  talus_import how = {.budget = &store->budget,
                      .levels = TALUS_MAX_DEPTH - talus_tree_depth(view->node),
                      .drafting = store};
  talus_value value;
  if (!talus_lua_import(L, view->runtime, 3, &how, &value)) return false;
  bool ok = talus_draft_set(store, table_of(view), key, value);
  talus_release(store->heap, value);
  return ok;
}

// Tells lua/talus/strict.lua that the third argument has been stored, and by which line.
static void note_copy(lua_State *L) {
  talus_lua_push_shared(L, TALUS_SHARED_NOTE_COPY);
  lua_insert(L, 1);
  talus_lua_push_where(L);
  lua_call(L, 4, 0);
}

static int view_newindex(lua_State *L) {
  talus_view *view = talus_lua_metamethod_self(L, &talus_table_view_class);
  talus_heap *heap = &view->runtime->heap;
  talus_key key;
  if (talus_lua_import_key(L, view->runtime, 2, &key)) {
    bool ok = write_field(L, view, key);
    if (!ok) talus_error_prepend_key(&heap->error, key);
    talus_key_release(heap, key);
    if (ok && view->runtime->activity.is_strict && (lua_istable(L, 3) || lua_isuserdata(L, 3)))
      note_copy(L);
    if (ok) return 0;
  }
  talus_lua_locate(view->runtime, view->node);
  talus_lua_raise(L);
}

static int view_length(lua_State *L) {
  talus_view *view = check_view(L);
  talus_lua_note_version(view->runtime, view->node);
  lua_pushinteger(L, talus_table_length(table_of(view)));
  return 1;
}

static int view_next(lua_State *L) {
  talus_view *view = check_view(L);
  talus_runtime *runtime = view->runtime;
  talus_key after = TALUS_NO_KEY;
  if (lua_isnoneornil(L, 2)) {
    talus_lua_note_version(runtime, view->node);
  } else if (!talus_lua_import_key(L, runtime, 2, &after)) {
    talus_lua_raise(L);
  }
  const talus_entry *found = talus_table_next(&runtime->heap, table_of(view), after);
  talus_key_release(&runtime->heap, after);
  if (!found) {
    lua_pushnil(L);
    return 1;
  }
  talus_entry entry = *found;
  talus_lua_note_field(runtime, table_of(view), entry.key, entry.value);
  size_t mark = talus_lua_hold(L, runtime, talus_retain(entry.value));
  talus_lua_push_value(L, runtime, talus_key_value(entry.key));
  talus_lua_push_value(L, runtime, entry.value);
  talus_lua_release_held(runtime, mark);
  return 2;
}

static int view_pairs(lua_State *L) {
  lua_pushvalue(L, TALUS_OWN_UPVALUE(1));
  lua_pushvalue(L, 1);
  lua_pushnil(L);
  return 3;
}

static int view_tostring(lua_State *L) {
  return talus_lua_describe_view(L, check_view(L), "view");
}

static int native_is_view(lua_State *L) {
  lua_pushboolean(L, talus_lua_test(L, 1, &talus_table_view_class) != NULL);
  return 1;
}

// copy(value): a deep plain copy of a view or a grid; anything else as it is.
static int native_copy(lua_State *L) {
  lua_settop(L, 1);
  talus_node *node = talus_lua_to_node(L, 1);
  if (node) talus_lua_push_copy(L, talus_lua_runtime(L), talus_node_value(node));
  return 1;
}

void talus_lua_open_views(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__index", view_index},       {"__newindex", view_newindex},     {"__len", view_length},
      {"__tostring", view_tostring}, {"__gc", talus_lua_finalize_view}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"isView", native_is_view}, {"copy", native_copy}, {"next", view_next}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &talus_table_view_class, metamethods);
  talus_lua_open_mirrors(L);
  (void)lua_getfield(L, -2, "next");
  talus_lua_push_function(L, view_pairs, 1);
  lua_setfield(L, -2, "__pairs");
  lua_pop(L, 1);
}

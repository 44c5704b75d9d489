#include "binding/values/export.h"

#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "binding/values/view.h"

// A removed table may hold a copy as deep as itself.
enum { DEEPEST = 2 * TALUS_MAX_DEPTH };

static void push_string(lua_State *L, talus_runtime *runtime, talus_value value) {
  size_t mark = talus_lua_hold(L, runtime, talus_retain(value));
  lua_pushlstring(L, value.string->bytes, value.string->length);
  talus_lua_release_held(runtime, mark);
}

void talus_lua_push_value(lua_State *L, talus_runtime *runtime, talus_value value) {
  switch (value.kind) {
  case TALUS_NIL: lua_pushnil(L); break;
  case TALUS_NULL: talus_lua_push_shared(L, TALUS_SHARED_NULL); break;
  case TALUS_FALSE:
  case TALUS_TRUE: lua_pushboolean(L, value.kind == TALUS_TRUE); break;
  case TALUS_NUMBER: talus_lua_push_number(L, value.number); break;
  case TALUS_STRING: push_string(L, runtime, value); break;
  case TALUS_TABLE:
  case TALUS_GRID: talus_lua_push_view(L, runtime, value.node); break;
  }
}

void talus_lua_spend(lua_State *L, talus_runtime *runtime, uint64_t steps) {
  talus_store *store = runtime->activity.store;
  // A selector's work is free, or what a dispatch may do would depend on what is in the cache.
  if (!store || runtime->activity.reads) return;
  if (!talus_budget_step(&store->budget, steps)) talus_lua_raise(L);
}

void talus_lua_spend_on_cells(lua_State *L, talus_runtime *runtime, uint64_t cells) {
  talus_lua_spend(L, runtime, cells * TALUS_CELL_WEIGHT / TALUS_BYTES_PER_STEP);
}

static void push_grid_copy(lua_State *L, talus_runtime *runtime, talus_grid *grid) {
  talus_lua_spend_on_cells(L, runtime, talus_grid_size(grid));
  talus_grid *copy = talus_grid_copy(&runtime->heap, grid);
  talus_lua_push_loose_grid(L, runtime, copy);
}

// Lua can't tell `{}` from `[]`, so the empty table on top is remembered as an object.
static void mark_as_object(lua_State *L) {
  talus_lua_push_shared(L, TALUS_SHARED_EMPTY_OBJECTS);
  lua_pushvalue(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void talus_lua_push_json(lua_State *L, talus_runtime *runtime, const talus_json *node) {
  if (!talus_json_is_container(node)) {
    talus_lua_push_value(L, runtime, talus_json_scalar(node));
    return;
  }
  luaL_checkstack(L, 6, "copying a value");
  bool is_list = node->kind == TALUS_JSON_LIST;
  lua_createtable(L, is_list ? (int)node->count : 0, is_list ? 0 : (int)node->count);
  if (!is_list && !node->count) mark_as_object(L);
  TALUS_JSON_EACH (child, node) {
    talus_lua_push_value(
        L, runtime, is_list ? talus_number(child->position + 1) : talus_string_value(child->key));
    talus_lua_push_json(L, runtime, child);
    lua_rawset(L, -3);
  }
}

static void push_copy(lua_State *L, talus_runtime *runtime, talus_value value, int depth);

static void push_table_copy(lua_State *L, talus_runtime *runtime, talus_table *table, int depth) {
  if (depth > DEEPEST) {
    talus_lua_fail(L, TALUS_LIMIT_EXCEEDED, "more than %d levels of depth in a value",
                   TALUS_MAX_DEPTH);
  }
  talus_lua_spend(L, runtime, 1 + table->count);
  luaL_checkstack(L, 6, "copying a value");
  uint32_t length = talus_table_length(table);
  lua_createtable(L, (int)length, (int)(table->count - length));
  if (table->node.is_object && !table->count) mark_as_object(L);
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    talus_lua_note_field(runtime, table, entry.key, entry.value);
    size_t mark = talus_lua_hold(L, runtime, talus_retain(entry.value));
    talus_lua_push_value(L, runtime, talus_key_value(entry.key));
    push_copy(L, runtime, entry.value, depth + 1);
    lua_rawset(L, -3);
    talus_lua_release_held(runtime, mark);
  }
}

static void push_copy(lua_State *L, talus_runtime *runtime, talus_value value, int depth) {
  if (talus_is_node(value)) talus_lua_note_version(runtime, value.node);
  if (value.kind == TALUS_TABLE) {
    push_table_copy(L, runtime, value.table, depth);
  } else if (value.kind == TALUS_GRID) {
    push_grid_copy(L, runtime, value.grid);
  } else {
    talus_lua_push_value(L, runtime, value);
  }
}

void talus_lua_push_copy(lua_State *L, talus_runtime *runtime, talus_value value) {
  // In an open draft, shared tables can make a small value vast when it is copied. So there the
  // copy has a budget, even for a selector.
  const talus_store *store = runtime->activity.store;
  if (runtime->activity.reads && store && store->draft.touched_nodes && store->draft.root) {
    talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
    if (!talus_tree_check_fit(&budget, value, DEEPEST, NULL)) talus_lua_raise(L);
  }
  size_t mark = talus_lua_hold(L, runtime, talus_retain(value));
  push_copy(L, runtime, value, 0);
  talus_lua_release_held(runtime, mark);
}

void talus_lua_push_buffer(lua_State *L, talus_runtime *runtime, talus_buffer *buffer,
                           bool is_complete) {
  talus_heap *heap = &runtime->heap;
  talus_string *text = NULL;
  if (is_complete)
    text = talus_string_intern(heap, buffer->count ? buffer->items : "", buffer->count);
  talus_vector_free(heap, buffer);
  if (!text) talus_lua_raise(L);
  size_t mark = talus_lua_hold(L, runtime, talus_string_value(text));
  lua_pushlstring(L, text->bytes, text->length);
  talus_lua_release_held(runtime, mark);
}

#include "binding/values/view.h"

#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "core/draft.h"
#include "core/grid.h"

const talus_class talus_table_view_class = {.name = "a view", .size = sizeof(talus_view)};
const talus_class talus_grid_view_class = {.name = "a grid", .size = sizeof(talus_view)};

static uint32_t take_handle(lua_State *L, talus_runtime *runtime) {
  if (runtime->free_handles.count)
    return runtime->free_handles.items[--runtime->free_handles.count];
  if (runtime->handle_count == (1 << TALUS_HANDLE_BITS) - 1) {
    talus_lua_fail(L, TALUS_OUT_OF_MEMORY, "out of memory: too many views are in use at once");
  }
  return ++runtime->handle_count;
}

void talus_lua_push_new_view(lua_State *L, talus_runtime *runtime, talus_node *node) {
  size_t mark = talus_lua_hold(L, runtime, talus_retain(talus_node_value(node)));
  const talus_class *class =
      node->kind == TALUS_TABLE ? &talus_table_view_class : &talus_grid_view_class;
  // The view of a whole state keeps its world alive.
  talus_view *view = (node->is_state ? talus_lua_new_with_user_value : talus_lua_new)(L, class);
  view->runtime = runtime;
  view->node = talus_retain(talus_node_value(node)).node;
  talus_lua_release_held(runtime, mark);
  view->handle = take_handle(L, runtime);
  lua_pushvalue(L, -1);
  lua_rawseti(L, TALUS_VIEWS_UPVALUE, view->handle);
  // Its last view may be waiting for its finalizer, and would hear of no more writes.
  if (node->kind == TALUS_TABLE) talus_table_drop_mirror(&runtime->heap, (talus_table *)node);
  node->handle = view->handle;
}

void talus_lua_push_loose_grid(lua_State *L, talus_runtime *runtime, talus_grid *grid) {
  if (!grid) talus_lua_raise(L);
  grid->node.is_loose = true;
  size_t mark = talus_lua_hold(L, runtime, talus_node_value(&grid->node));
  talus_lua_push_view(L, runtime, &grid->node);
  talus_lua_release_held(runtime, mark);
  talus_lua_report_growth(L, runtime);
}

talus_node *talus_lua_to_node(lua_State *L, int index) {
  talus_view *view = talus_lua_test(L, index, &talus_table_view_class);
  if (!view) view = talus_lua_test(L, index, &talus_grid_view_class);
  return view ? view->node : NULL;
}

static const char *why_read_only(const talus_activity *activity, talus_node *node) {
  if (!talus_tree_root(node)->is_state) {
    return "this is no longer in the state, so it can't be written; read it from the state again";
  }
  if (activity->mode == TALUS_IN_OBSERVER)
    return "a selector or observer can only look at the state";
  if (activity->mode == TALUS_IN_REDUCER) {
    return "a reducer can write only its own slice; handle the action in that slice too";
  }
  return "state can be written only by its slice's reducer; dispatch an action that does it";
}

talus_store *talus_lua_writer_of(talus_runtime *runtime, talus_node *node) {
  const talus_activity *activity = &runtime->activity;
  if (activity->mode == TALUS_IN_REDUCER && talus_draft_owns(activity->store, node)) {
    return activity->store;
  }
  talus_error_set(&runtime->heap.error, TALUS_READ_ONLY, "%s", why_read_only(activity, node));
  return NULL;
}

void talus_lua_locate(talus_runtime *runtime, talus_node *node) {
  const talus_node *root = talus_tree_root(node);
  talus_error_prepend_path_to(&runtime->heap.error, node);
  talus_error_prepend(&runtime->heap.error, root->is_state   ? "state"
                                            : root->is_loose ? "grid"
                                                             : "(removed)");
}

int talus_lua_describe_view(lua_State *L, const talus_view *view, const char *kind) {
  talus_error *scratch = &view->runtime->heap.error;
  scratch->path[0] = '\0';
  if (!view->node->is_loose) talus_lua_locate(view->runtime, view->node);
  lua_pushfstring(L, scratch->path[0] ? "%s of %s" : "%s", kind, scratch->path);
  return 1;
}

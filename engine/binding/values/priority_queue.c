#include "binding/values/priority_queue.h"

#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"
#include "core/priority_queue.h"

enum { QUEUE = 1, ITEM };

// Gives the store whose reducer is writing it.
static talus_store *check_queue(lua_State *L, talus_table **list) {
  const talus_view *view = talus_lua_test(L, QUEUE, &talus_table_view_class);
  if (!view)
    talus_lua_refuse(L, QUEUE, TALUS_INVALID_ARGUMENT, "a priority queue", "a list in the state");
  *list = (talus_table *)view->node;
  talus_store *store = talus_lua_writer_of(view->runtime, view->node);
  if (store) return store;
  talus_lua_locate(view->runtime, view->node);
  talus_lua_raise(L);
}

static int native_push(lua_State *L) {
  lua_settop(L, ITEM);
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_table *list;
  talus_store *store = check_queue(L, &list);
  const size_t mark = runtime->held.count;
  const talus_value item = talus_lua_import_held(
      L, runtime, ITEM, &store->budget, TALUS_MAX_DEPTH - talus_tree_depth(&list->node), "item");
  const bool is_admitted = talus_priority_queue_admits(item);
  const bool ok = is_admitted && talus_priority_queue_push(store, list, item);
  talus_lua_release_held(runtime, mark);
  if (!is_admitted) {
    talus_lua_refuse(L, ITEM, TALUS_INVALID_ARGUMENT, "an item",
                     "a number, a string, or a list of up to 16 of those");
  }
  if (!ok) talus_lua_raise(L);
  return 0;
}

static int native_pop(lua_State *L) {
  lua_settop(L, QUEUE);
  talus_table *list;
  (void)check_queue(L, &list);
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = talus_lua_hold(L, runtime, talus_retain(talus_table_item(list, 0)));
  talus_lua_push_copy(L, runtime, runtime->held.items[mark]);
  talus_lua_release_held(runtime, mark);
  if (!talus_priority_queue_pop(check_queue(L, &list), list)) talus_lua_raise(L);
  return 1;
}

void talus_lua_open_priority_queues(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"pushByPriority", native_push}, {"popByPriority", native_pop}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

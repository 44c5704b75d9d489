#include "binding/values/priority_queue.h"

#include "binding/runtime/errors.h"
#include "binding/values/arguments.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"
#include "core/priority_queue.h"

enum { QUEUE = 1, KEY, FIRST_NUMBER };

// Sets the key if there are any numbers, and otherwise removes it.
static int change(lua_State *L, const double *numbers, uint32_t count) {
  const talus_view *view = talus_lua_test(L, QUEUE, &talus_table_view_class);
  if (!view)
    talus_lua_refuse(L, QUEUE, TALUS_INVALID_ARGUMENT, "a priority queue", "a table in the state");
  talus_lua_check_text(L, KEY, "a key", NULL);
  talus_runtime *runtime = view->runtime;
  talus_table *queue = (talus_table *)view->node;
  talus_string *key = talus_lua_intern(L, runtime, KEY);
  talus_store *store = key ? talus_lua_writer_of(runtime, view->node) : NULL;
  const bool ok = store && (count ? talus_priority_queue_set(store, queue, key, numbers, count)
                                  : talus_priority_queue_remove(store, queue, key));
  if (key) talus_string_release(&runtime->heap, key);
  if (ok) return 0;
  talus_lua_locate(runtime, view->node);
  talus_lua_raise(L);
}

static int native_set(lua_State *L) {
  const int count = lua_gettop(L) - KEY;
  if (count < 1 || count > TALUS_LONGEST_PRIORITY) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "set takes a queue, a key, and from 1 to %d numbers",
                   TALUS_LONGEST_PRIORITY);
  }
  double numbers[TALUS_LONGEST_PRIORITY];
  for (int i = 0; i < count; i++) {
    if (lua_type(L, FIRST_NUMBER + i) != LUA_TNUMBER ||
        !talus_lua_to_storable(L, FIRST_NUMBER + i, &numbers[i]))
      talus_lua_refuse(L, FIRST_NUMBER + i, TALUS_INVALID_ARGUMENT, "a priority",
                       "a number up to 2^53");
  }
  return change(L, numbers, (uint32_t)count);
}

static int native_remove(lua_State *L) {
  lua_settop(L, KEY);
  return change(L, NULL, 0);
}

void talus_lua_open_priority_queues(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"setPriority", native_set}, {"removePriority", native_remove}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}

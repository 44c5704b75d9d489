#include "binding/runtime/held.h"

#include "binding/runtime/errors.h"

size_t talus_lua_hold(lua_State *L, talus_runtime *runtime, talus_value value) {
  if (!talus_lua_try_to_hold(runtime, value)) talus_lua_raise(L);
  return runtime->held.count - 1;
}

// Finding a level takes as long as its depth, so from deep in a recursion they are left for later.
void talus_lua_release_leftovers(lua_State *L, talus_runtime *runtime) {
  enum { MOST_LEVELS = 100 };
  if (!runtime->held.count) return;
  const int top = lua_gettop(L);
  bool is_alone = lua_pushthread(L); // Whoever resumed a coroutine can't be seen from it.
  lua_Debug call;
  for (int level = 1; is_alone && lua_getstack(L, level, &call); level++) {
    lua_settop(L, top);
    lua_getinfo(L, "f", &call);
    is_alone =
        level < MOST_LEVELS && (!lua_getupvalue(L, -1, 1) || lua_touserdata(L, -1) != runtime);
  }
  lua_settop(L, top);
  if (is_alone) talus_lua_release_held(runtime, 0);
}

#include "binding/dispatch/dispatch.h"
#include "binding/values/export.h"
#include "core/queue.h"

void talus_lua_push_event(lua_State *L, talus_runtime *runtime, talus_value name,
                          talus_value data) {
  lua_createtable(L, 0, 2);
  talus_lua_push_value(L, runtime, name);
  lua_setfield(L, -2, "name");
  talus_lua_push_copy(L, runtime, data);
  lua_setfield(L, -2, "data");
}

// Each subscriber gets its own list, so that one can't spoil it for the next.
static void push_events(lua_State *L, talus_lua_store *self) {
  const size_t heard = self->core.transcript.old_events;
  lua_createtable(L, (int)(self->core.events.count - heard), 0);
  for (size_t i = 0; heard + i < self->core.events.count; i++) {
    talus_event event = self->core.events.items[heard + i];
    talus_lua_push_event(L, self->runtime, event.name, event.data);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

// The list is copied first, so that subscribing or leaving during a notification does not affect
// it.
static void push_subscribers(lua_State *L, int listeners) {
  lua_newtable(L);
  const int callbacks = lua_gettop(L);
  (void)lua_getfield(L, listeners, "subscribers");
  const bool has_any = lua_getfield(L, -1, "") == LUA_TTABLE;
  for (int i = 1, count = 0; has_any && talus_lua_push_next_listener(L, -1, &i); i++) {
    (void)lua_getfield(L, -1, "callback");
    lua_rawseti(L, callbacks, ++count);
    lua_pop(L, 1);
  }
  lua_settop(L, callbacks);
}

static void notify(lua_State *L, talus_transaction *t) {
  enum { ON_ERROR = TALUS_ACTION_INDEX + 1, LISTENERS, FAILURES, SUBSCRIBERS };
  talus_lua_store *self = t->store;
  lua_pushvalue(L, TALUS_ON_ERROR_UPVALUE);
  talus_lua_push_slot(L, TALUS_SLOT_LISTENERS);
  lua_pushnil(L);
  push_subscribers(L, LISTENERS);
  for (int i = 1, failures = 0; lua_rawgeti(L, SUBSCRIBERS, i) != LUA_TNIL; i++) {
    push_events(L, self);
    lua_pushstring(L, t->step_arg);
    if (lua_pcall(L, 2, 0, ON_ERROR) != LUA_OK) {
      if (!failures) {
        lua_newtable(L);
        lua_replace(L, FAILURES);
      }
      lua_rawseti(L, FAILURES, ++failures);
    }
    lua_settop(L, SUBSCRIBERS);
  }
  if (lua_isnil(L, FAILURES)) return;
  (void)lua_getfield(L, LISTENERS, "report");
  lua_pushvalue(L, FAILURES);
  lua_call(L, 1, 0);
}

bool talus_lua_tell_subscribers(lua_State *L, talus_transaction *t, const char *cause) {
  t->store->runtime->activity = (talus_activity){.mode = TALUS_AT_REST};
  t->store->is_notifying = true;
  t->step_arg = cause;
  bool ok = talus_lua_protect(L, t, notify);
  t->store->is_notifying = false;
  return ok;
}

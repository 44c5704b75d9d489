#include "binding/dispatch/store.h"

#include "binding/values/arguments.h"

const talus_class talus_store_class = {
    .name = "a store", .size = sizeof(talus_lua_store), .has_user_value = true};

talus_lua_store *talus_lua_check_store(lua_State *L) {
  return talus_lua_check_self(L, &talus_store_class);
}

void talus_lua_set_slot_of(lua_State *L, int index, talus_slot slot) {
  lua_getuservalue(L, index);
  lua_insert(L, -2);
  lua_rawseti(L, -2, slot);
  lua_pop(L, 1);
}

int talus_lua_push_slot_of(lua_State *L, int index, talus_slot slot) {
  lua_getuservalue(L, index);
  int type = lua_rawgeti(L, -1, slot);
  lua_replace(L, -2);
  return type;
}

void talus_lua_push_store_function(lua_State *L, int index, lua_CFunction function) {
  luaL_checkstack(L, LUA_MINSTACK, "making a store");
  int base = lua_gettop(L);
  lua_pushvalue(L, index);
  lua_getuservalue(L, index);
  talus_lua_push_slot_of(L, index, TALUS_SLOT_DISPATCH);
  talus_lua_push_slot_of(L, index, TALUS_SLOT_GET_STATE);
  talus_lua_push_slot_of(L, index, TALUS_SLOT_HANDLERS);
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  lua_pushliteral(L, "type");
  lua_pushliteral(L, "program");
  lua_pushliteral(L, "bindings");
  lua_pushliteral(L, "source");
  talus_lua_push_function(L, function, lua_gettop(L) - base);
}

void talus_lua_push_dispatch(lua_State *L, const talus_store *store) {
  lua_rawgetp(L, TALUS_VIEWS_UPVALUE, store);
}

// The listeners are on top.
static bool has_any(lua_State *L, const char *kind) {
  (void)lua_getfield(L, -1, "counts");
  (void)lua_getfield(L, -1, kind);
  const bool has = lua_tointeger(L, -1) > 0;
  lua_pop(L, 2);
  return has;
}

// The listeners are on top.
static void find_heard_reports(lua_State *L, const talus_lua_store *self) {
  (void)lua_getfield(L, -1, "events");
  for (size_t i = 0; i < self->world->reports.forms.count; i++) {
    talus_report_form *form = &self->world->reports.forms.items[i];
    form->is_heard = form->event.kind && self->has_subscribers;
    if (!form->event.kind || form->is_heard || !self->has_event_reactions) continue;
    form->is_heard = lua_getfield(L, -1, form->event.string->bytes) != LUA_TNIL;
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

void talus_lua_set_listeners(lua_State *L, int index, talus_lua_store *self) {
  self->has_action_reactions = has_any(L, "actions");
  self->has_event_reactions = has_any(L, "events");
  self->has_subscribers = has_any(L, "subscribers");
  find_heard_reports(L, self);
  // A rule can't change the policies, and a lookahead has put its own in their slot.
  if (self->is_dispatching) {
    self->has_run_changed_listeners = true;
  } else {
    self->has_policies = lua_getfield(L, -1, "policies") == LUA_TTABLE;
    talus_lua_set_slot_of(L, index, TALUS_SLOT_POLICIES);
  }
  talus_lua_set_slot_of(L, index, TALUS_SLOT_LISTENERS);
}

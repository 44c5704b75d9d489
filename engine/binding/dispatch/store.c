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
static uint32_t heard_reports(lua_State *L, const talus_lua_store *self) {
  if (!self->has_event_reactions && !self->has_subscribers) return 0;
  uint32_t heard = 0;
  (void)lua_getfield(L, -1, "events");
  for (int i = 0; i < TALUS_REPORT_COUNT; i++) {
    talus_value event = self->world->reports[i].event;
    if (!event.kind) continue;
    bool has_reaction = lua_getfield(L, -1, event.string->bytes) != LUA_TNIL;
    if (has_reaction || self->has_subscribers) heard |= UINT32_C(1) << i;
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return heard;
}

void talus_lua_set_listeners(lua_State *L, int index, talus_lua_store *self) {
  self->has_action_reactions = has_any(L, "actions");
  self->has_event_reactions = has_any(L, "events");
  self->has_subscribers = has_any(L, "subscribers");
  self->world->heard = heard_reports(L, self);
  talus_lua_set_slot_of(L, index, TALUS_SLOT_LISTENERS);
}

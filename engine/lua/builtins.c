// What the talus/ actions do. What they import is held until their dispatch ends.
#include "core/clock.h"
#include "core/dice.h"
#include "core/log.h"
#include "core/queue.h"
#include "lua/arguments.h"
#include "lua/dispatch.h"
#include "lua/import.h"

static int push_field(lua_State *L, const char *name) {
  return lua_getfield(L, TALUS_ACTION_INDEX, name);
}

static talus_value import_top(lua_State *L, talus_lua_store *self, const char *name) {
  return talus_lua_import_held(L, self->runtime, -1, &self->core.budget, TALUS_MAX_DEPTH, name);
}

static talus_value import_text(lua_State *L, talus_lua_store *self, int type, const char *what) {
  if (type != LUA_TSTRING) talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, what, "a string");
  return import_top(L, self, what);
}

static void check(lua_State *L, bool ok) {
  if (!ok) talus_lua_raise(L);
}

static talus_value tick(lua_State *L, talus_lua_store *self) {
  talus_value due;
  check(L, talus_clock_tick(&self->core, &due));
  return due;
}

static talus_value later(lua_State *L, talus_lua_store *self) {
  push_field(L, "action");
  talus_lua_queue_later(L, self, lua_gettop(L));
  return talus_nil();
}

static talus_value after(lua_State *L, talus_lua_store *self) {
  push_field(L, "turns");
  int64_t turns = talus_lua_check_whole(L, -1, "the number of turns", 1, TALUS_MAX_WHOLE);
  push_field(L, "action");
  int index = lua_gettop(L);
  talus_action_kind kind = talus_lua_classify(L, self->runtime, index);
  if (kind == TALUS_ACTION_NOTHING) return talus_nil();
  if (kind == TALUS_ACTION_INVALID) talus_lua_refuse_action(L, index);
  if (kind != TALUS_ACTION_PLAIN) {
    talus_lua_fail(L, TALUS_INVALID_ACTION,
                   "a scheduled action is kept in the state, so it can't be a function or a thunk; "
                   "schedule a plain action that one of a slice's `thunks` handles");
  }
  talus_value action = talus_lua_import_held(L, self->runtime, index, &self->core.budget,
                                             TALUS_SCHEDULED_LEVELS, "action");
  check(L, talus_clock_schedule(&self->core, turns, action));
  return talus_nil();
}

static talus_value emit(lua_State *L, talus_lua_store *self) {
  talus_value name = import_text(L, self, push_field(L, "name"), "an event's name");
  int name_index = lua_gettop(L);
  push_field(L, "data");
  talus_value data = import_top(L, self, "data");
  check(L, talus_queue_emit(&self->core, name, data));
  if (self->has_event_reactions) talus_lua_queue_event_reactions(L, self, name_index, name, data);
  return talus_nil();
}

static talus_value reseed(lua_State *L, talus_lua_store *self) {
  push_field(L, "seed");
  check(L, talus_dice_reseed(&self->core, talus_lua_check_seed(L, -1)));
  return talus_nil();
}

static bool is_list_of_strings(talus_value value) {
  if (value.kind != TALUS_TABLE || talus_table_length(value.table) != value.table->count)
    return false;
  for (uint32_t i = 1; i <= value.table->count; i++) {
    if (talus_table_get(value.table, talus_whole_key(i)).kind != TALUS_STRING) return false;
  }
  return true;
}

// The options are on top.
static void import_log_options(lua_State *L, talus_lua_store *self, talus_message *message) {
  if (!lua_istable(L, -1))
    talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, "a message's options", "a table");
  int type = lua_getfield(L, -1, "audience");
  if (type != LUA_TNIL) message->audience = import_text(L, self, type, "a message's audience");
  if (lua_getfield(L, -2, "badges") == LUA_TNIL) return;
  message->badges = import_top(L, self, "badges");
  if (!is_list_of_strings(message->badges)) {
    talus_lua_fail(L, TALUS_INVALID_ACTION,
                   "a message's badges must be a list of strings, such as { \"crit\" }");
  }
}

static talus_value add_to_log(lua_State *L, talus_lua_store *self) {
  talus_message message = {
      .template = import_text(L, self, push_field(L, "template"), "a message's template")};
  push_field(L, "data");
  message.data = import_top(L, self, "data");
  if (message.data.kind != TALUS_NIL && message.data.kind != TALUS_TABLE) {
    talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, "a message's data",
                     "a table of the template's values");
  }
  if (push_field(L, "options") != LUA_TNIL) import_log_options(L, self, &message);
  check(L, talus_log_add(&self->core, &message));
  return talus_nil();
}

static const struct {
  const char *type;
  talus_value (*run)(lua_State *L, talus_lua_store *self);
} builtins[] = {
    {"talus/tick", tick}, {"talus/later", later},   {"talus/after", after},
    {"talus/emit", emit}, {"talus/reseed", reseed}, {"talus/log", add_to_log},
};

enum { BUILTIN_COUNT = sizeof builtins / sizeof *builtins };

talus_value talus_lua_run_builtin(lua_State *L, talus_lua_store *self, lua_Integer builtin) {
  return builtin >= 0 && builtin < BUILTIN_COUNT ? builtins[builtin].run(L, self) : talus_nil();
}

void talus_lua_open_builtins(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; i < BUILTIN_COUNT; i++) {
    lua_pushinteger(L, i);
    lua_setfield(L, -2, builtins[i].type);
  }
  lua_setfield(L, -2, "builtins");
}

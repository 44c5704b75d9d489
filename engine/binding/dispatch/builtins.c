// What the talus/ actions do. What they import is held until their dispatch ends.
#include <string.h>

#include "binding/dispatch/dispatch.h"
#include "binding/dispatch/log.h"
#include "binding/dispatch/pause.h"
#include "binding/dispatch/world_steps.h"
#include "binding/values/arguments.h"
#include "binding/values/import.h"
#include "core/clock.h"
#include "core/dice.h"
#include "core/queue.h"

static int push_field(lua_State *L, const char *name) {
  return lua_getfield(L, TALUS_ACTION_INDEX, name);
}

static void check(lua_State *L, bool ok) {
  if (!ok) talus_lua_raise(L);
}

// It is on top.
static talus_value hold_name(lua_State *L, talus_transaction *t, const char *what) {
  if (lua_type(L, -1) != LUA_TSTRING)
    talus_lua_refuse(L, -1, TALUS_INVALID_ACTION, what, "a string");
  return talus_lua_import_held(L, t->store->runtime, -1, &t->store->core.budget, 0, "name");
}

void talus_lua_tick(lua_State *L, talus_transaction *t) {
  talus_value due;
  check(L, talus_clock_tick(&t->store->core, &due));
  if (due.kind == TALUS_TABLE) t->store->core.work.due = t->due = due.table;
  talus_lua_tick_world(L, t);
}

static void after(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  push_field(L, "turns");
  int64_t turns = talus_lua_check_whole(L, -1, "the number of turns", 1, TALUS_MAX_WHOLE);
  push_field(L, "action");
  int index = lua_gettop(L);
  talus_action_kind kind = talus_lua_classify(L, self->runtime, index);
  if (kind == TALUS_ACTION_NOTHING) return;
  if (kind == TALUS_ACTION_INVALID) talus_lua_refuse_action(L, index);
  if (kind != TALUS_ACTION_PLAIN) {
    talus_lua_fail(L, TALUS_INVALID_ACTION,
                   "a scheduled action is kept in the state, so it can't be a function or a thunk; "
                   "schedule a plain action that one of a slice's `thunks` handles");
  }
  talus_value action = talus_lua_import_held(L, self->runtime, index, &self->core.budget,
                                             TALUS_SCHEDULED_LEVELS, "action");
  check(L, talus_lua_is_allowed(L, t, action.table));
  if (push_field(L, "name") != LUA_TNIL) {
    const talus_value name = hold_name(L, t, "the name of a scheduled action");
    check(L, talus_table_share_named(self->core.heap, action.table, TALUS_SCHEDULED_NAME, name));
  }
  check(L, talus_clock_schedule(&self->core, turns, action));
}

static void cancel(lua_State *L, talus_transaction *t) {
  push_field(L, "name");
  size_t count;
  check(L,
        talus_clock_cancel(&t->store->core, hold_name(L, t, "the name to cancel").string, &count));
  lua_pushinteger(L, (lua_Integer)count);
  t->result_count = 1;
}

void talus_lua_emit(lua_State *L, talus_transaction *t) {
  talus_lua_store *self = t->store;
  push_field(L, "name");
  talus_value name = hold_name(L, t, "an event's name");
  push_field(L, "data");
  talus_value data =
      talus_lua_import_held(L, self->runtime, -1, &self->core.budget, TALUS_MAX_DEPTH, "data");
  check(L, talus_queue_emit(&self->core, name, data));
  talus_lua_queue_triggers(L, t, name, data);
  if (self->has_event_reactions) talus_lua_queue_event_reactions(L, self, name, data);
}

static void reseed(lua_State *L, talus_transaction *t) {
  push_field(L, "seed");
  check(L, talus_dice_reseed(&t->store->core, talus_lua_check_seed(L, -1)));
}

void talus_lua_add_message(lua_State *L, talus_transaction *t) {
  push_field(L, "template");
  push_field(L, "data");
  push_field(L, "options");
  talus_store *store = &t->store->core;
  talus_value data;
  talus_wording *wording =
      talus_lua_import_wording(L, t->store->runtime, &store->budget, lua_gettop(L) - 2, &data);
  bool ok = talus_log_add(store, wording, &data);
  talus_wording_release(store->heap, wording);
  check(L, ok);
}

static const struct {
  const char *type;
  talus_step *step;
} builtins[] = {
    {"talus/log", talus_lua_add_message},
    {TALUS_TICK_TYPE, talus_lua_tick},
    {"talus/later", talus_lua_queue_later},
    {"talus/after", after},
    {"talus/cancel", cancel},
    {"talus/resolve", talus_lua_resolve},
    {"talus/emit", talus_lua_emit},
    {"talus/reseed", reseed},
    {"talus/attempt", talus_lua_attempt},
    {TALUS_ANSWER_TYPE, talus_lua_refuse_answer},
    {TALUS_RUN_TYPE, NULL},
    {"talus/apply", talus_lua_apply_intents},
};

enum { BUILTIN_COUNT = sizeof builtins / sizeof *builtins };

talus_step *talus_lua_find_builtin(const talus_string *type) {
  for (int i = 0; i < BUILTIN_COUNT; i++) {
    if (!talus_bytes_compare(builtins[i].type, strlen(builtins[i].type), type->bytes, type->length))
      return builtins[i].step;
  }
  return talus_world_find_action(type) ? talus_lua_perform : NULL;
}

void talus_lua_open_builtins(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; i < BUILTIN_COUNT; i++) {
    lua_pushstring(L, builtins[i].type);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "builtinTypes");
}

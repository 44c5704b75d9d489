// Reading the log. lua/talus/log.lua filters, translates and folds.
#include "core/log.h"

#include "lua/arguments.h"
#include "lua/export.h"
#include "lua/import.h"
#include "lua/native.h"
#include "lua/store.h"

static talus_lua_store *check_store(lua_State *L) {
  talus_lua_store *self = talus_lua_check_self(L, &talus_store_class);
  self->runtime->reads.missed++;
  return self;
}

// Copies and holds the message whose `seq` is the second argument.
static bool hold_message(lua_State *L, talus_lua_store *self, talus_message *copy) {
  int64_t seq = talus_lua_check_whole(L, 2, "seq", 0, TALUS_MAX_WHOLE);
  const talus_message *message = talus_log_get(&self->core, (uint64_t)seq);
  if (!message) return false;
  *copy = *message;
  const talus_value values[] = {copy->template, copy->data, copy->badges, copy->audience};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    talus_lua_hold(L, self->runtime, talus_retain(values[i]));
  }
  return true;
}

static int native_message_count(lua_State *L) {
  talus_lua_push_number(L, (double)check_store(L)->core.totals.message_count);
  return 1;
}

// peekMessage(store, seq): its template and audience, or nothing if it is gone.
static int native_peek_message(lua_State *L) {
  talus_lua_store *self = check_store(L);
  size_t mark = self->runtime->held.count;
  talus_message message;
  if (!hold_message(L, self, &message)) return 0;
  talus_lua_push_value(L, self->runtime, message.template);
  talus_lua_push_value(L, self->runtime, message.audience);
  talus_lua_let_go(self->runtime, mark);
  return 2;
}

// Pushes the text, or lets go to `mark` and raises.
static void push_rendered(lua_State *L, talus_runtime *runtime, talus_budget *budget, int template,
                          talus_value data, size_t mark) {
  size_t length;
  const char *bytes = lua_tolstring(L, template, &length);
  talus_buffer text = {0};
  bool ok = talus_template_render(budget, bytes, length, data, &text);
  if (!ok) talus_lua_let_go(runtime, mark);
  talus_lua_push_buffer(L, runtime, &text, ok);
}

static void set_copy(lua_State *L, talus_runtime *runtime, const char *name, talus_value value) {
  talus_lua_push_copy(L, runtime, value);
  lua_setfield(L, -2, name);
}

static void set_table(lua_State *L, talus_runtime *runtime, const char *name, talus_value value) {
  if (value.kind == TALUS_NIL) {
    lua_newtable(L);
    lua_setfield(L, -2, name);
  } else {
    set_copy(L, runtime, name, value);
  }
}

// readMessage(store, seq, template): the entry, with its text made from that template.
static int native_read_message(lua_State *L) {
  talus_lua_store *self = check_store(L);
  talus_runtime *runtime = self->runtime;
  talus_lua_check_text(L, 3, "a translated template", NULL);
  size_t mark = runtime->held.count;
  talus_message message;
  if (!hold_message(L, self, &message)) return 0;
  talus_budget budget = talus_budget_start(&runtime->heap, self->core.budget.limits);
  lua_createtable(L, 0, 8);
  push_rendered(L, runtime, &budget, 3, message.data, mark);
  lua_setfield(L, -2, "text");
  set_copy(L, runtime, "seq", talus_number((double)message.seq));
  set_copy(L, runtime, "turn", talus_number((double)message.turn));
  set_copy(L, runtime, "template", message.template);
  set_copy(L, runtime, "audience", message.audience);
  set_table(L, runtime, "data", message.data);
  set_table(L, runtime, "badges", message.badges);
  talus_lua_let_go(runtime, mark);
  return 1;
}

// render(template, data)
static int native_render(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_check_text(L, 1, "a template", NULL);
  size_t mark = runtime->held.count;
  runtime->reads.missed++; // Views in the data are copied without being watched.
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value data = talus_lua_import_held(L, runtime, 2, &budget, TALUS_MAX_DEPTH, "data");
  push_rendered(L, runtime, &budget, 1, data, mark);
  talus_lua_let_go(runtime, mark);
  return 1;
}

void talus_lua_open_log(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"messageCount", native_message_count},
      {"peekMessage", native_peek_message},
      {"readMessage", native_read_message},
      {"render", native_render},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
}
